"""Says what is at fault when the machine refuses the daemon something."""

import errno
import os
import tempfile
from pathlib import PurePath

from pipeline.errors import OUT_OF_DESCRIPTORS
from pipeline.jobs.context import JobContext
from pipeline.messages.foreign import cause_of, system_reason
from pipeline.messages.text import Text, joined

_LEAST_ROOM = 64 << 10  # bytes; a filesystem with less is full


def explain(fault: OSError, context: JobContext) -> str:
    """Return a reason that names the limit or the folder at fault."""
    cause = cause_of(fault)
    if fault.errno in (*OUT_OF_DESCRIPTORS, errno.EFBIG):  # no folder is to blame
        return cause
    temporary = tempfile.gettempdir()
    reasons = {  # the temporary folder is last, since it may hold the others
        context.outbox: Text("the outbox cannot be written: {cause}", cause=cause),
        context.inbox: Text("the inbox cannot be used: {cause}", cause=cause),
        temporary: temporary_trouble(temporary, system_reason(fault)),
    }
    paths = [each for each in (fault.filename, fault.filename2) if isinstance(each, str | PurePath)]
    named = (top for top in reasons if any(PurePath(each).is_relative_to(top) for each in paths))
    folder = next(named, None) or next(filter(disk_trouble, reasons), None)
    return reasons[folder] if folder else Text("the machine refused: {cause}", cause=cause)


def temporary_trouble(folder: str, reason: str) -> Text:
    """Return the message for a temporary folder that cannot be used."""
    cause = joined(": ", folder, reason)
    return Text("the temporary folder (TMPDIR) cannot be used: {cause}", cause=cause)


def disk_trouble(folder: str) -> str | None:
    """Return why a folder's filesystem cannot be written, or None if it can."""
    if not os.path.isdir(folder):
        return None
    disk = os.statvfs(folder)
    if disk.f_flag & os.ST_RDONLY:
        return Text("its filesystem is read-only")
    # A filesystem that does not count its blocks, or its files, reports none of them.
    lacks_blocks = disk.f_bavail * disk.f_frsize < _LEAST_ROOM
    lacks_files = disk.f_files > 0 and disk.f_favail == 0
    is_full = disk.f_blocks > 0 and (lacks_blocks or lacks_files)
    return Text("its filesystem is full") if is_full else None
