"""What a student handed in for one exercise: a program, answer files, or nothing."""

import os
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from pipeline.checking.verdicts import Verdict
from pipeline.grading.classes import Student
from pipeline.grading.exercises import Exercise, named_by_student
from pipeline.grading.files import Files
from pipeline.grading.intake import Intake
from pipeline.grading.roles import Role, mark, may_be_test
from pipeline.grading.suites import Test
from pipeline.messages.display import byte_size
from pipeline.messages.notes import Note, note
from pipeline.reading.names import folded
from pipeline.sandbox.languages import Language, language_of
from pipeline.sandbox.program import Program, assemble

_LARGEST_PROGRAM, _MOST_SOURCES = 4 << 20, 500


@dataclass(frozen=True)
class Answers:
    by_test: dict[str, str]


@dataclass(frozen=True)
class Ungradable:
    verdict: Verdict
    reason: Note


Work = Program | Answers | Ungradable


def work_of(
    student: Student, exercise: Exercise, tests: list[Test], rivals: list[Exercise], intake: Intake
) -> Work:
    """With `rivals`, the other exercises, a file must be named for this one to count."""

    def rank_of(name: str) -> int:
        path = f"{student.label}/{name}"
        if exercise.is_named_in(path, intake.registry):
            return 1
        if rivals:
            return -any(rival.is_named_in(path, intake.registry) for rival in rivals)
        return -bool(named_by_student(name, intake.registry))

    rank = {name: rank_of(name) for name in student.files}
    least = 1 if rivals and exercise.name else 0 if rivals else -1
    counted = {name: path for name, path in student.files.items() if rank[name] >= least}
    if any(language_of(name, intake.languages) for name in counted):
        return _program(student.files, rank, bool(rivals), intake.languages)
    if answers := _answers(counted, rank, tests, exercise):
        return Answers(answers)

    listed = ", ".join(student.files)
    if student.fault:
        return Ungradable("NO", note("bad-archive", reason=student.fault))
    if not student.files:
        return Ungradable("NO", note("nothing"))
    if exercise.name and not counted:
        return Ungradable("NO", note("nothing-for-problem", problem=exercise.name, files=listed))
    if tests and any(mark(name).role is Role.ANSWER or may_be_test(name) for name in counted):
        return Ungradable("NO", note("no-test-named", example=f"{tests[0].name}.out", files=listed))
    return Ungradable("NO", note("nothing-usable", files=listed))


def _program(
    files: Files, rank: dict[str, int], has_rivals: bool, languages: list[Language]
) -> Program | Ungradable:
    extensions = {suffix for each in languages for suffix in (*each.extensions, *each.companions)}
    sources = {n: path for n, path in files.items() if os.path.splitext(n)[1].lower() in extensions}
    if (
        len(sources) > _MOST_SOURCES
        or sum(map(os.path.getsize, sources.values())) > _LARGEST_PROGRAM
    ):
        size = byte_size(_LARGEST_PROGRAM)
        return Ungradable("CE", note("source-too-large", size=size, count=_MOST_SOURCES))
    contents = {name: Path(path).read_bytes() for name, path in sources.items()}
    barred = [name for name in sources if has_rivals and rank[name] < 0]
    program = assemble(contents, languages, rank, barred)
    assert program
    return program


def _answers(
    files: Files, rank: dict[str, int], tests: list[Test], exercise: Exercise
) -> dict[str, str]:
    """A file belongs to the test whose path it shares the longest ending with, if there is one.

    Failing that, it belongs to the only test with the same numbers: 01.out answers teste1.
    """
    problem = exercise.problem
    names = "|".join(map(folded, (problem.name, *problem.aliases))) if problem else "(?!)"
    problem_word = re.compile(rf"(?<![a-z])(?:{names})(?![a-z])_?")

    def endings(key: str) -> list[tuple[str | int, ...]]:
        steps = [step.strip("_") for step in problem_word.sub("", key).split("/")]
        steps = list(filter(None, steps))
        numbers = tuple(map(int, re.findall(r"\d{1,9}", key.rpartition("/")[2])))
        return [tuple(steps[at:]) for at in range(len(steps) or 1)] + [numbers] * bool(numbers)

    exact = {endings(test.key)[0]: test for test in tests}
    by_ending: dict[tuple[str | int, ...], list[Test]] = defaultdict(list)
    for test in tests:
        for ending in endings(test.key):
            by_ending[ending].append(test)

    offers: dict[str, list[tuple[int, bool, int, str]]] = defaultdict(list)
    for name, path in files.items():
        marked = mark(name)
        is_answer = marked.role is Role.ANSWER
        if not is_answer and (marked.role is Role.INPUT or not may_be_test(name)):
            continue
        for looseness, ending in enumerate(endings(marked.key)):
            fitting = [exact[ending]] if ending in exact else by_ending.get(ending, [])
            if len(fitting) == 1:
                offers[fitting[0].name].append((rank[name], is_answer, -looseness, path))
                break
    return {name: max(offered)[-1] for name, offered in offers.items()}
