"""Puts the teacher's adjustments on the results that the tests gave."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from pipeline.grader.judging.adjustments import Adjustment, Roll
from pipeline.grader.judging.results import Adjusted, AdjustedWork, Remark, Results
from pipeline.grader.judging.revising.outdated import for_review, is_outdated, remarks_on_outdated
from pipeline.grader.judging.scales import Scale
from pipeline.grader.judging.scoring.student_grades import is_settled, with_grade
from pipeline.grader.judging.student_records import StudentRecord, StudentRecords, name_in
from pipeline.messages.notes import Note, note
from pipeline.messages.text import some_of

_MOST_NAMED = 10

Layers = Sequence[Sequence[Adjustment]]
"""Sets of adjustments. Those of one set must agree; a later set's grades beat an earlier one's."""


class _ForExercise(NamedTuple):
    problem: str | None  # None for the whole grade
    adjustment: Adjustment


def with_adjustments(computed: Results, layers: Layers, known: Sequence[AdjustedWork]) -> Results:
    """Return the results with the adjustments that were made on the work as it now is.

    `known` says which work each adjustment was made on, as earlier gradings recorded it.
    """
    if not any(layers):
        return computed
    roll = roll_of(computed)
    by_student: dict[int, list[_ForExercise]] = defaultdict(list)
    for layer in layers:
        for key, own in roll.assigned(layer).items():
            by_student[key.student] += (_ForExercise(key.problem, each) for each in own)
    records = [
        _adjusted(record, by_student[at], computed, known) if at in by_student else record
        for at, record in enumerate(StudentRecords(computed).all.values())
    ]
    students = [each.student for each in records]
    marks = (each for layer in layers for each in layer if each.is_mark)
    remarks = [
        *remarks_on_outdated(students),
        *_remarks_on_overruled(by_student.values()),
        *_remarks_on_unplaced([each for each in marks if not roll.place_of(each)]),
    ]
    changes = {
        "max_grade": computed.scale.grade_for(100),
        "students": students,
        "submissions": [result for each in records for result in each.submissions.values()],
        "inferences": [*computed.inferences, *map(Remark.of, remarks)],
    }
    return computed.model_copy(update=changes)


def roll_of(results: Results) -> Roll:
    people = list(map(name_in, results.students))
    return Roll(people, {each.problem: each.names for each in results.problems})


def _adjusted(
    record: StudentRecord,
    own: Sequence[_ForExercise],
    computed: Results,
    known: Sequence[AdjustedWork],
) -> StudentRecord:
    applied: dict[str | None, Adjustment] = {}
    outdated: dict[str | None, Adjustment] = {}
    decided = set()  # the grades that were settled on the work as it now is
    for problem, each in own:
        is_current = not is_outdated(each, problem, record, known)
        if is_current and each.is_a_decision:
            decided.add(problem)
        kept = applied if is_current else outdated
        kept[problem] = each.merged_with(kept[problem]) if problem in kept else each
    outdated = {key: each for key, each in outdated.items() if key not in decided}
    scale = computed.scale
    student = record.student.model_copy(
        update={"adjustments": _reported(applied, scale), "outdated": _reported(outdated, scale)}
    )
    results = {
        problem: each.model_copy(update={"review": None})
        if is_settled(problem, student)
        else for_review(each, outdated, scale)
        for problem, each in record.submissions.items()
    }
    student = with_grade(StudentRecord(student, results), computed.weights, scale, computed.late)
    return StudentRecord(student, results)


def _reported(adjustments: Mapping[str | None, Adjustment], scale: Scale) -> list[Adjusted]:
    return [e.as_reported(key, scale) for key, e in adjustments.items() if e.is_worth_reporting]


def _remarks_on_overruled(by_student: Iterable[Sequence[_ForExercise]]) -> list[Note]:
    """Return a note on the grades that a later layer overrules."""
    overruled = []
    for own in by_student:
        last: dict[str | None, float] = {}
        for problem, each in reversed(own):
            if each.score is not None and last.setdefault(problem, each.score) != each.score:
                overruled.append(each.where or each.student)
    said = note(
        "adjustments-overruled",
        "a mark in this folder gives another grade, and counts in place of: {rows}",
        rows=some_of(overruled, _MOST_NAMED),
    )
    return [said] if overruled else []


def _remarks_on_unplaced(marks: Sequence[Adjustment]) -> list[Note]:
    said = note(
        "marks-unplaced",
        "these marks fit no student or exercise of this grading, and were passed over: {names}",
        names=some_of(list(dict.fromkeys(each.student for each in marks)), _MOST_NAMED),
    )
    return [said] if marks else []
