"""Adds to a Python program the teacher's unit tests and their runner, or its tests' statements."""

import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pipeline.grader.programs.drivers.harness import TESTS, CodeTests, UnitTests, data_files
from pipeline.grader.programs.drivers.teacher import (
    STUDENT,
    TeacherSources,
    file_under_test,
    in_student_folder,
)
from pipeline.grader.programs.editing import Edit, applied
from pipeline.grader.programs.scripts import without_main
from pipeline.grader.sandbox.calls import FINISHED
from pipeline.grader.sandbox.program import WORKING_FILES, Program
from pipeline.grader.syntax.outline import CODE_KINDS, Import, Kind, Outline

# Tests use these, so an import of one that is not installed does not mean the student's file.
_TEST_LIBRARIES = frozenset(
    """pytest _pytest hypothesis mock parameterized freezegun nose nose2 ddt gradescope_utils
    timeout_decorator pytest_mock pytest_check pytest_asyncio testfixtures numpy pandas scipy
    matplotlib sympy requests yaml""".split()  # noqa: SIM905
)
_OWN_PACKAGE = "student_code"
_PACKAGE, _START = "pipeline_harness", ".run.py"
_START_TEXT = """\
import os, sys
from {package} import {runner}, student
box = os.path.dirname(__file__)
own = student.StudentModules(box + "/{student}", box + "/{tests}", {modules!r}, {packages!r})
sys.meta_path.insert(0, own)
{runner}.main(own, *{arguments!r})
"""
_SCRIPT = re.compile(r"(?:\w[\w -]*/)*\w[\w -]*\.py")


class _Modules(NamedTuple):
    """What the tests import, and the student is to supply."""

    files: dict[str, str]  # the student's, by the last part of the module's name
    packages: list[str]


def overlay(program: Program, given: TeacherSources) -> Program:
    """Return the tests' program, where each module that no one supplies is the student's."""
    harness, caller = given.harness, given.driver_in(program.language)
    assert harness and caller
    libraries = given.texts_in(program.language)
    tests = dict(harness.files) if isinstance(harness, UnitTests) else {}
    subject = file_under_test(program, caller)
    wanted = list(imports_left_to_the_student(caller.outline, [*libraries, *tests]))
    modules = _modules_for(wanted, caller.outline, program, subject)
    arguments: list[object]
    if isinstance(harness, CodeTests):
        own = {path: without_main(each) for path, each in program.outlines().items()}
        files, runner = {}, "statements"
        arguments = [_called(program, subject, caller.outline), dict(harness.statements), FINISHED]
    else:
        assert isinstance(harness, UnitTests)
        own, runner = program.files, "pytest_runner"
        files = data_files(harness) | {f"{TESTS}/{p}": text.encode() for p, text in tests.items()}
        libraries |= _scripts_for(caller.outline, program, subject, list(tests))
        runs_python = any(each.startswith("python") for each in _strings_in(caller.outline))
        arguments = [runs_python]
    start = _START_TEXT.format(
        package=_PACKAGE,
        runner=runner,
        student=STUDENT,
        tests=TESTS,
        modules=modules.files,
        packages=modules.packages,
        arguments=arguments,
    )
    names = {each.name for each in program.outlines()[subject].definitions if not each.is_data}
    takes_names = any(not each.scope for each in wanted) or bool(names & caller.outline.mentioned)
    checked = dict.fromkeys([subject, *modules.files.values()])
    return replace(
        program,
        files={in_student_folder(path): text for path, text in own.items()} | libraries,
        harness=files | _inside_files() | {_START: start.encode()},
        builds=[[in_student_folder(path) for path in checked]],
        main=_START,
        is_run_as_script=bool(tests) and not takes_names,
    )


def imports_left_to_the_student(tests: Outline, teachers: list[str]) -> Iterator[Import]:
    """Yield the tests' imports of modules that are neither a library's nor in `teachers`."""
    stems = {posixpath.basename(path).removesuffix(".py") for path in teachers}
    folders = {part for path in teachers for part in path.split("/")[:-1]}
    for each in tests.imports:
        top = "" if each.is_local else each.path[0]
        is_library = top in sys.stdlib_module_names or top in _TEST_LIBRARIES
        names = {path[-1] for path in each.names.values()}
        is_teachers = each.path[-1:] and each.path[-1] in stems
        is_teachers_package = (not each.path or each.path[-1] in folders) and names <= stems
        if not (is_library or is_teachers or is_teachers_package):
            yield each


def with_students_modules(tests: Outline, modules: Collection[str]) -> str:
    """Return tests that take these modules from the student, though Python has some so named.

    The runner still needs Python's own, so the student's are imported from a package.
    """

    def edit_of(line: Import) -> Edit:
        if module := line.node["module_name"]:
            return Edit.of(module, f"{_OWN_PACKAGE}.{line.module}")
        return Edit.of(line.node, f"{_OWN_PACKAGE}.{line.module} as {next(iter(line.names))}")

    return applied(tests.text, (edit_of(each) for each in tests.imports if each.module in modules))


def _called(program: Program, subject: str, tests: Outline) -> list[str]:
    """Return the file under test, and each other that defines something the statements call."""
    outlines = program.outlines()
    lacking = tests.mentioned - outlines[subject].by_name.keys()
    others = (p for p, each in outlines.items() if lacking & {*each.top_level_names(*CODE_KINDS)})
    return [subject, *others]


def _modules_for(wanted: list[Import], tests: Outline, program: Program, subject: str) -> _Modules:
    """Return which of the student's files stands for each module that the tests import."""
    defined = {path: set(each.top_level_names(*Kind)) for path, each in program.outlines().items()}
    all_defined = set().union(*defined.values())
    taken: dict[str, set[str]] = defaultdict(set)  # the names, by the module that should have them
    packages = set()
    for line in wanted:
        packages |= {".".join(line.path[:at]) for at in range(1, len(line.path))}
        members = {path[-1]: own for own, path in line.names.items() if len(path) > len(line.path)}
        for member, alias in members.items():  # in `from src import calc`, calc is a module
            if member not in all_defined and all_defined & _attributes_of([alias], tests):
                taken[member] |= _attributes_of([alias], tests)
                packages.add(line.module)
        if line.path:
            names = set(members) or _attributes_of([line.path[-1], *line.names], tests)
            taken[line.path[-1]] |= tests.mentioned if line.opens else names
    for name in _module_strings(tests):
        if name not in sys.stdlib_module_names and name not in _TEST_LIBRARIES:
            taken.setdefault(name, tests.mentioned)
    files = {each: _file_for(each, names, defined, subject) for each, names in taken.items()}
    return _Modules(files, sorted(packages))


def _attributes_of(objects: list[str], tests: Outline) -> set[str]:
    """Return each name that the tests write after one of these objects and a dot."""
    return {e.name for e in tests.mentions if e.qualifiers and e.qualifiers[-1] in objects}


def _file_for(module: str, names: set[str], defined: dict[str, set[str]], subject: str) -> str:
    """Return the file that is named for a module, unless only another has any of its `names`."""
    namesakes = [e for e in defined if posixpath.basename(e).lower() == f"{module.lower()}.py"]
    best = max([subject, *defined], key=lambda path: len(defined[path] & names))
    is_elsewhere = defined[best] & names and not any(defined[e] & names for e in namesakes)
    return best if is_elsewhere else [*namesakes, subject][0]


def _module_strings(tests: Outline) -> Iterator[str]:
    """Yield the strings that may name a module, if the tests import any by a string."""
    if tests.mentioned & {"import_module", "__import__", "run_module", "importorskip"}:
        yield from filter(str.isidentifier, _strings_in(tests))


def _strings_in(tests: Outline) -> Iterator[str]:
    return (each.text.strip("\"'") for each in tests.strings)


def _scripts_for(
    tests: Outline, program: Program, subject: str, teachers: list[str]
) -> dict[str, str]:
    """Return the student's file under each name by which the tests run it or read it."""
    strings = (each.lstrip("./") for each in _strings_in(tests))
    names = {each: subject for each in strings if _SCRIPT.fullmatch(each)}
    if not names:
        return {}
    used = {posixpath.basename(path): path for path in program.files if path not in program.spare}
    taken = {"conftest.py", "__init__.py", *map(posixpath.basename, teachers)}
    folders = {WORKING_FILES, TESTS, *(posixpath.dirname(f"{TESTS}/{each}") for each in teachers)}
    return {
        f"{folder}/{name}": program.files[path]
        for name, path in (names | used).items()
        if posixpath.basename(name) not in taken
        for folder in sorted(folders)
    }


@cache
def _inside_files() -> dict[str, bytes]:
    files = sorted(Path(__file__).with_name("inside").glob("*.py"))
    return {f"{_PACKAGE}/{each.name}": each.read_bytes() for each in files}
