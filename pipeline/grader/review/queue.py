"""Builds the queue of work that a person should mark, in the order in which to mark it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from pipeline.grader.insights.mistakes import failing_alike, mistake_of
from pipeline.grader.judging.results import (
    ExerciseSummary,
    Results,
    SubmissionResult,
    submissions_for,
)
from pipeline.grader.reports.phrases import VERDICTS, describe_test, tally_of, why_blank
from pipeline.messages.text import Text, joined

ItemKind = Literal["blank", "rule", "outdated", "failure"]
KINDS: dict[ItemKind, Text] = {
    "blank": Text("Blanks"),
    "rule": Text("Broken rules"),
    "outdated": Text("Adjustments made on earlier work"),
    "failure": Text("Failures, by mistake"),
}
_CAUSES = {
    "no-ampersand": Text("`scanf` with no `&`"),
    "integer-division": Text("Integer division"),
    "overflow": Text("Overflow of `int`"),
    "slow": Text("Slow"),
    "unfinished": Text("Does not end on large inputs"),
    "endless": Text("Does not end"),
}


class QueueItem(NamedTuple):
    """One thing to look at, in the work of some students for one exercise."""

    kind: ItemKind
    exercise: int  # an index, as is each of `students`
    students: list[int]
    title: str
    is_of_whole_grade: bool = False


def queue_of(computed: Results, adjusted: Results) -> list[QueueItem]:
    """Return the items by kind, the largest group first. Those that were marked are included."""
    items = []
    for at, suite in enumerate(computed.problems):
        every = enumerate(submissions_for(computed, at))
        own = {s: each for s, each in every if not computed.students[s].kept_grade}
        doubtful = {e.test for e in computed.doubtful_keys if e.problem == suite.problem}
        items += [*_blanks(at, own), *_rules_and_failures(at, own, suite, doubtful)]
    items += _outdated(adjusted)
    return sorted(items, key=lambda each: (list(KINDS).index(each.kind), -len(each.students)))


def _blanks(exercise: int, own: dict[int, SubmissionResult]) -> Iterator[QueueItem]:
    """Yield an item for each blank grade. A group shares one, as do equal errors of the judge."""
    alike: dict[object, list[int]] = defaultdict(list)
    for student, each in own.items():
        if each.score is None:
            alike[why_blank(each) if each.is_unjudged else each.group or student].append(student)
    for students in alike.values():
        yield QueueItem("blank", exercise, students, why_blank(own[students[0]]))


def _outdated(adjusted: Results) -> Iterator[QueueItem]:
    places = {each.problem: at for at, each in enumerate(adjusted.problems)}
    title = Text("the work was replaced after you marked it")
    for at, student in enumerate(adjusted.students):
        for each in student.outdated:
            said = joined(": ", title, each.comment)
            yield QueueItem("outdated", places.get(each.problem, 0), [at], said, not each.problem)


def _rules_and_failures(
    exercise: int, own: dict[int, SubmissionResult], suite: ExerciseSummary, doubtful: set[str]
) -> Iterator[QueueItem]:
    """Yield an item for all who break the same rules and fail alike, since one grade fits them."""
    places = {id(each): student for student, each in own.items()}
    by_rules: dict[str, list[SubmissionResult]] = defaultdict(list)
    for each in (each for each in own.values() if each.score is not None):
        by_rules[joined("; ", *(rule.demand for rule in each.broken_rules))].append(each)
    for rules, results in by_rules.items():
        if rules and (accepted := [each for each in results if each.verdict == "AC"]):
            yield QueueItem("rule", exercise, [places[id(each)] for each in accepted], rules)
        for members in failing_alike(results):
            is_doubtful = any(e.name in doubtful and e.verdict != "AC" for e in members[0].tests)
            doubt = Text("doubtful key") if is_doubtful else None
            title = joined("; ", rules, _title(members, suite), doubt)
            students = [places[id(each)] for each in members]
            yield QueueItem("rule" if rules else "failure", exercise, students, title)


def _title(members: list[SubmissionResult], suite: ExerciseSummary) -> Text:
    mistake = mistake_of(members, suite)
    if mistake.compiler_error:
        return joined(": ", VERDICTS["CE"], mistake.compiler_error)
    test = next(each for each in members[0].tests if each.name == mistake.example)
    said = Text(
        "in test {test}, for example, {said}",
        test=suite.titles[test.name],
        said=describe_test(test),
    )
    failed = [each for each in members[0].tests if each.verdict != "AC"]
    if cause := next((each.cause for each in failed if each.cause), None):
        said = _CAUSES[cause.kind]
    elif all(each.relaxed_accepts and each.verdict == "WA" for each in failed):
        said = Text("Right but for prompts, labels or the form of numbers")
    return joined(": ", tally_of(members[0]), said)
