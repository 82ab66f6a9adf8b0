"""What the daemon gives a worker, and what comes back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from pipeline.jobs.context import Kind
from pipeline.problems.registry import Registry
from pipeline.spool.batch import Batch
from pipeline.spool.commit import Staged
from pipeline.spool.inbox import Signature, Unusable

ChildJob = Callable[[Registry], None]
"""A part of a job that any worker can do. It leaves its result where the job will find it."""


class Ticket(NamedTuple):
    """A file of the inbox, as the daemon last saw it."""

    name: str
    kind: Kind
    signature: Signature
    seen_at: float  # when it first had that signature, by the clock on the wall
    is_settled: bool  # if not, it is taken only if it reads as whole
    awaits_input: bool  # an answer file, which stays in the inbox if its input has no record
    is_quick: bool
    goes_alone: bool


class Left(Enum):
    """Why a file stayed in the inbox."""

    UNTRIED = "untried"
    NOT_WHOLE = "not whole"
    LARGE = "large"
    NO_INPUT = "no input"


@dataclass(eq=False)
class Task:
    batch: Batch
    tickets: list[Ticket] = field(default_factory=list)
    claimed: list[str] = field(default_factory=list)  # inputs that the batch already holds
    is_quick: bool = False
    give_up: str | None = None  # why its input is to be set aside as failed
    errand: ChildJob | None = None  # to do in place of the job
    may_split: bool = True  # into errands

    @property
    def names(self) -> list[str]:
        return [ticket.name for ticket in self.tickets] + self.claimed

    @property
    def sender(self) -> str:
        """A top folder. What lies in none is one sender's, but for each class that is under way."""
        if sender := sender_of(self.names[0]):
            return sender
        return f"/{self.batch.id}" if self.errand or not self.may_split else ""


@dataclass
class Report:
    staged: list[Staged] = field(default_factory=list)
    left: dict[str, Left | Unusable] = field(default_factory=dict)
    is_queued: bool = False  # its file was only claimed, and is to wait for its turn
    errands: list[ChildJob] = field(default_factory=list)  # to be done before the job is run again
    faults: list[str] = field(default_factory=list)  # of the teacher's exercises
    trouble: str | None = None  # the outbox could not be written


def sender_of(name: str) -> str:
    """The top folder of the inbox that a file lies in; empty for none."""
    top, is_in_folder, _ = name.partition("/")
    return top if is_in_folder else ""
