"""Ranks a student's programs by how each did on an exercise, and holds the one selected."""

import posixpath
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.fitting import NameMatch
from pipeline.grader.exercises.groups import Scoring
from pipeline.grader.judging.evaluations import Evaluation
from pipeline.grader.judging.run_results import penalty_of
from pipeline.grader.judging.scoring.submission_scores import points_of, score_of
from pipeline.grader.programs.candidate import Candidate
from pipeline.grader.programs.data_files import LARGEST_DATA
from pipeline.grader.submissions.submission import NoSubmission
from pipeline.messages.display import byte_size
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text

CHANCE_PERCENT = 50  # a program for another exercise may pass up to this share of the tests


class Reason(Enum):
    """Why a program was the one to be graded."""

    BY_NAME = Text("{file}, which is named after the exercise")
    BY_PART_OF_NAME = Text("{file}, whose name holds the exercise's name or number")
    ONLY = Text("{file}, the only program")
    LIKELIEST = Text("{file}, whose name makes it the likeliest of the programs")
    BEST = Text("{file}, the best of the programs that could be for the exercise")
    LATER = Text("{file}, whose name marks it as a later version")
    BY_RUNNING = Text("{file}, which is not named after the exercise, but scores best on it")
    BY_NUMBER = Text("{file}, which has the exercise's number in its name")
    BY_ELIMINATION = Text("{file}, the program that was left, for the exercise that was left")

    @property
    def id(self) -> str:
        """The id of its note, such as `chosen-by-name`."""
        return f"chosen-{self.name.lower().replace('_', '-')}"


@dataclass(frozen=True)
class Selected:
    """The work that counts. With no `candidate`, it is answer files."""

    evaluation: Evaluation
    why: Note
    candidate: Candidate | None = None
    beaten: tuple[str, ...] = ()  # the programs for the exercise that were run, and lost
    not_run: tuple[str, ...] = ()  # those whose names fit less well
    rivals: tuple[str, ...] = ()  # itself and the others, if there are many for this exercise
    outdone_by: Candidate | None = None  # a worse named program that may be the real work
    doubt: Note | None = None  # why the teacher must look, although it was run


Selection = Selected | NoSubmission


class _Rank(NamedTuple):
    """How good a program is for one exercise. The fields are in the order in which they count."""

    is_accepted: bool
    is_unjudged: bool  # one that could not be judged here might have been the best
    score: float
    has_no_doubt_of_rules: bool
    percent_passed: float
    is_on_time: bool
    is_whole: bool
    is_no_test: bool
    compiles: bool
    is_their_own: bool  # and not their copy of a file that the teacher gave
    is_main: bool


class ExerciseFit(NamedTuple):
    """How likely a spare program is to be for an exercise. The earlier fields count first."""

    is_accepted: bool
    passes_most: bool
    match: NameMatch
    percent_passed: float


@dataclass(frozen=True, eq=False)
class ScoredCandidate:
    """A program, and how it did on one exercise."""

    exercise: Exercise
    candidate: Candidate
    match: NameMatch
    evaluation: Evaluation

    @cached_property
    def _unweighted_score(self) -> float | None:
        return score_of(self.evaluation.tests, Scoring())

    @property
    def percent_passed(self) -> float:
        """The percentage of tests that it passes, whatever they are worth."""
        return self._unweighted_score or 0

    @property
    def score(self) -> float:
        """The program's score out of 100, less the penalties of the rules that it breaks."""
        points = points_of(self.evaluation.tests, self.exercise.scoring)
        return points.score_under(self.evaluation.broken_rules) if points else 0

    @property
    def is_unjudged(self) -> bool:
        return self._unweighted_score is None

    @property
    def is_unnamed(self) -> bool:
        """Whether it is neither named for something else nor a part of another program."""
        return self.match >= NameMatch.SAYS_NOTHING and not self.candidate.is_helper

    @property
    def may_be_placed(self) -> bool:
        """Whether it passes enough to count: any test if it is unnamed, and otherwise all."""
        return self.percent_passed > 0 if self.is_unnamed else self.evaluation.is_accepted

    @property
    def rank(self) -> _Rank:
        evaluation, candidate = self.evaluation, self.candidate
        is_likely = candidate.can_start and (candidate.is_main or self.match >= NameMatch.PARTIAL)
        return _Rank(
            is_accepted=evaluation.is_accepted and not penalty_of(evaluation.broken_rules),
            is_unjudged=self.is_unjudged or (evaluation.doubt is not None and is_likely),
            score=self.score,
            has_no_doubt_of_rules=evaluation.doubt_of_rules is None,
            percent_passed=self.percent_passed,
            is_on_time=not candidate.days_late,
            is_whole=candidate.is_whole,
            is_no_test=not candidate.is_test,
            compiles="CE" not in evaluation.verdicts,
            is_their_own=not self._starts_in_a_copy,
            is_main=candidate.is_main,
        )

    @cached_property
    def _starts_in_a_copy(self) -> bool:
        program, config = self.candidate.program, self.exercise.programs.build_config
        name = posixpath.basename(self.candidate.file)
        given = config.given_for(program.language).sources
        namesakes = [each for each in given if posixpath.basename(each.path) == name]
        return any(each.path not in config.overlap_with(program).stand_ins for each in namesakes)

    @property
    def fit(self) -> ExerciseFit:
        return ExerciseFit(
            self.evaluation.is_accepted,
            self.percent_passed > CHANCE_PERCENT,
            self.match,
            self.percent_passed,
        )

    def selected(self, reason: Reason) -> Selection:
        """Return it as the work that counts; or a review, if its failure is in doubt."""
        if doubt := self._doubt_of_failure():
            return NoSubmission(doubt, needs_review=True)
        why = note(reason.id, reason.value.template, file=self.candidate.file)
        return Selected(self.evaluation, why, self.candidate, doubt=self._doubt_of_score())

    def _doubt_of_failure(self) -> Note | None:
        """Return why it may have failed through no fault of its student's."""
        evaluation, candidate = self.evaluation, self.candidate
        if evaluation.doubt:
            return evaluation.doubt
        if candidate.is_extracted and not evaluation.gave_any_answer and not self.is_unjudged:
            return note(
                "unreadable-code",
                "{file} seems to hold code, but as it stands that code gives no answer",
                file=candidate.file,
            )
        if candidate.data_left_out and not evaluation.is_accepted:
            return note(
                "data-too-large",
                "the program ran without {files}, since its data may have only {size}",
                files=", ".join(candidate.data_left_out),
                size=byte_size(LARGEST_DATA),
            )
        return None

    def _doubt_of_score(self) -> Note | None:
        """Return why it may not have earned its score."""
        if self.evaluation.fingerprint in self.exercise.outcomes_without_work:
            return note(
                "same-as-empty",
                "an empty file gives the same outputs, so nothing shows that {file} was run",
                file=self.candidate.file,
            )
        return self.evaluation.doubt_of_rules if self.score else None
