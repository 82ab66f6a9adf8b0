"""Settings come from flags, then PIPELINE_* variables, then pipeline.toml in the current folder."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import AfterValidator, BaseModel, ByteSize, ConfigDict, Field, ValidationError

from pipeline.compare.options import Mode
from pipeline.errors import UsageError
from pipeline.messages.foreign import cause_of, not_toml, wrong_value
from pipeline.messages.suggestions import suggestion
from pipeline.messages.text import Text, any_of, joined
from pipeline.messages.translator import ENGLISH, languages
from pipeline.problems.registry import Registry
from pipeline.reading.encoding import decoded

if TYPE_CHECKING:
    from pipeline.grader.judging.options import Options
    from pipeline.grader.service.dropped_class import Lab
    from pipeline.jobs.catalog import Catalog
    from pipeline.jobs.context import JobContext

FILE = Path("pipeline.toml")
_CLASS_SIZE = 8 << 30
_Size = Annotated[ByteSize, Field(gt=0)]
_Seconds = Annotated[float, Field(ge=0, le=1e7)]
_Tolerance = Annotated[float, Field(ge=0)] | None


def _known_language(lang: str) -> str:
    if lang not in languages():
        raise ValueError(Text("Input should be {expected}", expected=any_of(*languages())))
    return lang


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    inbox: Path = Path("inbox")
    outbox: Path = Path("outbox")
    problems: Path = Path("problems")
    workers: int = Field(default_factory=lambda: len(os.sched_getaffinity(0)), ge=1, le=512)
    settle: _Seconds = 3
    poll: bool = False
    run_programs: bool = False
    answer_wait: _Seconds = 60
    tidy_after: Annotated[_Seconds, Field(gt=0)] = 60
    max_input_size: _Size = ByteSize(256 << 20)
    max_answer_size: _Size = ByteSize(2 << 30)
    job_timeout: Annotated[_Seconds, Field(gt=0)] = 300
    grading_timeout: Annotated[_Seconds, Field(gt=0)] = 6 * 3600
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

    _flags: frozenset[str] = frozenset()  # the settings that a flag gave

    def registry(self) -> Registry:
        for name, folder in (("inbox", self.inbox), ("outbox", self.outbox)):
            if self.problems.resolve().is_relative_to(folder.resolve()):
                if not self.problems.exists() and "problems" not in self.model_fields_set:
                    return Registry()
                raise UsageError(
                    Text("the problems folder holds code, so it cannot be in the {name}", name=name)
                )
        return Registry(self.problems)

    def catalog(self, cores: int = 1) -> "Catalog":
        """`cores` are those that one input may have."""
        from pipeline.jobs.catalog import Catalog

        return Catalog(self.registry(), self.max_answer_size, self.grading_options, cores=cores)

    def grading_options(self, is_sandboxed: bool = True) -> "Options":
        from pipeline.archives.limits import ArchiveLimits
        from pipeline.grader.exercises.limits import Layer, Limits
        from pipeline.grader.judging.options import Options
        from pipeline.grader.sandbox.languages import load_languages

        said = self.model_dump(include=set(Layer.model_fields))
        known = load_languages(self.languages)
        missing = [each for each in known if each.is_optional and each.shortage()]
        return Options(
            terms=Limits().under(Layer(**said)),
            flags=Layer(**{key: value for key, value in said.items() if key in self._flags}),
            shrink_time=float(self.shrink_time),
            probe_time=self.probe_time,
            languages=[each for each in known if each not in missing],
            missing_languages=missing,
            is_sandboxed=is_sandboxed,
            workers=self.workers,
            cluster=self.cluster,
            max_answer_size=self.max_answer_size,
            archive_limits=ArchiveLimits(
                self.max_archive_entries, self.max_archive_size, self.max_archive_depth
            ),
            max_class_size=self.max_class_size or max(_CLASS_SIZE, self.max_archive_size),
        )

    def lab(self, is_wanted: bool, deadline: str | None) -> "Lab | None":
        from pipeline.grader.service.dropped_class import Lab
        from pipeline.reading.times import moment_of

        if not is_wanted:
            if deadline is not None:
                raise UsageError(Text("--deadline needs --dropped"))
            return None
        moment = None if deadline is None else moment_of(deadline)
        return Lab(os.path.abspath(self.inbox), os.path.abspath(self.outbox), moment)

    def job_context(self) -> "JobContext":
        from pipeline.jobs.context import JobContext

        inbox, outbox = self.inbox.resolve(), self.outbox.resolve()
        if outbox.is_relative_to(inbox):
            raise UsageError(
                Text(
                    "the outbox {outbox} cannot be inside the inbox: results would be read",
                    outbox=outbox,
                )
            )
        if inbox.is_relative_to(outbox):
            raise UsageError(Text("the inbox {inbox} cannot be inside the outbox", inbox=inbox))
        for folder in (inbox, outbox):
            if folder.exists() and not folder.is_dir():
                raise UsageError(Text("{folder} is not a folder", folder=folder))
        return JobContext(
            inbox=os.path.abspath(
                self.inbox
            ),  # unresolved, so that a link can be pointed elsewhere
            outbox=str(outbox),
            registry=self.registry(),
            options=self.grading_options(),
            lang=self.lang,
            settle=self.settle,
            max_input_size=self.max_input_size,
            run_programs=self.run_programs,
        )


def load_settings(**flags: Any) -> Settings:
    """A flag that is None was not given."""
    layers = [
        (lambda key: Text("{key} in {file}", key=key, file=FILE), _from_file()),
        (lambda key: f"PIPELINE_{key.upper()}", from_environment()),
        (
            lambda key: f"--{key.replace('_', '-')}",
            {k: v for k, v in flags.items() if v is not None},
        ),
    ]
    given = {key: value for _, layer in layers for key, value in layer.items()}
    try:
        # With nothing to check, the validator need not be built.
        settings = Settings.model_validate(given) if given else Settings.model_construct()
    except ValidationError as invalid:
        fault = invalid.errors()[0]
        key = str(fault["loc"][0])
        origin = next(name(key) for name, layer in reversed(layers) if key in layer)
        if fault["type"] != "extra_forbidden":
            raise UsageError(wrong_value(origin, fault)) from None
        said = Text("{origin} is not a setting", origin=origin)
        raise UsageError(joined("; ", said, suggestion([key], Settings.model_fields))) from None
    settings._flags = frozenset(layers[-1][1])
    return settings


def from_environment() -> dict[str, str]:
    """Other PIPELINE_* variables are left alone: CI systems set their own."""
    given = {key: os.environ.get(f"PIPELINE_{key.upper()}") for key in Settings.model_fields}
    return {key: value for key, value in given.items() if value}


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
