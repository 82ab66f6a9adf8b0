"""Works out, from a schema's annotations, which tokens each field is made of."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from pipeline.errors import ProblemError
from pipeline.kit.case import Case
from pipeline.kit.rules import RELATIONS, Array, Rule
from pipeline.messages.text import Text


@dataclass(frozen=True)
class Shape:
    """The types and the arrangement of one field's tokens."""

    kinds: tuple[type, ...]  # int, float or str: one for each column of a tuple, or else one
    depth: int = 0  # 0 for a value, 1 for a list, 2 for a table
    is_array: bool = False
    is_tuple: bool = False
    columns: tuple[str, ...] = ()  # the field names of a NamedTuple
    nested: type[Case] | None = None


@cache
def shapes_of(schema: type[Case]) -> dict[str, Shape]:
    """Return each field's shape, by name. Raise `ProblemError` if the schema cannot be read."""
    schema.model_rebuild()
    shapes: dict[str, Shape] = {}
    for name, field in schema.model_fields.items():
        where = f"{schema.__name__}.{name}"
        for bound in _named_bounds([field.annotation, *field.metadata]):
            if bound not in shapes:
                raise ProblemError(
                    Text(
                        "a Rule of {where} names {bound!r}, not an earlier field",
                        where=where,
                        bound=bound,
                    )
                )
        shapes[name] = _shape(field.annotation, where)
    return shapes


def shape_to_read(schema: type[Case], name: str, method: str, *depths: int) -> Shape:
    """Return a field's shape. Raise `TypeError` unless it has a depth that `method` can read."""
    shape = shapes_of(schema).get(name)
    if shape is None:
        said = Text("{schema} has no field {name!r} to read", schema=schema.__name__, name=name)
        raise TypeError(said)
    if shape.depth not in depths:
        said = Text(
            "reader.{method} cannot read {schema}.{name}: in `read`, a single value takes"
            " values or line, and a list takes row, rows or lines",
            method=method,
            schema=schema.__name__,
            name=name,
        )
        raise TypeError(said)
    return shape


def kinds_in(schema: type[Case]) -> frozenset[type]:
    """Return the types of token that the schema reads: int, float or str."""
    return frozenset(kind for shape in shapes_of(schema).values() for kind in shape.kinds)


def _shape(annotation: Any, where: str) -> Shape:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _shape(arguments[0], where)
    if origin in (Union, UnionType) and len(arguments) == 2 and NoneType in arguments:
        return _shape(next(each for each in arguments if each is not NoneType), where)
    if origin is Literal:
        return _shape(type(arguments[0]), where)
    if annotation in (int, float, str, Decimal):
        return Shape((float if annotation is Decimal else annotation,))
    if annotation is Array or "ndarray" in str(origin).lower():
        return Shape((int,), depth=1, is_array=True)
    if origin is list:
        item = _shape(arguments[0], where)
        return replace(item, depth=item.depth + 1)
    if origin is None and isinstance(annotation, type) and issubclass(annotation, Case):
        return Shape(tuple(kinds_in(annotation)), nested=annotation)
    columns = getattr(annotation, "_fields", ())
    if columns or (origin is tuple and ... not in arguments):
        items = get_type_hints(annotation).values() if columns else arguments
        kinds = tuple(_shape(item, where).kinds[0] for item in items)
        return Shape(kinds, depth=1, is_tuple=True, columns=columns)
    raise ProblemError(
        Text(
            "{where} cannot be read: use int, float, Decimal, str or Literal, or a list"
            " of these, of tuples, of lists or of cases",
            where=where,
        )
    )


def _named_bounds(annotations: list[Any]) -> Iterator[str]:
    for each in annotations:
        if isinstance(each, Rule):
            yield from (name for key in RELATIONS if isinstance(name := getattr(each, key), str))
        elif hasattr(each, "_fields"):
            yield from _named_bounds(list(get_type_hints(each, include_extras=True).values()))
        else:
            yield from _named_bounds(list(get_args(each)))
