"""Unpacks archives within limits. Each file is stored under a number, never under its name."""

import errno
import filecmp
import lzma
import posixpath
import re
import shutil
import tarfile
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import NamedTuple

from pipeline.archives.formats import members_of
from pipeline.archives.limits import ArchiveLimits
from pipeline.archives.members import BadArchive, Content, Damaged, Member, damaged, past_limit
from pipeline.archives.names import is_archive, without_archive_suffix
from pipeline.archives.pruning import Pruning
from pipeline.archives.tree import File, Folder, Node, Omitted, Tree
from pipeline.messages.display import byte_size, printable
from pipeline.messages.text import Text

_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(EOFError, NotImplementedError, OverflowError, ValueError, RecursionError),
)
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")
_LONGEST_NAME = 4096


class Opened(NamedTuple):
    """The result of unpacking."""

    tree: Tree
    faults: dict[str, str]  # why each archive that stays closed was refused, by its name
    size: int  # bytes unpacked
    unwanted: str | None = None  # the file at which unpacking was given up

    def unreadable(self) -> dict[str, str]:
        """Return why each entry that its owner may have meant has no content, by its name."""
        return self.faults | self.tree.omissions()


class Unwanted(Exception):
    """An archive holds a file whose name is not wanted. The message is that name."""


class Unpacker:
    """Unpacks the archives of one owner, which share the limits.

    With `is_wanted`, the files are independent of each other: a damaged one is only omitted, one
    whose name is taken gains a number, and the first whose name is not wanted raises `Unwanted`.
    """

    def __init__(
        self,
        scratch: Path,
        limits: ArchiveLimits,
        pruning: Pruning,
        is_wanted: Callable[[str], bool] | None = None,
    ) -> None:
        self._is_wanted = is_wanted
        self._scratch = scratch
        self._limits = limits
        self._pruning = pruning
        self._entries = self._size = 0

    def unpack(self, path: str) -> Opened:
        """Unpack one archive, but not those inside it. Raise `BadArchive` if it is refused."""
        return Opened(self._unpacked(path), {}, self._size)

    def open_within(self, tree: Tree, depth: int = 1) -> Opened:
        """Replace each archive in the tree with a folder. A bad one does not affect the rest."""
        nodes: dict[str, Node] = {}
        faults: dict[str, str] = {}
        for name, node in tree.nodes.items():
            if not isinstance(node, File) or not is_archive(name):
                nodes[name] = node
                continue
            try:
                if depth >= self._limits.depth:
                    rule = Text(
                        "archives are nested more than {depth} deep", depth=self._limits.depth
                    )
                    raise past_limit(rule, "max_archive_depth")
                inner = self.open_within(self._unpacked(node.path), depth + 1)
            except BadArchive as fault:
                faults[name] = printable(str(fault))
                continue
            folder = _free_name(without_archive_suffix(name), name, tree, nodes)
            nodes |= {folder: Folder(), **inner.tree.placed_in(folder).nodes}
            faults |= {f"{folder}/{each}": fault for each, fault in inner.faults.items()}
        return Opened(Tree(nodes), faults, self._size)

    def _unpacked(self, path: str) -> Tree:
        """Return an archive's tree. A refused one leaves no files, and uses none of the limits."""
        folder = tempfile.mkdtemp(dir=self._scratch)
        entries, size = self._entries, self._size
        nodes: dict[str, Node] = {}
        try:
            for member in members_of(path):
                self._add(member, nodes, folder)
        except (*_DAMAGE, BadArchive, MemoryError, OSError) as cause:
            self._entries, self._size = entries, size
            shutil.rmtree(folder)
            raise _refusal(cause) from None
        return Tree(nodes)

    def _add(self, member: Member, nodes: dict[str, Node], folder: str) -> None:
        """Add a member to `nodes`, and store its content in `folder` if it is a file."""
        name, content = self._screened(member)
        if not name:
            return
        if content is not Omitted.CLUTTER or name not in nodes:  # all of venv/ is one entry
            self._count_entry()
        if not callable(content):
            nodes.setdefault(name, content)
            return
        stored = f"{folder}/{self._entries}"
        if self._is_wanted is None:
            self._write(content, stored)
            nodes[name] = File(stored, replaced_another=_differs(nodes.get(name), stored))
        elif is_archive(name) or self._is_wanted(name):
            self._add_independent(name, content, stored, nodes)
        else:
            raise Unwanted(name)

    def _add_independent(
        self, name: str, content: Content, stored: str, nodes: dict[str, Node]
    ) -> None:
        try:
            self._write(content, stored)
        except (*_DAMAGE, Damaged, OSError) as cause:
            if not isinstance(_refusal(cause), Damaged):
                raise
            nodes[name] = Omitted.DAMAGED
            return
        if _differs(nodes.get(name), stored):
            stem, suffix = posixpath.splitext(name)
            numbered = (f"{stem}~{number}{suffix}" for number in count(2))
            name = next(each for each in numbered if each not in nodes)
        nodes[name] = File(stored)

    def _screened(self, member: Member) -> Member:
        """Return a member under its name in the tree, and omitted if it must not be read."""
        if len(member.name) > _LONGEST_NAME:
            raise BadArchive(
                Text("a name in it has more than {most} characters", most=_LONGEST_NAME)
            )
        written = unicodedata.normalize("NFC", member.name).replace("\\", "/")
        parts = [part for part in written.split("/") if part not in ("", ".")]
        if ".." in parts or (parts and _ABSOLUTE.match(written)):
            return Member(written.replace("/", "\\"), Omitted.OUTSIDE)  # no `/`, so in no folder
        if cut := self._pruning.cut_at(parts):
            return Member(cut, Omitted.CLUTTER)
        return Member("/".join(parts), member.content)

    def _count_entry(self) -> None:
        self._entries += 1
        if self._entries > self._limits.entries:
            rule = Text("it has more than {entries} entries", entries=self._limits.entries)
            raise past_limit(rule, "max_archive_entries")

    def _write(self, content: Content, path: str) -> None:
        with open(path, "wb") as file:
            for block in content():
                self._size += len(block)
                if self._size > self._limits.size:
                    rule = Text("it unpacks to more than {size}", size=byte_size(self._limits.size))
                    raise past_limit(rule, "max_archive_size")
                file.write(block)


def _differs(earlier: Node | None, path: str) -> bool:
    """Return whether an earlier member of the same name was a file with other content."""
    return isinstance(earlier, File) and not filecmp.cmp(earlier.path, path, shallow=False)


def _free_name(plain: str, full: str, tree: Tree, opened: dict[str, Node]) -> str:
    """Return the folder for an archive's files: `work` for `work.zip`, unless that is taken.

    It is then the archive's full name, since its files must not replace any others.
    """
    is_taken = plain in opened or any(
        name.startswith(f"{plain}/") or name == plain for name in tree.nodes
    )
    return full if is_taken else plain


def _refusal(cause: BaseException) -> BaseException:
    """Return the `BadArchive` that an error stands for, or the error if it is the machine's."""
    if isinstance(cause, BadArchive):
        return cause
    if isinstance(cause, MemoryError):
        return BadArchive(Text("unpacking it takes too much memory"))
    # bz2 and gzip report damage as an OSError with no number, and a bad offset gives EINVAL.
    if isinstance(cause, OSError) and cause.errno not in (None, errno.EINVAL):
        return cause
    return damaged(cause)
