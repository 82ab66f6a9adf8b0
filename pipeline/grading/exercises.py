"""Settles what is being graded: which problems, and which tests belong to each."""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from natsort import natsorted

from pipeline.checking.assessing import assess, comparison_for
from pipeline.errors import ProblemError, UsageError
from pipeline.grading.classes import Student
from pipeline.grading.intake import Intake
from pipeline.grading.testsets import Pair, find_tests
from pipeline.kit.problem import Problem
from pipeline.kit.solving import solve
from pipeline.messages.display import printable
from pipeline.problems.registry import Registry
from pipeline.reading.diagnostics import Rejected
from pipeline.reading.names import folded
from pipeline.reading.source import Source, open_source
from pipeline.sandbox.languages import language_of

_Problem = Problem[Any]


class UnknownProblem(UsageError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}: say which with -p")
        self.cause = cause


@dataclass(frozen=True, eq=False)
class Exercise:
    name: str | None
    problem: _Problem | None  # None: there is no solver, and the supplied keys are the truth
    pairs: list[Pair] | None  # None: its tests are to be generated

    def is_named_in(self, path: str, registry: Registry) -> bool:
        if self.problem:
            return self.problem in named_by_student(path, registry)
        return bool(self.name and _has_name(path, self.name))


def exercises_of(intake: Intake, chosen: _Problem | None) -> tuple[list[Exercise], list[str]]:
    """The exercises, and the files of the test set that lack a partner."""
    if intake.tests is None:
        problems = [chosen] if chosen else _named_by_class(intake)
        if not problems:
            raise UnknownProblem("there are no tests, and no name says which problem this is")
        return [Exercise(each.name, each, None) for each in problems], []

    pairs, unpaired = find_tests(intake.tests, intake.scratch)
    if not pairs:
        raise UsageError(f"{intake.tests_name} holds no test input")
    groups: dict[_Problem | None, list[Pair]] = defaultdict(list)
    for pair in pairs:
        found = intake.registry.mentioned_in(f"{intake.tests_label}/{pair.file}")
        if len(found) > 1 and not chosen:
            raise UnknownProblem(f"{pair.file} is named for two problems")
        groups[found[0] if found else None].append(pair)
    if chosen:
        groups = {chosen: [*groups[chosen], *groups[None]] or pairs}
    elif list(groups) == [None] and (hinted := _hinted(intake, pairs)):
        groups = {hinted: pairs}

    unknown = groups.pop(None, [])
    has_keys = any(pair.answer for pair in pairs)
    unpaired += [pair.file for pair in (pairs if has_keys else unknown) if not pair.answer]
    exercises = [Exercise(p.name, p, group) for p, group in groups.items() if p]
    if intake.students:
        exercises += _unknown_exercises(
            intake, [pair for pair in unknown if pair.answer], bool(groups)
        )
    else:
        unpaired += [pair.file for pair in unknown if pair.answer]
    if not exercises:
        raise UnknownProblem(f"{intake.tests_name} needs a solver, but no name says its problem")
    return exercises, natsorted(map(printable, unpaired))


def named_by_student(path: str, registry: Registry) -> list[_Problem]:
    """Students write LoteriaAna.java; and their names must not trip over a broken problem."""
    with suppress(ProblemError):
        return registry.mentioned_in(re.sub(r"(?<=[^\W\dA-Z_])(?=[A-Z])", " ", path))
    return []


def _named_by_class(intake: Intake) -> list[_Problem]:
    """One student's tenta2.py must not set the problem for everyone."""

    def named(student: Student) -> set[_Problem]:
        paths = (f"{student.label}/{name}" for name in student.files)
        return {each for path in paths for each in named_by_student(path, intake.registry)}

    namings = [named(student) for student in intake.students if student.files]
    votes = Counter(problem for naming in namings for problem in naming)
    problems = set(intake.registry.mentioned_in(intake.class_label))
    if problems:
        problems |= {problem for problem, count in votes.items() if 2 * count > len(namings)}
    elif 2 * sum(map(bool, namings)) > len(namings):
        problems = set(votes)
    return sorted(problems, key=lambda problem: problem.name)


def _hinted(intake: Intake, pairs: list[Pair]) -> _Problem | None:
    """A name outside the test set is only a hint: it never overrules all of the teacher's keys."""
    hints = intake.registry.mentioned_in(intake.tests_folder) or _named_by_class(intake)
    keyed = [pair for pair in pairs if pair.answer][:5]
    if len(hints) != 1:
        return None
    is_trusted = not keyed or not intake.students
    return (
        hints[0] if is_trusted or any(_agrees(hints[0], pair, intake) for pair in keyed) else None
    )


def _agrees(problem: _Problem, pair: Pair, intake: Intake) -> bool:
    with (
        suppress(Rejected),
        open_source(pair.input) as given,
        open_source(pair.answer or "") as key,
    ):
        ours = Source(b"".join(solve(problem, given, 2 * key.size + 4096)[0]))
        mismatch = assess(problem, given, ours, key, comparison_for(problem, None))
        return mismatch is None or mismatch.verdict == "PE"
    return False


def _unknown_exercises(intake: Intake, pairs: list[Pair], has_known: bool) -> list[Exercise]:
    """Folders are exercises if programs are named after them; else they only group the tests."""
    by_folder: dict[str, list[Pair]] = defaultdict(list)
    for pair in pairs:
        by_folder[pair.name.partition("/")[0] if "/" in pair.name else ""].append(pair)
    sources = [n for s in intake.students for n in s.files if language_of(n, intake.languages)]
    named = [folder for folder in by_folder if any(_has_name(name, folder) for name in sources)]
    if "" not in by_folder and (has_known or len(named) > 1):
        return [Exercise(printable(name), None, by_folder[name]) for name in natsorted(by_folder)]
    return [Exercise(None, None, pairs)] if pairs else []


def _has_name(path: str, name: str) -> bool:
    stem = folded(path.rpartition(".")[0] or path)
    return bool(name and re.search(rf"(?<![^\W_]){re.escape(folded(name))}(?![^\W_])", stem))
