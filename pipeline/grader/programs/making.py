"""Builds a program with its Makefile, where the exercise allows that."""

import os
import posixpath
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from pipeline.archives.tree import Tree, folders_above
from pipeline.grader.programs.layout import safe_name
from pipeline.grader.programs.sources import LARGEST_PROGRAM, MOST_SOURCES
from pipeline.grader.sandbox.program import Program
from pipeline.reading.encoding import decoded
from pipeline.reading.filetypes import binary_kind
from pipeline.reading.source import Source

MADE = "./PROGRAM"  # a placeholder in commands shown to students: only the Makefile has the name
_MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
# The program is the newest executable that make leaves. Flags reach it through CC and CXX.
_SCRIPT = """cd "$0" && make -s CC="gcc $*" CXX="g++ $*" >&2 || exit
made=$(find . -type f -perm -u+x -printf '%T@ %p\\n' | sort -n | tail -n 1 | cut -d ' ' -f 2-)
[ -n "$made" ] || { echo "make built no program" >&2; exit 1; }
cp "$made" .program"""


def with_makefile(program: Program, entry: str, own: Tree, given: Mapping[str, str]) -> Program:
    """Return the program set to build with the nearest Makefile; unchanged if there is none.

    `own` is all that the student sent, and `given` maps the names of the teacher's files to their
    paths on disk. Either may hold the Makefile.
    """
    folder = makefile_folder(entry, own)
    if folder is None and any(name in given for name in _MAKEFILES):
        folder = posixpath.dirname(entry)
    if folder is None or not program.language.companions:
        return program
    prefix = f"{folder}/" if folder else ""
    on_disk = {
        n.removeprefix(prefix): path for n, path in own.files.items() if n.startswith(prefix)
    }
    theirs = {name: path for name, path in given.items() if name not in program.left_out}
    files = _texts(on_disk) | _texts(theirs)
    commands = {"build": ["sh", "-c", _SCRIPT, "{folder}"], "by_hand": [["make"], [MADE]]}
    language = program.language.model_copy(update={**commands, "fallbacks": [], "warnings": []})
    return replace(program, language=language, files=files, builds=[[]], main="", flags=())


def makefile_folder(entry: str, own: Tree) -> str | None:
    """Return the nearest folder above a file that has a Makefile. The top one is ""."""
    above = [*reversed(folders_above(entry)), ""]
    with_one = (f for f in above if any(posixpath.join(f, n) in own.files for n in _MAKEFILES))
    return next(with_one, None)


def _texts(on_disk: Mapping[str, str]) -> dict[str, str]:
    """Read the text files. Objects and executables are left out, so that make builds them anew."""
    texts, room = {}, 2 * LARGEST_PROGRAM
    for name, path in list(on_disk.items())[: 2 * MOST_SOURCES]:
        if os.path.getsize(path) <= room:
            data = Path(path).read_bytes()
            if not binary_kind(Source(data)):
                texts["/".join(map(safe_name, name.split("/")))] = decoded(data)
                room -= len(data)
    return texts
