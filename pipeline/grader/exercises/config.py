"""`exercise.toml`: what a teacher declares about an exercise, or about all of those below it."""

import tomllib
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from pipeline.compare.config import ComparisonConfig, NeedsTokens
from pipeline.grader.exercises.limits import Megabytes, Seconds
from pipeline.grader.rules.config import RuleConfig, Subjects
from pipeline.messages.foreign import cause_of, not_toml, wrong_value
from pipeline.messages.suggestions import close_or_all
from pipeline.messages.text import Text, joined
from pipeline.reading.encoding import decoded

LARGEST_GRADE, LONGEST_GRACE = 1_000_000, 365 * 24 * 60
_CONFIG = ConfigDict(
    frozen=True, extra="forbid", strict=True, allow_inf_nan=False, defer_build=True
)


class GroupConfig(BaseModel):
    """One `[[groups]]` table."""

    model_config = _CONFIG

    name: str | None = None
    tests: list[str] = Field(min_length=1)
    points: float = Field(ge=0)
    all_or_nothing: bool = False


class ExerciseConfig(ComparisonConfig):
    """What one source of settings says about an exercise. `merging` decides among them."""

    model_config = _CONFIG

    format: Literal[1] = 1
    is_list: bool | None = Field(default=None, alias="list")  # the folders below are exercises
    title: str | None = None
    aliases: list[str] = []
    weight: float = Field(default=1, ge=0)
    time_limit: Seconds | None = None
    memory_limit: Megabytes | None = None
    languages: list[str] | None = Field(default=None, min_length=1)
    hidden: list[str] = []
    presentation_credit: float = Field(default=0, ge=0, le=1)
    flags: dict[str, list[str]] = {}
    memory_errors: Literal["report", "fail", "ignore"] = "report"
    strict: bool = False
    makefile: bool = False
    output_only: bool = False
    share_files: bool | None = None  # None shows students only a driver and its declarations
    input: Literal["text", "code"] = "text"
    generated_tests: int = Field(default=10, ge=0, le=1000)
    groups: list[GroupConfig] = []
    rules: list[RuleConfig] = []
    # These hold for a whole assignment, and change no test's result, so the cache's key lacks them.
    max_grade: float | None = Field(default=None, gt=0, le=LARGEST_GRADE, exclude=True)
    late: float | None = Field(default=None, ge=0, le=100, exclude=True)
    grace: float | None = Field(default=None, ge=0, le=LONGEST_GRACE, exclude=True)

    @property
    def is_about_one_exercise(self) -> bool:
        """Whether it is empty, or has a key that makes no sense as a default for a list."""
        is_empty = self.model_fields_set <= {"format"}
        return is_empty or bool(self.aliases or self.groups or self.hidden)


NO_CONFIG = ExerciseConfig.model_construct()
_TABLES: dict[str | int, type[BaseModel]] = {
    "groups": GroupConfig,
    "rules": RuleConfig,
    "forbid": Subjects,
    "require": Subjects,
}


class ConfigFile(NamedTuple):
    """An `exercise.toml` that was read."""

    name: str  # as messages show it
    path: str  # on disk
    config: ExerciseConfig
    fault: str | None = None  # why it could not be read; only the exercises below it then fail


def read_config(path: str, shown: str) -> ConfigFile:
    """Read an `exercise.toml` that messages call `shown`. Any error becomes its `fault`."""
    try:
        config = ExerciseConfig.model_validate(tomllib.loads(decoded(Path(path).read_bytes())))
        config.over(None)  # this raises if the options of comparison do not go together
        return ConfigFile(shown, path, config)
    except OSError as cause:
        fault = cause_of(cause)
    except (tomllib.TOMLDecodeError, RecursionError) as cause:
        fault = not_toml(shown, cause)
    except NeedsTokens:
        fault = joined(": ", shown, NeedsTokens('compare = "tokens"'))
    except ValidationError as invalid:
        fault = joined(": ", shown, _explained(invalid))
    return ConfigFile(shown, path, NO_CONFIG, fault)


def _explained(invalid: ValidationError) -> str:
    """Explain one validation error. A misspelt key comes first: it may be why one is missing."""
    error = min(invalid.errors(), key=lambda each: each["type"] != "extra_forbidden")
    key = ".".join(str(part + 1 if isinstance(part, int) else part) for part in error["loc"])
    if error["type"] == "missing":
        return Text("{key} is missing", key=key)
    if error["type"] != "extra_forbidden":
        return wrong_value(key, error)
    word = str(error["loc"][-1])
    top_keys = [field.alias or name for name, field in ExerciseConfig.model_fields.items()]
    if len(error["loc"]) == 1:
        keys = top_keys
    elif word in top_keys:
        if error["loc"][0] == "rules":
            return Text("{key} is not a key of a rule: put it above the first [[rules]]", key=word)
        return Text("{key} is not a key of a group: put it above the first [[groups]]", key=word)
    else:
        keys = list(_TABLES.get(error["loc"][-2], _TABLES[error["loc"][0]]).model_fields)
    return joined("; ", Text("{key} is not a key", key=key), close_or_all(word, keys))
