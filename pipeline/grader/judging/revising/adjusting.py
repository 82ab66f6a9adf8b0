"""Puts the teacher's adjustments on the results that the tests gave."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pipeline.grader.judging.adjustments import Adjustment, Roll, StudentName
from pipeline.grader.judging.results import AdjustedWork, Remark, Results
from pipeline.grader.judging.revising.outdated import for_review, is_outdated, remarks_on_outdated
from pipeline.grader.judging.scoring.student_grades import is_settled, with_grade
from pipeline.grader.judging.student_records import StudentRecord, StudentRecords
from pipeline.messages.notes import Note, note
from pipeline.messages.text import some_of

_MOST_NAMED = 10

Layers = Sequence[Sequence[Adjustment]]
"""Sets of adjustments. Those of one set must agree; a later set's grades beat an earlier one's."""


class _Placed(NamedTuple):
    problem: str | None
    adjustment: Adjustment


def with_adjustments(computed: Results, layers: Layers, known: Sequence[AdjustedWork]) -> Results:
    """Return the results with the adjustments that were made on the work as it now is.

    `known` is the work that earlier gradings saw adjustments made on.
    """
    if not any(layers):
        return computed
    roll = roll_of(computed)
    by_student: dict[int, list[_Placed]] = defaultdict(list)
    for place, own in (item for layer in layers for item in roll.assigned(layer).items()):
        by_student[place.student] += (_Placed(place.problem, each) for each in own)
    records = [
        _adjusted(record, by_student[at], computed, known) if at in by_student else record
        for at, record in enumerate(StudentRecords(computed).all.values())
    ]
    students = [each.student for each in records]
    unplaced = [each for layer in layers for each in layer if not roll.place_of(each)]
    remarks = [
        *remarks_on_outdated(students),
        *_remarks_on_overruled(by_student.values()),
        *_remarks_on_unplaced([each for each in unplaced if each.is_mark]),
    ]
    changes = {
        "max_grade": computed.scale.grade_for(100),
        "students": students,
        "submissions": [result for each in records for result in each.submissions.values()],
        "inferences": [*computed.inferences, *map(Remark.of, remarks)],
    }
    return computed.model_copy(update=changes)


def roll_of(results: Results) -> Roll:
    people = [StudentName(each.name, each.student_id) for each in results.students]
    return Roll(people, {each.problem: each.names for each in results.problems})


def _adjusted(
    record: StudentRecord, own: Sequence[_Placed], computed: Results, known: Sequence[AdjustedWork]
) -> StudentRecord:
    applied: dict[str | None, Adjustment] = {}
    outdated: dict[str | None, Adjustment] = {}
    decided = set()  # on the work as it now is
    for problem, each in own:
        held = outdated if is_outdated(each, problem, record, known) else applied
        if held is applied and each.is_a_decision:
            decided.add(problem)
        held[problem] = each.over(held[problem]) if problem in held else each
    outdated = {key: each for key, each in outdated.items() if key not in decided}
    scale = computed.scale
    reported = {
        field: [each.as_reported(key, scale) for key, each in held.items() if each.says_anything]
        for field, held in {"adjustments": applied, "outdated": outdated}.items()
    }
    student = record.student.model_copy(update=reported)
    results = {
        problem: each.model_copy(update={"review": None})
        if is_settled(problem, student)
        else for_review(each, outdated, scale)
        for problem, each in record.submissions.items()
    }
    student = with_grade(StudentRecord(student, results), computed.weights, scale, computed.late)
    return StudentRecord(student, results)


def _remarks_on_overruled(by_student: Iterable[Sequence[_Placed]]) -> list[Note]:
    """Return a note on the grades in whose place a later layer gives another."""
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
