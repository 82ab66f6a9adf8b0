"""The short phrases in which all the reports describe an exercise, a submission or a test."""

from collections import Counter
from collections.abc import Callable

from pipeline.compare.verdicts import FailureKind, Verdict
from pipeline.grader.judging.results import ExerciseSummary, Results, SubmissionResult
from pipeline.grader.judging.run_results import TestResult, penalty_of
from pipeline.grader.judging.scales import half_up
from pipeline.grader.judging.scoring.submission_scores import passed
from pipeline.messages.text import Text, joined, plural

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


def exercise_name(problem: str | None) -> str:
    return problem or Text("exercise")


def exercise_heading(suite: ExerciseSummary) -> str:
    name = exercise_name(joined(": ", suite.problem, suite.title))
    if suite.weight == 1:
        return name
    return Text("{name} (weight {weight})", name=name, weight=float(suite.weight))


def about_exercise(problem: str | None, results: Results, *parts: object) -> Text:
    """Join the parts into a line, which starts with the exercise if there are several."""
    return joined(": ", problem if len(results.problems) > 1 else None, *parts)


def verdict_name(submission: SubmissionResult) -> Text:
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


def describe_outcome(submission: SubmissionResult) -> Text:
    if submission.is_unjudged:
        return Text("No score yet: the judge failed, which does not count against the student")
    if submission.score is None:
        lead = IN_REVIEW if submission.review else verdict_name(submission)
        return joined(": ", lead, submission.note)
    if not submission.choice or (submission.verdict == "CE" and not submission.was_tried):
        is_news = submission.note and submission.note.id not in ("nothing", "build-failed")
        return joined(": ", verdict_name(submission), submission.note if is_news else None)
    counts = Counter(test.verdict for test in submission.tests if test.verdict != "AC")
    failures = (_FAILURES[verdict](count) for verdict, count in counts.most_common())
    return joined("; ", tally_of(submission), joined(", ", *failures), _cost_of_rules(submission))


def why_blank(submission: SubmissionResult) -> str:
    """Return why a submission has no score: the judge's first error, or else its own note."""
    errors = (test.note for test in submission.tests if test.verdict == "JE" and test.note)
    return str(next(errors, submission.note or ""))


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


def describe_test(test: TestResult) -> Text:
    """Return what happened in a test: its note, memory error, partial credit and hint."""
    if test.note and test.failure_kind is FailureKind.SIGNAL and test.memory_error:
        # The sanitizer's finding says more than the note does.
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
        title = Text("Test {name}", name=suite.titles[failed.name])
        parts.append(joined(": ", title, describe_test(failed)))
    return joined("; ", *parts)
