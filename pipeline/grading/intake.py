"""Opens what the teacher pointed at, and settles who is graded on which problems and tests."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from natsort import natsorted

from pipeline.errors import UsageError
from pipeline.grading.classes import Student, distinguish, inside_class, is_download, students_of
from pipeline.grading.files import BadArchive, Files, Unpacker, unwrapped
from pipeline.grading.roles import Role, is_archive, mark
from pipeline.grading.testsets import Pair, find_tests
from pipeline.kit.problem import Problem
from pipeline.problems.registry import Registry
from pipeline.reading.display import printable
from pipeline.reading.names import folded
from pipeline.sandbox.languages import Language, language_of
from pipeline.sandbox.program import assemble

_TEST_FOLDERS = ("tests", "testes", "data")


class UnknownProblem(UsageError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause}: say which with -p")
        self.cause = cause


@dataclass
class Intake:
    """What there is to grade. With no students, the test set's own answers are audited."""

    registry: Registry
    unpacker: Unpacker
    scratch: Path
    students: list[Student] = field(default_factory=list)
    tests: Files | None = None
    tests_name: str = ""
    tests_label: str = ""  # the path to the tests, which may say their problem
    class_label: str = ""

    def add_tests(self, path: Path, reports: Path | None) -> None:
        files = self.unpacker.files_at(path, trusts_links=True)
        self._use_tests(_without(files, _names_in(path, [reports])), os.path.abspath(path))

    def add_class(self, path: Path, ignored: Sequence[Path]) -> None:
        """`ignored` are the teacher's own files, should they lie in the class's folder."""
        full, names = os.path.abspath(path), _names_in(path, ignored)
        files = _without(self.unpacker.files_at(path), names)
        top, inner = inside_class(files, None if path.is_dir() else path.name)
        self._use_class(inner, full, top, names)
        if not self.students:
            raise UsageError(f"{path} holds no submission")

    def add_submissions(self, paths: Sequence[Path], label: str | None = None) -> None:
        students = []
        for path in paths:
            full = label or os.path.abspath(path)
            name = os.path.basename(full)
            student = Student(printable(name), label=os.path.dirname(full))
            if path.is_dir():
                student.label, student.files = full, self.unpacker.files_at(path)
            elif path.is_file():
                student.files = {name: str(path)}
            else:
                raise UsageError(f"{path}: no such file or folder")
            students.append(self._opened(student))
        distinguish(students, list(paths))
        self.students += students

    def add_drop(self, path: Path, label: str, languages: list[Language]) -> None:
        """A file from the inbox: a program, a test set, a class, or a class with its tests."""
        name = os.path.basename(label)
        if not is_archive(name):
            self.add_submissions([path], label)
            return
        files = self.unpacker.files_at(path, name)
        if not files:
            raise BadArchive(f"{name}: it holds no file")
        top, inner = inside_class(files, name)
        tests = {n: at for n, at in inner.items() if folded(n.partition("/")[0]) in _TEST_FOLDERS}
        rest = {n: at for n, at in inner.items() if n not in tests}
        has_inputs = any(mark(n).role is Role.INPUT or n.endswith(".cases") for n in inner)
        sources = {n: found for n in rest if (found := language_of(n, languages))}
        has_work = bool(sources) or any(mark(n).role is Role.ANSWER or is_archive(n) for n in rest)
        if tests and has_work and "problem.yaml" not in rest:
            self._use_tests(tests, f"{label}/{top}")
            self._use_class(rest, label, top, {name.partition("/")[0] for name in tests})
        elif is_download(inner):
            self._use_class(inner, label, top)
        elif (has_inputs or _pairs_itself(inner)) and (tests or not sources):
            self._use_tests(files, label)
        elif _is_one_program(inner, sources):
            self.students.append(Student(printable(name), files=inner, label=label))
        else:
            self._use_class(inner, label, top)

    def add_absent(self, roster: dict[str, str]) -> list[str]:
        """Add those on the teacher's list who sent nothing. Returns who is not on the list."""
        for id, name in roster.items():
            known = [each for each in self.students if each.id == id]
            namesakes = [
                s for s in self.students if s.id is None and folded(s.name) == folded(name)
            ]
            if len(namesakes) == 1 and list(roster.values()).count(name) == 1:
                namesakes[0].id = id
            elif not known:
                self.students.append(Student(printable(name), id))
        return [student.name for student in self.students if student.id not in roster]

    def problems(
        self, chosen: Problem[Any] | None
    ) -> tuple[dict[Problem[Any] | None, list[Pair] | None], list[str]]:
        """Each problem's tests (None: generate them), and the files that lack a partner."""
        if self.tests is None:
            problems = [chosen] if chosen else self._mentioned()
            if not problems:
                raise UnknownProblem("there are no tests, and no name says which problem this is")
            return dict.fromkeys(problems), []
        pairs, unpaired = find_tests(self.tests, self.scratch)
        groups: dict[Problem[Any] | None, list[Pair]] = defaultdict(list)
        for pair in pairs:
            found = self.registry.mentioned_in(f"{self.tests_label}/{pair.file}")
            if len(found) > 1 and not chosen:
                raise UnknownProblem(f"{pair.file} is named for two problems")
            groups[found[0] if found else None].append(pair)
        if chosen:
            groups = {chosen: [*groups[chosen], *groups[None]] or pairs}
        elif list(groups) == [None] and len(mentioned := self._mentioned()) == 1:
            groups = {mentioned[0]: pairs}
        for problem, group in list(groups.items()):
            if problem is None or any(pair.answer for pair in pairs):
                unpaired += [pair.file for pair in group if not pair.answer]
            if problem is None:
                groups[None] = [pair for pair in group if pair.answer]
        usable: dict[Problem[Any] | None, list[Pair] | None] = {
            p: g for p, g in groups.items() if g
        }
        if not pairs:
            raise UsageError(f"{self.tests_name} holds no test input")
        if not usable or (list(usable) == [None] and not self.students):
            raise UnknownProblem(f"{self.tests_name} needs a solver, but no name says its problem")
        return usable, natsorted(map(printable, unpaired))

    def _use_tests(self, files: Files, label: str) -> None:
        self.tests, self.tests_name, self.tests_label = files, os.path.basename(label), label
        while (found := unwrapped(self.tests))[0] and mark(f"{found[0]}/x").role is Role.UNMARKED:
            self.tests, self.tests_label = found[1], f"{self.tests_label}/{found[0]}"

    def _use_class(self, files: Files, label: str, top: str, ignored: Collection[str] = ()) -> None:
        """`files` are those inside `top`. An empty folder there is a student too."""
        self.class_label = f"{label}/{top}"
        folders = [os.path.split(folder) for folder in self.unpacker.folders]
        present = [name for parent, name in folders if parent == top and name not in ignored]
        self.students += map(self._opened, students_of(files, present, self._without_problem))

    def _opened(self, student: Student) -> Student:
        """One student's broken archive is that student's trouble alone."""
        opened: Files = {}
        for name, path in student.files.items():
            try:
                opened |= self.unpacker.with_archives_opened({name: path})
            except BadArchive as fault:
                student.fault = str(fault)
        student.files = opened
        return student

    def _without_problem(self, stem: str) -> str:
        """ana_loteria.c and ana_tenta.c are both ana's."""
        parts = re.split(r"([^\W\d_]+)", stem)
        rest = "".join(part for part in parts if not self.registry.mentioned_in(part))
        return rest.strip("-_. ") or stem

    def _mentioned(self) -> list[Problem[Any]]:
        names = [f"{each.label}/{name}" for each in self.students for name in each.files]
        found = [problem for name in names for problem in self.registry.mentioned_in(name)]
        found += self.registry.mentioned_in(self.class_label)
        return sorted(set(found), key=lambda problem: problem.name)


def _names_in(folder: Path, paths: Sequence[Path | None]) -> set[str]:
    return {os.path.relpath(each, folder) for each in paths if each}


def _without(files: Files, names: set[str]) -> Files:
    inside = tuple(f"{name}/" for name in names)
    return {name: path for name, path in files.items() if not f"{name}/".startswith(inside)}


def _pairs_itself(files: Files) -> bool:
    """Whether unmarked files, such as 1.txt, have answers beside them."""
    marks = [mark(name) for name in files]
    keys = {each.key for each in marks if each.role is Role.UNMARKED}
    return any(each.role is Role.ANSWER and each.key in keys for each in marks)


def _is_one_program(files: Files, sources: dict[str, Language]) -> bool:
    if not sources or any("/" in name or is_archive(name) for name in files):
        return False
    contents = {name: Path(files[name]).read_bytes()[: 1 << 20] for name in sources}
    program = assemble(contents, list(sources.values()))
    return program is not None and not program.passed_over
