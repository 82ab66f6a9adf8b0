"""The short phrases in which all the reports describe a result."""

from collections import Counter, defaultdict
from collections.abc import Callable
from statistics import fmean

from pipeline.compare.verdicts import FailureKind, Verdict
from pipeline.grader.judging.results import (
    BrokenRule,
    ExerciseSummary,
    Results,
    StudentResult,
    SubmissionResult,
    TestResult,
    penalty_of,
)
from pipeline.grader.judging.scales import Scale, half_up
from pipeline.grader.judging.scoring.submission_scores import passed
from pipeline.grader.reports.numerals import step_name
from pipeline.grader.reports.standings import Standing
from pipeline.messages.text import Text, all_of, joined, plural

VERDICTS: dict[Verdict, Text] = {
    "AC": plural("Accepted", "Accepted", 1),
    "PE": Text("Presentation error"),
    "WA": Text("Wrong answer"),
    "NO": Text("Nothing handed in"),
    "TLE": Text("Time limit exceeded"),
    "MLE": Text("Memory limit exceeded"),
    "OLE": Text("Output limit exceeded"),
    "RE": Text("Runtime error"),
    "CE": Text("Compilation error"),
    "JE": Text("Judge error"),
}
IN_REVIEW = Text("Not graded yet; the teacher will look at it")
UNUSED = Text("Files that were not used")
_FAILURES: dict[Verdict, Callable[[int], Text]] = {
    "WA": lambda n: plural("{count} with a wrong answer", "{count} with a wrong answer", n),
    "PE": lambda n: plural(
        "{count} right but for the spacing", "{count} right but for the spacing", n
    ),
    "NO": lambda n: plural("{count} with no answer", "{count} with no answer", n),
    "TLE": lambda n: plural("{count} over the time limit", "{count} over the time limit", n),
    "MLE": lambda n: plural("{count} over the memory limit", "{count} over the memory limit", n),
    "OLE": lambda n: plural("{count} with too much output", "{count} with too much output", n),
    "RE": lambda n: plural("{count} ending in an error", "{count} ending in an error", n),
    "CE": lambda n: plural("{count} not compiling", "{count} not compiling", n),
}


def name_of(problem: str | None) -> str:
    return problem or Text("exercise")


def heading_of(suite: ExerciseSummary) -> str:
    name = name_of(joined(": ", suite.problem, suite.title))
    if suite.weight == 1:
        return name
    return Text("{name} (weight {weight})", name=name, weight=float(suite.weight))


def verdict_of(submission: SubmissionResult) -> Text:
    """Return the verdict's name, telling apart the several things that `NO` stands for."""
    if submission.verdict == "NO" and submission.score is None:
        return Text("For review") if submission.review else Text("Graded by the teacher")
    if submission.verdict == "NO" and submission.choice:
        return Text("Answers missing")
    return VERDICTS[submission.verdict]


def tally_of(submission: SubmissionResult) -> Text:
    """Return a phrase such as "3 of 5 tests accepted"."""
    good, total = passed(submission.tests), len(submission.tests)
    return plural(
        "{passed} of {count} test accepted",
        "{passed} of {count} tests accepted",
        total,
        passed=good,
    )


def mark_of(submission: SubmissionResult, standing: Standing, scale: Scale) -> str:
    """Return what follows the score in a table: the teacher's grade, or a failing verdict."""
    if given := grade_on(scale, standing.given_for(submission)):
        return joined(" ", "→", given)
    if submission.verdict == "AC" and penalty_of(submission.broken_rules):
        return Text("rule")
    if submission.verdict == "AC" or (submission.verdict == "NO" and submission.score is None):
        return ""
    return (
        Text("incomplete")
        if submission.verdict == "NO" and submission.choice
        else submission.verdict
    )


def sentence_on(submission: SubmissionResult, standing: Standing, scale: Scale) -> Text:
    """Return the one sentence that sums up a submission for its student."""
    given = standing.given_for(submission)
    instead = Text("the teacher's grade counts instead: {grade}", grade=grade_out_of(scale, given))
    return joined("; ", outcome_of(submission), None if given is None else instead)


def outcome_of(submission: SubmissionResult) -> Text:
    if submission.is_unjudged:
        return Text("No score yet: the judge failed, which does not count against the student")
    if submission.score is None:
        lead = IN_REVIEW if submission.review else verdict_of(submission)
        return joined(": ", lead, submission.note)
    if not submission.choice or (submission.verdict == "CE" and not submission.was_tried):
        is_news = submission.note and submission.note.id not in ("nothing", "build-failed")
        return joined(": ", verdict_of(submission), submission.note if is_news else None)
    counts = Counter(test.verdict for test in submission.tests if test.verdict != "AC")
    failures = (_FAILURES[verdict](count) for verdict, count in counts.most_common())
    return joined("; ", tally_of(submission), joined(", ", *failures), _cost_of_rules(submission))


def why_blank(submission: SubmissionResult) -> str:
    """Return why a submission has no score: the judge's first error, or else its own note."""
    errors = (test.note for test in submission.tests if test.verdict == "JE")
    return str(next(errors, submission.note) or "")


def _cost_of_rules(submission: SubmissionResult) -> Text | None:
    costly = [each for each in submission.broken_rules if each.penalty]
    if not costly:
        return None
    return plural(
        "less {percent}% for {count} broken rule",
        "less {percent}% for {count} broken rules",
        len(costly),
        percent=float(penalty_of(costly)),
    )


def rule_of(broken: BrokenRule) -> Text:
    """Return what a rule demands, with the teacher's own words for it."""
    is_own = broken.message != broken.demand
    return joined(" — ", broken.demand, broken.message if is_own else None)


def said_of(test: TestResult) -> Text:
    """Return what happened in a test: its note, memory error, partial credit and hint."""
    if (
        test.note and test.failure_kind is FailureKind.SIGNAL and test.memory_error
    ):  # which is the more exact
        signal = test.note.values["signal"]
        return Text("it crashed ({signal}): {error}", signal=signal, error=test.memory_error)
    share = None
    if test.credit:
        share = Text("it earns {percent}% of the test", percent=half_up(100 * test.credit, 1))
    said: object = test.note
    if test.file and test.got:
        said = Text("in the file {file}: {said}", file=test.file, said=said)
    return joined("; ", said, test.memory_error, share, test.hint)


def remark_on(submission: SubmissionResult, suite: ExerciseSummary) -> Text:
    """Return a remark on the whole submission, followed by its first failure."""
    if declared := submission.declared:
        if declared.unmet is None:
            return Text("as declared: {word}", word=declared.word)
        return Text("declared {word}, but {unmet}", word=declared.word, unmet=declared.unmet)
    parts: list[object] = [Text("late") if submission.late else None, submission.note]
    parts += [_cost_of_rules(submission), *(each.demand for each in submission.broken_rules)]
    failed = next((test for test in submission.tests if test.verdict != "AC"), None)
    if failed and failed.note != submission.note:
        parts.append(joined(": ", titled(failed, suite), said_of(failed)))
    return joined("; ", *parts)


def titled(test: TestResult, suite: ExerciseSummary) -> Text:
    """Return a test's title, such as "Test 3"."""
    return Text("Test {name}", name=suite.titles[test.name])


def short_title(test: str, suite: ExerciseSummary) -> str:
    """Return a test's name for a chart: less the file and the class that all the tests share."""
    return test.removeprefix(suite.shared_prefix) if suite.shared_prefix else suite.titles[test]


def grade_on(scale: Scale, grade: float | None) -> str:
    """Return a grade as a number or as a step of the scale; "" if there is none."""
    if grade is None:
        return ""
    return step_name(scale, grade) if scale.steps else joined("", float(grade))


def grade_out_of(scale: Scale, grade: float | None) -> str:
    """Return a grade with its maximum, such as "7.5 / 10", or as a step of the scale."""
    if grade is None:
        return Text("not given yet")
    return (
        grade_on(scale, grade) if scale.steps else joined(" / ", float(grade), float(scale.maximum))
    )


def lateness_of(student: StudentResult) -> Text:
    days = student.days_late or 0
    late = plural("{count} day late", "{count} days late", days) if days else None
    penalty = Text("less {percent}%", percent=float(student.late_percent))
    if any(each.is_final for each in student.adjustments):
        penalty = Text("{penalty} on what the teacher did not grade", penalty=penalty)
    said = joined(": ", ", ".join(student.late_for), late)
    uncounted = Text(
        "after the deadline, and not counted: {files}", files=", ".join(student.too_late)
    )
    said = joined(", ", said, penalty if student.late_percent else None)
    if student.extension:
        end = student.extension.astimezone()
        until = Text(
            "an extension until {year}-{month}-{day} {time}",
            year=f"{end:%Y}",
            month=f"{end:%m}",
            day=f"{end:%d}",
            time=f"{end:%H:%M}",
        )
        said = joined("; ", until, said)
    return joined("; ", said, uncounted if student.too_late else None)


def adjustments_of(student: StudentResult, scale: Scale) -> list[Text]:
    lines = []
    for each in student.adjustments:
        grade = grade_on(scale, each.grade)
        given = Text("the teacher gave {grade}", grade=grade) if grade else None
        if given or each.comment:
            lines.append(joined(": ", each.problem, given, each.comment))
    return lines


def changes_to(student: StudentResult, scale: Scale) -> list[Text]:
    """Return the reasons why the grade differs from the computed one."""
    has_lateness = student.late_percent or student.too_late or student.extension
    penalty = [lateness_of(student)] if has_lateness else []
    return [*penalty, *adjustments_of(student, scale)]


def reviews_of(standing: Standing) -> list[str]:
    """Return each reason for review once, with its exercises unless it holds for all."""
    by_reason: dict[str, list[str]] = defaultdict(list)
    for each in standing.submissions:
        if each.review:
            by_reason[str(each.note)].append(name_of(each.problem))
    return [
        reason
        if len(names) == len(standing.submissions)
        else joined(": ", joined(", ", *names), reason)
        for reason, names in by_reason.items()
    ]


def opening_of(results: Results) -> Text:
    """Return the summary's first line: how the class was read, and the overview."""
    lead = results.problems[0].problem if len(results.problems) == 1 else None
    if results.layouts:
        read_as = Text("Read as {layouts}", layouts=all_of(*results.layouts))
        lead = joined(", ", read_as, Text("for {name}", name=lead) if lead else None)
    is_same = results.compared_with and not results.changes
    same = Text("no grade changed since the last grading") if is_same else None
    return joined("; ", joined(": ", lead, _overview_of(results)), same)


def _overview_of(results: Results) -> Text:
    """Return the one-line summary of the whole grading."""
    students = results.students
    grades = [each.grade for each in students if each.grade is not None]
    who = plural("{count} student", "{count} students", len(students))
    parts = _audited(results) if results.is_audit else [who]
    if len(grades) > 1 and not results.scale.steps and not results.is_audit:
        mean = grade_out_of(results.scale, half_up(fmean(grades), 1))
        parts.append(Text("mean grade {grade}", grade=mean))
    if blank := len(students) - len(grades):
        parts.append(plural("{count} with no grade yet", "{count} with no grade yet", blank))
    return joined("; ", *parts)


def _audited(results: Results) -> list[Text]:
    solutions = [each for each in results.submissions if each.declared]
    has_answers = any(not each.declared and each.choice for each in results.submissions)
    tally = plural(
        "{good} of {count} solution is as declared",
        "{good} of {count} solutions are as declared",
        len(solutions),
        good=len([each for each in solutions if each.is_as_it_should_be]),
    )
    answers = [Text("the tests' own keys")] if has_answers or not solutions else []
    return [*answers, tally] if solutions else answers


def conditions(results: Results, of: SubmissionResult | None = None) -> list[Text]:
    """Return the limits and tools that programs ran with: all, or those of submission `of`."""
    lines = [
        Text(
            "Limits for {language}: {cpu} s of CPU, {wall} s in all, {memory} MB",
            language=f"{each.language} ({each.problem})" if each.problem else each.language,
            cpu=each.cpu_seconds,
            wall=each.wall_seconds,
            memory=each.memory_mb,
        )
        for each in results.limits
        if of is None or (each.language == of.language and each.problem in (None, of.problem))
    ]
    builds = (each.build for each in ([of] if of else results.submissions) if each.build)
    if versions := sorted({each.version for each in builds if each.version}):
        lines.append(Text("Built or run with {versions}", versions=", ".join(versions)))
    return (
        lines
        if results.is_sandboxed or not lines
        else [*lines, Text("Programs ran with no sandbox")]
    )
