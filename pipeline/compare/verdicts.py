"""The results of checking an output."""

from enum import Enum
from typing import Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

from pipeline.messages.notes import Note

Verdict = Literal["AC", "PE", "WA", "NO", "TLE", "MLE", "OLE", "RE", "CE", "JE"]


class FailureKind(Enum):
    """Why a run failed, where its verdict does not tell and the code needs to know."""

    EMPTY_OUTPUT = "empty-output"
    SIGNAL = "signal"
    EXCEPTION = "exception"
    EXIT_STATUS = "exit-status"
    MISSING_NAME = "missing-name"
    CPU_LIMIT = "cpu-limit"
    WALL_LIMIT = "wall-limit"
    MEMORY_LIMIT = "memory-limit"
    OUTPUT_LIMIT = "output-limit"
    PROCESS_LIMIT = "process-limit"
    SCRATCH_LIMIT = "scratch-limit"


class Excerpt(BaseModel):
    """A few lines of an output. The first difference lies between `before` and `after`."""

    model_config = ConfigDict(defer_build=True)

    line: int  # the line on which `before` starts
    before: str
    after: str


class SourceLine(BaseModel):
    model_config = ConfigDict(defer_build=True)

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Mismatch(NamedTuple):
    """The reason why an output is not accepted."""

    verdict: Verdict
    note: Note
    expected: Excerpt | None = None
    got: Excerpt | None = None
    failure_kind: FailureKind | None = None
    file: str | None = None  # that the program was to write, if the difference is there


class CheckResult(NamedTuple):
    """The result of checking one output. With no `mismatch`, it is accepted."""

    mismatch: Mismatch | None = None
    credit: float | None = None  # a share of the test's points, where a checker gives one
