"""Puts the teacher's Java tests in one package, to which the student's classes then move too.

So the tests find those classes, whatever packages the teacher's IDE and the student's made.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pipeline.grader.programs.drivers.java import class_in, declared_in
from pipeline.grader.programs.editing import Edit
from pipeline.grader.programs.harnesses.frameworks import FRAMEWORKS, uses_a_runner
from pipeline.grader.sandbox.program import Program
from pipeline.grader.syntax.outline import Import, Kind, Outline


class PackagedTests(NamedTuple):
    """The teacher's sources, each by its path in the build."""

    package: str
    tests: dict[str, str]  # which are in that package
    apart: dict[str, str]  # helpers that stay in a package of their own


def in_one_package(
    program: Program, teachers: Mapping[str, Outline], libraries: Sequence[Outline]
) -> PackagedTests:
    """Place the tests and their helpers, given by their paths. The first is a file of tests.

    A class of the teacher's outside the tests' folders, such as an exception, is left out if the
    student has one of that name.
    """
    own = {name for each in program.outlines().values() for name in each.names_of(Kind.TYPE)}
    first, *others = teachers
    helpers = {path: teachers[path] for path in others if not uses_a_runner(teachers[path])}
    in_test_folders = {path: each for path, each in helpers.items() if "test" in _folder_of(path)}
    apart = [
        each
        for each in in_test_folders.values()
        if each.package not in ("", teachers[first].package)
        and own.isdisjoint(each.mentioned - each.names_of(Kind.TYPE))
    ]
    replaced = [e for p, e in helpers.items() if p not in in_test_folders and class_in(e) in own]
    moving = [each for each in teachers.values() if each not in (*apart, *replaced)]
    staying = ("java.", "javax.", *FRAMEWORKS, *(f"{each.package}." for each in apart))
    classes = own.union(*(each.names_of(Kind.TYPE) for each in moving))
    imports = {
        each: package
        for outline in moving
        for each in outline.imports
        if not each.module.startswith(staying) and (package := _package_in(each, classes))
    }
    named = [teachers[first].package, *imports.values(), *(each.package for each in libraries)]
    package = next(filter(None, named), "")
    return PackagedTests(
        package,
        {f"{class_in(each)}.java": _moved_to(package, each, imports) for each in moving},
        {f"{each.package}/{class_in(each)}.java": each.text for each in apart},
    )


def _moved_to(package: str, source: Outline, imports: Mapping[Import, str]) -> str:
    """Return a Java source that declares `package`, and takes these `imports` from it too."""
    moved = (each for each in source.imports if each in imports)
    edits = [Edit.of(e.node, e.node.text.replace(imports[e], package, 1)) for e in moved]
    return declared_in(package, source, edits)


def _package_in(imported: Import, classes: set[str]) -> str:
    """Return the package from which an import takes one of these classes, or else ""."""
    places = (at for at, word in enumerate(imported.path) if word in classes)
    return ".".join(imported.path[: next(places, 0)])


def _folder_of(path: str) -> str:
    return path.rpartition("/")[0].lower()
