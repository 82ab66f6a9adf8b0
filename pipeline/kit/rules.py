"""`Rule` and `IntArray`: pydantic annotations for the bounds that statements give."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

from pydantic import GetCoreSchemaHandler, GetPydanticSchema, ValidationError, ValidationInfo
from pydantic_core import CoreSchema, InitErrorDetails, PydanticCustomError, core_schema

from pipeline.messages.text import Text
from pipeline.reading.diagnostics import MOST_FAULTS

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Array = NDArray[np.int64]
else:

    class Array:
        """A placeholder for numpy's array type, so that numpy is loaded only when needed."""


class Relation(NamedTuple):
    """A kind of bound: its test, and the words for it in a message."""

    holds: Callable[[Any, Any], Any]
    phrase: str


RELATIONS = {
    "ge": Relation(operator.ge, Text("at least")),
    "gt": Relation(operator.gt, Text("greater than")),
    "le": Relation(operator.le, Text("at most")),
    "lt": Relation(operator.lt, Text("less than")),
}
_VECTORISED_FROM = 64  # an array of this many values is checked with numpy
_LISTS = (list, tuple)
_EarlierFields = dict[str, Any]  # one that broke a rule of its own is absent


class _Bound(NamedTuple):
    relation: str
    holds: Callable[[Any, Any], Any]
    is_lower: bool
    limit: float | str


def _as_array(values: Any) -> Array:
    import numpy as np

    array = np.asarray(values)
    if array.dtype.kind == "i" or not array.size:
        return array.astype(np.int64, copy=False)
    array = np.array(values, object)  # keeps huge integers exact, so that a bound catches them
    if not all(isinstance(value, int) for value in array.flat):
        raise ValueError(Text("must hold only integers"))
    return array


IntArray = Annotated[
    Array,
    GetPydanticSchema(lambda _type, _: core_schema.no_info_plain_validator_function(_as_array)),
]
"""A row or a table of integers as a numpy array, for inputs of millions of numbers."""


def _array_or_lists(values: Any, as_lists: Callable[[Any], Any]) -> Any:
    return _as_array(values) if hasattr(values, "dtype") else as_lists(values)


_TABLE = core_schema.list_schema(core_schema.list_schema(core_schema.int_schema()))
IntTable = Annotated[
    Array,
    GetPydanticSchema(
        lambda _type, _: core_schema.no_info_wrap_validator_function(_array_or_lists, _TABLE)
    ),
]
"""A table of integers: an array if it was read in bulk, or else lists, which need no numpy."""


@dataclass(frozen=True, kw_only=True)
class Rule:
    """Bounds on a value, or on every value of a list or a table.

    A bound is a number, or the name of an earlier field: `Rule(ge=1, le="N")`.
    `distinct` forbids repeats within a list, or within each row of a table.
    """

    ge: float | str | None = None
    gt: float | str | None = None
    le: float | str | None = None
    lt: float | str | None = None
    distinct: bool = False

    def __get_pydantic_core_schema__(self, type_: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.with_info_after_validator_function(self._validate, handler(type_))

    @cached_property
    def _bounds(self) -> list[_Bound]:
        return [
            _Bound(key, relation.holds, key.startswith("g"), limit)
            for key, relation in RELATIONS.items()
            if (limit := getattr(self, key)) is not None
        ]

    def _validate(self, value: Any, info: ValidationInfo) -> Any:
        known = info.data
        if type(value) is int:  # the commonest case, in one call fewer
            holds = self._in_bounds(value, value, known)
        else:
            holds = self._surely_holds(value, known)
        if not holds:
            plain = value.tolist() if hasattr(value, "dtype") else value
            if faults := list(islice(self._faults(plain, known, ()), 5 * MOST_FAULTS)):
                raise ValidationError.from_exception_data("Rule", faults)
        return value

    def _surely_holds(self, value: Any, known: _EarlierFields) -> bool:
        """Return True if a quick test passes. If it does not, `_faults` decides."""
        if hasattr(value, "dtype"):
            if value.size >= _VECTORISED_FROM and value.dtype == "int64":
                low, high = int(value.min()), int(value.max())
                return self._in_bounds(low, high, known) and not (
                    self.distinct and _has_repeats(value, high - low)
                )
            value = value.tolist()
        if not isinstance(value, _LISTS):
            return self._in_bounds(value, value, known)
        rows = value if value and isinstance(value[0], _LISTS) else [value]
        for row in rows:
            if row and isinstance(row[0], _LISTS):
                return False
            if self.distinct and len(set(row)) != len(row):
                return False
            if row and self._bounds and not self._in_bounds(min(row), max(row), known):
                return False
        return True

    def _in_bounds(self, low: Any, high: Any, known: _EarlierFields) -> bool:
        for _, holds, is_lower, limit in self._bounds:
            if isinstance(limit, str):
                if limit not in known:
                    continue
                limit = known[limit]
            if not holds(low if is_lower else high, limit):
                return False
        return True

    def _faults(
        self, value: Any, known: _EarlierFields, path: tuple[int, ...]
    ) -> Iterator[InitErrorDetails]:
        if not isinstance(value, _LISTS):
            for key, holds, _, limit in self._bounds:
                bound = known.get(limit) if isinstance(limit, str) else limit
                if bound is not None and not holds(value, bound):
                    shown = f"{limit} = {bound}" if isinstance(limit, str) else str(bound)
                    context = {"relation": RELATIONS[key].phrase, "bound": shown}
                    fault = PydanticCustomError(key, "must be {relation} {bound}", context)
                    yield InitErrorDetails(type=fault, loc=path, input=value)
            return
        seen = set()
        for index, item in enumerate(value):
            if not self._surely_holds(item, known):
                yield from self._faults(item, known, (*path, index))
            elif self.distinct and not isinstance(item, _LISTS):
                if item in seen:
                    fault = PydanticCustomError("repeat", "must not be repeated")
                    yield InitErrorDetails(type=fault, loc=(*path, index), input=item)
                seen.add(item)


def _has_repeats(values: Array, spread: int) -> bool:
    import numpy as np

    if values.ndim == 2 and values.shape[1] <= 16 and spread < 256:
        # Comparing whole columns of bytes takes a third of the time of sorting each row.
        columns = np.ascontiguousarray(values.astype(np.uint8).T)
        return any((columns[gap:] == columns[:-gap]).any() for gap in range(1, len(columns)))
    ordered = np.sort(values)
    return bool((ordered[..., 1:] == ordered[..., :-1]).any())
