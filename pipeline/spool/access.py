"""Checks and grants permissions, so that the daemon does not lend its own access to others.

The daemon can read more than those who drop files, and nothing says who put a file in the inbox. So
a file is taken only if all who could have put it there, by a link or by moving it or a folder
around it, could also read it.
"""

import os
import pwd
import stat
import struct
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from pipeline.messages.text import Text
from pipeline.spool.inbox import DroppedFile, Unusable, sender_of

_ACL = "system.posix_acl_access"
_ACL_VERSION, _NO_ID = 2, 0xFFFFFFFF
_OWNER, _USER, _GROUP, _MASK, _OTHERS = 0x01, 0x02, 0x04, 0x10, 0x20


class _AclEntry(NamedTuple):
    tag: int
    permissions: int
    id: int = _NO_ID


def check_access(dropped: DroppedFile) -> None:
    """Raise `Unusable` unless everyone who could have dropped this file could also read it."""
    file, (inbox, *folders) = dropped.status, dropped.folders
    nearest = folders[-1] if folders else inbox
    is_own_link = file.st_uid == nearest.st_uid != 0
    if file.st_nlink > 1 and not file.st_mode & stat.S_IROTH and not is_own_link:
        raise Unusable(Text("it is a hard link to a private file; drop a copy"))
    # Moving a folder needs the right to write in it, so whoever moved one into the inbox is
    # among that folder's writers. The inbox's writers matter only for a file at its top.
    steps = [(folder, holder) for at, folder in enumerate(folders) for holder in folders[:at]]
    steps += [(file, holder) for holder in folders or [inbox]]
    if not all(_is_open_to_writers_of(holder, entry) for entry, holder in steps):
        raise Unusable(
            Text(
                "someone who cannot read it could have put it here; drop a copy, or let all read it"
            )
        )


def guest_of(inbox: str, name: str) -> int | None:
    """Return the uid of the student who owns the file's top folder, or None.

    A student is anyone other than root, the daemon's user and the members of the daemon's group.
    """
    if not (sender := sender_of(name)):
        return None
    with suppress(OSError):
        owner = os.lstat(f"{inbox}/{sender}").st_uid
        if not _is_trusted(owner) and os.getegid() not in _groups_of(owner):
            return owner
    return None


def let_read(paths: Iterable[str], user: int) -> None:
    """Let `user` read the paths, by an ACL, and ignore failures.

    On a filesystem without ACLs the user gets nothing, and `doctor` says so.
    """
    for path in paths:
        with suppress(OSError):
            set_reader(path, user)


def set_reader(path: str, user: int) -> None:
    """Set an ACL that lets `user` read `path` and shuts out all but its owner and group."""
    mode = os.lstat(path).st_mode
    theirs, groups = 0o5 if stat.S_ISDIR(mode) else 0o4, mode >> 3 & 0o7
    entries = [
        _AclEntry(_OWNER, mode >> 6 & 0o7),
        _AclEntry(_USER, theirs, user),
        _AclEntry(_GROUP, groups),
        _AclEntry(_MASK, groups | theirs),
        _AclEntry(_OTHERS, 0),
    ]
    packed = struct.pack("<I", _ACL_VERSION) + b"".join(struct.pack("<HHI", *e) for e in entries)
    os.setxattr(path, _ACL, packed, follow_symlinks=False)


def _is_open_to_writers_of(holder: os.stat_result, entry: os.stat_result) -> bool:
    """Return whether all who can write in the folder `holder` can read `entry`."""
    if not _is_trusted(holder.st_uid) and not _can_read(holder.st_uid, entry):
        return False
    is_public = bool(holder.st_mode & stat.S_IWOTH)
    is_shared = is_public or (bool(holder.st_mode & stat.S_IWGRP) and holder.st_gid != 0)
    if not is_shared or _allows(entry, stat.S_IROTH) or entry.st_uid == os.geteuid() != 0:
        return True
    if entry.st_gid != holder.st_gid:
        return False
    was_made_here = bool(holder.st_mode & stat.S_ISGID)  # what is moved in keeps another group
    return was_made_here or (not is_public and _allows(entry, stat.S_IRGRP))


def _can_read(user: int, entry: os.stat_result) -> bool:
    if entry.st_uid == user:
        return True
    return _allows(entry, stat.S_IRGRP if entry.st_gid in _groups_of(user) else stat.S_IROTH)


def _allows(entry: os.stat_result, read_bit: int) -> bool:
    """Return whether the mode has `read_bit` and, for a folder, the matching search bit."""
    wanted = read_bit | read_bit >> 2 if stat.S_ISDIR(entry.st_mode) else read_bit
    return entry.st_mode & wanted == wanted


def _is_trusted(user: int) -> bool:
    return user in (0, os.geteuid())


def _groups_of(user: int) -> list[int]:
    with suppress(KeyError):
        account = pwd.getpwuid(user)
        return os.getgrouplist(account.pw_name, account.pw_gid)
    return []
