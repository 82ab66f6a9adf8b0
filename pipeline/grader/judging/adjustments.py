"""The grades, comments and extensions that a teacher gives, and whom each of them is for."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from pipeline.errors import UsageError
from pipeline.grader.judging.results import Adjusted, LineComment, Mend
from pipeline.grader.judging.scales import Scale
from pipeline.grader.submissions.roster import name_key
from pipeline.messages.suggestions import suggestion
from pipeline.messages.text import Text, any_of, joined
from pipeline.problems.names import name_of

_PARTICIPANT = re.compile(r"participante? ?(\d+)", re.IGNORECASE)


class Adjustment(NamedTuple):
    """A grade, a comment or an extension that the teacher gives a student.

    One that was made in `pipeline review` is a mark, and has the fields from `work` on.
    """

    student: str  # a name or an id
    exercise: str  # empty for the whole grade
    score: float | None  # out of 100; None if there is only a comment
    comment: str
    where: str = ""  # its file and line; empty for one that an earlier grading remembered
    deadline: str | None = None  # the student's own, in ISO form
    work: str | None = None  # a digest of what was marked
    counts_lateness: bool = False
    lines: tuple[LineComment, ...] = ()
    mend: Mend | None = None

    @property
    def is_mark(self) -> bool:
        return self.work is not None

    @property
    def says_anything(self) -> bool:
        """Whether it is more than an extension, or a mark that only says that work was seen."""
        return self.score is not None or bool(self.comment or self.lines or self.mend)

    def as_reported(self, problem: str | None, scale: Scale) -> Adjusted:
        return Adjusted(
            problem=problem,
            grade=None if self.score is None else scale.grade_for(self.score),
            comment=self.comment,
            score=self.score,
            counts_lateness=self.counts_lateness,
            lines=list(self.lines),
            mend=self.mend,
        )

    def over(self, other: "Adjustment") -> "Adjustment":
        """Return one adjustment with the comments of both, and this one's grade if it has any."""
        graded = self if self.score is not None or other.score is None else other
        return graded._replace(
            comment="; ".join(dict.fromkeys(filter(None, [self.comment, other.comment]))),
            deadline=self.deadline or other.deadline,
            lines=(*self.lines, *(each for each in other.lines if each not in self.lines)),
        )


Adjustments = Mapping[str | None, Adjustment]
"""One student's adjustments, by the exercise's name. The key None stands for the whole grade."""


class Person(NamedTuple):
    name: str
    id: str | None


class Place(NamedTuple):
    """The grade that an adjustment is for."""

    student: int  # the index in the class
    problem: str | None  # None for the whole grade


class Roll:
    """A class's students and exercises, which an adjustment may call by any of their names.

    `exercises` has all the names of each, by its own.
    """

    def __init__(
        self, people: Sequence[Person], exercises: Mapping[str | None, Sequence[str]]
    ) -> None:
        self._people, self._exercises = people, exercises
        self._exactly: dict[str, set[int]] = defaultdict(set)
        self._loosely: dict[object, set[int]] = defaultdict(set)
        for at, (name, id) in enumerate(people):
            for each in (name, f"{name} ({id})"):  # the second as reports show it
                self._exactly[" ".join(each.split())].add(at)
                self._loosely[name_key(each)].add(at)
            self._loosely[id].add(at)

    def assigned(self, adjustments: Sequence[Adjustment]) -> list[Adjustments]:
        """Return each student's adjustments. Raise `UsageError` if two disagree."""
        own: list[dict[str | None, Adjustment]] = [{} for _ in self._people]
        for each in adjustments:
            if place := self.place_of(each):
                earlier = own[place.student].get(place.problem)
                own[place.student][place.problem] = _merged(earlier, each) if earlier else each
        return list(own)

    def place_of(self, adjustment: Adjustment) -> Place | None:
        """Return the grade that an adjustment is for. One that fits none is a `UsageError`.

        For a mark, or one that was remembered, return None: its student may only be missing today.
        """
        try:
            return Place(self._student_of(adjustment), self._exercise_of(adjustment))
        except UsageError:
            if adjustment.where and not adjustment.is_mark:
                raise
            return None

    def _student_of(self, adjustment: Adjustment) -> int:
        written, where = adjustment.student, adjustment.where
        id = found[1] if (found := _PARTICIPANT.fullmatch(written)) else written
        named = self._exactly.get(written, set()) if adjustment.is_mark else set()
        if written and not named:
            named = self._loosely.get(id, set()) | self._loosely.get(name_key(written), set())
        if len(named) == 1:
            return next(iter(named))
        if named:
            people = (self._people[at] for at in sorted(named))
            ids = any_of(*(each.id or each.name for each in people))
            raise UsageError(
                Text(
                    "{where}: {written!r} names two students; write {ids}",
                    where=where,
                    written=written,
                    ids=ids,
                )
            )
        said = Text("{where}: {written!r} names no student", where=where, written=written)
        names = (each.name for each in self._people)
        raise UsageError(joined("; ", said, suggestion([written], names)))

    def _exercise_of(self, adjustment: Adjustment) -> str | None:
        written = adjustment.exercise
        if not written or written in self._exercises:
            return written or None
        for own, names in self._exercises.items():
            if name_of(written).plain in (name_of(each).plain for each in names):
                return own
        said = Text("{where}: {name!r} is no exercise", where=adjustment.where, name=written)
        known = ", ".join(filter(None, self._exercises))
        advice = Text("there are {names}", names=known)
        raise UsageError(
            joined("; ", said, advice if known else Text("there is only one: leave it blank"))
        )


def extension_in(adjustments: Adjustments) -> datetime | None:
    deadline = adjustments[None].deadline if None in adjustments else None
    return datetime.fromisoformat(deadline) if deadline else None


def _merged(first: Adjustment, second: Adjustment) -> Adjustment:
    """Return two rows for one grade as one. Raise `UsageError` if they disagree."""
    scores = {first.score, second.score} - {None}
    deadlines = {first.deadline, second.deadline} - {None}
    if len(scores) > 1 or len(deadlines) > 1:
        raise UsageError(
            Text(
                "{where}: it adjusts the same grade as {other}, and they disagree",
                where=second.where,
                other=first.where,
            )
        )
    return first.over(second)
