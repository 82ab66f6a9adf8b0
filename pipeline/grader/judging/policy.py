"""The `Policy` of a grading, and the options of the command or of `exercise.toml` that set it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import NamedTuple

from pipeline.errors import UsageError
from pipeline.grader.exercises.config import LARGEST_GRADE, LONGEST_GRACE
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.spec import AssignmentSpec
from pipeline.grader.judging.adjustments import Adjustment
from pipeline.grader.judging.scales import Scale
from pipeline.grader.submissions.cohort import Cohort
from pipeline.messages.notes import Note
from pipeline.messages.text import Text


@dataclass(frozen=True)
class Policy:
    """How scores become grades, and what else the teacher asks of a grading."""

    scale: Scale = field(default_factory=Scale)
    late_percent: float = 0  # of the grade, for each day begun
    grace: timedelta = timedelta()
    adjustments: Sequence[Adjustment] = ()  # here only checked, and read for extensions
    is_stated: bool = False  # the teacher asked for any of the above
    remarks: Sequence[Note] = ()  # on where those values came from
    optional: frozenset[Exercise] = frozenset()  # these are left out if no one has work for them
    probe: bool = False
    similarity: bool = False
    earlier: Sequence[Cohort] = ()  # compared with the class, and not graded


class PolicyOptions(NamedTuple):
    """The options that say how scores become grades. One that was not given is None."""

    max_grade: float | None = None
    late: float | None = None  # percent for each day begun
    grace: float | None = None  # minutes

    def check(self) -> None:
        """Raise `UsageError` for an option of the command that is out of its range."""
        if self.max_grade is not None and not 0 < self.max_grade <= LARGEST_GRADE:
            raise UsageError(
                Text(
                    "--max-grade is {max_grade}, but must be above 0, and at most a million",
                    max_grade=self.max_grade,
                )
            )
        if self.late is not None and not 0 <= self.late <= 100:
            raise UsageError(Text("--late is {late}, but must be from 0 to 100", late=self.late))
        if self.grace is not None and not 0 <= self.grace <= LONGEST_GRACE:
            raise UsageError(
                Text("--grace is {grace}, but must be minutes, from 0 to a year", grace=self.grace)
            )

    def over(self, spec: AssignmentSpec) -> "PolicyOptions":
        """Return these options, with each that was not given taken from `exercise.toml`."""
        own = self._asdict().items()
        return PolicyOptions(
            *(_stated(key, spec) if value is None else value for key, value in own)
        )

    def policy(self, scale: Scale | None = None) -> Policy:
        """Return the policy. `scale` is that of the teacher's sheet, which `max_grade` beats."""
        return Policy(
            Scale(self.max_grade) if self.max_grade else scale or Scale(),
            late_percent=self.late or 0,
            grace=timedelta(minutes=self.grace or 0),
            is_stated=(self.max_grade, self.late) != (None, None),
        )


def _stated(key: str, spec: AssignmentSpec) -> float | None:
    """Return a key's value in the nearest `exercise.toml` that has it, which all must share."""
    values = set()
    for exercise in spec.exercises:
        stated = [getattr(each.config, key) for each in exercise.config_files]
        values.add(next((each for each in reversed(stated) if each is not None), None))
    if len(values) > 1:
        raise UsageError(
            Text("{key} differs between the exercises: put it in the list's exercise.toml", key=key)
        )
    return next(iter(values), None)
