"""Decides which of a student's programs counts for each exercise, once they have been run.

Of the programs that are named for an exercise, the best counts. The spare ones are then placed
on the exercises that are left: by their scores, by a number in their names, or by elimination.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.fitting import NameMatch
from pipeline.grader.judging.cohort_evaluation import CohortEvaluations, Pairing
from pipeline.grader.judging.evaluations import Evaluation
from pipeline.grader.judging.scoring.submission_scores import passed
from pipeline.grader.judging.selection.doubts import (
    doubt_of_better,
    doubt_of_rivals,
    is_later_version,
    may_do_better,
    rivals_among,
)
from pipeline.grader.judging.selection.ranking import (
    CHANCE_PERCENT,
    ExerciseFit,
    Reason,
    ScoredCandidate,
    Selected,
    Selection,
)
from pipeline.grader.programs.candidate import Candidate
from pipeline.grader.submissions.submission import (
    AnswerFiles,
    Match,
    NamedPrograms,
    NoSubmission,
    Submission,
    UnmatchedPrograms,
)
from pipeline.messages.notes import note

_REASON_BY_MATCH = {NameMatch.EXACT: Reason.BY_NAME, NameMatch.PARTIAL: Reason.BY_PART_OF_NAME}


def select(
    submissions: Mapping[Exercise, Submission], evaluations: CohortEvaluations
) -> dict[Exercise, Selection]:
    """Return what counts for each exercise, of one student's submissions."""

    def scored(exercise: Exercise, matches: list[Match]) -> list[ScoredCandidate]:
        return [
            ScoredCandidate(exercise, own, match, evaluations.of_programs[Pairing(exercise, own)])
            for own, match in matches
        ]

    selections: dict[Exercise, Selection] = {}
    unclaimed: dict[Exercise, NoSubmission] = {}
    spare: list[ScoredCandidate] = []
    for exercise, submission in submissions.items():
        match submission:
            case NoSubmission():
                selections[exercise] = submission
            case AnswerFiles():
                selections[exercise] = _from_answers(submission, evaluations.of_answers[submission])
            case NamedPrograms():
                selections[exercise] = _from_named(submission, partial(scored, exercise))
            case UnmatchedPrograms():
                unclaimed[exercise] = submission.otherwise
                spare += scored(exercise, submission.matches)
    selected = [each for each in selections.values() if isinstance(each, Selected)]
    in_use = [each.candidate for each in selected if passed(each.evaluation.tests)]
    in_use += filter(None, (each.outdone_by for each in selected))
    selections |= _place_spare([each for each in spare if each.candidate not in in_use], unclaimed)
    return {exercise: selections[exercise] for exercise in submissions}


def _best_of(scored: list[ScoredCandidate]) -> ScoredCandidate:
    """Return the best for one exercise; of equals, the last by name."""
    return max(reversed(scored), key=lambda each: each.rank)


def _from_answers(answers: AnswerFiles, evaluation: Evaluation) -> Selection:
    if answers.doubt and evaluation.verdicts.isdisjoint({"AC", "PE", "JE"}):
        return NoSubmission(answers.doubt, needs_review=True)
    selected = Selected(evaluation, note("chosen-answers", "answer files, with no program"))
    if answers.may_be_copied and "AC" in evaluation.verdicts:
        doubt = note(
            "answers-among-programs",
            "there are programs for other exercises, but for this one only answers, which may be"
            " copies of the keys; if they count, write `output_only = true` in exercise.toml",
        )
        return replace(selected, doubt=doubt)
    return selected


def _from_named(
    programs: NamedPrograms, scored: Callable[[list[Match]], list[ScoredCandidate]]
) -> Selection:
    """Return the best of the best named programs; or a later version, if that does better."""
    tied = scored(programs.matches)
    best = _best_of(tied)
    if programs.doubt and not best.evaluation.is_accepted and not best.is_unjudged:
        return NoSubmission(programs.doubt, needs_review=True)
    others = [] if best.evaluation.is_accepted else scored(programs.others)
    later = [each for each in others if is_later_version(each, best)]
    reason = _REASON_BY_MATCH.get(best.match, Reason.LIKELIEST if programs.not_run else Reason.ONLY)
    if later:
        best, reason = _best_of(later), Reason.LATER
    elif any(each.candidate.is_whole for each in tied if each is not best):
        reason = Reason.BEST
    selection = best.selected(reason)
    if not isinstance(selection, Selected):
        return selection
    run = [*tied, *(each for each in others if each.candidate.file in programs.not_run)]
    whole = dict.fromkeys(each.candidate.file for each in run if each.candidate.is_whole)
    beaten = [file for file in whole if file != best.candidate.file]
    rivals = rivals_among(tied, best)
    better = next((each for each in others if may_do_better(each, best)), None)
    doubt = doubt_of_rivals(rivals) if programs.is_owner_guessed else None
    return replace(
        selection,
        beaten=tuple(beaten),
        not_run=tuple(e for e in programs.not_run if e not in (*beaten, best.candidate.file)),
        rivals=tuple(each.candidate.file for each in rivals),
        outdone_by=better.candidate if better else None,
        doubt=selection.doubt or doubt or (doubt_of_better(better, best) if better else None),
    )


def _place_spare(
    spare: list[ScoredCandidate], unclaimed: Mapping[Exercise, NoSubmission]
) -> dict[Exercise, Selection]:
    """Place the spare programs, each scored on each exercise for which no file is named."""

    def on(exercise: Exercise, scored: list[ScoredCandidate]) -> list[ScoredCandidate]:
        return [each for each in scored if each.exercise is exercise]

    winners = _place_by_score(spare)
    selections = {each.exercise: each.selected(Reason.BY_RUNNING) for each in winners}
    placed = {each.candidate for each in winners}
    scorers = {each.candidate for each in spare if each.may_be_placed}
    unplaced = [each for each in spare if each.candidate not in placed]
    failing = [each for each in unplaced if each.candidate not in scorers and each.is_unnamed]

    numbered = [each for each in failing if each.match is NameMatch.STRAY_NUMBER]
    for exercise in unclaimed.keys() - selections.keys():
        if own := on(exercise, numbered):
            selections[exercise] = _best_of(own).selected(Reason.BY_NUMBER)

    has_number = {each.candidate for each in numbered}
    nameless = [each for each in failing if each.candidate not in has_number]
    left = [exercise for exercise in unclaimed if exercise not in selections]
    for exercise in left:
        selections[exercise] = _select_by_elimination(
            unclaimed[exercise], on(exercise, nameless), on(exercise, unplaced), len(left) == 1
        )
    return selections


def _place_by_score(spare: list[ScoredCandidate]) -> list[ScoredCandidate]:
    """Place each program where it fits best; one that is accepted, wherever it is accepted."""
    winners: dict[Exercise, ScoredCandidate] = {}
    best_fits: dict[Candidate, ExerciseFit] = {}
    placeable = (each for each in spare if each.may_be_placed)
    for scored in sorted(placeable, key=lambda each: each.fit, reverse=True):
        candidate, fit = scored.candidate, scored.fit
        is_its_best = fit == best_fits.setdefault(candidate, fit)
        is_placed = any(each.candidate is candidate for each in winners.values())
        if fit.is_accepted or (is_its_best and not is_placed):
            winners.setdefault(scored.exercise, scored)
    return list(winners.values())


def _select_by_elimination(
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
    if promising := [each for each in unplaced if each.percent_passed >= CHANCE_PERCENT]:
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
