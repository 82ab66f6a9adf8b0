"""Grades what a teacher asked for, by the command or from Python, and writes the reports."""

import os
from base64 import b64encode
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.archives.folders import GRADING_FOLDER
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.discovery.choosing import choose_exercises
from pipeline.grader.exercises.discovery.opening import open_tests
from pipeline.grader.exercises.discovery.test_set import TestSet
from pipeline.grader.exercises.discovery.votes import Voters
from pipeline.grader.exercises.exercise import Assignment
from pipeline.grader.judging.cache import Cache
from pipeline.grader.judging.executors import ClusterExecutor, Executor, LocalExecutor, Observer
from pipeline.grader.judging.policy import Policy, PolicyOptions
from pipeline.grader.judging.results import Results
from pipeline.grader.judging.revising.adjusting import with_adjustments
from pipeline.grader.judging.revising.grade_changes import with_changes
from pipeline.grader.judging.revising.outdated import adjusted_work_after
from pipeline.grader.judging.revising.suggested_tests import accepted_in, with_decisions
from pipeline.grader.judging.scales import Scale
from pipeline.grader.judging.student_records import StudentName
from pipeline.grader.reports.adjustment_files import read_adjustments
from pipeline.grader.reports.folder import check_folder, report_paths
from pipeline.grader.reports.handed_in import keep_files
from pipeline.grader.reports.kept import (
    GradingSource,
    KeptGrading,
    KeptSheet,
    Uploads,
    keep_grading,
)
from pipeline.grader.reports.lock import locked
from pipeline.grader.reports.marks import marks_in
from pipeline.grader.reports.remembered import (
    earlier_results,
    remember_adjustments,
    remember_work,
    remembered_adjustments,
    remembered_decisions,
    remembered_work,
)
from pipeline.grader.sandbox.scratch import sweep
from pipeline.grader.service.grading import assignment_for, extensions_of, grade, grade_or_audit
from pipeline.grader.service.lab.lab import Lab
from pipeline.grader.service.publishing import gradebook_of, preloading_steps, publish, worksheet_of
from pipeline.grader.service.request import GradingRequest, check, check_marks
from pipeline.grader.submissions.cohort import Cohort
from pipeline.grader.submissions.intake import read_class, read_submissions
from pipeline.grader.submissions.roster import enrol
from pipeline.messages.display import printable
from pipeline.messages.notes import note
from pipeline.messages.text import Text

if TYPE_CHECKING:
    from pipeline.grader.service.lab.history import History


def grade_request(request: GradingRequest, context: GradingContext, observer: Observer) -> Results:
    """Check what was asked for, grade it, and write the reports if there is a folder for them."""
    check(request)
    sweep()
    with (
        locked(request.out, observer.warn) if request.out else nullcontext(),
        replace(context, is_probing=request.probe).with_scratch() as context,
    ):
        return _RequestedGrading(request, context, observer).run()


def exit_status(results: Results) -> int:
    """Return 3 if the judge failed, 1 if any work or test is not as it should be, or else 0."""
    if any(each.is_unjudged for each in results.submissions):
        return 3
    is_clean = all(each.is_as_it_should_be for each in results.submissions)
    return 0 if is_clean and not any(each.invalid for each in results.problems) else 1


class _RequestedGrading:
    """The steps of one request. The constructor reads the teacher's sheets, to fail early."""

    def __init__(
        self, request: GradingRequest, context: GradingContext, observer: Observer
    ) -> None:
        self._decisions = remembered_decisions(request.out, request.subject) if request.out else []
        self._context = replace(context, accepted_tests=accepted_in(self._decisions))
        self._request, self._observer = request, observer
        self._uploads = Uploads(
            worksheet=_sheet_at(request.worksheet),
            overwrites_grades=request.overwrite_grades,
            gradebook=_sheet_at(request.gradebook),
            column=request.column or "",
            max_grade=request.terms.max_grade,
        )
        self._worksheet = worksheet_of(self._uploads, request.out)
        self._gradebook = gradebook_of(self._uploads)
        if request.out:
            check_folder(request.out, bool(self._worksheet), bool(self._gradebook))
            check_marks(request, request.out)

    def run(self) -> Results:
        request, context = self._request, self._context
        reports = report_paths(request.out) if request.out else []
        tests = open_tests(request.tests, reports, context) if request.tests else None
        work = self._history(request.lab) if request.lab else self._cohort(tests, reports)
        is_audit = isinstance(work, Cohort) and not work.students
        voters = None if is_audit else work.voters()
        spec = choose_exercises(tests, request.problem, voters, context.catalog)
        terms = request.terms.over(spec)
        policy = replace(self._policy(terms), earlier=self._earlier(tests, reports))
        executor = self._executor(terms, policy)
        if isinstance(work, Cohort):
            cohort, results = work, grade_or_audit(tests, spec, work, policy, executor)
        else:  # the exercises come first, since they decide which drops count
            assignment = assignment_for(spec, executor, work.has_programs)
            history = _with_allowances(work, assignment, policy)
            cohort = self._enrolled(history.cohort(assignment.exercises, terms.late is not None))
            results = grade(assignment, cohort, policy, executor)
        return self._adjust_and_write(
            results, cohort, policy, self._source(voters, executor.context)
        )

    def _history(self, lab: Lab) -> "History":
        from pipeline.grader.service.lab.history import History  # slow: it imports the spool

        return History(lab, self._context)

    def _cohort(self, tests: TestSet | None, reports: list[Path]) -> Cohort:
        request, context, cohort = self._request, self._context, Cohort()
        if request.classes:
            teachers_own = [*filter(None, [request.tests]), *request.sheets, *reports]
            cohort = read_class(request.classes, teachers_own, tests, request.problem, context)
        students = [*cohort.students, *read_submissions(request.submissions, context)]
        return self._enrolled(replace(cohort, students=students))

    def _earlier(self, tests: TestSet | None, reports: list[Path]) -> list[Cohort]:
        request = self._request
        if not request.similarity_with:
            return []
        from pipeline.grader.insights.earlier import read_earlier

        current = [*request.classes, *request.submissions, *filter(None, [request.tests]), *reports]
        return read_earlier(
            request.similarity_with, current, tests, self._context, self._observer.warn
        )

    def _enrolled(self, cohort: Cohort) -> Cohort:
        """Return the cohort with a student for each row of the worksheet."""
        if self._worksheet is None:
            return cohort
        students, unlisted, inferences = enrol(
            cohort.students, self._worksheet.participants, cohort.ownerless
        )
        for name in unlisted:
            self._observer.warn(
                Text(
                    "{name} is not in the worksheet, so it gives no 0 to those who seem absent",
                    name=name,
                )
            )
        inferences = [*cohort.inferences, *inferences, *self._worksheet.remarks]
        return replace(cohort, students=students, inferences=inferences)

    @property
    def _scale_in_sheets(self) -> Scale | None:
        """The scale that the teacher's own sheet states."""
        if self._worksheet:
            return self._worksheet.scale
        maximum = self._gradebook.maximum if self._gradebook else None
        return Scale(maximum) if maximum else None

    def _policy(self, terms: PolicyOptions) -> Policy:
        request, policy, remarks = self._request, terms.policy(self._scale_in_sheets), []
        if self._worksheet and policy.scale != self._worksheet.scale:
            remarks.append(
                note(
                    "two-scales",
                    "grades are out of {ours} here; in the worksheet they are on its own scale",
                    ours=float(policy.scale.maximum),
                )
            )
        sheets = request.adjustment_files
        adjustments = [each for path in sheets for each in read_adjustments(path, policy.scale)]
        if request.out and not sheets:
            adjustments = remembered_adjustments(request.out, request.subject)
        if adjustments and not sheets:
            remarks.append(
                note(
                    "adjustments-remembered",
                    "the adjustments of an earlier grading into this folder were applied"
                    " ({count}); to drop them, give --adjust a file with only its header",
                    count=len(adjustments),
                )
            )
        if request.out:
            marks_in(request.out, policy.scale)  # a wrong one is refused before any run
        return replace(
            policy,
            adjustments=adjustments,
            remarks=remarks,
            probe=request.probe,
            similarity=request.similarity or bool(request.similarity_with),
        )

    def _executor(self, terms: PolicyOptions, policy: Policy) -> Executor:
        context, out = self._context, self._request.out
        if (terms.max_grade or self._scale_in_sheets) and not policy.scale.steps:
            context = replace(context, max_grade=policy.scale.maximum)
        cache = Cache(out / GRADING_FOLDER / "cache") if out else None
        kind = ClusterExecutor if context.cluster else LocalExecutor
        return kind(context, cache, self._observer, preloading_steps() if out else ())

    def _source(self, voters: Voters | None, context: GradingContext) -> GradingSource:
        """Return what `pipeline review` needs to prepare the exercises, or to grade, again."""
        request, problems = self._request, context.catalog.registry.folder
        return GradingSource(
            subject=request.subject,
            tests=os.path.abspath(request.tests) if request.tests else None,
            problem=request.problem,
            problems_folder=os.path.abspath(problems) if problems else None,
            voters=voters,
            defaults=context.defaults.model_dump(exclude_unset=True),
            flags=context.flags.model_dump(exclude_unset=True),
            max_grade=context.max_grade,
            request=request.stored(),
            working_folder=os.getcwd(),
        )

    def _adjust_and_write(
        self, computed: Results, cohort: Cohort, policy: Policy, source: GradingSource
    ) -> Results:
        """Apply the adjustments and marks, write any report folder, and return the results."""
        request, folder, workers = self._request, self._request.out, self._context.workers
        ids = [e.id for e in cohort.students if e.id and (e.is_from_moodle or self._worksheet)]
        uploads = self._uploads.model_copy(update={"participants": ids})
        if folder is None:
            results = with_adjustments(computed, [policy.adjustments], known=[])
            return publish(results, uploads, None, request.lang, workers)
        earlier = earlier_results(folder)
        known = remembered_work(folder, earlier)
        layers = [policy.adjustments, *marks_in(folder, policy.scale)]
        graded_with = [each for each in self._decisions if each.problem in computed.weights]
        computed = computed.model_copy(update={"decisions": graded_with})
        decided = with_decisions(computed, remembered_decisions(folder, request.subject))
        results = with_changes(with_adjustments(decided, layers, known), earlier)
        results = publish(results, uploads, folder, request.lang, workers)
        unmarked = with_adjustments(computed, [policy.adjustments], known)
        remember_work(folder, adjusted_work_after(unmarked, known))
        if request.adjustment_files:
            remember_adjustments(folder, request.subject, policy.adjustments)
        changes = {"changes": results.changes, "compared_with": results.compared_with}
        grading = KeptGrading(
            format=1,
            source=source,
            lang=request.lang,
            computed=computed.model_copy(update=changes),
            adjustments=list(policy.adjustments),
            uploads=uploads,
            files=keep_files(folder, [] if cohort.is_audit else cohort.in_order()),
        )
        keep_grading(folder, grading)
        return results


def _sheet_at(path: Path | None) -> KeptSheet | None:
    return (
        KeptSheet(name=printable(str(path)), content=b64encode(path.read_bytes())) if path else None
    )


def _with_allowances(history: "History", assignment: Assignment, policy: Policy) -> "History":
    """Return a lab's history under the grace and the extensions, which decide what was on time."""
    extending = [each._replace(where="") for each in policy.adjustments if each.deadline]
    people = [StudentName(printable(name), None) for name in history.names]
    own = zip(history.names, extensions_of(people, assignment.exercises, extending), strict=True)
    return history.with_allowances(policy.grace, {name: moment for name, moment in own if moment})
