"""What the daemon gives a worker, and what comes back."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from pipeline.jobs.handler import Scheduling, Split
from pipeline.spool.batch import Batch
from pipeline.spool.commit import Staged
from pipeline.spool.inbox import Signature, Unusable, sender_of


class ReadyFile(NamedTuple):
    """A file of the inbox that a worker should try to claim, as the daemon last saw it."""

    name: str
    scheduling: Scheduling
    signature: Signature
    received: float  # the wall-clock time at which it first had that signature
    is_settled: bool  # if not, it is taken only if its handler finds it complete
    awaits_input: bool  # an answer file, which stays in the inbox if its input has no record
    is_quick: bool
    goes_alone: bool  # it was in a batch that was lost


@dataclass(frozen=True, eq=False)
class ClaimTask:
    """A task to claim files from the inbox, and to run those that need not wait for a turn."""

    batch: Batch
    files: list[ReadyFile]
    is_quick: bool

    @property
    def names(self) -> list[str]:
        return [file.name for file in self.files]

    @property
    def sender(self) -> str:
        return sender_of(self.names[0])


@dataclass(frozen=True, eq=False)
class RunTask:
    """A task to run the jobs of files that the batch already holds."""

    batch: Batch
    names: list[str]
    is_quick: bool = False
    give_up: str | None = None  # why the file is to be set aside as failed
    was_split: bool = False  # its child jobs have ended
    memo: object = None  # from its `Split`

    @property
    def sender(self) -> str:
        """The sender whose turn it takes. A split job that is in no folder is its own sender."""
        own = f"/{self.batch.id}" if self.was_split else ""
        return sender_of(self.names[0]) or own


@dataclass(frozen=True, eq=False)
class ChildJob:
    """A task to do one part of a split job. `parent` is run once every part has ended."""

    parent: RunTask
    part: object
    is_quick = False

    @property
    def batch(self) -> Batch:
        return self.parent.batch

    @property
    def names(self) -> list[str]:
        return self.parent.names

    @property
    def sender(self) -> str:
        return self.parent.sender


Task = ClaimTask | RunTask | ChildJob


class WhyLeft(Enum):
    """Why a file stayed in the inbox."""

    UNTRIED = auto()  # it had changed, or the batch ran out of time
    INCOMPLETE = auto()  # so it must settle
    SLOW = auto()  # so it belongs in the slow lane
    NO_INPUT = auto()  # it is an answer file whose input has no record


@dataclass
class Done:
    """Each file of the task has its result staged, or stayed in the inbox."""

    staged: list[Staged] = field(default_factory=list)
    left: dict[str, WhyLeft | Unusable] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)  # for the log


class Queued:
    """The task's one file was claimed, and is to wait for its turn."""


class Blocked(NamedTuple):
    """The machine refused something, such as room in the outbox."""

    fault: OSError


TaskResult = Done | Queued | Split | Blocked
