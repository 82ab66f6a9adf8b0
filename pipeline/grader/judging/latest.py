"""Which of a student's programs count: the last for each exercise, by the deadline.

Programs are put aside, and files never: a part of one program may well be part of another.
"""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from math import ceil
from typing import NamedTuple

from pipeline.archives.names import is_archive
from pipeline.archives.tree import Tree
from pipeline.grader.exercises.fitting import NameMatch, fits_of
from pipeline.grader.exercises.model import Exercise
from pipeline.grader.programs.candidate import Candidate
from pipeline.grader.submissions.student import Student
from pipeline.grader.submissions.work import Work
from pipeline.messages.display import printable
from pipeline.problems.registry import Registry


class Delivery(NamedTuple):
    """One dropped file, and the programs that start in it."""

    file: str
    at: datetime
    work: Work
    graded_for: str | None  # the exercise, if the daemon found just one
    was_accepted: bool


@dataclass(frozen=True)
class Selector:
    exercises: list[Exercise]
    others: list[Exercise]  # on the shelf, and not being graded
    registry: Registry
    deadline: datetime | None
    takes_late: bool  # for an exercise that has nothing on time

    def latest(self, student: Student, deliveries: list[Delivery]) -> Work:
        """`deliveries` are in the order in which they came."""
        late = [each for each in deliveries if self._days_late(each)]
        on_time = deliveries[: len(deliveries) - len(late)]
        filled = set(self.others)
        kept = self._last_among(on_time, filled)
        filled |= {e for e in self.exercises if e.name in (each.graded_for for each in on_time)}
        added = self._last_among(late, filled) if self.takes_late else []
        kept += (each for each in added if each.work.candidates)

        tree, closed = Tree(), dict[str, str]()
        for each in kept:
            tree = each.work.student.tree | tree
            closed = {**each.work.student.closed_archives, **closed}
        counted = {each.file for each in kept if self._days_late(each)}
        too_late = {
            each.file: f"{printable(each.file)} ({each.at.astimezone():%Y-%m-%d %H:%M:%S})"
            for each in late
            if each.file not in counted
        }
        student = replace(student, tree=tree, closed_archives=closed, too_late=[*too_late.values()])
        candidates = [
            replace(candidate, days_late=self._days_late(each))
            for each in kept
            for candidate in each.work.candidates
        ]
        fault = next((each.work.fault for each in kept if each.work.fault), None)
        return Work(replace(student, days_late=0 if self.deadline else None), candidates, fault)

    def _last_among(self, deliveries: list[Delivery], filled: set[Exercise]) -> list[Delivery]:
        """The latest first, less what is outdated. Their exercises join `filled`."""
        kept, seen = [], set[str]()
        for each in reversed(deliveries):
            work, is_replaced = each.work, each.file in seen
            seen.add(each.file)
            named = {candidate: self._named_by(candidate.file) for candidate in work.candidates}
            current = [
                candidate
                for candidate, is_for in named.items()
                if (is_for - filled if is_for else not is_replaced or len(self.exercises) > 1)
            ]
            own = self._named_by(each.file)
            is_needless = bool(own) and own <= (filled if is_archive(each.file) else {*self.others})
            if not current and (named or is_replaced or is_needless):
                continue
            kept.append(each._replace(work=replace(work, candidates=current)))
            for candidate in current:
                filled |= {e for e in named[candidate] if _is_the_program(candidate, e)}
            if each.was_accepted:  # though its name may say nothing
                filled |= {e for e in self.exercises if e.name == each.graded_for}
        return kept

    def _named_by(self, file: str) -> set[Exercise]:
        fits = fits_of(file, "", [*self.exercises, *self.others], self.registry)
        return {each for each, match in fits.items() if match >= NameMatch.PARTIAL}

    def _days_late(self, delivery: Delivery) -> int:
        delay = delivery.at - (self.deadline or delivery.at)
        return max(0, ceil(delay / timedelta(days=1)))


def _is_the_program(candidate: Candidate, exercise: Exercise) -> bool:
    """And not a part of it, or the student's own test of it."""
    is_part = candidate.is_helper or candidate.is_test or candidate.is_header
    return not is_part and (candidate.can_start or exercise.has_driver)
