"""Turns the rules that a case breaks into faults at the tokens to blame."""

from typing import Any

from pydantic_core import ErrorDetails

from pipeline.kit.case_reader import CaseReader
from pipeline.kit.conversion import is_hole
from pipeline.kit.rules import RELATIONS
from pipeline.kit.walk import Fault
from pipeline.messages.display import shortened, singular

_FIELD_BOUNDS = {
    "greater_than_equal": "ge",
    "greater_than": "gt",
    "less_than_equal": "le",
    "less_than": "lt",
}


def explain(reader: CaseReader, broken: list[ErrorDetails], known: list[Fault]) -> list[Fault]:
    """`known` are the faults met while reading. Rules that only echo them are left out."""
    faults = list(known)
    for rule in broken:
        value = rule["input"]
        if known and (hasattr(value, "shape") or is_hole(value)):
            continue
        position, subject, row = _locate(reader, rule["loc"])
        fault = _fault(rule, position, subject, row)
        short = next((each for each in faults if position in each.lacking), None)
        if short and _FIELD_BOUNDS.get(rule["type"], rule["type"]) in ("le", "lt"):
            faults.remove(short)
            fault.code, fault.message = "lost-spaces", f"{fault.message}; and {short.message}"
            fault.hint = "spaces may be missing between the digits"
        faults.append(fault)
    return sorted(faults, key=lambda fault: (fault.position is None, fault.position))


def _fault(rule: ErrorDetails, position: int, subject: str, row: str) -> Fault:
    kind, value = rule["type"], _shown(rule["input"])
    if key := _FIELD_BOUNDS.get(kind):
        bound = f"{RELATIONS[key][1]} {rule['ctx'][key]}"
        return Fault(position, "out-of-bounds", f"{subject} is {value}, but must be {bound}")
    if kind in RELATIONS:
        return Fault(position, "out-of-bounds", f"{subject} is {value}, but {rule['msg']}")
    if kind == "repeat":
        return Fault(position, "repeat", f"{value} is twice in {row}, but they must all differ")
    reason = rule["msg"].removeprefix("Value error, ").removeprefix("Assertion failed, ")
    if not subject:
        return Fault(position, "broken-rule", reason)
    lead = f"{subject} is {value}" if value else subject
    return Fault(position, "broken-rule", f"{lead}: {reason}")


def _shown(value: Any) -> str:
    if isinstance(value, str):
        return f"'{shortened(value)}'"
    return "" if hasattr(value, "__len__") else shortened(str(value))


def _locate(reader: CaseReader, path: tuple[int | str, ...]) -> tuple[int, str, str]:
    """The token at a pydantic location, what the statement calls it, and what holds it."""
    name = str(path[0]) if path else ""
    span = reader.spans.get(name)
    if span is None or not span.starts:
        return reader.start, name, ""
    if len(path) < 2 or not isinstance(index := path[1], int):
        return span.starts[0], name, ""
    item = f"{singular(name)} {index + 1}"
    if span.nested:
        position, subject, row = _locate(span.nested[index], path[2:])
        return position, f"{subject} of {item}" if subject else item, f"{row} of {item}"
    letter = reader.schema.model_fields[name].title
    letter = f" ({letter})" if letter else ""
    columns = reader.shapes[name].columns
    column = columns.index(path[2]) if path[2:] and path[2] in columns else (*path, None)[2]
    if not isinstance(column, int):
        return span.starts[index], item + letter, f"the {name.replace('_', ' ')}"
    part = columns[column] if columns else f"number {column + 1}"
    return span.starts[index] + column, f"{part} of {item}{letter}", item
