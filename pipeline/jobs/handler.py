"""The contract between the daemon and whatever deals with one kind of dropped file."""

import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from pipeline.errors import PipelineError
from pipeline.jobs.pairing import InputFinder
from pipeline.messages.text import Text
from pipeline.problems.catalog import Catalog
from pipeline.reading.diagnostics import Diagnostic, Rejected, error
from pipeline.reading.source import Source
from pipeline.spool.batch import Batch
from pipeline.spool.record import Status


class Scheduling(Enum):
    """When the daemon runs a handler's jobs."""

    AT_ONCE = auto()  # small files go in batches
    AFTER_INPUT = auto()  # the same, once the input of the same name has its record
    IN_TURN = auto()  # each file is claimed at once, and then waits for its sender's turn


class Limit(NamedTuple):
    """A bound on a job, with the setting that a message should name."""

    setting: str
    value: float


@dataclass(frozen=True)
class Lookups:
    """What the jobs of one batch look up. Each thing is read once, when it is first needed."""

    read_catalog: Callable[[], Catalog[Any]]
    is_input: Callable[[str], bool]  # whether a file of this name would be taken for an input
    finder: InputFinder

    @cached_property
    def catalog(self) -> Catalog[Any]:
        return self.read_catalog()


@dataclass(frozen=True, eq=False)
class Job:
    """One dropped file, or one member of a dropped archive of inputs."""

    name: str  # its path in the inbox: `lote.zip/1.in` for a member
    source: Source
    batch: Batch
    staged: str  # the path at which to stage its result, less the suffix
    received: float | None  # the wall-clock time at which the daemon first saw it, if that is known
    guest: int | None  # the user who dropped it, if they are outside the daemon's group
    may_split: bool
    lookups: Lookups
    report_progress: Callable[[int, int], None]  # so many done, of so many
    memo: Any = None  # from its `Split`; None if a worker was lost since, or after a restart
    archive: str | None = None  # the dropped file that a member came in
    is_overtaken: bool = False  # a later version was run first, and its result stays
    began: float = field(default_factory=time.monotonic)


@dataclass
class Outcome:
    """How a job ended."""

    status: Status
    result: str | None = None  # the suffix of what the handler staged
    problem: str | None = None
    diagnostics: list[Diagnostic] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)  # more fields of the record
    faults: list[str] = field(default_factory=list)  # for the log, and not for the sender
    # The summaries of an archive's members, whose staged files are on disk already.
    members: list[dict[str, Any]] = field(default_factory=list)
    rivals: Collection[str] = ()  # other names whose result for the same problem this replaces

    @classmethod
    def rejected(cls, code: str, message: str, hint: str | None = None) -> "Outcome":
        """Return the outcome of a file that is refused for one reason."""
        return cls("rejected", diagnostics=[error(code, message, hint=hint)])

    @classmethod
    def of(cls, fault: Rejected | PipelineError, problem: str | None = None) -> "Outcome":
        """Return a `rejected` outcome for an invalid file, or else a `failed` one."""
        if isinstance(fault, Rejected):
            return cls("rejected", None, problem, list(fault.diagnostics))
        hint = Text("the fault is not in this file; it is kept in the archive, to be dropped again")
        return cls("failed", None, problem, [error("failed", str(fault), hint=hint)])


class Split(NamedTuple):
    """A job's request to have some parts done on any workers, and then to be run again.

    Each part is pickled, and later given to the `run_child` of the job's handler.
    """

    children: list[object]
    memo: object = None  # what the job is given back when it is run again


class Handler(Protocol):
    """Deals with one kind of dropped file. The daemon asks `accepts`; workers call the rest."""

    scheduling: Scheduling
    size_limit: Limit
    time_limit: Limit

    def accepts(self, name: str) -> bool:
        """Return whether a file with this path in the inbox is this handler's."""

    def is_complete(self, job: Job) -> bool:
        """Return whether a closed file is complete, so that it need not wait to settle."""

    def run(self, job: Job) -> Outcome | Split:
        """Do the job for a file that is claimed, and stage its result."""

    def start(self) -> None:
        """Get ready, before any worker is forked. Raise `PipelineError` if no job could be done."""
        return

    def is_slow(self, job: Job) -> bool:
        """Return whether a small file would hold up the others of its batch."""
        return False

    def run_child(self, child: Any, lookups: Lookups) -> None:
        """Do one part of a `Split`, and leave its result where the job will find it."""
        return

    def clean_up(self) -> None:
        """Remove any temporary files that a killed worker left behind."""
        return
