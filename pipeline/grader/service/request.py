"""Grades what a teacher asked for, by the command or from Python, and writes the reports."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from pipeline.archives.folders import STATE
from pipeline.errors import UsageError
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.discovery.opening import open_tests
from pipeline.grader.judging.adjustments import read_adjustments
from pipeline.grader.judging.cache import Cache
from pipeline.grader.judging.executors import ClusterExecutor, Executor, LocalExecutor, Observer
from pipeline.grader.judging.grades import Policy
from pipeline.grader.judging.results import Remark, Results
from pipeline.grader.judging.scales import Scale
from pipeline.grader.reports.export.gradebook import Gradebook
from pipeline.grader.reports.folder import (
    check_folder,
    remember_adjustments,
    remembered_adjustments,
    remembered_grades,
    report_paths,
    write_reports,
)
from pipeline.grader.reports.moodle.worksheet import Worksheet
from pipeline.grader.sandbox.scratch import sweep
from pipeline.grader.service.grading import assignment_for, grade, grade_or_audit
from pipeline.grader.service.lab.history import History, Lab
from pipeline.grader.submissions.cohort import Cohort
from pipeline.grader.submissions.intake import read_class, read_submissions
from pipeline.grader.submissions.roster import enrol
from pipeline.messages.notes import note
from pipeline.messages.text import Text
from pipeline.messages.translator import Translator

_LARGEST_GRADE = 1e6


@dataclass(frozen=True)
class Request:
    """The options of `pipeline grade` that are not settings."""

    submissions: Sequence[Path]
    tests: Path | None
    class_: Path | None
    problem: str | None
    out: Path | None
    worksheet: Path | None
    lang: str
    overwrite_grades: bool
    max_grade: float | None
    late: float | None
    adjust: Path | None
    lab: Lab | None  # where the class is what was dropped
    probe: bool
    similarity: bool
    gradebook: Path | None
    column: str | None  # the gradebook's

    @property
    def sheets(self) -> list[Path]:
        """The teacher's CSV files."""
        return list(filter(None, [self.worksheet, self.gradebook, self.adjust]))

    @property
    def subject(self) -> str:
        """A name for the assignment. It stays the same when a new download of it is graded."""
        return f"{self.tests.resolve().name if self.tests else ''}/{self.problem or ''}"


class _Graded(NamedTuple):
    """The results, and the students that they were made from."""

    results: Results
    cohort: Cohort


def grade_request(request: Request, context: GradingContext, observer: Observer) -> Results:
    """Check what was asked for, grade it, and write the reports if there is a folder for them."""
    _check(request)
    worksheet = None
    if request.worksheet:
        memory = remembered_grades(request.out) if request.out else {}
        worksheet = Worksheet(request.worksheet, memory, request.overwrite_grades)
    gradebook = None
    if request.gradebook and request.column:
        gradebook = Gradebook(request.gradebook, request.column, request.max_grade)
    if request.out:
        check_folder(request.out, worksheet is not None, gradebook is not None)
    own_scale = _scale_of(worksheet, gradebook)
    policy = _policy(request, own_scale or Scale())
    if (request.max_grade or own_scale) and not policy.scale.steps:
        context = replace(context, max_grade=policy.scale.maximum)
    sweep()
    with replace(context, is_probing=request.probe).with_scratch() as context:
        cache = Cache(request.out / STATE / "cache") if request.out else None
        executor = (ClusterExecutor if context.cluster else LocalExecutor)(context, cache, observer)
        results, cohort = _graded(request, worksheet, policy, executor)
    content = None
    if gradebook:
        participants = {s.id for s in cohort.students if s.id and (s.is_from_moodle or worksheet)}
        content, notes = gradebook.filled(results, participants)
        inferences = [*results.inferences, *map(Remark.of, notes)]
        results = results.model_copy(update={"inferences": inferences})
    if request.out:
        say = Translator(request.lang)
        write_reports(results, request.out, say, worksheet, context.workers, content)
        if request.adjust:
            remember_adjustments(request.out, request.subject, policy.adjustments)
    return results


def _check(request: Request) -> None:
    if request.lab and (request.submissions or request.class_):
        raise UsageError(Text("--dropped takes the place of submissions and of --class"))
    if not (request.submissions or request.class_ or request.tests or request.lab):
        raise UsageError(Text("there is nothing to grade: give submissions, --class or --tests"))
    for file in request.sheets:
        if not file.is_file():
            raise UsageError(Text("{file}: no such file", file=file))
    if request.worksheet and not (request.class_ or request.lab):
        raise UsageError(Text("--worksheet needs --class"))
    if request.lab and request.late is not None and not request.lab.deadline:
        raise UsageError(Text("with --dropped, --late needs --deadline"))
    if request.overwrite_grades and not request.worksheet:
        raise UsageError(Text("--overwrite-grades needs --worksheet"))
    if request.column is not None and not request.gradebook:
        raise UsageError(Text("--column needs --gradebook"))
    if request.gradebook and not (request.column or "").strip():
        raise UsageError(Text("--gradebook needs --column, with the title of the column to fill"))
    if request.gradebook and not (request.submissions or request.class_ or request.lab):
        raise UsageError(Text("--gradebook needs --class"))


def exit_status(results: Results) -> int:
    """Return 3 if the judge failed, 1 if any work or test is not as it should be, or else 0."""
    if any(each.is_unjudged for each in results.submissions):
        return 3
    is_clean = all(each.is_as_it_should_be for each in results.submissions)
    return 0 if is_clean and not any(each.invalid for each in results.problems) else 1


def _scale_of(worksheet: Worksheet | None, gradebook: Gradebook | None) -> Scale | None:
    """Return the scale that the teacher's own sheet states, or None."""
    if worksheet:
        return worksheet.scale
    return Scale(gradebook.maximum) if gradebook and gradebook.maximum else None


def _policy(request: Request, scale: Scale) -> Policy:
    if request.max_grade is not None and not 0 < request.max_grade <= _LARGEST_GRADE:
        raise UsageError(
            Text(
                "--max-grade is {max_grade}, but must be above 0, and at most a million",
                max_grade=request.max_grade,
            )
        )
    if request.late is not None and not 0 <= request.late <= 100:
        raise UsageError(Text("--late is {late}, but must be from 0 to 100", late=request.late))
    remarks = []
    if request.max_grade is not None:
        if request.worksheet and scale != Scale(request.max_grade):
            remarks.append(
                note(
                    "two-scales",
                    "grades are out of {ours} here; in the worksheet they are on its own scale",
                    ours=float(request.max_grade),
                )
            )
        scale = Scale(request.max_grade)
    if request.adjust:
        adjustments = read_adjustments(request.adjust, scale)
    else:
        adjustments = remembered_adjustments(request.out, request.subject) if request.out else []
        if adjustments:
            remarks.append(
                note(
                    "adjustments-remembered",
                    "the adjustments of an earlier grading into this folder were applied"
                    " ({count}); to drop them, give --adjust a file with only its header",
                    count=len(adjustments),
                )
            )
    is_stated = bool(adjustments) or (request.max_grade, request.late) != (None, None)
    return Policy(
        scale,
        request.late or 0,
        adjustments,
        is_stated,
        remarks,
        probe=request.probe,
        similarity=request.similarity,
    )


def _graded(
    request: Request, worksheet: Worksheet | None, policy: Policy, executor: Executor
) -> _Graded:
    context = executor.context
    reports = report_paths(request.out) if request.out else []
    tests = open_tests(request.tests, reports, context) if request.tests else None
    if request.lab:  # the exercises come first, since they decide which drops count
        history = History(request.lab, context)
        assignment = assignment_for(tests, request.problem, history, executor)
        cohort = history.cohort(assignment.exercises, takes_late=request.late is not None)
        cohort = _enrolled(cohort, worksheet, executor.observer)
        return _Graded(grade(assignment, cohort, policy, executor), cohort)
    cohort = Cohort()
    if request.class_:
        teachers_own = [*filter(None, [request.tests]), *request.sheets, *reports]
        cohort = read_class(request.class_, teachers_own, tests, context)
    students = [*cohort.students, *read_submissions(request.submissions, context)]
    cohort = _enrolled(replace(cohort, students=students), worksheet, executor.observer)
    return _Graded(grade_or_audit(tests, request.problem, cohort, policy, executor), cohort)


def _enrolled(cohort: Cohort, worksheet: Worksheet | None, observer: Observer) -> Cohort:
    """Return the cohort with a student for each row of the worksheet."""
    if worksheet is None:
        return cohort
    students, unlisted, inferences = enrol(
        cohort.students, worksheet.participants, cohort.ownerless
    )
    for name in unlisted:
        observer.warn(
            Text(
                "{name} is not in the worksheet, so it gives no 0 to those who seem absent",
                name=name,
            )
        )
    inferences = [*cohort.inferences, *inferences, *worksheet.remarks]
    return replace(cohort, students=students, inferences=inferences)
