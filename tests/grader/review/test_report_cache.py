"""The marking page keeps the report's data only while it is right."""

from types import SimpleNamespace

from pipeline.grader.judging.insight_results import Decision, SuggestedTest
from pipeline.grader.review.app import ReportDataCache
from pipeline.messages.translator import Translator
from tests.support.results import results_of


def folder_dismissing(problem):
    test = SuggestedTest(name="probe-1", input="", key="", exposes=1)
    return SimpleNamespace(
        grading=SimpleNamespace(id="1"),
        decisions=[Decision(problem=problem, test=test, outcome="dismissed")],
        unadjusted=results_of({}),
    )


def test_dismissing_the_same_input_in_another_exercise_renews_it():
    cache = ReportDataCache(Translator("en"))
    first, again, other = (cache.of(folder_dismissing(each)) for each in ("ex1", "ex1", "ex2"))
    assert first is again is not other
