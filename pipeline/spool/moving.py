"""Takes the unfinished jobs out of an outbox that was renamed while they were in progress."""

import os
import shutil

from pipeline.spool.batch import Batch
from pipeline.spool.commit import read_plan
from pipeline.spool.durability import flush, make_folders


def bring_over(old: str, new: str) -> int:
    """Move the claimed files of the outbox `old` into `new`, and return how many there were.

    A batch that has a plan stays, since some of its results may be published in `old` already.
    """
    count = 0
    for batch in Batch.all_in(old):
        if read_plan(batch):
            continue
        # A worker that wrote on after the rename has made a batch of the same id in `new`.
        target = Batch(new, batch.id)
        if received := batch.received():
            target.note_received(received)
        for under in ("in", "copy"):
            for name in batch.names(under):
                path = f"{target.folder}/{under}/{name}"
                flush(make_folders(os.path.dirname(path)))
                shutil.move(f"{batch.folder}/{under}/{name}", path)
                count += 1
        target.flush()
        batch.remove()
    return count
