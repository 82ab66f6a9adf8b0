"""Which of a student's drops count: the last program for each exercise, by the deadline."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from math import ceil
from typing import NamedTuple

from pipeline.archives.tree import Tree
from pipeline.exercises.fitting import NameMatch, fits_of
from pipeline.exercises.model import Exercise
from pipeline.messages.display import printable
from pipeline.problems.registry import Registry
from pipeline.submissions.student import Student
from pipeline.submissions.work import Work


class Delivery(NamedTuple):
    """One dropped file, opened as if it were all that its student sent."""

    file: str
    at: datetime
    work: Work
    placed_on: str | None  # the exercise that the daemon graded it for


@dataclass(frozen=True)
class Selector:
    exercises: list[Exercise]
    others: list[Exercise]  # on the shelf, and not being graded
    registry: Registry
    deadline: datetime | None
    takes_late: bool  # for an exercise that has nothing on time

    def with_latest(self, student: Student, deliveries: list[Delivery]) -> Student:
        """`deliveries` are in the order in which they came."""
        kept = _Kept(filled=set(self.others))
        late = [each for each in deliveries if self._days_late(each)]
        for each in reversed(deliveries[: len(deliveries) - len(late)]):
            self._add(each, kept)
        on_time = set(kept.filled)
        counted = [each for each in reversed(late) if self._fills_a_gap(each, kept)]
        return replace(
            student,
            tree=kept.tree,
            closed_archives=kept.closed_archives,
            days_late=max(map(self._days_late, counted), default=0) if self.deadline else None,
            late_for=[e.name or "" for e in self.exercises if e in kept.filled - on_time],
            too_late=[
                f"{printable(each.file)} ({each.at.astimezone():%Y-%m-%d %H:%M:%S})"
                for each in {e.file: e for e in late}.values()
                if each not in counted
            ],
        )

    def _fills_a_gap(self, late: Delivery, kept: "_Kept") -> bool:
        """If it does, it is added."""
        is_for = set[Exercise]().union(*self._programs_of(self._placed(late)).values())
        if not self.takes_late or is_for <= kept.filled:
            return False
        self._add(late, kept)
        kept.filled |= is_for
        return True

    def _add(self, delivery: Delivery, kept: "_Kept") -> None:
        """Under the later files that are there. Headers and data stay, for whoever needs them."""
        placed = self._placed(delivery)
        programs, own = self._programs_of(placed), placed.work.student
        outdated = {file for file, is_for in programs.items() if is_for and is_for <= kept.filled}
        if programs and outdated == programs.keys():
            return
        kept.tree = own.tree.without(outdated) | kept.tree
        if delivery.file not in kept.files:
            kept.closed_archives |= own.closed_archives
        kept.files.add(delivery.file)
        if placed is delivery:  # a guess from running a program must not put a named one aside
            kept.filled = kept.filled.union(*programs.values())

    def _placed(self, delivery: Delivery) -> Delivery:
        """One whose names say nothing goes into a folder named for what the daemon found."""
        work, folder = delivery.work, delivery.placed_on
        if folder is None or any(self._programs_of(delivery).values()):
            return delivery
        student = replace(work.student, tree=work.student.tree.placed_in(folder))
        candidates = [replace(each, file=f"{folder}/{each.file}") for each in work.candidates]
        return delivery._replace(work=Work(student, candidates))

    def _programs_of(self, delivery: Delivery) -> dict[str, set[Exercise]]:
        """The exercises that each is named for."""
        known, programs = [*self.exercises, *self.others], {}
        for candidate in delivery.work.candidates:
            fits = fits_of(candidate.file, "", known, self.registry)
            named = {each for each in known if fits[each] >= NameMatch.PARTIAL}
            is_driven = not candidate.is_header and any(each.has_driver for each in named)
            if candidate.can_start or is_driven:
                programs[candidate.file] = named
        return programs

    def _days_late(self, delivery: Delivery) -> int:
        delay = delivery.at - (self.deadline or delivery.at)
        return max(0, ceil(delay / timedelta(days=1)))


@dataclass
class _Kept:
    filled: set[Exercise]  # those that need no earlier program
    tree: Tree = field(default_factory=Tree)
    files: set[str] = field(default_factory=set)  # as they were dropped
    closed_archives: dict[str, str] = field(default_factory=dict)
