"""The record of one job. It appears last, so its presence means that the job has finished."""

import re
from collections import Counter
from collections.abc import Mapping
from datetime import datetime
from typing import Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, ValidationError

from pipeline.errors import OUT_OF_DESCRIPTORS
from pipeline.reading.diagnostics import Diagnostic

Status = Literal["solved", "graded", "rejected", "failed"]
STATUSES: tuple[str, ...] = get_args(Status)


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    format: Literal[1] = 1
    id: str
    input: str
    """The file's path in the inbox. A byte that is not UTF-8 is spelt `\\xff`."""
    problem: str | None = None
    status: Status
    sha256: str | None
    """The file's hash. It is null only for a file over 1 GiB that was refused for its size."""
    size: int
    original: str
    """Where the file now is, relative to the outbox."""
    received_at: datetime | None = None
    """When the daemon first saw this content."""
    finished_at: datetime
    duration_ms: float
    cases: int | None = None
    diagnostics: list[Diagnostic] = []
    verdict: str | None = None
    message: str | None = None
    input_sha256: str | None = None
    """The hash of the input that an answer file was graded against."""
    submissions: int | None = None
    """How many rows there are in the folder of reports beside this record."""
    part_of: str | None = None
    """For a source that was graded as a part of a program: where that starts, in the inbox."""
    counts: dict[Status, int] | None = None
    """For an archive of inputs: how many of its members have each status."""
    overtaken: bool = False
    """Whether it was run after a later version, among the files that were there when it came."""

    @property
    def has_folder(self) -> bool:
        """Whether its result is the folder of the same name, with reports or with answers."""
        return self.submissions is not None or self.counts is not None

    def summary(self) -> dict[str, Any]:
        """Return the fields that the log keeps about the job."""
        faults = (each.message for each in self.diagnostics if each.severity == "error")
        summary = {
            "id": self.id,
            "input": self.input,
            "problem": self.problem,
            "status": self.status,
            "verdict": self.verdict,
            "cases": self.cases,
            "counts": self.counts,
            "duration_ms": self.duration_ms,
            "reason": next(faults, self.message),
        }
        return {key: value for key, value in summary.items() if value is not None}


def counted_status(summary: Mapping[str, Any]) -> str:
    """Return the status that a job counts as: its own, or `failed` for a judge error."""
    return "failed" if summary.get("verdict") == "JE" else str(summary["status"])


def tally(summary: Mapping[str, Any]) -> Counter[str]:
    """Return what a job adds to the totals. An archive of inputs counts as its members."""
    return Counter(summary.get("counts") or {counted_status(summary): 1})


def read_record(path: str) -> Record | None:
    """Return the record at `path`, or None if the file is missing or is not a record."""
    try:
        with open(path, "rb") as file:
            return Record.model_validate_json(file.read(1 << 20))
    except (OSError, ValidationError) as fault:
        if getattr(fault, "errno", None) in OUT_OF_DESCRIPTORS:
            raise
        return None


def recorded_name(name: str) -> str:
    """Return a file name as a record stores it, with the bytes that are not UTF-8 escaped."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def actual_name(recorded: str) -> str:
    """Return the real file name for one that `recorded_name` escaped."""
    return re.sub(r"\\x([89a-f][0-9a-f])", lambda found: chr(0xDC00 + int(found[1], 16)), recorded)
