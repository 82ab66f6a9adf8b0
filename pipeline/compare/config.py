"""Merges the comparison options of the settings, an exercise and the flags into one comparison."""

from dataclasses import replace
from typing import Annotated, Any, get_args

from pydantic import BaseModel, ConfigDict, Field

from pipeline.compare.options import Comparison, Mode
from pipeline.errors import UsageError
from pipeline.messages.text import Text

_Tolerance = Annotated[float, Field(ge=0)] | None


class NeedsTokens(UsageError):
    """An option was given that the comparison does not have."""

    def __init__(self, setting: str) -> None:
        super().__init__(
            Text("the options for case, spaces and floats need {setting}", setting=setting)
        )


class ComparisonConfig(BaseModel):
    """The comparison options that one source of settings gives. Those that it omits are None."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)

    compare: Mode | None = None
    case_sensitive: bool | None = None
    space_change_sensitive: bool | None = None
    float_tolerance: _Tolerance = None
    float_absolute_tolerance: _Tolerance = None
    float_relative_tolerance: _Tolerance = None

    def over(self, weaker: Comparison | None) -> Comparison | None:
        """Return these options applied on top of the comparison from a weaker source.

        Raise `NeedsTokens` if they do not go with this source's own `compare`.
        """
        absolute, relative = (
            self.float_tolerance if own is None else own
            for own in (self.float_absolute_tolerance, self.float_relative_tolerance)
        )
        given = {
            "case_sensitive": self.case_sensitive,
            "space_change_sensitive": self.space_change_sensitive,
            "absolute_tolerance": absolute,
            "relative_tolerance": relative,
        }
        options: dict[str, Any] = {key: value for key, value in given.items() if value is not None}
        modes = _modes_for(replace(Comparison(), **options))
        if self.compare and self.compare not in modes:
            raise NeedsTokens("--compare tokens")
        if weaker and weaker.mode in modes and self.compare in (None, weaker.mode):
            return replace(weaker, **options)
        if self.compare or modes != get_args(Mode):
            return replace(Comparison(self.compare or "tokens"), **options)
        return weaker


def _modes_for(options: Comparison) -> tuple[Mode, ...]:
    """Return the modes that support all the options that are set."""
    if options.case_sensitive or options.space_change_sensitive:
        return ("tokens",)
    return get_args(Mode) if options == Comparison() else ("tokens", "relaxed")
