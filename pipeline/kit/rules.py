"""`Rule` and `IntArray`: pydantic annotations for the bounds that statements give."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import GetCoreSchemaHandler, GetPydanticSchema, ValidationError, ValidationInfo
from pydantic_core import CoreSchema, InitErrorDetails, PydanticCustomError, core_schema

from pipeline.messages.text import Text
from pipeline.reading.diagnostics import MOST_FAULTS

RELATIONS: dict[str, tuple[Callable[[Any, Any], Any], str]] = {
    "ge": (operator.ge, Text("at least")),
    "gt": (operator.gt, Text("greater than")),
    "le": (operator.le, Text("at most")),
    "lt": (operator.lt, Text("less than")),
}
_VECTORISED_FROM = 64  # values
_Bounds = list[tuple[str, str | None, Any]]  # relation, the field it names, its value


def _as_array(values: Any) -> NDArray[Any]:
    array = np.asarray(values)
    if array.dtype.kind == "i" or not array.size:
        return array.astype(np.int64, copy=False)
    array = np.array(values, object)  # keeps huge integers exact, so that a bound catches them
    if not all(isinstance(value, int) for value in array.flat):
        raise ValueError(Text("must hold only integers"))
    return array


IntArray = Annotated[
    NDArray[np.int64],
    GetPydanticSchema(lambda _type, _: core_schema.no_info_plain_validator_function(_as_array)),
]
"""A row or a table of integers as a numpy array, for inputs of millions of numbers."""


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
    def _given(self) -> list[tuple[str, float | str]]:
        return [(key, bound) for key in RELATIONS if (bound := getattr(self, key)) is not None]

    def _validate(self, value: Any, info: ValidationInfo) -> Any:
        bounds: _Bounds = []
        for key, bound in self._given:
            if not isinstance(bound, str):
                bounds.append((key, None, bound))
            elif bound in info.data:  # it is absent if it broke a rule of its own
                bounds.append((key, bound, info.data[bound]))
        if not self._holds(value, bounds):
            plain = value.tolist() if isinstance(value, np.ndarray) else value
            if faults := list(islice(self._faults(plain, bounds, ()), 5 * MOST_FAULTS)):
                raise ValidationError.from_exception_data("Rule", faults)
        return value

    def _holds(self, value: Any, bounds: _Bounds) -> bool:
        """The quick test. `_faults` has the last word on whatever fails it."""
        if isinstance(value, np.ndarray):
            if value.size >= _VECTORISED_FROM and value.dtype == np.int64:
                low, high = int(value.min()), int(value.max())
                return _within(low, high, bounds) and not (
                    self.distinct and _has_repeats(value, high - low)
                )
            value = value.tolist()
        if not isinstance(value, list | tuple):
            return _within(value, value, bounds)
        if not value:
            return True
        if isinstance(value[0], list | tuple):
            return all(self._holds(row, bounds) for row in value)
        if self.distinct and len(set(value)) != len(value):
            return False
        return not bounds or _within(min(value), max(value), bounds)

    def _faults(
        self, value: Any, bounds: _Bounds, path: tuple[int, ...]
    ) -> Iterator[InitErrorDetails]:
        if not isinstance(value, list | tuple):
            for key, name, bound in bounds:
                holds, words = RELATIONS[key]
                if not holds(value, bound):
                    shown = f"{name} = {bound}" if name else str(bound)
                    context = {"relation": words, "bound": shown}
                    fault = PydanticCustomError(key, "must be {relation} {bound}", context)
                    yield InitErrorDetails(type=fault, loc=path, input=value)
            return
        seen = set()
        for index, item in enumerate(value):
            if not self._holds(item, bounds):
                yield from self._faults(item, bounds, (*path, index))
            elif self.distinct and not isinstance(item, list | tuple):
                if item in seen:
                    fault = PydanticCustomError("repeat", "must not be repeated")
                    yield InitErrorDetails(type=fault, loc=(*path, index), input=item)
                seen.add(item)


def _within(low: Any, high: Any, bounds: _Bounds) -> bool:
    return all(RELATIONS[key][0](low if "g" in key else high, bound) for key, _, bound in bounds)


def _has_repeats(values: NDArray[np.int64], spread: int) -> bool:
    if values.ndim == 2 and values.shape[1] <= 16 and spread < 256:
        # Comparing whole columns of bytes takes a third of the time of sorting each row.
        columns = np.ascontiguousarray(values.astype(np.uint8).T)
        return any((columns[gap:] == columns[:-gap]).any() for gap in range(1, len(columns)))
    ordered = np.sort(values)
    return bool((ordered[..., 1:] == ordered[..., :-1]).any())
