"""Finds the cases in which a program that was run goes to review, with its grade left blank."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.fitting import NameMatch, parts_of
from pipeline.grader.judging.scoring.submission_scores import score_of
from pipeline.grader.judging.selection.ranking import ScoredCandidate, Selected, Selection
from pipeline.grader.submissions.plain import are_in_peoples_folders
from pipeline.grader.submissions.submission import note_on_several_people
from pipeline.messages.notes import Note, note
from pipeline.problems.names import name_of

_MANY_RIVALS = 3
_FEWEST_FAILING = 5  # students who must all fail before the tests are doubted


class ClassSelections(NamedTuple):
    """What counts for each student of a class, and what the teacher is told of their zeros."""

    selections: list[dict[Exercise, Selection]]
    remarks: list[Note]


def is_later_version(other: ScoredCandidate, chosen: ScoredCandidate) -> bool:
    """Return whether the other program does better, and has a name such as `ex1_final.c`."""
    is_named = other.match >= NameMatch.PARTIAL and name_of(other.candidate.stem).says_later
    return is_named and other.score > chosen.score


def may_do_better(other: ScoredCandidate, chosen: ScoredCandidate) -> bool:
    """Return whether a worse named program does better. An unnamed one may pass by chance."""
    is_for_it = other.match >= NameMatch.PARTIAL or other.evaluation.is_accepted
    return is_for_it and (other.score > chosen.score or other.is_unjudged)


def doubt_of_better(other: ScoredCandidate, chosen: ScoredCandidate) -> Note:
    return note(
        "other-does-better",
        "{file} has the exercise's name, but {other} may do better on it",
        file=chosen.candidate.file,
        other=other.candidate.file,
    )


def rivals_among(tied: Sequence[ScoredCandidate], best: ScoredCandidate) -> list[ScoredCandidate]:
    """Return a student's programs for one exercise, if they may be several people's.

    They may if they are many, or if they lie in folders that may be named after people.
    """

    def is_for_it(each: ScoredCandidate) -> bool:
        is_named = each.match >= NameMatch.PARTIAL or each.candidate.stem == best.candidate.stem
        return each.candidate.is_whole and (is_named or each.percent_passed > 0)

    rivals = list(filter(is_for_it, tied))
    unversioned = [e for e in rivals if not any(n.is_a_version for n in parts_of(e.candidate.file))]
    files = [each.candidate.file for each in rivals]
    is_odd = len(unversioned) >= _MANY_RIVALS or are_in_peoples_folders(files, best.exercise.names)
    return rivals if is_odd else []


def doubt_of_rivals(rivals: Sequence[ScoredCandidate]) -> Note | None:
    """Return a note if these programs score differently, so that it matters whose each is."""
    if len({each.score for each in rivals}) < 2:
        return None
    return note_on_several_people(each.candidate.file for each in rivals)


def with_common_failure_doubted(
    selections: Sequence[Mapping[Exercise, Selection]], exercises: Sequence[Exercise]
) -> ClassSelections:
    """Turn the zeros into blanks on each exercise that everyone fails and has no reference."""
    doubted = ClassSelections(list(map(dict, selections)), [])
    doubt = note("no-one-passes", "no one passes any test, so the tests may be at fault")
    for exercise in exercises:
        own = [each[exercise] for each in selections]
        is_unproven = not (exercise.has_solver or exercise.has_reference or exercise.fault)
        if is_unproven and _all_fail(own, exercise):
            doubted.remarks.append(_how_to_settle(exercise))
            for each, selection in zip(doubted.selections, own, strict=True):
                if isinstance(selection, Selected):
                    each[exercise] = replace(selection, doubt=selection.doubt or doubt)
    return doubted


def _all_fail(selections: Sequence[Selection], exercise: Exercise) -> bool:
    evaluations = [each.evaluation for each in selections if isinstance(each, Selected)]
    judged = [each for each in evaluations if "JE" not in each.verdicts]
    has_passed = any("AC" in e.verdicts or score_of(e.tests, exercise.scoring) for e in judged)
    return len(judged) >= _FEWEST_FAILING and not has_passed


def _how_to_settle(exercise: Exercise) -> Note:
    return note(
        "settle-common-failure",
        "no one passes any test of {name}, so its grades are blank. Check its inputs, its keys and"
        " --compare. If they are right, put your own program beside them, as solution.c or"
        " solution.py, and the zeros stand; or give grades with --adjust",
        name=exercise.shown_name,
    )
