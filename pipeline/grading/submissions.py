"""What a student handed in for one problem: a program, answer files, or nothing."""

import os
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pipeline.grading.classes import Student
from pipeline.grading.files import Files
from pipeline.grading.messages import Note, note
from pipeline.grading.results import Verdict
from pipeline.grading.roles import Role, mark
from pipeline.grading.suites import Test
from pipeline.kit.problem import Problem
from pipeline.problems.registry import Registry
from pipeline.reading.display import byte_size
from pipeline.reading.names import folded
from pipeline.sandbox.languages import Language, language_of
from pipeline.sandbox.program import Program, assemble

_LARGEST_PROGRAM = 4 << 20


@dataclass(frozen=True)
class Answers:
    by_test: dict[str, str]


@dataclass(frozen=True)
class Ungradable:
    verdict: Verdict
    reason: Note


Work = Program | Answers | Ungradable


def work_of(
    student: Student,
    problem: Problem[Any] | None,
    tests: list[Test],
    registry: Registry,
    languages: list[Language],
    *,
    is_only_problem: bool,
) -> Work:
    named: Files = {}
    unnamed: Files = {}
    others: Files = {}
    for name, path in student.files.items():
        found = registry.mentioned_in(f"{student.label}/{name}")
        group = named if problem in found else others if found and problem else unnamed
        group[name] = path

    # A file that names no problem counts if there is only one, or as a named program's helper.
    choices = [named | unnamed, others] if is_only_problem else [named | unnamed] if named else []
    for files in choices:
        sources = {name: path for name, path in files.items() if _is_source(name, languages)}
        preferred = {name for name in named if language_of(name, languages)}
        if sum(map(os.path.getsize, sources.values())) > _LARGEST_PROGRAM:
            return Ungradable("CE", note("source-too-large", size=byte_size(_LARGEST_PROGRAM)))
        contents = {name: Path(path).read_bytes() for name, path in sources.items()}
        if (preferred or is_only_problem) and (program := assemble(contents, languages, preferred)):
            return program
        if answers := _answers(files if is_only_problem else named, tests, problem):
            return Answers(answers)

    listed = ", ".join(student.files)
    if student.fault:
        return Ungradable("NO", note("bad-archive", reason=student.fault))
    if not student.files:
        return Ungradable("NO", note("nothing"))
    if problem and not is_only_problem and not named:
        return Ungradable("NO", note("nothing-for-problem", problem=problem.name, files=listed))
    return Ungradable("NO", note("nothing-usable", files=listed))


def _is_source(name: str, languages: list[Language]) -> bool:
    extension = os.path.splitext(name)[1].lower()
    return any(extension in (*each.extensions, *each.companions) for each in languages)


def _answers(files: Files, tests: list[Test], problem: Problem[Any] | None) -> dict[str, str]:
    """A file belongs to the test whose path it shares the longest ending with, if there is one."""
    names = "|".join(map(folded, (problem.name, *problem.aliases))) if problem else "(?!)"
    problem_word = re.compile(rf"(?<![a-z])(?:{names})(?![a-z])_?")

    def steps(key: str) -> tuple[str, ...]:
        return tuple(
            filter(None, (part.strip("_") for part in problem_word.sub("", key).split("/")))
        )

    by_ending: dict[tuple[str, ...], list[Test]] = defaultdict(list)
    exact = {steps(test.key): test for test in tests}
    for test in tests:
        own = steps(test.key)
        for start in range(len(own) or 1):
            by_ending[own[start:]].append(test)

    offers: dict[str, list[tuple[bool, int, int, str]]] = defaultdict(list)
    for name, path in files.items():
        marked = mark(name)
        own = steps(marked.key)
        for start in range(len(own) or 1) if marked.role is not Role.INPUT else ():
            ending = own[start:]
            fitting = [exact[ending]] if ending in exact else by_ending.get(ending, [])
            if len(fitting) == 1:
                offers[fitting[0].name].append(
                    (marked.role is Role.ANSWER, len(ending), -start, path)
                )
                break
    return {name: max(offered)[-1] for name, offered in offers.items()}
