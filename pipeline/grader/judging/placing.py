"""Places one student's spare programs on the exercises for which no file is named."""

from collections.abc import Mapping
from typing import NamedTuple

from pipeline.grader.exercises.fitting import NameMatch
from pipeline.grader.exercises.model import Exercise
from pipeline.grader.judging.showings import Choice, Reason, ScoredCandidate, best_of
from pipeline.grader.programs.candidate import Candidate
from pipeline.grader.submissions.submission import NoSubmission
from pipeline.messages.notes import note

_HALF = 50  # a lower score can come by chance


class _Claim(NamedTuple):
    """A program's claim on an exercise. The fields are in the order in which they count."""

    is_accepted: bool
    passes_most: bool
    match: NameMatch
    score: float


def place(
    showings: list[ScoredCandidate], free: Mapping[Exercise, NoSubmission]
) -> dict[Exercise, Choice]:
    """`showings` has each spare program on each free exercise. `free` says why each has none."""
    winners = _by_score(showings)
    choices = {each.exercise: each.chosen(Reason.BY_RUNNING) for each in winners}
    placed = {each.candidate for each in winners}
    scorers = {each.candidate for each in showings if _may_count(each)}
    unplaced = [each for each in showings if each.candidate not in placed]
    pointless = [each for each in unplaced if each.candidate not in scorers and _is_unnamed(each)]

    numbered = [each for each in pointless if each.match is NameMatch.STRAY_NUMBER]
    for exercise in free.keys() - choices.keys():
        if own := _on(exercise, numbered):
            choices[exercise] = best_of(own).chosen(Reason.BY_NUMBER)

    has_number = {each.candidate for each in numbered}
    nameless = [each for each in pointless if each.candidate not in has_number]
    left = [exercise for exercise in free if exercise not in choices]
    for exercise in left:
        choices[exercise] = _for_one_left(
            free[exercise], _on(exercise, nameless), _on(exercise, unplaced), len(left) == 1
        )
    return choices


def _by_score(showings: list[ScoredCandidate]) -> list[ScoredCandidate]:
    """Each program counts where it does best; one that is accepted, wherever it is accepted."""
    winners: dict[Exercise, ScoredCandidate] = {}
    best_claims: dict[Candidate, _Claim] = {}
    for showing in sorted(filter(_may_count, showings), key=_claim, reverse=True):
        candidate, claim = showing.candidate, _claim(showing)
        is_its_best = claim == best_claims.setdefault(candidate, claim)
        is_placed = any(each.candidate is candidate for each in winners.values())
        if claim.is_accepted or (is_its_best and not is_placed):
            winners.setdefault(showing.exercise, showing)
    return list(winners.values())


def _for_one_left(
    nothing: NoSubmission,
    nameless: list[ScoredCandidate],
    unplaced: list[ScoredCandidate],
    is_the_last: bool,
) -> Choice:
    """It is a zero only if no unplaced program could be for it.

    The `nameless` are those that pass no test of any exercise, and whose names say nothing.
    """
    if nothing.needs_review:
        return nothing
    if promising := [each for each in unplaced if each.score >= _HALF]:
        file = best_of(promising).candidate.file
        return NoSubmission(
            note(
                "may-be-for-this",
                "no file is named for this exercise, but {file} passes at least half of its tests",
                file=file,
            ),
            needs_review=True,
        )
    if not nameless:
        return nothing
    if is_the_last or best_of(nameless).is_unjudged:
        return best_of(nameless).chosen(Reason.BY_ELIMINATION)
    files = ", ".join(each.candidate.file for each in nameless)
    return NoSubmission(
        note(
            "unplaced",
            "a program passes no test of any exercise that is left, and its name does not"
            " say which it is for: {files}",
            files=files,
        ),
        needs_review=True,
    )


def _may_count(showing: ScoredCandidate) -> bool:
    """A program that is named for something else, or is part of another, must pass every test."""
    return showing.score > 0 if _is_unnamed(showing) else showing.evaluation.is_accepted


def _is_unnamed(showing: ScoredCandidate) -> bool:
    return showing.match >= NameMatch.SAYS_NOTHING and not showing.candidate.is_helper


def _claim(showing: ScoredCandidate) -> _Claim:
    return _Claim(
        showing.evaluation.is_accepted, showing.score > _HALF, showing.match, showing.score
    )


def _on(exercise: Exercise, showings: list[ScoredCandidate]) -> list[ScoredCandidate]:
    return [each for each in showings if each.exercise is exercise]
