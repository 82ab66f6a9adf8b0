"""Keeps texts in pydantic models, and defines `Note`, a text with an id that programs rely on."""

from typing import Annotated, Any

from pydantic import (
    BaseModel,
    ConfigDict,
    PlainSerializer,
    SerializationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

from pipeline.messages.display import printable, shortened
from pipeline.messages.text import Text, Value

KEEP_TEXTS = {"keeps_texts": True}
"""The context in which a model is dumped so that its texts can be translated once it is read."""

_QUOTED = ("expected", "got")
_LONGEST_QUOTED, _LONGEST_VALUE = 40, 400


def _stored(value: Value) -> Any:
    if not isinstance(value, Text):
        return value
    values = {name: _stored(each) for name, each in value.values.items()}
    return {"template": value.template, "plural": value.plural, "values": values}


def _restored(stored: Any) -> Any:
    match stored:
        case {"template": template, "plural": plural, "values": values}:
            return Text(template, plural, **{k: _restored(v) for k, v in values.items()})
    return stored


def _validated(value: Any, as_string: ValidatorFunctionWrapHandler) -> Any:
    text = _restored(value)
    return text if isinstance(text, Text) else as_string(text)


def _dumped(text: str, info: SerializationInfo) -> Any:
    return _stored(text) if info.context == KEEP_TEXTS else str.__str__(text)


Worded = Annotated[str, WrapValidator(_validated), PlainSerializer(_dumped)]
"""A field that keeps a `Text` as it is, and is plain English in JSON."""


class Note(BaseModel):
    """A message with a stable `id`, and the values that were put in its text."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    id: str
    values: dict[str, str | int | float] = {}
    text: Worded = ""

    def __str__(self) -> str:
        return self.text


def note(id: str, template: str, /, **values: object) -> Note:
    """Return a `Note`. Its values may be untrusted, so they are made short and safe to show."""
    safe = {name: _sanitized(name, value) for name, value in values.items()}
    return Note(id=id, values=safe, text=Text(template, **safe))


def _sanitized(name: str, value: object) -> Value:
    if isinstance(value, int | float):
        return int(value) if float(value).is_integer() else value
    text, limit = str(value), _LONGEST_QUOTED if name in _QUOTED else _LONGEST_VALUE
    if isinstance(text, Text):
        return text.with_strings(lambda each: printable(shortened(each, limit)))
    return printable(shortened(text, limit))
