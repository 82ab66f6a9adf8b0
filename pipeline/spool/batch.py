"""A batch: the folder under `.work/` that holds some claimed inputs and their staged results.

.work/BATCH/in/NAME         a claimed input, under the name that it had in the inbox
.work/BATCH/copy/NAME       an input on its way from another filesystem
.work/BATCH/received        when the daemon first saw a program or an archive (one per batch)
.work/BATCH/overtaken       an empty file: a later version of its file is run first
.work/BATCH/progress        how far a long job is, from 0 to 1
.work/BATCH/staged/KEY.*    results and records, which count only once there is a plan
.work/BATCH/plan.json       the renames that publish them
"""

import hashlib
import os
import secrets
import shutil
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

from pipeline.spool.durability import flush, make_folders, write_file

WORK = ".work"
ARCHIVE = "_archive"


@dataclass(frozen=True)
class Batch:
    """The paths and small files of one batch. Its `id` starts with the date and time."""

    outbox: str
    id: str

    @classmethod
    def new(cls, outbox: str) -> "Batch":
        return cls(outbox, f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(4)}")

    @classmethod
    def all_in(cls, outbox: str) -> list["Batch"]:
        with suppress(FileNotFoundError), os.scandir(f"{outbox}/{WORK}") as entries:
            names = sorted(each.name for each in entries if each.is_dir(follow_symlinks=False))
            return [cls(outbox, name) for name in names if name[:8].isdigit()]
        return []

    @property
    def folder(self) -> str:
        return f"{self.outbox}/{WORK}/{self.id}"

    @property
    def archive(self) -> str:
        """The folder where its originals go, relative to the outbox."""
        return f"{ARCHIVE}/{self.id[:4]}-{self.id[4:6]}-{self.id[6:8]}/{self.id[9:]}"

    @property
    def superseded(self) -> str:
        """The folder where the results that it replaces go, relative to the outbox."""
        return f"{self.archive}.superseded"

    @property
    def inputs_folder(self) -> str:
        return f"{self.folder}/in"

    @property
    def plan_path(self) -> str:
        return f"{self.folder}/plan.json"

    def job_id(self, name: str) -> str:
        return f"{self.id}-{_key_of(name)}"

    def input_path(self, name: str) -> str:
        return f"{self.inputs_folder}/{name}"

    def copy_path(self, name: str) -> str:
        return f"{self.folder}/copy/{name}"

    def staged_path(self, name: str, suffix: str = "") -> str:
        return f"{self.folder}/staged/{_key_of(name)}{suffix}"

    def names(self) -> list[str]:
        """Return the sorted names of the files that it has claimed."""
        return _files_under(self.input_path(""))

    def copies(self) -> list[str]:
        """Return the sorted names of the files whose claim by copying has not ended."""
        return _files_under(self.copy_path(""))

    def note_received(self, received: float) -> None:
        """Store the wall-clock time at which the daemon first saw the batch's one file."""
        make_folders(self.folder)
        write_file(f"{self.folder}/received", [b"%f\n" % received])

    def received(self) -> float | None:
        """Return the time that `note_received` stored, or None."""
        return self._number_in("received")

    def note_overtaken(self) -> None:
        with suppress(OSError):  # the commit also compares the times of arrival
            write_file(f"{self.folder}/overtaken", [])

    @property
    def is_overtaken(self) -> bool:
        return os.path.exists(f"{self.folder}/overtaken")

    def note_progress(self, share: float) -> None:
        with suppress(OSError):  # it is only for show
            write_file(f"{self.folder}/progress", [b"%.3f\n" % share])

    def progress(self) -> float | None:
        """Return how far its job is, from 0 to 1, or None if the job has not said."""
        return self._number_in("progress")

    @property
    def awaits_turn(self) -> bool:
        """Whether it holds a program or an archive for which nothing is staged yet."""
        return self.received() is not None and not os.path.exists(f"{self.folder}/staged")

    def flush(self, flushed: Collection[str] = ()) -> None:
        """Sync the batch to disk. Files under the `flushed` folders are there already."""
        skipped, paths = tuple(f"{each}/" for each in flushed), [f"{self.outbox}/{WORK}"]
        for parent, _, files in os.walk(self.folder):
            if not f"{parent}/".startswith(skipped):
                paths += [f"{parent}/{each}" for each in files]
            paths.append(parent)
        flush(paths)

    def discard_staged(self) -> None:
        """Delete all that its jobs had made, so that they can be run again."""
        for path in (self.plan_path, f"{self.folder}/progress"):
            with suppress(FileNotFoundError):
                os.unlink(path)
        shutil.rmtree(f"{self.folder}/staged", ignore_errors=True)

    def split(self) -> list["Batch"]:
        """Move each input to a batch of its own, so that each is retried alone.

        Return the batches, this one first. If the disk is full, the remaining inputs stay here.
        """
        batches = [self]
        for name in self.names()[1:]:
            single = Batch.new(self.outbox)
            try:
                flush(make_folders(os.path.dirname(single.input_path(name))))
                os.rename(self.input_path(name), single.input_path(name))
                batches.append(single)
                flush(os.path.dirname(each.input_path(name)) for each in (single, self))
            except OSError:
                single.remove_if_empty()
                break
        return batches

    def remove_if_empty(self) -> None:
        """Delete the batch's folder, unless it still holds an input."""
        if not self.names() and not self.copies():
            shutil.rmtree(self.folder, ignore_errors=True)

    def remove_published(self) -> None:
        """Delete the folder of a batch whose plan is carried out, and whose jobs are in the log."""
        with suppress(FileNotFoundError):
            shutil.rmtree(self.folder)

    def _number_in(self, name: str) -> float | None:
        with suppress(OSError, ValueError), open(f"{self.folder}/{name}") as file:
            return float(file.read())
        return None


def _key_of(name: str) -> str:
    return hashlib.blake2s(os.fsencode(name), digest_size=6).hexdigest()


def _files_under(prefix: str) -> list[str]:
    paths = (os.path.join(at, file) for at, _, files in os.walk(prefix) for file in files)
    return sorted(path.removeprefix(prefix) for path in paths)
