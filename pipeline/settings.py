"""Settings come from flags, then PIPELINE_* variables, then pipeline.toml in the current folder."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ByteSize, ConfigDict, Field, ValidationError

from pipeline.compare.options import Mode
from pipeline.errors import UsageError
from pipeline.machine import cores
from pipeline.messages.display import printable
from pipeline.messages.foreign import cause_of, not_toml, wrong_value
from pipeline.messages.suggestions import suggestion
from pipeline.messages.text import Text, any_of, joined
from pipeline.messages.translator import ENGLISH, languages
from pipeline.reading.encoding import decoded

FILE = Path("pipeline.toml")
_Size = Annotated[ByteSize, Field(gt=0)]
_Seconds = Annotated[float, Field(ge=0, le=1e7)]
_Tolerance = Annotated[float, Field(ge=0)] | None


def _known_language(lang: str) -> str:
    if lang not in languages():
        raise ValueError(Text("Input should be {expected}", expected=any_of(*languages())))
    return lang


class Settings(BaseModel):
    """Every setting, with its default and its bounds."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    inbox: Path = Path("inbox")
    outbox: Path = Path("outbox")
    problems: Path = Path("problems")
    workers: int = Field(default_factory=cores, ge=1, le=512)
    extra_workers: int = Field(16, ge=0, le=512)
    settle: _Seconds = 3
    poll: bool = False
    run_programs: bool = False
    answer_wait: _Seconds = 60
    tidy_after: Annotated[_Seconds, Field(gt=0)] = 60
    max_input_size: _Size = ByteSize(256 << 20)
    max_answer_size: _Size = ByteSize(2 << 30)
    job_timeout: Annotated[_Seconds, Field(gt=0)] = 300
    grading_timeout: Annotated[_Seconds, Field(gt=0)] = 6 * 3600
    result_days: int | None = Field(None, ge=1, le=100_000)
    archive_days: int | None = Field(None, ge=1, le=100_000)
    log_size: _Size = ByteSize(10 << 20)
    log_backups: int = Field(5, ge=1, le=1000)

    lang: Annotated[str, AfterValidator(_known_language)] = ENGLISH
    compare: Mode | None = None
    case_sensitive: bool = False
    space_change_sensitive: bool = False
    float_tolerance: _Tolerance = None
    float_absolute_tolerance: _Tolerance = None
    float_relative_tolerance: _Tolerance = None
    time_limit: float = Field(2, gt=0, le=3600)
    memory_limit: int = Field(256, ge=4, le=1 << 20)
    shrink_time: _Seconds = 5
    probe_time: Annotated[_Seconds, Field(gt=0)] = 60
    cluster: str | None = None
    max_archive_entries: int = Field(100_000, ge=1)
    max_archive_size: _Size = ByteSize(2 << 30)
    max_archive_depth: int = Field(3, ge=1, le=20)
    max_class_size: _Size | None = None
    languages: dict[str, dict[str, Any]] = {}

    _flags: frozenset[str] = frozenset()

    @property
    def flags(self) -> frozenset[str]:
        """The settings that a flag gave."""
        return self._flags


def load_settings(**flags: Any) -> Settings:
    """Return the settings in force. A flag that is None was not given."""
    flags = {key: value for key, value in flags.items() if value is not None}
    variables = from_environment()
    given = _from_file() | variables | flags
    try:
        # With nothing to check, the validator need not be built.
        settings = Settings.model_validate(given) if given else Settings.model_construct()
    except ValidationError as invalid:
        fault = invalid.errors()[0]
        key = str(fault["loc"][0])
        if key in flags:
            origin = flag_of(key)
        elif key in variables:
            origin = variable_of(key)
        else:
            origin = Text("{key} in {file}", key=key, file=FILE)
        if fault["type"] != "extra_forbidden":
            raise UsageError(wrong_value(origin, fault)) from None
        said = Text("{origin} is not a setting", origin=origin)
        raise UsageError(joined("; ", said, suggestion([key], Settings.model_fields))) from None
    settings._flags = frozenset(flags)
    return settings


def flag_of(key: str) -> str:
    return f"--{key.replace('_', '-')}"


def variable_of(key: str) -> str:
    return f"PIPELINE_{key.upper()}"


def from_environment() -> dict[str, str]:
    """Return the settings that variables give."""
    given = {key: os.environ.get(variable_of(key)) for key in Settings.model_fields}
    return {key: value for key, value in given.items() if value}


def unknown_variables(only_mistyped: bool = False) -> Iterator[str]:
    """Yield a remark on each PIPELINE_* variable that is no setting.

    They are not errors, since CI systems set such variables of their own. With `only_mistyped`,
    only those that are close to a setting are named.
    """
    known = set(map(variable_of, Settings.model_fields))
    for name in sorted(os.environ.keys() - known):
        prefix, _, key = name.partition("_")
        if prefix.upper() != "PIPELINE":
            continue
        closest = suggestion([key], [each.upper() for each in Settings.model_fields], "PIPELINE_")
        if closest or not only_mistyped:
            said = Text("{origin} is not a setting", origin=printable(name))
            yield joined("; ", said, closest)


def _from_file() -> dict[str, Any]:
    if not os.path.exists(FILE):
        return {}
    import tomllib

    try:
        table = tomllib.loads(decoded(FILE.read_bytes()))
    except OSError as fault:
        raise UsageError(cause_of(fault)) from None
    except tomllib.TOMLDecodeError as fault:
        raise UsageError(not_toml(FILE, fault)) from None
    if table.pop("format", 1) != 1:
        raise UsageError(Text("{file} is in a format that needs a newer pipeline", file=FILE))
    return {key.replace("-", "_"): value for key, value in table.items()}
