"""Grading what a teacher pointed at, and writing the reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pipeline.errors import UsageError
from pipeline.grading.files import STATE
from pipeline.grading.judging import Observer
from pipeline.grading.options import Options
from pipeline.grading.results import Results
from pipeline.grading.session import grade, new_intake
from pipeline.messages.wording import Lang
from pipeline.problems.registry import Registry
from pipeline.reports.folder import check_folder, report_paths, write_reports
from pipeline.reports.worksheet import Worksheet


@dataclass(frozen=True)
class Request:
    submissions: Sequence[Path]
    tests: Path | None
    class_: Path | None
    problem: str | None
    out: Path | None
    worksheet: Path | None
    lang: Lang


def grade_request(
    request: Request, registry: Registry, options: Options, observer: Observer
) -> Results:
    if not (request.submissions or request.class_ or request.tests):
        raise UsageError("there is nothing to grade: give submissions, --class or --tests")
    if request.worksheet and not request.class_:
        raise UsageError("--worksheet needs --class")
    worksheet = Worksheet(request.worksheet) if request.worksheet else None
    if request.out:
        check_folder(request.out, has_worksheet=worksheet is not None)
    with new_intake(registry, options) as intake:
        reports = report_paths(request.out) if request.out else []
        if request.tests:
            intake.add_tests(request.tests, reports)
        if request.class_:
            intake.add_class(
                request.class_, [*filter(None, [request.tests, request.worksheet]), *reports]
            )
        intake.add_submissions(request.submissions)
        for name in intake.add_absent(worksheet.roster) if worksheet else ():
            observer.warn(
                f"{name} is not in the worksheet, so it gives no 0 to those who seem absent"
            )
        cache = request.out and request.out / STATE / "cache"
        results = grade(intake, request.problem, options, cache, observer)
    if request.out:
        write_reports(results, request.out, request.lang, worksheet)
    return results


def exit_status(results: Results) -> int:
    if any(each.score is None for each in results.submissions):
        return 3
    is_clean = all(each.verdict == "AC" for each in results.submissions)
    return 0 if is_clean and not any(suite.invalid for suite in results.problems) else 1
