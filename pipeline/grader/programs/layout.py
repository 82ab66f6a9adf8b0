"""Lays a program's files out for building, so that each is found under the name that is used."""

import hashlib
import posixpath
import re

from pipeline.archives.tree import folders_above, relative_path
from pipeline.grader.programs.linking import Linker
from pipeline.grader.programs.sources import SourceFile
from pipeline.grader.sandbox import java
from pipeline.grader.sandbox.program import Program

HEADERS = ".headers"  # searched after the system's, for a header of one's own in <angle brackets>
_LONGEST_PART, _LONGEST_PATH = 120, 800  # in bytes, well within what a filesystem takes
_UNSAFE = re.compile(r'[\x00-\x1f"\\]')


def laid_out(needed: list[SourceFile], nearby: list[SourceFile], linker: Linker) -> Program:
    """Return the program made of these files, whose entry point is the first of `needed`."""
    entry, language = needed[0], linker.language
    places = _places([*needed, *nearby], language.names_by_class)
    files = {place: file.text for file, place in places.items()}
    main = places[entry]
    if language.names_by_class:
        main = java.names_in(entry.code).main or posixpath.splitext(posixpath.basename(main))[0]
    elif linker.has_includes:
        files |= _with_includes_resolved(places, linker)
    else:
        files = _modules_as_named(needed, places, linker) | files

    # If a build fails, it is tried with fewer files: one that it does not use must not break it.
    groups = [[*needed, *(file for file in nearby if not file.can_start)], needed, [entry]]
    builds = dict.fromkeys(tuple(places[f] for f in _compiled(each, linker)) for each in groups)
    has_headers = any(place.startswith(f"{HEADERS}/") for place in files)
    flags = ("-idirafter", f"{{folder}}/{HEADERS}") if has_headers else ()
    return Program(language, files, list(map(list, builds)), main, flags)


def _compiled(group: list[SourceFile], linker: Linker) -> list[SourceFile]:
    """Return the files to give the compiler, less headers and sources that another includes."""
    included = {use.target for file in group for use in linker.uses(file) if linker.has_includes}
    return [file for file in group if file is group[0] or (file.language and file not in included)]


def _places(files: list[SourceFile], names_by_class: bool) -> dict[SourceFile, str]:
    """Return a safe and distinct path in the build folder for each file."""
    places: dict[SourceFile, str] = {}
    taken_files: set[str] = set()
    taken_folders: set[str] = set()
    for number, file in enumerate(files):
        path = file.path
        if names_by_class and file.language:
            path = (java.names_in(file.code).public or file.stem) + file.language.extensions[0]
        path = "/".join(map(safe_name, path.split("/")))
        is_taken = path in taken_folders or not taken_files.isdisjoint([path, *folders_above(path)])
        if is_taken or len(path.encode()) > _LONGEST_PATH:
            path = f".{number}/{posixpath.basename(path)}"
        places[file] = path
        taken_files.add(path)
        taken_folders.update(folders_above(path))
    return places


def safe_name(part: str) -> str:
    """Return one part of a path, with unsafe characters replaced, and shortened if too long."""
    part = _UNSAFE.sub("_", part.encode(errors="replace").decode())
    if len(part.encode()) <= _LONGEST_PART:
        return part
    stem, extension = posixpath.splitext(part)
    start = stem.encode()[: _LONGEST_PART // 2].decode(errors="ignore")
    return f"{start}-{hashlib.sha256(part.encode()).hexdigest()[:8]}{extension[:10]}"


def _with_includes_resolved(places: dict[SourceFile, str], linker: Linker) -> dict[str, str]:
    """Return the files with each `#include` pointed at the file that it means.

    An IDE finds "lista.h" wherever it is in the project, but a compiler must be given the path.
    """
    files = {}
    for user, place in places.items():
        text = user.text
        for written, target in linker.uses(user):
            if target not in places:
                continue
            path = relative_path(places[target], place)
            text = text.replace(f'include "{written}"', f'include "{path}"')
            text = text.replace(f'include"{written}"', f'include"{path}"')
            if f"<{written}>" in text and written == safe_name(posixpath.basename(written)):
                files[f"{HEADERS}/{written}"] = f'#include "../{places[target]}"\n'
        files[place] = text
    return files


def _modules_as_named(
    needed: list[SourceFile], places: dict[SourceFile, str], linker: Linker
) -> dict[str, str]:
    """Return a copy of each module under the name that imports it, such as f.py for f-1.py."""
    copies = {}
    for written, target in (use for user in needed for use in linker.uses(user)):
        if target.stem != "__init__":
            folder, extension = (
                posixpath.dirname(places[target]),
                posixpath.splitext(target.path)[1],
            )
            copies[posixpath.join(folder, safe_name(written + extension.lower()))] = target.text
    return copies
