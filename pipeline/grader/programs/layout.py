"""Lays a program's files out for building, so that each is found under the name that is used."""

import hashlib
import posixpath
import re

from pipeline.archives.tree import folders_above, relative_path
from pipeline.grader.programs.linking import Linker
from pipeline.grader.programs.sources import SourceFile, plain_name
from pipeline.grader.sandbox.languages import Language
from pipeline.grader.sandbox.program import Program

HEADERS = ".headers"  # searched after the system's, for a header of one's own in <angle brackets>
_LONGEST_PART, _LONGEST_PATH = 120, 800  # in bytes, well within what a filesystem takes
_UNSAFE = re.compile(r'[\x00-\x1f"\\]')


def laid_out(needed: list[SourceFile], places: dict[SourceFile, str], linker: Linker) -> Program:
    """Return the program whose entry point is the first of `needed`.

    `places` has the path of each of those files, and of the others that it may use.
    """
    entry, language = needed[0], linker.language
    files = {place: file.text for file, place in places.items()}
    spare = [file for file in places if file not in needed]
    main = places[entry]
    if language.names_by_class:
        main = entry.outline.main_class or posixpath.splitext(posixpath.basename(main))[0]
    elif linker.has_includes:
        files |= _with_includes_resolved(places, linker)
    else:
        files = _modules_as_named(needed, places, linker) | files

    # If a build fails, it is tried with more files, and then with fewer.
    with_spare = [*needed, *(file for file in spare if not file.can_start)]
    called = linker.with_callees(needed, spare, must_be_declared=False)
    is_known = language.grammar and entry.outline.root
    groups = [needed, called, with_spare] if is_known else [with_spare, needed]
    builds = dict.fromkeys(
        tuple(places[file] for file in _compiled(each, linker)) for each in [*groups, [entry]]
    )
    has_headers = any(place.startswith(f"{HEADERS}/") for place in files)
    return Program(
        language,
        files,
        list(map(list, builds)),
        main,
        flags=("-idirafter", f"{{folder}}/{HEADERS}") if has_headers else (),
        spare=tuple(places[file] for file in spare),
        misnamed=entry.file if entry.is_misnamed else None,
    )


def _compiled(group: list[SourceFile], linker: Linker) -> list[SourceFile]:
    """Return the files to give the compiler, less headers and sources that another includes."""
    included = {use.target for file in group for use in linker.uses(file) if linker.has_includes}
    return [file for file in group if file is group[0] or (file.language and file not in included)]


def places_of(files: list[SourceFile], language: Language) -> dict[SourceFile, str]:
    """Return a safe and distinct path in the build folder for each file."""
    places: dict[SourceFile, str] = {}
    taken_files: set[str] = set()
    taken_folders: set[str] = set()
    for number, file in enumerate(files):
        path = file.path
        if language.names_by_class:
            path = _class_of(file) + language.extensions[0]
        path = "/".join(map(safe_name, path.split("/")))
        is_taken = path in taken_folders or not taken_files.isdisjoint([path, *folders_above(path)])
        if is_taken or len(path.encode()) > _LONGEST_PATH:
            path = f".{number}/{posixpath.basename(path)}"
        places[file] = path
        taken_files.add(path)
        taken_folders.update(folders_above(path))
    return places


def _class_of(file: SourceFile) -> str:
    """Return what a Java file must be named. One with no class lends its name to a class."""
    outline = file.outline
    is_implicit = file.can_start and outline.is_clean and not outline.main_class
    if is_implicit and not file.stem.isidentifier():
        return "Main"
    return outline.public_class or file.stem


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
        if plain_name(target.stem) == plain_name(written):  # and not its package
            folder, extension = (
                posixpath.dirname(places[target]),
                posixpath.splitext(target.path)[1],
            )
            copies[posixpath.join(folder, safe_name(written + extension.lower()))] = target.text
    return copies
