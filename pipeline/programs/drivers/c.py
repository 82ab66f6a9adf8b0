"""The teacher's files in C and C++."""

import posixpath
import re
from dataclasses import replace

from pipeline.programs.drivers.given import STUDENT, Given, subject_of
from pipeline.programs.editing import Edit, applied
from pipeline.programs.sources import DEFINITION, SourceFile
from pipeline.sandbox.program import Program

_MAIN = re.compile(r"\bmain(?=\s*\()")
_QUOTED_INCLUDE = re.compile(r'(?m)^[ \t]*#[ \t]*include[ \t]*"([\w./-]+)"')


def overlay(program: Program, given: Given) -> Program:
    drivers = [each.language for each in given.sources if each.language and each.can_start]
    language = next(filter(given.driver_in, [program.language, *drivers]), program.language)
    driver = given.driver_in(language)
    theirs = {each.path: each.text for each in given.sources}
    by_name = {posixpath.basename(each.path).lower(): each for each in given.sources}

    def moved(path: str) -> str:
        return f"{STUDENT}/{path}"

    def teachers_copy(path: str) -> SourceFile | None:
        """A student's main.c is their own, though the driver has that name."""
        found = by_name.get(posixpath.basename(path).lower())
        return found if found and not found.can_start else None

    files: dict[str, str] = {}
    for path, text in program.files.items():
        if copy := teachers_copy(path):
            text = "" if copy.language else f'#include "{_from(moved(path), copy.path)}"\n'
        elif driver:
            names = _MAIN.finditer(language.code_of(text))
            text = applied(text, (Edit(*each.span(), f"main_{len(files)}") for each in names))
        files[moved(path)] = text

    included = {name for text in theirs.values() for name in _QUOTED_INCLUDE.findall(text)}
    aliases = {}  # what the teacher's files include and do not supply is the student's
    for name in sorted(included) if driver else ():
        if driver and posixpath.basename(name).lower() not in by_name and ".." not in name:
            own = [path for path in program.files if posixpath.basename(path) == name]
            aliases[name] = moved(
                own[0] if own else subject_of(program, driver, DEFINITION.pattern)
            )
    forwarders = {name: f'#include "{_from(name, path)}"\n' for name, path in aliases.items()}

    libraries = [each.path for each in given.in_language(language) if not each.can_start]
    first = [*([driver.path] if driver else []), *(p for p in libraries if p not in included)]
    builds = [
        [*first, *(moved(path) for path in group if moved(path) not in aliases.values())]
        for group in program.builds
    ]
    folders = dict.fromkeys(posixpath.dirname(path) for path in theirs)
    flags = (
        *(flag.replace("{folder}", f"{{folder}}/{STUDENT}") for flag in program.flags),
        *(f"-I{{folder}}/{folder}" for folder in folders),
        "-Wl,--allow-multiple-definition",  # students paste in what they were given
    )
    files |= theirs | forwarders
    return replace(program, language=language, files=files, builds=builds, main="", flags=flags)


def _from(file: str, target: str) -> str:
    return posixpath.relpath(f"/{target}", posixpath.dirname(f"/{file}"))
