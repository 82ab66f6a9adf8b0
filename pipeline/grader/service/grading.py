"""Grading what a teacher pointed at, and writing the reports."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pipeline.archives.folders import STATE
from pipeline.errors import UsageError
from pipeline.grader.insights.revealing import Wanted, reveal
from pipeline.grader.judging import intake
from pipeline.grader.judging.adjustments import read_adjustments
from pipeline.grader.judging.grades import Policy
from pipeline.grader.judging.intake import Intake
from pipeline.grader.judging.judging import Observer
from pipeline.grader.judging.options import Options
from pipeline.grader.judging.plan import Plan, make_plan, plan_for
from pipeline.grader.judging.results import Results
from pipeline.grader.judging.scales import Scale
from pipeline.grader.judging.session import grade
from pipeline.grader.judging.workspace import Workspace, workspace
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
from pipeline.grader.service.dropped_class import DroppedClass, Lab
from pipeline.grader.submissions.roster import enrol
from pipeline.grader.submissions.student import Student
from pipeline.grader.submissions.work import Work
from pipeline.messages.notes import note
from pipeline.messages.text import Text
from pipeline.messages.translator import Translator
from pipeline.problems.registry import Registry

_LARGEST_GRADE = 1e6


@dataclass(frozen=True)
class Request:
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
    wanted: Wanted

    @property
    def subject(self) -> str:
        """The same when one assignment is graded again, though the download may be a new one."""
        return f"{self.tests.resolve().name if self.tests else ''}/{self.problem or ''}"


def grade_request(
    request: Request, registry: Registry, options: Options, observer: Observer
) -> Results:
    if request.lab and (request.submissions or request.class_):
        raise UsageError(Text("--dropped takes the place of submissions and of --class"))
    if not (request.submissions or request.class_ or request.tests or request.lab):
        raise UsageError(Text("there is nothing to grade: give submissions, --class or --tests"))
    for file in filter(None, [request.worksheet, request.adjust]):
        if not file.is_file():
            raise UsageError(Text("{file}: no such file", file=file))
    if request.worksheet and not (request.class_ or request.lab):
        raise UsageError(Text("--worksheet needs --class"))
    if request.lab and request.late is not None and not request.lab.deadline:
        raise UsageError(Text("with --dropped, --late needs --deadline"))
    if request.overwrite_grades and not request.worksheet:
        raise UsageError(Text("--overwrite-grades needs --worksheet"))
    worksheet = None
    if request.worksheet:
        memory = remembered_grades(request.out) if request.out else {}
        worksheet = Worksheet(request.worksheet, memory, request.overwrite_grades)
    if request.out:
        check_folder(request.out, has_worksheet=worksheet is not None)
    policy = _policy(request, worksheet)
    if (request.max_grade or worksheet) and not policy.scale.steps:
        options = replace(options, max_grade=policy.scale.maximum)
    options = replace(options, is_probing=request.wanted.probe)
    sweep()
    with workspace(registry, options) as space:
        plan = _plan(request, worksheet, space, observer)
        cache = request.out and request.out / STATE / "cache"
        graded = grade(plan, space, policy, cache, observer)
        results = reveal(graded, plan, space, request.wanted, observer)
    if request.out:
        write_reports(results, request.out, Translator(request.lang), worksheet, options.workers)
        if request.adjust:
            remember_adjustments(request.out, request.subject, policy.adjustments)
    return results


def exit_status(results: Results) -> int:
    if any(each.is_unjudged for each in results.submissions):
        return 3
    is_clean = all(each.is_as_it_should_be for each in results.submissions)
    return 0 if is_clean and not any(suite.invalid for suite in results.problems) else 1


def _policy(request: Request, worksheet: Worksheet | None) -> Policy:
    if request.max_grade is not None and not 0 < request.max_grade <= _LARGEST_GRADE:
        raise UsageError(
            Text(
                "--max-grade is {max_grade}, but must be above 0, and at most a million",
                max_grade=request.max_grade,
            )
        )
    if request.late is not None and not 0 <= request.late <= 100:
        raise UsageError(Text("--late is {late}, but must be from 0 to 100", late=request.late))
    scale, remarks = worksheet.scale if worksheet else Scale(), []
    if request.max_grade is not None:
        if worksheet and scale != Scale(request.max_grade):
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
    return Policy(scale, request.late or 0, adjustments, is_stated, remarks)


def _plan(
    request: Request, worksheet: Worksheet | None, space: Workspace, observer: Observer
) -> Plan:
    reports = report_paths(request.out) if request.out else []
    tests = intake.read_tests(request.tests, reports, space) if request.tests else None
    if request.lab:
        dropped = DroppedClass(request.lab, space)
        assignment = dropped.assignment(tests, request.problem)
        subject = request.problem or (tests.name if tests else None)
        works = dropped.works_for(assignment, subject, takes_late=request.late is not None)
        doubts = [each.student.doubt for each in works if each.student.doubt]
        class_ = intake.Class([each.student for each in works], inferences=doubts)
        class_ = _enrolled(class_, worksheet, observer)
        return plan_for(assignment, _renamed(works, class_.students), Intake(tests, class_), space)
    class_ = intake.Class()
    if request.class_:
        teachers_own = [*filter(None, [request.tests, request.worksheet, request.adjust]), *reports]
        class_ = intake.read_class(request.class_, teachers_own, tests, space)
    students = [*class_.students, *intake.read_submissions(request.submissions, space)]
    class_ = _enrolled(replace(class_, students=students), worksheet, observer)
    return make_plan(Intake(tests, class_), request.problem, space)


def _renamed(works: list[Work], enrolled: list[Student]) -> list[Work]:
    """Enrolling gives a student another name and id, but leaves them their tree."""
    by_tree = {id(each.student.tree): each for each in works}
    return [replace(by_tree.get(id(each.tree), Work(each, [])), student=each) for each in enrolled]


def _enrolled(
    class_: intake.Class, worksheet: Worksheet | None, observer: Observer
) -> intake.Class:
    if worksheet is None:
        return class_
    students, unlisted, inferences = enrol(
        class_.students, worksheet.participants, class_.ownerless
    )
    for name in unlisted:
        observer.warn(
            Text(
                "{name} is not in the worksheet, so it gives no 0 to those who seem absent",
                name=name,
            )
        )
    return replace(class_, students=students, inferences=[*class_.inferences, *inferences])
