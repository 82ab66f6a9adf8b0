"""One `[[rules]]` table of `exercise.toml`."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from pipeline.messages.text import Text

ConstructName = Literal[
    "loop", "for", "while", "recursion", "goto", "global", "class", "priority_queue"
]

_CONFIG = ConfigDict(
    frozen=True, extra="forbid", strict=True, allow_inf_nan=False, defer_build=True
)
_PART = re.compile(r"[\w$+@-]+")
# A rule that named one of these would never see it.
_KEYWORDS = """loop for while recursion goto global class if else elif switch case break continue
    do repeat return lambda def try struct import new"""


def parts_of(name: str) -> tuple[str, ...]:
    """Return the words of a name in a rule, however it is written: `.sort()`, `std::sort`."""
    return tuple(_PART.findall(name))


def _library_name(name: str) -> str:
    if name in _KEYWORDS.split():
        raise ValueError(Text("{name} is no library's name; see `constructs`", name=name))
    if not parts_of(name) or len(name.split()) > 1:
        raise ValueError(Text("{name!r} is not one name", name=name))
    return name


class Subjects(BaseModel):
    """What a rule forbids or requires."""

    model_config = _CONFIG

    names: list[Annotated[str, AfterValidator(_library_name)]] = []
    constructs: list[ConstructName] = []

    @model_validator(mode="after")
    def _is_not_empty(self) -> Self:
        if not self.names and not self.constructs:
            raise ValueError(Text("it needs `names` or `constructs`"))
        return self


class RuleConfig(BaseModel):
    """A rule is broken by anything that it forbids, and by the lack of anything it requires."""

    model_config = _CONFIG

    forbid: Subjects | None = None
    require: Subjects | None = None
    penalty: float = Field(default=100, ge=0, le=100)  # percent of the exercise's score
    message: str | None = None

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not self.forbid and not self.require:
            raise ValueError(Text("it needs `forbid` or `require`"))
        return self
