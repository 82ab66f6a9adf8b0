"""Opens what the teacher pointed at, and settles who is graded."""

import os
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pipeline.errors import UsageError
from pipeline.grading.classes import Student, distinguish, is_download, students_of
from pipeline.grading.contents import inside_class, is_one_program, split_off_tests
from pipeline.grading.files import BadArchive, Files, Unpacker, unwrapped
from pipeline.grading.roles import Role, is_archive, mark
from pipeline.grading.testsets import VPL_FILE
from pipeline.messages.display import printable
from pipeline.problems.registry import Registry
from pipeline.reading.names import folded, words_of
from pipeline.sandbox.languages import Language


@dataclass
class Intake:
    """What there is to grade. With no students, the test set's own answers are audited.

    Labels are names that may say the problem.
    """

    registry: Registry
    languages: list[Language]
    unpacker: Unpacker
    scratch: Path
    students: list[Student] = field(default_factory=list)
    class_label: str = ""
    tests: Files | None = None
    tests_name: str = ""
    tests_label: str = ""
    tests_folder: str = ""  # where the test set lies

    def add_tests(self, path: Path, ignored: Sequence[Path]) -> None:
        """`ignored` are the teacher's other files, should they lie inside `path`."""
        is_vpl = path.name == VPL_FILE
        files = (
            {path.name: str(path)} if is_vpl else self.unpacker.files_at(path, trusts_links=True)
        )
        self._use_tests(_without(files, _names_in(path, ignored)), os.path.abspath(path))

    def add_class(self, path: Path, ignored: Sequence[Path]) -> None:
        names = _names_in(path, ignored)
        files = self._download_in(_without(self.unpacker.files_at(path), names))
        top, inner = inside_class(files, None if path.is_dir() else path.name, self.languages)
        self._use_class(inner, os.path.abspath(path), top, names)
        if not self.students:
            raise UsageError(f"{path} holds no submission")

    def add_submissions(self, paths: Sequence[Path], label: str | None = None) -> None:
        students = []
        for path in paths:
            folder, name = os.path.split(label or os.path.abspath(path))
            student = Student(printable(name), label=folder)
            if path.is_dir():
                student.label, student.files = f"{folder}/{name}", self.unpacker.files_at(path)
            elif path.is_file():
                student.files = {name: str(path)}
            else:
                raise UsageError(f"{path}: no such file or folder")
            students.append(self._opened(student))
        distinguish(students, list(paths))
        self.students += students

    def add_drop(self, path: Path, label: str) -> None:
        """A file from the inbox: a program, a test set, a class, or a class with its tests."""
        name = os.path.basename(label)
        if not is_archive(name):
            self.add_submissions([path], label)
            return
        files = self._download_in(self.unpacker.files_at(path))
        if not files:
            raise BadArchive(f"{name}: it holds no file")
        top, inner = inside_class(files, name, self.languages)
        tests, work = split_off_tests(inner, self.languages)
        if tests:
            self._use_tests(tests if work else files, label)
        if not is_download(work) and is_one_program(work, self.languages):
            self.students.append(Student(printable(name), files=work, label=label))
        elif work:
            self._use_class(work, label, top, {each.partition("/")[0] for each in tests})

    def add_absent(self, roster: dict[str, str]) -> list[str]:
        """Add those on the teacher's list who sent nothing. Returns who is not on the list."""
        listed = [words_of(name) for name in roster.values()]
        for id, words in zip(roster, listed, strict=True):
            namesakes = [s for s in self.students if s.id is None and words_of(s.name) == words]
            if len(namesakes) == 1 and listed.count(words) == 1:
                namesakes[0].id = id
        unlisted = [student.name for student in self.students if student.id not in roster]
        if len(unlisted) == len(self.students):
            raise UsageError("no one in the class is in the worksheet: is it another assignment's?")
        present = {student.id for student in self.students}
        self.students += [
            Student(printable(n), id) for id, n in roster.items() if id not in present
        ]
        return unlisted

    def _use_tests(self, files: Files, path: str) -> None:
        self.tests_folder, self.tests_name = os.path.split(path)
        self.tests, self.tests_label = files, self.tests_name
        while (found := unwrapped(self.tests))[0] and mark(f"{found[0]}/x").role is Role.UNMARKED:
            self.tests, self.tests_label = found[1], f"{self.tests_label}/{found[0]}"

    def _use_class(self, files: Files, label: str, top: str, ignored: Collection[str]) -> None:
        """`files` are those inside `top`. An empty folder there is a student too."""
        self.class_label = f"{label}/{top}"
        folders = [os.path.split(folder) for folder in self.unpacker.folders]
        present = [name for parent, name in folders if parent == top and name not in ignored]
        self.students += map(self._opened, students_of(files, present, self._without_problem))

    def _download_in(self, files: Files) -> Files:
        """Moodle's zip may come alone in a folder, or in another zip."""
        if len(files) == 1 and is_archive(name := next(iter(files))) and not is_download(files):
            with suppress(BadArchive):
                inner = self.unpacker.unpack(files[name], name)
                return inner if is_download(inner) else files
        return files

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
        rest = "".join(part for part in parts if not self.registry.knows(folded(part)))
        return rest.strip("-_. ") or stem


def _names_in(folder: Path, paths: Sequence[Path]) -> set[str]:
    return {os.path.relpath(each, folder) for each in paths}


def _without(files: Files, names: set[str]) -> Files:
    inside = tuple(f"{name}/" for name in names)
    return {name: path for name, path in files.items() if not f"{name}/".startswith(inside)}
