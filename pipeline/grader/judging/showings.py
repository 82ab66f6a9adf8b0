"""How a program did on an exercise, and what is made of that."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from pipeline.grader.exercises.fitting import NameMatch
from pipeline.grader.exercises.groups import Scoring
from pipeline.grader.exercises.model import Exercise
from pipeline.grader.judging.evaluations import Evaluation
from pipeline.grader.judging.scores import score_of
from pipeline.grader.programs.candidate import Candidate
from pipeline.grader.submissions.submission import NoSubmission
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text


class Reason(Enum):
    """Why a program was the one to be graded."""

    BY_NAME = Text("{file}, which is named after the exercise")
    BY_PART_OF_NAME = Text("{file}, whose name holds the exercise's name or number")
    ONLY = Text("{file}, the only program")
    LIKELIEST = Text("{file}, whose name makes it the likeliest of the programs")
    BEST = Text("{file}, the best of the programs that could be for the exercise")
    BY_RUNNING = Text("{file}, which is not named after the exercise, but scores best on it")
    BY_NUMBER = Text("{file}, which has the exercise's number in its name")
    BY_ELIMINATION = Text("{file}, the program that was left, for the exercise that was left")

    @property
    def id(self) -> str:
        """Of its note: `chosen-by-name`."""
        return f"chosen-{self.name.lower().replace('_', '-')}"


@dataclass(frozen=True)
class Chosen:
    """The work that counts. With no `candidate`, it is answer files."""

    evaluation: Evaluation
    why: Note
    candidate: Candidate | None = None
    beaten: tuple[str, ...] = ()  # the programs that tied with it by name
    not_run: tuple[str, ...] = ()


Choice = Chosen | NoSubmission


class _Merit(NamedTuple):
    """The fields are in the order in which they count."""

    is_accepted: bool
    is_unjudged: bool  # one that the judge failed on might have been the best
    points: float
    score: float
    is_on_time: bool
    is_whole: bool
    is_no_test: bool
    compiles: bool
    is_main: bool


@dataclass(frozen=True, eq=False)
class ScoredCandidate:
    exercise: Exercise
    candidate: Candidate
    match: NameMatch
    evaluation: Evaluation

    @property
    def score(self) -> float:
        """The share of tests passed, whatever they are worth."""
        return score_of(self.evaluation.tests, Scoring()) or 0

    @property
    def points(self) -> float:
        return score_of(self.evaluation.tests, self.exercise.scoring) or 0

    @property
    def is_unjudged(self) -> bool:
        return score_of(self.evaluation.tests, Scoring()) is None

    def chosen(self, reason: Reason) -> Choice:
        """A failure that may not be the student's is for review."""
        evaluation, file = self.evaluation, self.candidate.file
        if evaluation.doubt:
            return NoSubmission(evaluation.doubt, needs_review=True)
        if self.candidate.is_extracted and not evaluation.gave_any_answer and not self.is_unjudged:
            return NoSubmission(
                note(
                    "unreadable-code",
                    "{file} seems to hold code, but as it stands that code gives no answer",
                    file=file,
                ),
                needs_review=True,
            )
        return Chosen(evaluation, note(reason.id, reason.value.template, file=file), self.candidate)


def best_of(showings: list[ScoredCandidate]) -> ScoredCandidate:
    """Of equals, the last by name."""

    def merit(showing: ScoredCandidate) -> _Merit:
        evaluation, candidate = showing.evaluation, showing.candidate
        return _Merit(
            evaluation.is_accepted,
            showing.is_unjudged,
            showing.points,
            showing.score,
            not candidate.days_late,
            candidate.is_whole,
            not candidate.is_test,
            "CE" not in evaluation.verdicts,
            candidate.is_main,
        )

    return max(reversed(showings), key=merit)
