"""Turns the rules that a case breaks into faults at the tokens to blame."""

from typing import Any, NamedTuple

from pydantic_core import ErrorDetails

from pipeline.kit.case_reader import CaseReader
from pipeline.kit.conversion import is_placeholder
from pipeline.kit.naming import field_of, item_of
from pipeline.kit.rules import RELATIONS
from pipeline.kit.shapes import shapes_of
from pipeline.kit.state import Fault
from pipeline.messages.display import shortened
from pipeline.messages.foreign import broken_rule
from pipeline.messages.text import Text, joined

_FIELD_BOUNDS = {
    "greater_than_equal": "ge",
    "greater_than": "gt",
    "less_than_equal": "le",
    "less_than": "lt",
}


class _Location(NamedTuple):
    position: int  # the token's index
    subject: str  # what the statement calls the value
    row: str  # what the statement calls the list or row that holds it


def explain(reader: CaseReader, broken: list[ErrorDetails], known: list[Fault]) -> list[Fault]:
    """Return the `known` faults, met while reading, plus a fault for each broken rule.

    A rule that is broken only because of a known fault is left out.
    """
    faults = list(known)
    for rule in broken:
        value = rule["input"]
        if known and (hasattr(value, "shape") or is_placeholder(value)):
            continue
        location = _locate(reader, rule["loc"])
        fault = _fault(rule, location)
        short = next((each for each in faults if location.position in each.lacking), None)
        if short and _FIELD_BOUNDS.get(rule["type"], rule["type"]) in ("le", "lt"):
            faults.remove(short)
            fault.code = "lost-spaces"
            fault.message = Text("{one}; and {other}", one=fault.message, other=short.message)
            fault.hint = Text("spaces may be missing between the digits")
        faults.append(fault)
    return sorted(faults, key=lambda fault: (fault.position is None, fault.position))


def _fault(rule: ErrorDetails, location: _Location) -> Fault:
    position, subject, row = location
    kind, value = rule["type"], _shown(rule["input"])
    if bound := _bound_in(rule):
        message = Text(
            "{subject} is {value}, but must be {bound}", subject=subject, value=value, bound=bound
        )
        return Fault(position, "out-of-bounds", message)
    if kind == "repeat":
        message = Text("{value} is twice in {row}, but they must all differ", value=value, row=row)
        return Fault(position, "repeat", message)
    if subject and value:
        subject = Text("{subject} is {value}", subject=subject, value=value)
    return Fault(position, "broken-rule", joined(": ", subject, broken_rule(rule)))


def _bound_in(rule: ErrorDetails) -> str | None:
    """Return the bound that was broken, such as `at most K = 6`, from a `Field` or a `Rule`."""
    if key := _FIELD_BOUNDS.get(rule["type"]):
        return joined(" ", RELATIONS[key].phrase, str(rule["ctx"][key]))
    if rule["type"] in RELATIONS:
        return joined(" ", RELATIONS[rule["type"]].phrase, rule["ctx"]["bound"])
    return None


def _shown(value: Any) -> str:
    if isinstance(value, str):
        return f"'{shortened(value)}'"
    return "" if hasattr(value, "__len__") else shortened(str(value))


def _locate(reader: CaseReader, path: tuple[int | str, ...]) -> _Location:
    """Return the token that a pydantic error's `loc` refers to."""
    name = str(path[0]) if path else ""
    span = reader.spans.get(name)
    if span is None or not span.starts:
        return _Location(reader.start, name, "")
    if len(path) < 2 or not isinstance(index := path[1], int):
        return _Location(span.starts[0], name, "")
    item = item_of(name, index + 1)
    if span.nested:
        inner = _locate(span.nested[index], path[2:])
        return _Location(inner.position, _part_of(inner.subject, item), _part_of(inner.row, item))
    letter = reader.schema.model_fields[name].title
    titled = joined(" ", item, f"({letter})" if letter else "")
    columns = shapes_of(reader.schema)[name].columns
    column = path[2] if len(path) > 2 else None
    if column in columns:
        column = columns.index(column)
    if not isinstance(column, int):
        return _Location(span.starts[index], titled, Text("the {items}", items=field_of(name)))
    part = columns[column] if columns else Text("number {number}", number=column + 1)
    return _Location(span.starts[index] + column, _part_of(part, titled), item)


def _part_of(part: str, item: str) -> str:
    return Text("{part} of {item}", part=part, item=item) if part else item
