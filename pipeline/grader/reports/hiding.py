"""Removes from the results what students may not see.

Of a hidden test they see only the name and the verdict, and they are not told what a probe found.
Nor do they see the earlier work that the class was compared with.
"""

from pipeline.grader.judging.insight_results import SimilarPair
from pipeline.grader.judging.results import ExerciseSummary, InvalidTest, Results, SubmissionResult
from pipeline.grader.judging.run_results import TestResult, outcome
from pipeline.grader.reports.explaining import Explainer
from pipeline.messages.notes import note
from pipeline.reading.diagnostics import error

_HIDDEN = note("hidden-test", "this test is hidden")
_NOT_READY = note(
    "exercise-broken",
    "the exercise has a fault, which the teacher has been told of; your file is kept",
)


def for_students(results: Results) -> Results:
    """Return the results without hidden tests' details, counterexamples or earlier sources."""
    if any(each.earlier for each in results.similar):
        results = results.model_copy(update={"similar": list(map(_public_pair, results.similar))})
    if not results.probes and not any(suite.hidden for suite in results.problems):
        return results
    submissions = list(map(_public_submission, results.submissions))
    problems = list(map(_public_suite, results.problems))
    return results.model_copy(update={"submissions": submissions, "problems": problems})


def for_its_author(results: Results) -> Results:
    """Return one student's results for that student to keep.

    Nothing of the teacher's stays in them, except the one test that the feedback shows.
    """
    results = for_students(results)
    submissions, problems = [], []
    for submission, suite in zip(results.submissions, results.problems, strict=True):
        failure = Explainer(submission, suite).smallest_failure()
        name = failure.result.name if failure else None
        data = {name: suite.data[name]} if name else {}
        problems.append(
            suite.model_copy(update={"data": data, "invalid": [], "wrong_keys": [], "fault": None})
        )
        if suite.fault:  # its text may quote the teacher's code
            tests = [outcome(each.name, "JE", _NOT_READY) for each in submission.tests]
            changes = {"tests": tests, "note": _NOT_READY, "message": str(_NOT_READY)}
            submission = submission.model_copy(update=changes)
        submissions.append(submission)
    return results.model_copy(update={"submissions": submissions, "problems": problems})


def _public_submission(submission: SubmissionResult) -> SubmissionResult:
    example = submission.counterexample
    tests = [_public_test(test, submission) for test in submission.tests]
    shown = None if example and example.is_from_probe else example
    return submission.model_copy(update={"tests": tests, "counterexample": shown})


def _public_pair(pair: SimilarPair) -> SimilarPair:
    if pair.earlier is None:
        return pair
    return pair.model_copy(update={"earlier": pair.earlier.model_copy(update={"sources": {}})})


def _public_test(test: TestResult, submission: SubmissionResult) -> TestResult:
    """Strip a hidden test of its details.

    A note on the whole submission, such as that it does not compile, stays: it reveals nothing
    about the test.
    """
    if not test.hidden:
        return test
    said = test.note if test.note in (None, submission.note) else _HIDDEN
    kept = test.model_dump(include={"hidden", "relaxed_accepts", "credit", "hint"})
    return outcome(test.name, test.verdict, said, **kept)


def _public_suite(suite: ExerciseSummary) -> ExerciseSummary:
    withheld = [error(_HIDDEN.id, str(_HIDDEN))]
    invalid = [
        InvalidTest(name=t.name, diagnostics=withheld) if t.name in suite.hidden else t
        for t in suite.invalid
    ]
    wrong_answers = [
        outcome(t.name, t.verdict, _HIDDEN) if t.name in suite.hidden else t
        for t in suite.wrong_keys
    ]
    data = {name: each for name, each in suite.data.items() if name not in suite.hidden}
    return suite.model_copy(update={"invalid": invalid, "wrong_keys": wrong_answers, "data": data})
