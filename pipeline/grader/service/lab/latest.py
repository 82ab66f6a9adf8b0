"""Chooses which of a student's dropped programs count: the last on time for each exercise.

An outdated program is left out whole, not file by file, since programs may share a file.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from pipeline.archives.names import is_archive
from pipeline.archives.tree import Tree
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.fitting import NamedExercise, named_by
from pipeline.grader.exercises.spec import ExerciseSpec
from pipeline.grader.programs.candidate import Candidate
from pipeline.grader.submissions.lateness import days_begun
from pipeline.grader.submissions.student import Student
from pipeline.messages.display import printable
from pipeline.problems.catalog import Catalog


class Delivery(NamedTuple):
    """One dropped file, with its programs."""

    file: str
    at: datetime
    work: Student
    graded_for: str | None  # the exercise, if the daemon found just one
    was_accepted: bool

    def only(self, is_wanted: Callable[[str], bool]) -> "Delivery":
        """Return this delivery with only the wanted files, and the programs that start in them."""
        tree = self.work.tree.where(is_wanted)
        candidates = [each for each in self.work.candidates if is_wanted(each.file)]
        return self._replace(work=replace(self.work, tree=tree, candidates=candidates))


@dataclass(frozen=True)
class LatestWork:
    """Picks each student's last work for the exercises that are graded."""

    exercises: Sequence[Exercise]
    others: Sequence[ExerciseSpec]  # in the problems folder, and not being graded
    catalog: Catalog[Any]
    deadline: datetime | None
    takes_late: bool  # late work counts for an exercise that has nothing on time
    grace: timedelta = timedelta()

    def of(self, student: Student, deliveries: list[Delivery]) -> Student:
        """Return the student with the work that counts. `deliveries` start with the earliest."""
        late = [each for each in deliveries if self._days_late(each)]
        on_time = deliveries[: len(deliveries) - len(late)]
        covered: set[NamedExercise] = set(self.others)
        kept = self._last_among(on_time, covered)
        covered |= {e for e in self.exercises if e.name in (each.graded_for for each in on_time)}
        if self.takes_late:
            kept += (each for each in self._last_among(late, covered) if each.work.candidates)

        tree, closed = Tree(), dict[str, str]()
        for each in kept:
            tree, closed = each.work.tree | tree, {**each.work.closed_archives, **closed}
        candidates = [
            replace(candidate, days_late=self._days_late(each))
            for each in kept
            for candidate in each.work.candidates
        ]
        counted = {each.file for each in kept if self._days_late(each)}
        too_late = {
            each.file: f"{printable(each.file)} ({each.at.astimezone():%Y-%m-%d %H:%M:%S})"
            for each in late
            if each.file not in counted
        }
        return replace(
            student,
            tree=tree,
            closed_archives=closed,
            too_late=list(too_late.values()),
            days_late=0 if self.deadline else None,
            candidates=candidates,
            fault=next((each.work.fault for each in kept if each.work.fault), None),
        )

    def _last_among(
        self, deliveries: list[Delivery], covered: set[NamedExercise]
    ) -> list[Delivery]:
        """Return the deliveries that are not outdated, the latest first.

        The exercises that they are for are added to `covered`.
        """
        kept, seen = [], set[str]()
        for each in reversed(deliveries):
            is_replaced = each.file in seen
            seen.add(each.file)
            current = [c for c in each.work.candidates if self._is_current(c, is_replaced, covered)]
            if current or not (is_replaced or self._can_be_left_out(each, covered)):
                kept.append(each._replace(work=replace(each.work, candidates=current)))
                covered |= self._covered_by(each, current)
        return kept

    def _is_current(
        self, program: Candidate, is_replaced: bool, covered: set[NamedExercise]
    ) -> bool:
        """Return whether a program may still count. One name may serve for several exercises."""
        if named := self._named_by(program.file):
            return not named <= covered
        return not is_replaced or len(self.exercises) > 1

    def _can_be_left_out(self, delivery: Delivery, covered: set[NamedExercise]) -> bool:
        """Return whether a file with no current program is outdated, or is for another exercise."""
        named = self._named_by(delivery.file)
        taken = covered if is_archive(delivery.file) else set(self.others)
        return bool(delivery.work.candidates) or (bool(named) and named <= taken)

    def _covered_by(self, delivery: Delivery, programs: list[Candidate]) -> set[NamedExercise]:
        """Return the exercises that these programs are named for, or were accepted on."""
        return {
            exercise
            for program in programs
            for exercise in self.exercises
            if (delivery.was_accepted and exercise.name == delivery.graded_for)
            or (exercise in self._named_by(program.file) and _is_main(program, exercise))
        }

    def _named_by(self, file: str) -> set[NamedExercise]:
        known: list[NamedExercise] = [*self.exercises, *self.others]
        return set(named_by(file, "", known, self.catalog))

    def _days_late(self, delivery: Delivery) -> int:
        return days_begun(delivery.at - (self.deadline or delivery.at) - self.grace)


def _is_main(candidate: Candidate, exercise: Exercise) -> bool:
    """Return whether this is the main program, and not a part of it or the student's own test."""
    is_part = candidate.is_helper or candidate.is_test or candidate.is_header
    return not is_part and (candidate.can_start or exercise.has_driver)
