"""Decides which of a student's programs counts for each exercise, once they have been run.

Of the programs that are named for an exercise, the best counts. The spare ones are then placed
on the exercises that are left: by their scores, by a number in their names, or by elimination.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.fitting import NameMatch
from pipeline.grader.exercises.groups import Scoring
from pipeline.grader.judging.evaluating import Evaluations, Pairing
from pipeline.grader.judging.evaluations import Evaluation
from pipeline.grader.judging.scores import passed, score_of
from pipeline.grader.programs.candidate import Candidate
from pipeline.grader.submissions.submission import (
    AnswerFiles,
    Match,
    NamedPrograms,
    NoSubmission,
    SparePrograms,
    Submission,
)
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text

_HALF = 50  # a lower score can come by chance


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
        """The id of its note, such as `chosen-by-name`."""
        return f"chosen-{self.name.lower().replace('_', '-')}"


_REASONS = {NameMatch.EXACT: Reason.BY_NAME, NameMatch.PARTIAL: Reason.BY_PART_OF_NAME}


@dataclass(frozen=True)
class Selected:
    """The work that counts. With no `candidate`, it is answer files."""

    evaluation: Evaluation
    why: Note
    candidate: Candidate | None = None
    beaten: tuple[str, ...] = ()  # the programs that tied with it by name
    not_run: tuple[str, ...] = ()


Selection = Selected | NoSubmission


class _Merit(NamedTuple):
    """How good a program is for one exercise. The fields are in the order in which they count."""

    is_accepted: bool
    is_unjudged: bool  # one that the judge failed on might have been the best
    points: float
    passed: float
    is_on_time: bool
    is_whole: bool
    is_no_test: bool
    compiles: bool
    is_main: bool


class _Fit(NamedTuple):
    """How likely a spare program is to be for an exercise. The earlier fields count first."""

    is_accepted: bool
    passes_most: bool
    match: NameMatch
    passed: float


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
    def passed(self) -> float:
        """The percentage of tests that it passes, whatever they are worth."""
        return self._unweighted_score or 0

    @property
    def is_unjudged(self) -> bool:
        return self._unweighted_score is None

    @property
    def is_unnamed(self) -> bool:
        """Whether it is neither named for something else nor a part of another program."""
        return self.match >= NameMatch.SAYS_NOTHING and not self.candidate.is_helper

    @property
    def may_be_placed(self) -> bool:
        """Whether it passes enough: any test if it is unnamed, and otherwise all of them."""
        return self.passed > 0 if self.is_unnamed else self.evaluation.is_accepted

    @property
    def merit(self) -> _Merit:
        evaluation, candidate = self.evaluation, self.candidate
        return _Merit(
            evaluation.is_accepted,
            self.is_unjudged,
            score_of(evaluation.tests, self.exercise.scoring) or 0,
            self.passed,
            not candidate.days_late,
            candidate.is_whole,
            not candidate.is_test,
            "CE" not in evaluation.verdicts,
            candidate.is_main,
        )

    @property
    def fit(self) -> _Fit:
        return _Fit(self.evaluation.is_accepted, self.passed > _HALF, self.match, self.passed)

    def selected(self, reason: Reason) -> Selection:
        """Return it as the work that counts; or a review, if its failure is in doubt."""
        evaluation, file = self.evaluation, self.candidate.file
        if evaluation.doubt:
            return NoSubmission(evaluation.doubt, needs_review=True)
        if self.candidate.is_extracted and not evaluation.gave_any_answer and not self.is_unjudged:
            doubt = note(
                "unreadable-code",
                "{file} seems to hold code, but as it stands that code gives no answer",
                file=file,
            )
            return NoSubmission(doubt, needs_review=True)
        why = note(reason.id, reason.value.template, file=file)
        return Selected(evaluation, why, self.candidate)


def select(
    submissions: Mapping[Exercise, Submission], evaluations: Evaluations
) -> dict[Exercise, Selection]:
    """Return what counts for each exercise, of one student's submissions."""

    def scored(exercise: Exercise, matches: list[Match]) -> list[ScoredCandidate]:
        return [
            ScoredCandidate(exercise, own, match, evaluations.of_programs[Pairing(exercise, own)])
            for own, match in matches
        ]

    selections: dict[Exercise, Selection] = {}
    free: dict[Exercise, NoSubmission] = {}
    spare: list[ScoredCandidate] = []
    for exercise, submission in submissions.items():
        match submission:
            case NoSubmission():
                selections[exercise] = submission
            case AnswerFiles():
                selections[exercise] = _of_answers(submission, evaluations.of_answers[submission])
            case NamedPrograms():
                selections[exercise] = _of_named(submission, scored(exercise, submission.matches))
            case SparePrograms():
                free[exercise] = submission.otherwise
                spare += scored(exercise, submission.matches)
    selected = [each for each in selections.values() if isinstance(each, Selected)]
    in_use = [each.candidate for each in selected if passed(each.evaluation.tests)]
    selections |= _placed([each for each in spare if each.candidate not in in_use], free)
    return {exercise: selections[exercise] for exercise in submissions}


def _best_of(scored: list[ScoredCandidate]) -> ScoredCandidate:
    """Return the best for one exercise; of equals, the last by name."""
    return max(reversed(scored), key=lambda each: each.merit)


def _of_answers(answers: AnswerFiles, evaluation: Evaluation) -> Selection:
    if answers.doubt and evaluation.verdicts.isdisjoint({"AC", "PE", "JE"}):
        return NoSubmission(answers.doubt, needs_review=True)
    return Selected(evaluation, note("chosen-answers", "answer files, with no program"))


def _of_named(programs: NamedPrograms, scored: list[ScoredCandidate]) -> Selection:
    best = _best_of(scored)
    if programs.doubt and not best.evaluation.is_accepted and not best.is_unjudged:
        return NoSubmission(programs.doubt, needs_review=True)
    rivals = [each.candidate for each in scored if each is not best]
    beaten, not_run = tuple(each.file for each in rivals if each.is_whole), tuple(programs.not_run)
    reason = _REASONS.get(best.match, Reason.LIKELIEST if not_run else Reason.ONLY)
    selection = best.selected(Reason.BEST if beaten else reason)
    if isinstance(selection, Selected):
        return replace(selection, beaten=beaten, not_run=not_run)
    return selection


def _placed(
    spare: list[ScoredCandidate], free: Mapping[Exercise, NoSubmission]
) -> dict[Exercise, Selection]:
    """Place the spare programs, each scored on each exercise for which no file is named."""

    def on(exercise: Exercise, scored: list[ScoredCandidate]) -> list[ScoredCandidate]:
        return [each for each in scored if each.exercise is exercise]

    winners = _placed_by_score(spare)
    selections = {each.exercise: each.selected(Reason.BY_RUNNING) for each in winners}
    placed = {each.candidate for each in winners}
    scorers = {each.candidate for each in spare if each.may_be_placed}
    unplaced = [each for each in spare if each.candidate not in placed]
    pointless = [each for each in unplaced if each.candidate not in scorers and each.is_unnamed]

    numbered = [each for each in pointless if each.match is NameMatch.STRAY_NUMBER]
    for exercise in free.keys() - selections.keys():
        if own := on(exercise, numbered):
            selections[exercise] = _best_of(own).selected(Reason.BY_NUMBER)

    has_number = {each.candidate for each in numbered}
    nameless = [each for each in pointless if each.candidate not in has_number]
    left = [exercise for exercise in free if exercise not in selections]
    for exercise in left:
        selections[exercise] = _for_one_left(
            free[exercise], on(exercise, nameless), on(exercise, unplaced), len(left) == 1
        )
    return selections


def _placed_by_score(spare: list[ScoredCandidate]) -> list[ScoredCandidate]:
    """Place each program where it fits best; one that is accepted, wherever it is accepted."""
    winners: dict[Exercise, ScoredCandidate] = {}
    best_fits: dict[Candidate, _Fit] = {}
    placeable = (each for each in spare if each.may_be_placed)
    for scored in sorted(placeable, key=lambda each: each.fit, reverse=True):
        candidate, fit = scored.candidate, scored.fit
        is_its_best = fit == best_fits.setdefault(candidate, fit)
        is_placed = any(each.candidate is candidate for each in winners.values())
        if fit.is_accepted or (is_its_best and not is_placed):
            winners.setdefault(scored.exercise, scored)
    return list(winners.values())


def _for_one_left(
    absence: NoSubmission,
    nameless: list[ScoredCandidate],
    unplaced: list[ScoredCandidate],
    is_the_last: bool,
) -> Selection:
    """Decide an exercise that has no program: a zero only if no unplaced one could be for it.

    The `nameless` programs pass no test of any exercise, and have names that say nothing.
    """
    if absence.needs_review:
        return absence
    if promising := [each for each in unplaced if each.passed >= _HALF]:
        doubt = note(
            "may-be-for-this",
            "no file is named for this exercise, but {file} passes at least half of its tests",
            file=_best_of(promising).candidate.file,
        )
        return NoSubmission(doubt, needs_review=True)
    if not nameless:
        return absence
    if is_the_last or _best_of(nameless).is_unjudged:
        return _best_of(nameless).selected(Reason.BY_ELIMINATION)
    doubt = note(
        "unplaced",
        "a program passes no test of any exercise that is left, and its name does not"
        " say which it is for: {files}",
        files=", ".join(each.candidate.file for each in nameless),
    )
    return NoSubmission(doubt, needs_review=True)
