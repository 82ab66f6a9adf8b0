"""Adds the teacher's driver and classes to a Java program."""

import re
from dataclasses import replace

from pipeline.grader.programs.drivers.teacher import (
    TeacherSources,
    file_under_test,
    in_student_folder,
    students_files,
)
from pipeline.grader.programs.editing import Edit, applied
from pipeline.grader.sandbox.program import Program
from pipeline.grader.syntax.outline import Import, Kind, Outline

STUDENTS_CLASS = "/* the student's */"  # it marks a class name that we put into a teacher's test
_MISSING_TYPE = re.compile(r"symbol:\s+(?:variable|class) ([A-Z]\w*)")


def overlay(program: Program, given: TeacherSources) -> Program:
    """Return the program with the teacher's classes added, and the student's in their package."""
    teachers, driver = given.in_language(program.language), given.driver_in(program.language)
    if not teachers:
        return program
    libraries = {
        name for each in teachers if each is not driver for name in _types_in(each.outline)
    }
    own = {
        in_student_folder(path): outline.text
        for path, outline in program.outlines().items()
        if not _is_copy(outline, libraries)
    }
    program = replace(
        program,
        files=own,
        builds=[[in_student_folder(p) for p in group] for group in program.builds],
    )
    program = _in_package(program, teachers[0].outline.package)
    if driver:
        for name in _types_in(driver.outline):
            program = _renamed(program, name, f"Student{name}")
    files = {each.name_for_compiler: each.text for each in teachers}
    builds = [
        [*(path for path in group if path in program.files), *files] for group in program.builds
    ]
    main = (driver.outline.main_class or driver.stem) if driver else program.main
    return replace(program, files=program.files | files, builds=builds, main=main)


def with_class_renamed(
    program: Program, given: TeacherSources, compiler_output: str
) -> Program | None:
    """Give the student's class the name that the driver could not find, or else return None.

    A class that the driver names, or that such a class uses, keeps its name.
    """
    driver, missing = given.driver_in(program.language), _MISSING_TYPE.search(compiler_output)
    own = students_files(program)
    if not (driver and missing and own and missing[1] in driver.outline.mentioned):
        return None
    outlines, mentioned = program.outlines(), driver.outline.mentioned
    named = [outlines[path] for path in own if class_in(outlines[path]) in mentioned]
    in_use = mentioned.union(*(each.mentioned for each in named))
    free = {path: text for path, text in own.items() if class_in(outlines[path]) not in in_use}
    if not free or any(missing[1] in _types_in(outlines[path]) for path in own):
        return None
    outline = outlines[file_under_test(replace(program, files=free, builds=[list(free)]), driver)]
    if not class_in(outline) or (named and mentioned.isdisjoint(outline.offered)):
        return None
    if _is_abstract(outline) and _constructs(driver.outline, missing[1]):
        return None
    return _renamed(program, class_in(outline), missing[1])


def class_in(outline: Outline) -> str:
    """Return a file's public class, or else its first; or "" if it has none."""
    return outline.public_class or "".join(_types_in(outline)[:1])


def declared_in(package: str, source: Outline, edits: list[Edit]) -> str:
    """Return a source's text with these edits, and with `package` in place of its own."""
    removals = [Edit.of(each, "") for each in source.nodes("package_declaration")]
    return (f"package {package};" if package else "") + applied(source.text, [*removals, *edits])


def _is_abstract(outline: Outline) -> bool:
    node = outline.by_name[class_in(outline)][0].node
    return node.type == "interface_declaration" or "abstract" in node.child("modifiers").text


def _constructs(outline: Outline, name: str) -> bool:
    types = (each["type"].text for each in outline.nodes("object_creation_expression"))
    return any(each.partition("<")[0] == name for each in types)


def _types_in(outline: Outline) -> list[str]:
    return [each.name for each in outline.definitions if each.kind is Kind.TYPE]


def _is_copy(outline: Outline, libraries: set[str]) -> bool:
    """Return whether a file has nothing but classes that the teacher gave."""
    types = _types_in(outline)
    return libraries.issuperset(types) if types else outline.is_blank


def _in_package(program: Program, package: str) -> Program:
    """Move the student's classes into the teacher's package, whatever packages their IDE made."""
    outlines = program.outlines()
    packages = {each.package for each in outlines.values()}
    files = {}
    for path, outline in outlines.items():
        own = [each.node for each in outline.imports if _package_of(each) in packages]
        files[path] = declared_in(package, outline, [Edit.of(node, "") for node in own])
    main = program.main.rpartition(".")[2]
    return replace(program, files=files, main=f"{package}.{main}" if package else main)


def _package_of(imported: Import) -> str:
    return imported.module if imported.opens else imported.module.rpartition(".")[0]


def _renamed(program: Program, old: str, new: str) -> Program:
    """Rename the student's type `old`, if they have one, and the file that is named after it."""
    outline_of = program.language.outline_of
    own = {path: outline_of(text) for path, text in students_files(program).items()}
    if not any(old in _types_in(each) for each in own.values()):
        return program

    def moved(path: str) -> str:
        return path.replace(f"/{old}.java", f"/{new}.java") if path in own else path

    def edits_in(path: str) -> list[Edit]:
        names = own[path].nodes("identifier", "type_identifier") if path in own else ()
        return [Edit.of(each, new) for each in names if each.text == old]

    files = {moved(path): applied(text, edits_in(path)) for path, text in program.files.items()}
    harness = {path: _with_name(content, old, new) for path, content in program.harness.items()}
    builds = [list(map(moved, group)) for group in program.builds]
    return replace(program, files=files, builds=builds, harness=harness)


def _with_name(harness_file: bytes, old: str, new: str) -> bytes:
    """Rename the student's class where we, and not the teacher, wrote its name."""
    return harness_file.replace(
        f"{STUDENTS_CLASS}{old}.".encode(), f"{STUDENTS_CLASS}{new}.".encode()
    )
