"""`exercise.toml`: what a teacher declares about an exercise, or about all of those below it."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from pipeline.errors import UsageError
from pipeline.grader.exercises.choices import NeedsTokens
from pipeline.grader.exercises.limits import Layer
from pipeline.messages.foreign import not_toml, wrong_value
from pipeline.messages.suggestions import close_or_all
from pipeline.messages.text import Text, joined
from pipeline.reading.encoding import decoded

_CONFIG = ConfigDict(
    frozen=True, extra="forbid", strict=True, allow_inf_nan=False, defer_build=True
)
_NOT_INHERITED = {"title", "aliases", "is_list"}


class GroupConfig(BaseModel):
    model_config = _CONFIG

    name: str | None = None
    tests: list[str] = Field(min_length=1)
    points: float = Field(ge=0)
    all_or_nothing: bool = False


class ExerciseConfig(Layer):
    model_config = _CONFIG

    format: Literal[1] = 1
    is_list: bool | None = Field(default=None, alias="list")  # the folders below are exercises
    title: str | None = None
    aliases: list[str] = []
    weight: float = Field(default=1, ge=0)
    languages: list[str] | None = Field(default=None, min_length=1)
    hidden: list[str] = []
    presentation_credit: float = Field(default=0, ge=0, le=1)
    flags: dict[str, list[str]] = {}
    memory_errors: Literal["report", "fail", "ignore"] = "report"
    strict: bool = False
    makefile: bool = False
    generated_tests: int = Field(default=10, ge=0, le=1000)
    groups: list[GroupConfig] = []

    @property
    def says_list(self) -> bool | None:
        """None where it holds only defaults, which suit a list and an exercise alike."""
        is_about_one = self.aliases or self.groups or self.hidden
        if self.is_list is None and (is_about_one or self.model_fields_set <= {"format"}):
            return False
        return self.is_list


class ConfigFile(NamedTuple):
    name: str  # as the teacher would know it
    rules: ExerciseConfig


@dataclass(frozen=True)
class Rulebook:
    """An exercise's own file, if it has one, over those of the folders above it."""

    above: Sequence[ConfigFile] = ()  # the outermost first
    own: ConfigFile | None = None
    package: ConfigFile | None = None  # what the exercise's package says, which lies between them

    @property
    def files(self) -> list[ConfigFile]:
        return [*self.above, *filter(None, [self.package, self.own])]

    @cached_property
    def rules(self) -> ExerciseConfig:
        merged: dict[str, Any] = {}
        for file in self.files:
            keys = file.rules.model_fields_set - (_NOT_INHERITED if file in self.above else set())
            flags = merged.get("flags", {}) | file.rules.flags
            merged |= {key: getattr(file.rules, key) for key in keys} | {"flags": flags}
        return ExerciseConfig.model_construct(**merged)

    def file_of(self, key: str) -> ConfigFile:
        """The one whose value for this key holds."""
        return next(each for each in reversed(self.files) if key in each.rules.model_fields_set)


def read_config(path: str, shown: str) -> ConfigFile:
    try:
        rules = ExerciseConfig.model_validate(tomllib.loads(decoded(Path(path).read_bytes())))
        rules.over(None)
    except (tomllib.TOMLDecodeError, RecursionError) as fault:
        raise UsageError(not_toml(shown, fault)) from None
    except NeedsTokens:
        raise UsageError(joined(": ", shown, NeedsTokens('compare = "tokens"'))) from None
    except ValidationError as invalid:
        raise UsageError(joined(": ", shown, _explained(invalid))) from None
    return ConfigFile(shown, rules)


def _explained(invalid: ValidationError) -> str:
    """A misspelt key comes first: it may be why another is missing."""
    error = min(invalid.errors(), key=lambda each: each["type"] != "extra_forbidden")
    key = ".".join(str(part + 1 if isinstance(part, int) else part) for part in error["loc"])
    if error["type"] == "missing":
        return Text("{key} is missing", key=key)
    if error["type"] != "extra_forbidden":
        return wrong_value(key, error)
    word, fields = str(error["loc"][-1]), ExerciseConfig.model_fields
    top_keys = [field.alias or name for name, field in fields.items()]
    is_in_group = len(error["loc"]) > 1
    if is_in_group and word in top_keys:
        return Text("{key} is not a key of a group: put it above the first [[groups]]", key=word)
    keys = list(GroupConfig.model_fields) if is_in_group else top_keys
    return joined("; ", Text("{key} is not a key", key=key), close_or_all(word, keys))
