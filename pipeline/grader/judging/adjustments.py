"""The grades, comments and extensions that a teacher gives, and whom each of them is for."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from pipeline.errors import UsageError
from pipeline.grader.judging.results import Adjusted, LineComment, Mend
from pipeline.grader.judging.scales import Scale
from pipeline.grader.judging.student_records import StudentName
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
    work: dict[str, str] | None = None  # a digest of what was marked, by exercise
    student_id: str | None = None
    counts_lateness: bool = False
    lines: tuple[LineComment, ...] = ()
    has_only_lines: bool = False  # it only comments on lines, so the work is still unmarked
    mend: Mend | None = None

    @property
    def is_mark(self) -> bool:
        return self.work is not None

    @property
    def is_a_decision(self) -> bool:
        """Whether it gives a grade, or is a mark that lets the score stand."""
        return self.score is not None or (self.is_mark and not self.has_only_lines)

    @property
    def is_worth_reporting(self) -> bool:
        """Whether it has a grade, a comment or a mend. An extension or a bare mark has none."""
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

    def merged_with(self, other: "Adjustment") -> "Adjustment":
        """Return both as one, with this one's grade if it has any.

        The other's comment stays, unless it was on a grade that no longer counts.
        """
        yields = self.score is None and (other.score is not None or self.has_only_lines)
        graded = other if yields else self
        comments = [self.comment, other.comment if other.score in (None, graded.score) else ""]
        return graded._replace(
            comment="; ".join(dict.fromkeys(filter(None, comments))),
            deadline=self.deadline or other.deadline,
            lines=(*self.lines, *(each for each in other.lines if each not in self.lines)),
        )


class GradeKey(NamedTuple):
    """The grade that an adjustment is for."""

    student: int  # the index in the class
    problem: str | None  # None for the whole grade


class Roll:
    """A class's students and exercises, which an adjustment may call by any of their names.

    `exercises` maps the name of each exercise to all the names that it may be called by.
    """

    def __init__(
        self, people: Sequence[StudentName], exercises: Mapping[str | None, Sequence[str]]
    ) -> None:
        self._people, self._exercises = people, exercises
        self._exactly: dict[str, set[int]] = defaultdict(set)
        self._loosely: dict[object, set[int]] = defaultdict(set)
        for at, (name, id) in enumerate(people):
            for each in (name, f"{name} ({id})"):  # the second as reports show it
                self._loosely[name_key(each)].add(at)
            self._exactly[" ".join(name.split())].add(at)
            self._loosely[id].add(at)

    def assigned(self, adjustments: Sequence[Adjustment]) -> dict[GradeKey, list[Adjustment]]:
        """Return the adjustments of each grade: one, or one for each version of the work.

        Raise `UsageError` if two disagree.
        """
        placed: dict[GradeKey, list[Adjustment]] = defaultdict(list)
        for each in adjustments:
            if place := self.place_of(each):
                own = placed[place]
                at = next((n for n, e in enumerate(own) if _may_be_for_same_work(e, each)), None)
                if at is None:
                    own.append(each)
                else:
                    own[at] = _merged(own[at], each)
        return dict(placed)

    def extensions_in(self, adjustments: Sequence[Adjustment]) -> list[datetime | None]:
        """Return each student's own deadline, after checking all the adjustments."""
        placed = self.assigned(adjustments).items()
        own = {place.student: e.deadline for place, found in placed for e in found if e.deadline}
        return [
            datetime.fromisoformat(own[at]) if at in own else None
            for at in range(len(self._people))
        ]

    def place_of(self, adjustment: Adjustment) -> GradeKey | None:
        """Return the grade that an adjustment is for. One that fits none is a `UsageError`.

        For a mark, or one that was remembered, return None: its student may only be missing today.
        """
        try:
            return GradeKey(self._student_of(adjustment), self._exercise_of(adjustment))
        except UsageError:
            if adjustment.where and not adjustment.is_mark:
                raise
            return None

    def _student_of(self, adjustment: Adjustment) -> int:
        written, where = adjustment.student, adjustment.where
        if adjustment.is_mark:
            named = self._marked_as(written, adjustment.student_id)
        else:
            id = found[1] if (found := _PARTICIPANT.fullmatch(written)) else written
            named = self._loosely.get(id, set()) | self._loosely.get(name_key(written), set())
        if written and len(named) == 1:
            return next(iter(named))
        if written and named:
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

    def _marked_as(self, name: str, id: str | None) -> set[int]:
        """Return the indexes of the students whom a mark may be for."""
        namesakes = self._exactly.get(name, set())
        same = {at for at in namesakes if self._people[at].id == id}
        return same or {at for at in namesakes if None in (id, self._people[at].id)}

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


def _may_be_for_same_work(one: Adjustment, other: Adjustment) -> bool:
    digests = (other.work or {}).items()
    return all((one.work or {}).get(name, digest) == digest for name, digest in digests)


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
    return first.merged_with(second)
