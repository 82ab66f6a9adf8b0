"""Builds a program with its Makefile, where the exercise allows that."""

import os
import posixpath
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from pipeline.archives.tree import Folder, Tree, folders_above
from pipeline.grader.programs.candidate import Candidate
from pipeline.grader.programs.layout import safe_path
from pipeline.grader.programs.sources import LARGEST_PROGRAM, MOST_SOURCES
from pipeline.grader.sandbox.languages import language_of
from pipeline.grader.sandbox.program import Program
from pipeline.reading.encoding import decoded
from pipeline.reading.filetypes import binary_kind
from pipeline.reading.source import Source

_MAKEFILES = ("GNUmakefile", "makefile", "Makefile")
# A source that ends in this leaves its mark in every executable that it goes into.
_MARK = '\n\n__asm__(".ident \\"pipeline-{}\\"");\n'
# Flags reach make through CC and CXX. With -k, another program's mistake does not stop this one.
# If make fails, it runs again with the folders that were handed in, and those named after a `-o`.
# With only one `main`, any executable will do: `strip` may have removed the mark.
_SCRIPT = r"""cd "$0" || exit
flags="$*"
build() { make -sk CC="gcc $flags" CXX="g++ $flags" "$@" 2>&1; }
folders() { cat .folders; build -n | grep -oE -- '-o *[^ ]+/' | sed 's/^-o *//'; }
missing() { folders | while read -r each; do [ -d "$each" ] || echo "$each"; done; }
marked() { find . -type f -perm -u+x -exec grep -qaF "${1:+pipeline-$1}" {} \; -printf '%T@ %p\n'; }
newest() { marked "$1" | sort -n | tail -n 1 | cut -d ' ' -f 2-; }
build >.said || failed=yes
if [ -n "$failed" ] && missing | grep . >.missing; then
  xargs -d '\n' mkdir -p -- <.missing
  build >.said && failed=
fi
cat .said >&2
made=$(newest driver)
made=${made:-$(newest entry)}
[ -n "$made" ] || [ -n "$failed" ] || [ -s .other-mains ] || made=$(newest '')
[ -n "$made$failed" ] || echo "make built no program from $(cat .entry)" >&2
[ -n "$made" ] || exit
cp "$made" .program && echo "made: $made"
"""


def with_makefile(
    program: Program,
    candidate: Candidate,
    own: Tree,
    given: Mapping[str, str],
    drivers: Collection[str],
) -> Program:
    """Return the program set to build with the nearest Makefile; unchanged if there is none.

    `own` is all that the student sent, and `given` maps the names of the teacher's files to their
    paths on disk. Either may hold the Makefile. Of the executables that it makes, the program is
    the one with a driver in it, or else the one with the candidate's own entry.
    """
    folder = makefile_folder(candidate.file, own)
    if folder is None and any(name in given for name in _MAKEFILES):
        folder = posixpath.dirname(candidate.file)
    if folder is None or not program.language.companions:
        return program
    prefix = f"{folder}/" if folder else ""
    inside = Tree({n.removeprefix(prefix): e for n, e in own.nodes.items() if n.startswith(prefix)})
    teachers = {name: path for name, path in given.items() if name not in program.left_out}
    files = _texts(inside.files) | _texts(teachers)
    entry = safe_path(candidate.file.removeprefix(prefix))
    needed = {safe_path(each.removeprefix(prefix)) for each in candidate.needed}
    for path, mark in {entry: "entry", **dict.fromkeys(drivers, "driver")}.items():
        if path in files:
            files[path] += _MARK.format(mark)
    others = (p for p in files if p != entry and language_of(p, [program.language]))
    outlines = (program.language.outline_of(files[each]) for each in others)
    files[".other-mains"] = "yes" if any(each.can_start for each in outlines) else ""
    files |= {".folders": "".join(f"{each}\n" for each in _folders_of(inside)), ".entry": entry}
    commands = {"build": ["sh", "-c", _SCRIPT, "{folder}"], "by_hand": [["make"], ["{main}"]]}
    language = program.language.model_copy(update={**commands, "fallbacks": [], "warnings": []})
    spare = tuple(path for path in files if path not in needed)
    return replace(
        program, language=language, files=files, builds=[[]], main="", flags=(), spare=spare
    )


def executable_in(make_output: str) -> str:
    """Return the path of the executable that a build chose, or a placeholder if it made none."""
    return make_output.rpartition("made: ./")[2].strip() or "PROGRAM"


def makefile_folder(entry: str, own: Tree) -> str | None:
    """Return the nearest folder above a file that has a Makefile. The top one is ""."""
    above = [*reversed(folders_above(entry)), ""]
    with_one = (f for f in above if any(posixpath.join(f, n) in own.files for n in _MAKEFILES))
    return next(with_one, None)


def _folders_of(tree: Tree) -> list[str]:
    """Return a tree's folders, with the empty ones and those whose files are not read."""
    names = list(tree.nodes)[: 2 * MOST_SOURCES]
    folders = {each for name in names for each in folders_above(name)}
    return sorted(map(safe_path, folders | {n for n in names if isinstance(tree.nodes[n], Folder)}))


def _texts(on_disk: Mapping[str, str]) -> dict[str, str]:
    """Read the text files. Objects and executables are left out, so that make builds them anew."""
    texts, room = {}, 2 * LARGEST_PROGRAM
    for name, path in list(on_disk.items())[: 2 * MOST_SOURCES]:
        if os.path.getsize(path) <= room:
            data = Path(path).read_bytes()
            if not binary_kind(Source(data)):
                texts[safe_path(name)] = decoded(data)
                room -= len(data)
    return texts
