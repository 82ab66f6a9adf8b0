"""The limits and the comparison of an exercise, which several sources of settings may give."""

from dataclasses import dataclass

from pydantic import Field

from pipeline.checking.choices import Choices
from pipeline.checking.options import Comparison
from pipeline.sandbox.box import Limits
from pipeline.sandbox.languages import Language

_WALL_FACTOR = 3
_SPARE_OUTPUT = 8 << 20  # on top of twice the key


class Layer(Choices):
    """What one source says. None is silence."""

    time_limit: float | None = Field(default=None, gt=0, le=3600)
    memory_limit: int | None = Field(default=None, ge=4, le=1 << 20)


@dataclass(frozen=True)
class Terms:
    time_limit: float = 2
    memory_limit: int = 256
    comparison: Comparison | None = None  # None: what suits the problem

    def under(self, layer: Layer) -> "Terms":
        return Terms(
            float(layer.time_limit or self.time_limit),
            layer.memory_limit or self.memory_limit,
            layer.over(self.comparison),
        )

    def limits(self, language: Language, key_size: int = 0) -> Limits:
        seconds = round(self.time_limit * language.time_factor, 3)
        wall_seconds = round(_WALL_FACTOR * seconds, 3)
        return Limits(seconds, wall_seconds, self.memory_limit << 10, 2 * key_size + _SPARE_OUTPUT)
