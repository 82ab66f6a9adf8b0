"""Takes a file out of the inbox, into a place from which a restart recovers it.

On one filesystem this is a rename. Across two, it is: copy, hide the source under a name that
only this job has, move the copy into place, delete the source. The hidden name tells a restart
whether the copy counts.
"""

import ctypes
import errno
import os
import secrets
import shutil
from contextlib import suppress

from pipeline.messages.foreign import system_reason
from pipeline.messages.text import Text
from pipeline.reading.source import Source
from pipeline.spool.batch import Batch
from pipeline.spool.durability import flush, make_folders, sync, write_file
from pipeline.spool.inbox import DroppedFile, Signature, Unusable, open_folder
from pipeline.spool.writers import Writer, is_lease_broken, lease

_LONGEST_PATH = 3800  # PATH_MAX, less what the archive and a result's name add
_KEPT_OF_A_NAME = 60  # characters of up to 4 bytes, so that a prefix fits within 255
_AT_FDCWD, _RENAME_NOREPLACE = -100, 1
_libc = ctypes.CDLL(None, use_errno=True)


def claim(dropped: DroppedFile, batch: Batch, is_evidence: bool) -> bool:
    """Move a dropped file into the batch, and return whether that was done.

    A file that changed since it was opened stays in the inbox. With `is_evidence`, the file is
    evidence for a grade: if another user owns it, it is copied, since that user could otherwise
    reopen and edit it.
    """
    target = batch.input_path(dropped.name)
    if len(os.fsencode(target)) > _LONGEST_PATH:
        raise Unusable(Text("its path is too long for the outbox"))
    make_folders(os.path.dirname(target))
    is_theirs = is_evidence and dropped.status.st_uid != os.geteuid()
    # Through another hard link, the archived original could still be edited.
    if dropped.status.st_nlink == 1 and not is_theirs:
        try:
            return _move_unchanged(dropped, target, None)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
    return _claim_by_copying(dropped, batch)


def _claim_by_copying(dropped: DroppedFile, batch: Batch) -> bool:
    copy = batch.copy_path(dropped.name)
    changed = make_folders(os.path.dirname(copy))
    write_file(copy, Source(dropped.descriptor).blocks())
    os.utime(copy, ns=(dropped.status.st_atime_ns, dropped.status.st_mtime_ns))
    flush([copy, os.path.dirname(copy), *changed, os.path.dirname(batch.folder)])
    hidden = _hidden_name(batch, dropped.name)
    is_ours = False
    try:
        is_ours = _move_unchanged(dropped, hidden, dropped.folder)
    finally:
        if not is_ours:
            os.unlink(copy)
    if is_ours:
        _finish_copy(batch, dropped.name, dropped.folder)
    return is_ours


def lacks_room_to_claim(dropped: DroppedFile, outbox: str) -> bool:
    """Return whether claiming the file could need a copy that takes over half the free space."""
    is_copied = dropped.status.st_nlink > 1 or _mount_of(dropped.folder) != _mount_of(outbox)
    return is_copied and 2 * dropped.status.st_size > shutil.disk_usage(outbox).free


def finish_claims(inbox: str, batch: Batch) -> None:
    """Complete or undo the copies that a crash interrupted."""
    for name in {*batch.copies(), *batch.names()}:
        with suppress(FileNotFoundError), open_folder(inbox, os.path.dirname(name)) as folder:
            os.stat(_hidden_name(batch, name), dir_fd=folder, follow_symlinks=False)
            _finish_copy(batch, name, folder)
        with suppress(FileNotFoundError):
            os.unlink(batch.copy_path(name))


def _finish_copy(batch: Batch, name: str, folder: int) -> None:
    """Move a copy into place, and delete its source, which lies hidden in `folder`."""
    sync(folder)
    copy, target = batch.copy_path(name), batch.input_path(name)
    if os.path.exists(copy):
        make_folders(os.path.dirname(target))
        os.rename(copy, target)
    steps = name.split("/")[:-1]
    flush([batch.folder, *(batch.input_path("/".join(steps[:n])) for n in range(len(steps) + 1))])
    os.unlink(_hidden_name(batch, name), dir_fd=folder)
    sync(folder)


def _move_unchanged(dropped: DroppedFile, target: str, target_folder: int | None) -> bool:
    """Rename a file, and return True, unless it has changed or someone is writing to it."""
    base = os.path.basename(dropped.name)
    with lease(dropped.descriptor) as writer:
        try:
            now = os.stat(base, dir_fd=dropped.folder, follow_symlinks=False)
            if writer is Writer.OPEN or Signature.of(now) != Signature.of(dropped.status):
                return False
            os.rename(base, target, src_dir_fd=dropped.folder, dst_dir_fd=target_folder)
        except FileNotFoundError:
            return False
        except OSError as error:
            is_refused = error.errno in (errno.EACCES, errno.EPERM, errno.EBUSY, errno.EROFS)
            if is_refused and (target_folder or os.access(os.path.dirname(target), os.W_OK)):
                raise Unusable(
                    Text("it cannot be moved: {reason}", reason=system_reason(error))
                ) from None
            raise
        moved = os.stat(target, dir_fd=target_folder, follow_symlinks=False)
        has_new_writer = writer is Writer.NONE and is_lease_broken(dropped.descriptor)
        if moved.st_ino == now.st_ino and not has_new_writer:
            return True
        # The file was replaced during the move, or a writer opened it and would write to it here.
        _put_back(target, target_folder, base, dropped.folder)
        return False


def _put_back(source: str, source_folder: int | None, name: str, folder: int) -> None:
    """Move a file back to the inbox, since it is not the one that was checked.

    If another file has taken its name meanwhile, it gets a new name.
    """
    origin = _AT_FDCWD if source_folder is None else source_folder
    old, new = os.fsencode(source), os.fsencode(name)
    if _libc.renameat2(origin, old, folder, new, _RENAME_NOREPLACE) != 0:
        if source_folder is not None or ctypes.get_errno() == errno.EEXIST:
            name = f"{secrets.token_hex(6)}-{name[-_KEPT_OF_A_NAME:]}"
        os.rename(source, name, src_dir_fd=source_folder, dst_dir_fd=folder)


def _hidden_name(batch: Batch, name: str) -> str:
    return f".pipeline-{batch.job_id(name)}"


def _mount_of(folder: int | str) -> str:
    """Return the folder's mount id. A rename fails even between two mounts of one filesystem."""
    descriptor = os.dup(folder) if isinstance(folder, int) else os.open(folder, os.O_PATH)
    try:
        with open(f"/proc/self/fdinfo/{descriptor}") as facts:
            return next((line for line in facts if line.startswith("mnt_id")), "")
    finally:
        os.close(descriptor)
