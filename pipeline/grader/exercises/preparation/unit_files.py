"""Sorts the files that lie with an exercise's unit tests: what the tests need, and what they test.

A source beside the tests is taken for the teacher's own version of the work, a skeleton or a
solution, unless it plainly serves the tests. No student's program is given such a version.
"""

import posixpath
import re
import sys
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from pipeline.archives.tree import File, Tree
from pipeline.errors import PipelineError, UsageError
from pipeline.grader.exercises.compiling import sources_among
from pipeline.grader.exercises.contents import DATA, is_code_of_exercise, program_role
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.fitting import stem_of
from pipeline.grader.exercises.folder_names import is_in_hidden_folder
from pipeline.grader.exercises.formats.unit import subject_named_by
from pipeline.grader.programs.data_files import data_of
from pipeline.grader.programs.drivers.harness import UnitTests
from pipeline.grader.programs.harnesses.frameworks import uses_a_runner
from pipeline.grader.programs.harnesses.python import (
    imports_left_to_the_student,
    with_students_modules,
)
from pipeline.grader.programs.sources import SourceFile, may_be_source, text_of
from pipeline.grader.sandbox.languages import Language
from pipeline.grader.syntax.outline import Kind
from pipeline.messages.display import printable
from pipeline.messages.text import Text
from pipeline.problems.folders import CONFIG

_ALWAYS_LOADED = ("conftest", "__init__")
_OF_TESTS = re.compile(r"(?:^|_|(?=[A-Z]))(?i:test(?:ing)?|helper|fixture|mock|fake)s?(?![a-z])")


@dataclass(frozen=True)
class UnitFiles:
    """An exercise's files of unit tests and those around them, by their paths in its folder."""

    language: Language
    tests: Mapping[str, SourceFile]
    support: Mapping[str, SourceFile]  # such as conftest.py, or an interface to implement
    versions: Tree  # the teacher's own version of what students write, such as a skeleton
    words_of_work: frozenset[str]  # in those files and the solution, which may use the support
    others: Mapping[str, str]  # the paths on disk of the files that are no sources
    shadowed_modules: frozenset[str]  # the student writes these, though Python has them too

    def harness_for(
        self, own: Collection[str], texts: Mapping[str, str], is_hidden: bool = False
    ) -> UnitTests:
        """Return a harness with the test files `own`, and all that they name, directly or not.

        `texts` has each source that may go in, as it is to be given.
        """
        paths = list(own)
        while needed := self._needed_by(paths, texts):
            paths += needed
        sources = [self._source(path, texts[path]) for path in paths]
        others = {n: e for n, e in self.others.items() if is_hidden or not is_in_hidden_folder(n)}
        data = {name for each in sources for name in data_of([each], others).files}
        data |= {name for name in others if name.endswith(".jar") or "resources/" in name}
        all_text = "\n".join(each.text for each in sources)
        return UnitTests(
            callers=[SourceFile("tests", "tests", all_text, self.language)],
            is_hidden=is_hidden,
            files={each.path: each.text for each in sources},
            data={name: Path(others[name]).read_bytes() for name in sorted(data)},
        )

    def _source(self, path: str, text: str) -> SourceFile:
        if self.shadowed_modules:
            text = with_students_modules(self.language.outline_of(text), self.shadowed_modules)
        return SourceFile(path, path, text, self.language)

    def _needed_by(self, paths: list[str], texts: Mapping[str, str]) -> list[str]:
        """Return the other sources that these name, or that their runner loads for them."""
        words = _words_in("\n".join(texts[each] for each in paths))
        stems = set(map(stem_of, paths))

        def is_needed(other: str) -> bool:
            stem = stem_of(other)
            if stem in _ALWAYS_LOADED:
                folder = other.removesuffix(posixpath.basename(other))
                return any(each.startswith(folder) for each in paths)
            is_for_work = other in self.support and stem in self.words_of_work
            return (stem in words or is_for_work) and stem not in stems

        return [each for each in texts if each not in paths and is_needed(each)]

    @property
    def texts(self) -> dict[str, str]:
        """The text of each file of tests or of support, by its path."""
        return {path: each.text for path, each in {**self.tests, **self.support}.items()}


def unit_files_of(exercise: Exercise, context: GradingContext) -> UnitFiles:
    """Sort an exercise's files. Raise `UsageError` if its unit tests are in two languages."""
    spec = exercise.spec
    units = (each for each in exercise.test_cases if each.is_unit)
    own = Tree({each.file.removeprefix(f"{spec.folder}/"): File(each.input) for each in units})
    tests = {each.path: each for each in sources_among(own, spec.origin, context)}
    languages = {each.language.name: each.language for each in tests.values() if each.language}
    if len(languages) != 1:
        message = Text(
            "{origin} has unit tests in two languages: make it two exercises", origin=spec.origin
        )
        raise UsageError(message)
    (language,) = languages.values()
    _check_names(tests)
    rest = spec.tree.where(lambda name: spec.tree.files.get(name) not in exercise.test_files)
    rest = rest.without({CONFIG})
    jars = rest.where(lambda name: name.endswith(".jar"))
    rest = rest.without({DATA, *filter(is_code_of_exercise, rest.loose.files)})
    code = rest.where(lambda name: name.endswith(tuple(language.extensions)))
    beside = {each.path: each for each in sources_among(code, spec.origin, context)}
    support = _support_among(beside, tests)
    others = rest.where(lambda name: not may_be_source(name, context.languages)) | jars
    versions, loose = code.without(set(support)), spec.tree.loose.files
    work = [*versions.files.values(), *(loose[e] for e in loose if program_role(e) == "solution")]
    words = _words_in("\n".join(map(text_of, work)))
    shadowed_modules = frozenset(_shadowed_modules(tests, [*tests, *support], versions))
    return UnitFiles(language, tests, support, versions, words, others.files, shadowed_modules)


def _check_names(tests: Mapping[str, SourceFile]) -> None:
    for path, each in tests.items():
        if path.endswith(".py") and "." in each.stem:
            message = Text(
                "pytest cannot import {path}: take the extra dot out of its name",
                path=printable(path),
            )
            raise PipelineError(message)


def _shadowed_modules(
    tests: Mapping[str, SourceFile], theirs: list[str], versions: Tree
) -> set[str]:
    """Return the standard modules' names by which Python tests mean the student's own files.

    The teacher has a version of such a module; or the tests are named for it, and import nothing
    else that a student could supply.
    """
    scripts = [each for each in tests.values() if each.path.endswith(".py")]
    names = {stem_of(each) for each in versions.files if each.endswith(".py")}
    for each in scripts:
        if not any(imports_left_to_the_student(each.outline, theirs)):
            names.add(subject_named_by(each.path))
    return names & sys.stdlib_module_names if scripts else set()


def _words_in(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", text))


def _support_among(
    beside: Mapping[str, SourceFile], tests: Mapping[str, SourceFile]
) -> dict[str, SourceFile]:
    """Return the sources that serve the tests, and are not what a file of tests is named for."""
    subjects = set(map(subject_named_by, tests))
    packages = {each.outline.package for each in tests.values()}

    def is_tested(source: SourceFile) -> bool:
        is_apart = _is_in_test_folder(source) and source.outline.package not in {"", *packages}
        return source.stem.lower() in subjects and not is_apart

    return {path: e for path, e in beside.items() if not is_tested(e) and _serves_tests(e)}


def _is_in_test_folder(source: SourceFile) -> bool:
    return any(each.lower().startswith("test") for each in source.path.split("/")[:-1])


def _serves_tests(source: SourceFile) -> bool:
    """Return whether a source helps the tests, or declares what they and the student both need."""
    if source.stem == "__init__":
        return source.outline.is_blank
    has_tests = any(e.startswith("test_") for e in source.outline.names_of(Kind.METHOD))
    is_so_named = _OF_TESTS.search(source.stem) and "/main/" not in f"/{source.path}"
    if _is_in_test_folder(source) or uses_a_runner(source.outline) or has_tests or is_so_named:
        return True
    if source.path.endswith(".py"):  # it does if it defines only data
        return bool(source.outline.definitions) and not (source.outline.offered or source.can_start)
    return source.only_declares
