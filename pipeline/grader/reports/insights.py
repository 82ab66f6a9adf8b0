"""Puts the class's insights into words: doubtful answers, shared mistakes, probes, similarity."""

from dataclasses import dataclass
from functools import cached_property

from pipeline.grader.exercises.suggested import is_by_majority
from pipeline.grader.judging.insight_results import (
    DoubtfulKey,
    EarlierProgram,
    Mistake,
    OfStudents,
    Probe,
    Reference,
    SharedTrait,
    SimilarityCheck,
    SimilarPair,
    SuggestedTest,
    TraitKind,
)
from pipeline.grader.judging.results import ExerciseSummary, Results
from pipeline.grader.reports.explaining import MADE_FROM_TESTS
from pipeline.grader.reports.phrases import about_exercise
from pipeline.grader.reports.standings import Standing
from pipeline.grader.reports.suggested import folder_for
from pipeline.messages.text import Text, all_of, joined, plural, some_of

_NAMES_IN_A_LINE, _PAIRS_LISTED = 6, 3
_REFERENCES: dict[Reference, Text] = {
    "solver": Text("the solver"),
    "solution": Text("your solution"),
    "checker": Text("your checker"),
    "majority": Text("the majority of the accepted programs, which may itself be wrong"),
}
_TRAITS: dict[TraitKind, Text] = {
    "comment": Text("The same comment"),
    "spacing": Text("The same odd spacing"),
    "name": Text("The same name"),
    "string": Text("The same string"),
}


@dataclass(frozen=True)
class Insights:
    """The insights as lines for the teacher, one method for each kind. None shows a test's data."""

    results: Results
    standings: list[Standing]

    def indexes_of(self, found: OfStudents) -> list[int]:
        """Return the indexes in `standings` of the students that an insight names."""
        named = list(zip(found.names, found.student_ids, strict=True))
        is_with_earlier = isinstance(found, SimilarPair) and found.earlier
        return [self._indexes[each] for each in (named[:1] if is_with_earlier else named)]

    def doubtful_keys(self) -> list[str]:
        return [
            self._about(e, describe_doubt(e, self._suite_of(e))) for e in self.results.doubtful_keys
        ]

    def mistakes(self) -> list[str]:
        return [
            self._about(each, describe_mistake(each, self._suite_of(each)), self._labels(each))
            for each in self.results.mistakes
        ]

    def probes(self) -> list[str]:
        lines = []
        for probe in self.results.probes:
            lines.append(self._about(probe, describe_probe(probe), self._labels(probe)))
            decided = {e.test.name for e in self.results.decisions if e.problem == probe.problem}
            if waiting := [each for each in probe.suggested if each.name not in decided]:
                advice = plural(
                    "accept or dismiss the {count} suggested test in `pipeline review`; it is also"
                    " in {folder}",
                    "accept or dismiss the {count} suggested tests in `pipeline review`; they are"
                    " also in {folder}",
                    len(waiting),
                    folder=f"{folder_for(probe.problem, self.results)}/",
                )
                lines.append(self._about(probe, advice))
        return lines

    def decisions(self) -> list[str]:
        if pending := self.results.pending_decisions:
            said = plural(
                "grade again, for the grades to follow your decision on {count} suggested test",
                "grade again, for the grades to follow your decisions on {count} suggested tests",
                pending,
            )
            return [said]
        accepted = [each for each in self.results.decisions if each.outcome == "accepted"]
        said = plural(
            "{count} suggested test that you accepted is among the tests",
            "{count} suggested tests that you accepted are among the tests",
            len(accepted),
        )
        return [said] if accepted else []

    def similarities(self) -> list[str]:
        lines = []
        for check in self.results.similarity_checks:
            pairs = [each for each in self.results.similar if each.problem == check.problem]
            lines.append(self._about(check, _describe_check(check, len(pairs))))
            for pair in pairs[:_PAIRS_LISTED]:
                earlier = [earlier_label(pair.earlier)] if pair.earlier else []
                names = all_of(*self._names(pair), *earlier)
                lines.append(self._about(pair, names, describe_similarity(pair)))
        return lines

    @cached_property
    def _indexes(self) -> dict[tuple[str, str | None], int]:
        students = (each.student for each in self.standings)
        return {(each.name, each.student_id): at for at, each in enumerate(students)}

    def _suite_of(self, found: OfStudents) -> ExerciseSummary:
        return next(each for each in self.results.problems if each.problem == found.problem)

    def _labels(self, found: OfStudents) -> Text:
        return some_of(self._names(found), _NAMES_IN_A_LINE)

    def _names(self, found: OfStudents) -> list[str]:
        return [self.standings[at].label_at(found.problem) for at in self.indexes_of(found)]

    def _about(self, found: OfStudents, *parts: str) -> str:
        return about_exercise(found.problem, self.results, *parts)


def describe_doubt(doubt: DoubtfulKey, suite: ExerciseSummary) -> Text:
    """Describe a test whose answer most of the class disagrees with."""
    return Text(
        "on test {test}, {agreeing} of the {total} programs that ran print the same output,"
        " which is refused",
        test=suite.titles[doubt.test],
        agreeing=len(doubt.names),
        total=doubt.out_of,
    )


def describe_mistake(mistake: Mistake, suite: ExerciseSummary) -> Text:
    """Describe a mistake that several students share."""
    if error := mistake.compiler_error:
        return Text(
            "{students} students have the same compiler error: {error}",
            students=len(mistake.names),
            error=error,
        )
    return plural(
        "{students} students fail test {tests} in the same way",
        "{students} students fail tests {tests} in the same way",
        len(mistake.tests),
        students=len(mistake.names),
        tests=some_of([suite.titles[each] for each in mistake.tests], _NAMES_IN_A_LINE),
    )


def describe_probe(probe: Probe) -> Text:
    """Describe what a probe found, or why it did not run."""
    if probe.reference is None:
        return Text("not probed: {reason}", reason=probe.obstacle)
    inputs = plural("{count} new input", "{count} new inputs", probe.inputs)
    if probe.is_from_tests:
        inputs = plural(
            "{count} input made from your tests",
            "{count} inputs made from your tests",
            probe.inputs,
        )
    if probe.fewest_tried < probe.inputs:
        inputs = Text(
            "{inputs} (the slowest had time for {fewest})", inputs=inputs, fewest=probe.fewest_tried
        )
    found = plural(
        "on {inputs}, {count} of {accepted} disagrees with {reference}",
        "on {inputs}, {count} of {accepted} disagree with {reference}",
        len(probe.names),
        inputs=inputs,
        accepted=probe.accepted,
        reference=_REFERENCES[probe.reference],
    )
    dismissed = plural(
        "apart from {count} test that you dismissed",
        "apart from {count} tests that you dismissed",
        probe.dismissed,
    )
    return joined(", ", found, dismissed if probe.dismissed else None)


def describe_origin(test: SuggestedTest) -> Text:
    """Say where a suggested test's input and key came from, and so what to check."""
    given = MADE_FROM_TESTS if test.is_from_tests else Text("The input is from the generator.")
    key = Text("The key is what most accepted programs print, and may be wrong.")
    return joined(" ", given, key if is_by_majority(test.name) else None)


def describe_similarity(pair: SimilarPair) -> Text:
    if pair.is_identical:
        return Text("the same text, character for character")
    return Text("{percent}% alike", percent=round(100 * pair.similarity))


def earlier_label(earlier: EarlierProgram) -> Text:
    return Text("{name} (earlier work)", name=earlier.name)


def trait_kind(trait: SharedTrait) -> Text:
    return _TRAITS[trait.kind]


def trait_rarity(trait: SharedTrait) -> Text:
    """Say how many programs have a trait, beside the two of its pair."""
    if not trait.others:
        return Text("in no other program")
    return plural("in {count} other program", "in {count} other programs", trait.others)


def _describe_check(check: SimilarityCheck, pairs: int) -> Text:
    compared = plural("{count} program compared", "{count} programs compared", check.compared)
    found = plural(
        "{count} pair to read on the exercise's page",
        "{count} pairs to read on the exercise's page",
        pairs,
    )
    too_short = plural(
        "{count} is too short to tell, less your files and what much of the class wrote",
        "{count} are too short to tell, less your files and what much of the class wrote",
        len(check.names),
    )
    outcome = found if pairs else Text("no two stand out")
    if check.earlier is not None:
        earlier = plural("{count} earlier program", "{count} earlier programs", check.earlier)
        compared = Text("{compared}, also with {earlier}", compared=compared, earlier=earlier)
    could_pair = check.compared > 1 or (check.compared and check.earlier)
    return joined(
        "; ", compared, outcome if could_pair else None, too_short if check.names else None
    )
