"""Finds the inputs among the files, folders and archives that a command was given.

What only a folder or an archive needs is imported where it is used, so that one file starts sooner.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

from pipeline.archives.names import is_archive
from pipeline.errors import UsageError
from pipeline.messages.text import Text

if TYPE_CHECKING:
    from pipeline.archives.limits import ArchiveLimits

STDIN = "<stdin>"


class InputFile(NamedTuple):
    """An input file that a command was given, or found in a folder or an archive."""

    path: str  # as it is shown: `lote.zip/1.in` for a member
    name: str  # inside the folder or the archive that was given
    unpacked: str | None = None  # where a member's content is
    fault: str | None = None  # why a member has none


class FoundInputs(NamedTuple):
    """The inputs among some paths, and the files that were skipped."""

    inputs: list[InputFile]
    skipped: list[str]  # neither inputs nor answers, by their names

    def add(self, file: InputFile, is_readable: bool = True) -> None:
        """Add a file of a folder or an archive, by what its name says that it is."""
        from pipeline.reading.roles import Role, may_be_input, role_of

        if is_readable and may_be_input(file.name):
            self.inputs.append(file)
        elif role_of(file.name) is not Role.ANSWER:
            self.skipped.append(file.path)


@contextmanager
def find_inputs(
    paths: Sequence[Path], knows_problem: bool, limits: "Callable[[], ArchiveLimits]"
) -> Iterator[FoundInputs]:
    """Yield the inputs. Archives stay unpacked until the block ends.

    `-` is stdin. In a folder or an archive, answers and stray files are skipped.
    """
    found = FoundInputs([], [])
    with ExitStack() as scratch:
        for top in map(str, paths):
            if top == "-" and (not knows_problem or len(paths) > 1):
                raise UsageError(Text("stdin must be the only input, and -p must name its problem"))
            if top == "-":
                found.inputs.append(InputFile(STDIN, "stdin"))
            elif os.path.isdir(top):
                _search_folder(top, found)
            elif is_archive(top):
                _search_archive(top, found, scratch.enter_context(TemporaryDirectory()), limits())
            else:
                found.inputs.append(InputFile(top, os.path.basename(top)))
        if not found.inputs:
            raise UsageError(Text("no input file was found"))
        yield found


def _search_folder(top: str, found: FoundInputs) -> None:
    from pipeline.reading.strays import is_clutter

    for parent, folders, files in os.walk(top, onerror=_raise):
        folders[:] = sorted(each for each in folders if not is_clutter(each))
        prefix = "" if parent == top else Path(parent).relative_to(top).as_posix() + "/"
        for name in (prefix + each for each in sorted(files) if not is_clutter(each)):
            path = os.path.join(top, name)
            found.add(InputFile(path, name), is_readable=os.path.isfile(path))


def _search_archive(top: str, found: FoundInputs, scratch: str, limits: "ArchiveLimits") -> None:
    from pipeline.archives.isolation import unpack_loose_files
    from pipeline.archives.members import BadArchive
    from pipeline.spool.naming import safe_path

    try:
        opened = unpack_loose_files(top, "", Path(scratch), limits, is_wanted=lambda name: True)
    except BadArchive as fault:  # it costs only itself
        found.inputs.append(InputFile(top, os.path.basename(top), fault=str(fault)))
        return
    for name, path in sorted(opened.tree.files.items()):
        found.add(InputFile(f"{top}/{name}", safe_path(name), unpacked=path))
    for name, reason in opened.unreadable().items():
        found.inputs.append(InputFile(f"{top}/{name}", safe_path(name), fault=reason))


def _raise(fault: OSError) -> None:
    raise fault
