"""Lists and opens the inbox's files. Anyone may write there, so no link is ever followed."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from pipeline.errors import OUT_OF_DESCRIPTORS
from pipeline.messages.foreign import system_reason
from pipeline.messages.text import Text
from pipeline.reading.strays import is_left_by_ide, is_stray

_DEEPEST = 64  # the standard library walks folders by recursion
_DOWNLOADS = (".part", ".crdownload")
_EXECUTABLES = (b"\x7fELF", b"MZ\x90\0", b"\xcf\xfa\xed\xfe")  # Linux, Windows and macOS
_FOLDER = os.O_RDONLY | os.O_DIRECTORY
_SPECIAL = {
    stat.S_IFLNK: Text("a symbolic link"),
    stat.S_IFIFO: Text("a FIFO"),
    stat.S_IFSOCK: Text("a socket"),
    stat.S_IFDIR: Text("a folder"),
}


class Signature(NamedTuple):
    """A file's identity, which changes whenever its content, owner or permissions may have."""

    inode: int
    size: int
    modified_ns: int
    changed_ns: int

    @classmethod
    def of(cls, status: os.stat_result) -> "Signature":
        return cls(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


class Unusable(Exception):
    """The file cannot be taken as it is now; the message says why."""


@dataclass
class Listing:
    """What one scan of the inbox found, as paths relative to it."""

    files: list[str] = field(default_factory=list)  # all that is not a folder, links included
    folders: list[str] = field(default_factory=list)
    unreadable: dict[str, str] = field(default_factory=dict)  # folders, each with the reason
    downloads: list[str] = field(default_factory=list)  # a browser's unfinished files


@dataclass
class DroppedFile:
    """An open regular file of the inbox."""

    name: str
    folder: int  # the descriptor of its folder
    descriptor: int
    status: os.stat_result
    folders: list[os.stat_result]  # from the inbox down to `folder`

    def is_executable(self) -> bool:
        """Return whether this is a compiled program whose name, like `a.out`, does not say so."""
        is_plainly_named = os.path.splitext(self.name)[1] in ("", ".out", ".bin")
        return is_plainly_named and os.pread(self.descriptor, 4, 0) in _EXECUTABLES


def sender_of(name: str) -> str:
    """Return the top folder of the inbox that a file lies in, or "" if it is in none."""
    top, is_in_folder, _ = name.partition("/")
    return top if is_in_folder else ""


def without_sender(name: str) -> str:
    """Return a file's path within its sender's folder: `ex1/main.c` for `ana/ex1/main.c`."""
    return name.partition("/")[2] or name


def list_inbox(inbox: str, top: str = "") -> Listing:
    """List the inbox at every depth, or only one `top` folder of it."""
    listing = Listing()
    pending = [f"{top}/" if top else ""]
    while pending:
        prefix = pending.pop()
        try:
            with open_folder(inbox, prefix) as folder, os.scandir(folder) as entries:
                for entry in entries:
                    name = prefix + entry.name
                    if is_stray(entry.name) or is_left_by_ide(entry.name, is_at_top=not prefix):
                        if name.endswith(_DOWNLOADS):
                            listing.downloads.append(name)
                    elif not entry.is_dir(follow_symlinks=False):
                        listing.files.append(name)
                    elif name.count("/") < _DEEPEST:
                        listing.folders.append(name)
                        pending.append(name + "/")
                    else:
                        listing.unreadable[name + "/"] = Text(
                            "it is more than {deepest} folders deep", deepest=_DEEPEST
                        )
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            if error.errno in OUT_OF_DESCRIPTORS:
                raise
            listing.unreadable[prefix or "./"] = Text(
                "the folder cannot be read: {reason}", reason=system_reason(error)
            )
    return listing


@contextmanager
def open_folder(inbox: str, path: str, passed: list[os.stat_result] | None = None) -> Iterator[int]:
    """Open a folder within the inbox without following links, and yield its descriptor.

    The status of each folder on the way is appended to `passed`.
    """
    passed = [] if passed is None else passed
    folder = os.open(inbox, _FOLDER)
    try:
        passed.append(os.fstat(folder))
        for part in filter(None, path.split("/")):
            folder, parent = os.open(part, _FOLDER | os.O_NOFOLLOW, dir_fd=folder), folder
            os.close(parent)
            passed.append(os.fstat(folder))
        yield folder
    finally:
        os.close(folder)


@contextmanager
def open_dropped(inbox: str, name: str) -> Iterator[DroppedFile | None]:
    """Open a file of the inbox. Yield None if it is gone, or is briefly held by a lease.

    Raise `Unusable` if it cannot be read or is not a regular file.
    """
    path, _, base = name.rpartition("/")
    with ExitStack() as opened:
        dropped, passed = None, list[os.stat_result]()
        try:
            folder = opened.enter_context(open_folder(inbox, path, passed))
            _require_regular(os.stat(base, dir_fd=folder, follow_symlinks=False))
            descriptor = os.open(base, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
            opened.callback(os.close, descriptor)
            dropped = DroppedFile(name, folder, descriptor, os.fstat(descriptor), passed)
            _require_regular(dropped.status)
        except OSError as error:
            if error.errno in OUT_OF_DESCRIPTORS:
                raise
            if error.errno not in (errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.EAGAIN):
                raise Unusable(
                    Text("it cannot be read: {reason}", reason=system_reason(error))
                ) from None
        yield dropped


def is_drop(inbox: str, name: str) -> bool:
    """Return whether the file still exists and counts as handed in.

    A compiled program does not count, and neither does an empty file within a folder.
    """
    with suppress(Unusable), open_dropped(inbox, name) as file:
        if file is None or file.is_executable():
            return False
        return file.status.st_size > 0 or not sender_of(name)
    return True


def _require_regular(status: os.stat_result) -> None:
    if not stat.S_ISREG(status.st_mode):
        kind = _SPECIAL.get(stat.S_IFMT(status.st_mode), Text("a device"))
        raise Unusable(Text("it is {kind}, and only regular files are read", kind=kind))
