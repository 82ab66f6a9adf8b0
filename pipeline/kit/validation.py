"""Asks pydantic which rules a case breaks, even when only a part of it could be read."""

from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from pipeline.kit.case import Case


def broken_rules(schema: type[Case], fields: dict[str, Any]) -> list[ErrorDetails]:
    """Return pydantic's errors for `fields`, except those about missing fields.

    An author's validator may crash on the gap that an earlier fault left. Validation is then tried
    again with fewer fields.
    """
    known = list(fields.items())
    for size in range(len(known), 0, -1):
        try:
            schema.model_validate(dict(known[:size]))
        except ValidationError as invalid:
            return [fault for fault in invalid.errors() if fault["type"] != "missing"]
        except Exception:
            continue
        break
    return []
