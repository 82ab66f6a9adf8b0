"""Puts the teacher's adjustments on the results that the tests gave."""

from collections.abc import Sequence

from pipeline.grader.judging.adjustments import Adjustment, Adjustments, Person, Roll
from pipeline.grader.judging.changes import Record, Records
from pipeline.grader.judging.grades import is_settled, with_grade
from pipeline.grader.judging.outdated import for_review, is_outdated, remarks_on_outdated
from pipeline.grader.judging.results import AdjustedWork, Remark, Results
from pipeline.messages.notes import Note, note
from pipeline.messages.text import some_of

_MOST_NAMED = 10

Layers = Sequence[Sequence[Adjustment]]
"""Sets of adjustments. Those of one set must agree; a later set's grades beat an earlier one's."""


def with_adjustments(computed: Results, layers: Layers, known: Sequence[AdjustedWork]) -> Results:
    """Return the results with the adjustments that were made on the work as it now is.

    `known` is the work that earlier gradings saw adjustments made on.
    """
    if not any(layers):
        return computed
    roll = roll_of(computed)
    by_student = list(zip(*map(roll.assigned, layers), strict=True))
    records = [
        _adjusted(record, own, computed, known) if any(own) else record
        for record, own in zip(Records(computed).all.values(), by_student, strict=True)
    ]
    students = [each.student for each in records]
    unplaced = [each for layer in layers for each in layer if not roll.place_of(each)]
    remarks = [
        *remarks_on_outdated(students),
        *_remarks_on_overruled(by_student),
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
    people = [Person(each.name, each.student_id) for each in results.students]
    return Roll(people, {each.problem: each.names for each in results.problems})


def _adjusted(
    record: Record, layers: Sequence[Adjustments], computed: Results, known: Sequence[AdjustedWork]
) -> Record:
    applied: dict[str | None, Adjustment] = {}
    outdated: dict[str | None, Adjustment] = {}
    for problem, each in (item for layer in layers for item in layer.items()):
        if is_outdated(each, problem, record, known):
            outdated[problem] = each
        else:
            outdated.pop(problem, None)  # the teacher has since seen the new work
            applied[problem] = each.over(applied[problem]) if problem in applied else each
    scale = computed.scale
    reported = {
        field: [each.as_reported(key, scale) for key, each in own.items() if each.says_anything]
        for field, own in {"adjustments": applied, "outdated": outdated}.items()
    }
    student = record.student.model_copy(update=reported)
    results = {
        problem: each.model_copy(update={"review": None})
        if is_settled(problem, student)
        else for_review(each, outdated, scale)
        for problem, each in record.submissions.items()
    }
    student = with_grade(Record(student, results), computed.weights, scale, computed.late)
    return Record(student, results)


def _remarks_on_overruled(by_student: Sequence[Sequence[Adjustments]]) -> list[Note]:
    """Return a note on the grades in whose place a later layer gives another."""
    overruled = []
    for layers in by_student:
        last: dict[str | None, float] = {}
        for problem, each in (item for layer in reversed(layers) for item in layer.items()):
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
