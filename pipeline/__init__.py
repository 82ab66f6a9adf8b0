"""A drop-folder judge and batch grader. The names in `__all__` are the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pipeline.version import __version__ as __version__

if TYPE_CHECKING:
    from pipeline.api import Results, check, grade, solve
    from pipeline.errors import PipelineError, ProblemError, UsageError
    from pipeline.kit.answer import Answer
    from pipeline.kit.case import Case, Reader
    from pipeline.kit.problem import ClosedBy, Counted, OneCase, Problem, Sample, UntilEnd
    from pipeline.kit.rules import IntArray, Rule
    from pipeline.reading.diagnostics import Diagnostic, Rejected
    from pipeline.spool.record import Record

__all__ = [
    "Answer", "Case", "ClosedBy", "Counted", "Diagnostic", "IntArray", "OneCase", "PipelineError",
    "Problem", "ProblemError", "Reader", "Record", "Rejected", "Results", "Rule", "Sample",
    "UntilEnd", "UsageError", "check", "grade", "solve",
]  # fmt: skip

# Each is imported on first use, so that `pipeline --help` loads neither numpy nor pydantic.
_HOMES = {
    "api": ("check", "grade", "solve"),
    "errors": ("PipelineError", "ProblemError", "UsageError"),
    "grader.judging.results": ("Results",),
    "kit.answer": ("Answer",),
    "kit.case": ("Case", "Reader"),
    "kit.problem": ("ClosedBy", "Counted", "OneCase", "Problem", "Sample", "UntilEnd"),
    "kit.rules": ("IntArray", "Rule"),
    "reading.diagnostics": ("Diagnostic", "Rejected"),
    "spool.record": ("Record",),
}

if not TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name: str) -> Any:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"pipeline.{home}"), name)
        raise AttributeError(f"module 'pipeline' has no attribute {name!r}")
