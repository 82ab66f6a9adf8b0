"""The limits and the comparison of an exercise, which several sources of settings may give."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, NamedTuple

from pydantic import Field

from pipeline.compare.options import Comparison
from pipeline.grader.exercises.choices import Choices
from pipeline.grader.sandbox.languages import Language
from pipeline.grader.sandbox.sandbox import RunLimits

_WALL_FACTOR = 3
_SPARE_OUTPUT = 8 << 20  # on top of twice the key

Seconds = Annotated[float, Field(gt=0, le=3600)]
Megabytes = Annotated[int, Field(ge=4, le=1 << 20)]


class Layer(Choices):
    """What one source says. None is silence."""

    time_limit: Seconds | None = None
    memory_limit: Megabytes | None = None


class LanguageLimits(NamedTuple):
    """What a package allows a program. Its seconds take no language's factor. None is silence."""

    seconds: float | None = None
    memory_mb: int | None = None
    output_bytes: int | None = None
    ignores_exit_status: bool = False


class Timing(NamedTuple):
    """The time limit is the slowest accepted solution's times `factor`, up to a whole `step`."""

    factor: float
    step: float


@dataclass(frozen=True)
class PackageLimits:
    """The limits that a package states."""

    allowances: Mapping[str, LanguageLimits] = field(
        default_factory=dict
    )  # by language; "" for others
    timing: Timing | None = None
    source_bytes: int | None = None
    build_seconds: float = 0

    def changed(self, change: Callable[[LanguageLimits], LanguageLimits]) -> "PackageLimits":
        return replace(self, allowances={k: change(each) for k, each in self.allowances.items()})


@dataclass(frozen=True)
class Limits:
    time_limit: float = 2
    memory_limit: int = 256
    comparison: Comparison | None = None  # None: what suits the problem
    stated: PackageLimits = field(default_factory=PackageLimits)

    def under(self, layer: Layer) -> "Limits":
        stated = self.with_seconds(None).stated if layer.time_limit else self.stated
        if layer.memory_limit:
            stated = stated.changed(lambda each: each._replace(memory_mb=None))
        return Limits(
            float(layer.time_limit or self.time_limit),
            layer.memory_limit or self.memory_limit,
            layer.over(self.comparison),
            stated,
        )

    def with_seconds(self, seconds: float | None) -> "Limits":
        """In place of the time that a package states, or leaves to be measured."""
        stated = self.stated.changed(lambda each: each._replace(seconds=seconds))
        return replace(self, stated=replace(stated, timing=None))

    def allowance(self, language: Language) -> LanguageLimits:
        allowances = self.stated.allowances
        return allowances.get(language.name) or allowances.get("", LanguageLimits())

    def memory_mb(self, language: Language) -> int:
        return self.allowance(language).memory_mb or self.memory_limit

    def limits(self, language: Language, key_size: int = 0) -> RunLimits:
        allowance = self.allowance(language)
        seconds = round(allowance.seconds or self.time_limit * language.time_factor, 3)
        output_bytes = allowance.output_bytes or 2 * key_size + _SPARE_OUTPUT
        wall_seconds = round(_WALL_FACTOR * seconds, 3)
        return RunLimits(seconds, wall_seconds, self.memory_mb(language) << 10, output_bytes)
