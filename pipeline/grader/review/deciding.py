"""Lists the tests that a probe suggests, and saves the teacher's decision on each."""

from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from pipeline.errors import UsageError
from pipeline.grader.judging.insight_results import Decision, SuggestedTest
from pipeline.grader.judging.results import Results
from pipeline.grader.reports.blocks import Block, aside, pane
from pipeline.grader.reports.insights import Insights, describe_origin
from pipeline.grader.reports.remembered import remember_decisions
from pipeline.grader.reports.standings import standings_of
from pipeline.grader.review.folder import MarkedFolder, opened_for_saving
from pipeline.messages.display import shortened
from pipeline.messages.text import Text
from pipeline.messages.translator import Translator

_LONGEST_SHOWN = 4000


class DecisionRequest(BaseModel):
    """What the page asks to be done with one suggested test."""

    problem: str
    name: str
    decision: Literal["accepted", "dismissed"] | None  # None leaves it undecided again
    group: str = ""


class _Suggestion(NamedTuple):
    problem: str | None
    test: SuggestedTest
    students: list[int]  # whose accepted programs fail it, by their indexes in the class

    def is_subject_of(self, decision: Decision) -> bool:
        return (self.problem, self.test.name) == (decision.problem, decision.test.name)


def suggestions_data(folder: MarkedFolder, say: Translator) -> dict[str, Any]:
    """Return the suggested tests for the page, and whether the grades follow the decisions."""
    computed, tests = folder.grading.kept.computed, []
    places = {suite.problem: at for at, suite in enumerate(computed.problems)}
    for each in _suggestions(folder):
        decision = next(filter(each.is_subject_of, folder.decisions), None)
        tests.append(
            {
                "exercise": places[each.problem],
                "name": each.test.name,
                "blocks": [block.translated(say) for block in _blocks_of(each.test)],
                "students": each.students,
                "groups": _groups_of(each.problem, computed),
                "group": decision.group if decision else "",
                "decision": decision.outcome if decision else None,
            }
        )
    return {"tests": tests, "areGradesBehind": bool(folder.unadjusted.pending_decisions)}


def decide(path: Path, grading_id: str, choice: DecisionRequest) -> None:
    """Save a decision durably, or raise `UsageError`."""
    with opened_for_saving(path, grading_id) as folder:
        problem = choice.problem or None
        named = (e for e in _suggestions(folder) if e.test.name == choice.name)
        suggestion = next((each for each in named if each.problem == problem), None)
        if suggestion is None:
            raise UsageError(Text("there is no such suggested test"))
        groups = _groups_of(problem, folder.grading.kept.computed)
        if choice.decision == "accepted" and groups and choice.group not in groups:
            raise UsageError(Text("choose the group that the test is to join"))
        decisions = [each for each in folder.decisions if not suggestion.is_subject_of(each)]
        if choice.decision:
            decisions.append(
                Decision(
                    problem=problem,
                    test=suggestion.test,
                    outcome=choice.decision,
                    group=choice.group,
                )
            )
        remember_decisions(path, folder.grading.kept.source.subject, decisions)


def _suggestions(folder: MarkedFolder) -> list[_Suggestion]:
    """Return the tests that the last probe suggested, and those that were decided on before it."""
    computed = folder.grading.kept.computed
    insights, found = Insights(computed, standings_of(computed)), []
    for probe in computed.probes:
        places = insights.indexes_of(probe)
        for test in probe.suggested:
            found.append(_Suggestion(probe.problem, test, [places[at] for at in test.exposed]))
    for decision in (*computed.decisions, *folder.decisions):
        if decision.problem in computed.weights and not any(
            e.is_subject_of(decision) for e in found
        ):
            found.append(_Suggestion(decision.problem, decision.test, []))
    order = list(computed.weights)
    return sorted(found, key=lambda each: order.index(each.problem))


def _blocks_of(test: SuggestedTest) -> list[Block]:
    return [
        pane(Text("Input"), shortened(test.input, _LONGEST_SHOWN)),
        pane(Text("Expected output"), shortened(test.key, _LONGEST_SHOWN)),
        aside(describe_origin(test)),
    ]


def _groups_of(problem: str | None, results: Results) -> list[str]:
    own = (each for each in results.submissions if each.problem == problem)
    return list(dict.fromkeys(group.name for each in own for group in each.groups))
