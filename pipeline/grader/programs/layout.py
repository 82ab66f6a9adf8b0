"""Lays a program's files out for building, so that each is found under the name that is used."""

import hashlib
import posixpath
import re

from pipeline.archives.tree import folders_above, relative_path
from pipeline.grader.programs.dependencies import DependencyGraph
from pipeline.grader.programs.sources import SourceFile, plain_name
from pipeline.grader.sandbox.languages import Language
from pipeline.grader.sandbox.program import Program

HEADERS = ".headers"  # searched after the system's, for a header of one's own in <angle brackets>
_LONGEST_PART, _LONGEST_PATH = 120, 800  # in bytes, well within what a filesystem takes
_UNSAFE = re.compile(r'[\x00-\x1f"\\]')


def laid_out(
    needed: list[SourceFile], paths: dict[SourceFile, str], graph: DependencyGraph
) -> Program:
    """Return the program whose entry point is the first of `needed`.

    `paths` has the path of each of those files, and of the others that it may use.
    """
    entry, language = needed[0], graph.language
    files = {path: file.text for file, path in paths.items()}
    spare = [file for file in paths if file not in needed]
    main = paths[entry]
    if language.names_by_class:
        main = entry.outline.main_class or posixpath.splitext(posixpath.basename(main))[0]
    elif graph.has_includes:
        files |= _with_includes_resolved(paths, graph)
    else:
        files = _modules_as_named(needed, paths, graph) | files

    # If a build fails, it is tried with more files, and then with fewer.
    with_spare = [*needed, *(file for file in spare if not file.can_start)]
    called = graph.with_callees(needed, spare, must_be_declared=False)
    can_be_followed = language.grammar and entry.outline.root
    groups = [needed, called, with_spare] if can_be_followed else [with_spare, needed]
    builds = dict.fromkeys(
        tuple(paths[file] for file in _compiled(each, graph)) for each in [*groups, [entry]]
    )
    has_headers = any(path.startswith(f"{HEADERS}/") for path in files)
    return Program(
        language,
        files,
        list(map(list, builds)),
        main,
        flags=("-idirafter", f"{{folder}}/{HEADERS}") if has_headers else (),
        spare=tuple(paths[file] for file in spare),
        misnamed=entry.file if entry.is_misnamed else None,
    )


def _compiled(group: list[SourceFile], graph: DependencyGraph) -> list[SourceFile]:
    """Return the files to give the compiler, less headers and sources that another includes."""
    included = {use.target for file in group for use in graph.uses(file) if graph.has_includes}
    return [file for file in group if file is group[0] or (file.language and file not in included)]


def build_paths(files: list[SourceFile], language: Language) -> dict[SourceFile, str]:
    """Return a safe and distinct path in the build folder for each file."""
    paths: dict[SourceFile, str] = {}
    taken_files: set[str] = set()
    taken_folders: set[str] = set()
    for number, file in enumerate(files):
        path = file.path
        if language.names_by_class:
            path = _class_of(file) + language.extensions[0]
        path = safe_path(path)
        is_taken = path in taken_folders or not taken_files.isdisjoint([path, *folders_above(path)])
        if is_taken or len(path.encode()) > _LONGEST_PATH:
            path = f".{number}/{posixpath.basename(path)}"
        paths[file] = path
        taken_files.add(path)
        taken_folders.update(folders_above(path))
    return paths


def _class_of(file: SourceFile) -> str:
    """Return the class that a Java file must be named after. Java 25 names one after its file."""
    outline = file.outline
    is_implicit = file.can_start and outline.is_clean and not outline.main_class
    if is_implicit and not file.stem.isidentifier():
        return "Main"
    return outline.public_class or file.stem


def safe_path(path: str) -> str:
    return "/".join(map(safe_name, path.split("/")))


def safe_name(part: str) -> str:
    """Return one part of a path, with unsafe characters replaced, and shortened if too long."""
    part = _UNSAFE.sub("_", part.encode(errors="replace").decode())
    if len(part.encode()) <= _LONGEST_PART:
        return part
    stem, extension = posixpath.splitext(part)
    start = stem.encode()[: _LONGEST_PART // 2].decode(errors="ignore")
    return f"{start}-{hashlib.sha256(part.encode()).hexdigest()[:8]}{extension[:10]}"


def _with_includes_resolved(paths: dict[SourceFile, str], graph: DependencyGraph) -> dict[str, str]:
    """Return the files with each `#include` pointed at the file that it means.

    An IDE finds "lista.h" wherever it is in the project, but a compiler must be given the path.
    """
    files = {}
    for user, own_path in paths.items():
        text = user.text
        for written, target in graph.uses(user):
            if target not in paths:
                continue
            path = relative_path(paths[target], own_path)
            text = text.replace(f'include "{written}"', f'include "{path}"')
            text = text.replace(f'include"{written}"', f'include"{path}"')
            if f"<{written}>" in text and written == safe_name(posixpath.basename(written)):
                files[f"{HEADERS}/{written}"] = f'#include "../{paths[target]}"\n'
        files[own_path] = text
    return files


def _modules_as_named(
    needed: list[SourceFile], paths: dict[SourceFile, str], graph: DependencyGraph
) -> dict[str, str]:
    """Return a copy of each module under the name that imports it, such as f.py for f-1.py."""
    copies = {}
    for written, target in (use for user in needed for use in graph.uses(user)):
        if plain_name(target.stem) == plain_name(written):  # and not its package
            name = safe_name(written + posixpath.splitext(target.path)[1].lower())
            copies[posixpath.join(posixpath.dirname(paths[target]), name)] = target.text
    return copies
