"""The results as a student may see them: of a hidden test, only its name and its verdict."""

from pipeline.grading.results import (
    InvalidTest,
    Results,
    SubmissionResult,
    SuiteSummary,
    TestResult,
    outcome,
)
from pipeline.messages.notes import note
from pipeline.reading.diagnostics import error

_HIDDEN = note("hidden-test", "this test is hidden")


def for_students(results: Results) -> Results:
    if not any(suite.hidden for suite in results.problems):
        return results
    submissions = [
        each.model_copy(update={"tests": [_test(test, each) for test in each.tests]})
        for each in results.submissions
    ]
    problems = list(map(_suite, results.problems))
    return results.model_copy(update={"submissions": submissions, "problems": problems})


def _test(test: TestResult, submission: SubmissionResult) -> TestResult:
    """A note on the whole submission, such as that it does not compile, tells nothing of a test."""
    if not test.hidden:
        return test
    said = test.note if test.note in (None, submission.note) else _HIDDEN
    return outcome(test.name, test.verdict, said, hidden=True, relaxed_accepts=test.relaxed_accepts)


def _suite(suite: SuiteSummary) -> SuiteSummary:
    unsaid = [error(_HIDDEN.id, str(_HIDDEN))]
    invalid = [
        InvalidTest(name=t.name, diagnostics=unsaid) if t.name in suite.hidden else t
        for t in suite.invalid
    ]
    wrong_keys = [
        outcome(t.name, t.verdict, _HIDDEN) if t.name in suite.hidden else t
        for t in suite.wrong_keys
    ]
    data = {name: each for name, each in suite.data.items() if name not in suite.hidden}
    return suite.model_copy(update={"invalid": invalid, "wrong_keys": wrong_keys, "data": data})
