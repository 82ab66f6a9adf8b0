"""How a program did on an exercise, and what is made of that."""

from dataclasses import dataclass
from typing import NamedTuple

from pipeline.exercises.fitting import NameMatch
from pipeline.exercises.model import Exercise
from pipeline.exercises.scoring import Scoring
from pipeline.grading.scores import score_of
from pipeline.grading.trials import Judged
from pipeline.messages.notes import Note, note
from pipeline.programs.candidate import Candidate
from pipeline.submissions.submission import Nothing


@dataclass(frozen=True)
class Chosen:
    """The work that counts. With no `candidate`, it is answer files."""

    judged: Judged
    why: Note
    candidate: Candidate | None = None
    beaten: tuple[str, ...] = ()  # the programs that tied with it by name
    not_run: tuple[str, ...] = ()


Choice = Chosen | Nothing


class _Merit(NamedTuple):
    """The fields are in the order in which they count."""

    is_accepted: bool
    is_unjudged: bool  # one that the judge failed on might have been the best
    points: float
    score: float
    is_whole: bool
    is_no_test: bool
    compiles: bool
    is_main: bool


@dataclass(frozen=True, eq=False)
class Showing:
    exercise: Exercise
    candidate: Candidate
    match: NameMatch
    judged: Judged

    @property
    def score(self) -> float:
        """The share of tests passed, whatever they are worth."""
        return score_of(self.judged.tests, Scoring()) or 0

    @property
    def points(self) -> float:
        return score_of(self.judged.tests, self.exercise.scoring) or 0

    @property
    def is_unjudged(self) -> bool:
        return score_of(self.judged.tests, Scoring()) is None

    def chosen(self, reason: str) -> Choice:
        """`reason` is a note's id. A failure that may not be the student's is for review."""
        judged, file = self.judged, self.candidate.file
        if judged.doubt:
            return Nothing(judged.doubt, needs_review=True)
        if self.candidate.is_extracted and not judged.gave_any_answer and not self.is_unjudged:
            return Nothing(note("unreadable-code", file=file), needs_review=True)
        return Chosen(judged, note(reason, file=file), self.candidate)


def best_of(showings: list[Showing]) -> Showing:
    """Of equals, the last by name."""

    def merit(showing: Showing) -> _Merit:
        judged, candidate = showing.judged, showing.candidate
        return _Merit(
            judged.is_accepted,
            showing.is_unjudged,
            showing.points,
            showing.score,
            candidate.is_whole,
            not candidate.is_test,
            "CE" not in judged.verdicts,
            candidate.is_main,
        )

    return max(reversed(showings), key=merit)
