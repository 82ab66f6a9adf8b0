"""The limits under which an exercise's programs run."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, NamedTuple

from pydantic import Field

from pipeline.grader.sandbox.languages import Language
from pipeline.grader.sandbox.sandbox import RunLimits

_WALL_FACTOR = 3
_RUNNER_SECONDS, _RUNNER_KB = 2, 48 << 10  # for pytest or JUnit itself
_SPARE_OUTPUT = 8 << 20  # on top of twice the answer

Seconds = Annotated[float, Field(gt=0, le=3600)]
Megabytes = Annotated[int, Field(ge=4, le=1 << 20)]


class LanguageLimits(NamedTuple):
    """A package's limits for one language. Its seconds get no language's time factor."""

    seconds: float | None = None
    memory_mb: int | None = None
    output_bytes: int | None = None
    ignores_exit_status: bool = False


class TimeLimitRule(NamedTuple):
    """A rule for the time limit.

    The limit is the slowest accepted solution's time, times `factor`, rounded up to a whole `step`.
    """

    factor: float
    step: float


@dataclass(frozen=True)
class PackageLimits:
    """The limits that a package states."""

    by_language: Mapping[str, LanguageLimits] = field(default_factory=dict)  # "" is any other
    timing: TimeLimitRule | None = None
    source_bytes: int | None = None
    build_seconds: float = 0

    def with_seconds(self, seconds: float | None) -> "PackageLimits":
        """Return these limits with another time, in place of one that is stated or measured."""
        changed = {name: each._replace(seconds=seconds) for name, each in self.by_language.items()}
        return replace(self, by_language=changed, timing=None)

    def without_memory(self) -> "PackageLimits":
        changed = {name: each._replace(memory_mb=None) for name, each in self.by_language.items()}
        return replace(self, by_language=changed)


@dataclass(frozen=True)
class Limits:
    """An exercise's limits. Any that its `package` states come before the two general ones."""

    time_limit: float = 2
    memory_limit: int = 256
    package: PackageLimits = field(default_factory=PackageLimits)

    def with_seconds(self, seconds: float) -> "Limits":
        return replace(self, package=self.package.with_seconds(seconds))

    def stated_for(self, language: Language) -> LanguageLimits:
        by_language = self.package.by_language
        return by_language.get(language.name) or by_language.get("", LanguageLimits())

    def memory_mb(self, language: Language) -> int:
        return self.stated_for(language).memory_mb or self.memory_limit

    def for_run(self, language: Language, answer_size: int = 0) -> RunLimits:
        """Return the limits of one run, on a test whose answer has `answer_size` bytes."""
        stated = self.stated_for(language)
        seconds = round(stated.seconds or self.time_limit * language.time_factor, 3)
        output_bytes = stated.output_bytes or 2 * answer_size + _SPARE_OUTPUT
        wall_seconds = round(_WALL_FACTOR * seconds, 3)
        return RunLimits(seconds, wall_seconds, self.memory_mb(language) << 10, output_bytes)


def with_room_for_runner(limits: RunLimits) -> RunLimits:
    """Return one test's limits, raised by what pytest or JUnit needs for itself."""
    return replace(
        limits,
        cpu_seconds=limits.cpu_seconds + _RUNNER_SECONDS,
        wall_seconds=limits.wall_seconds + _WALL_FACTOR * _RUNNER_SECONDS,
        memory_kb=limits.memory_kb + _RUNNER_KB,
    )
