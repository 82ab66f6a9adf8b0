"""Takes the unfinished jobs out of an outbox that was renamed while they were in progress."""

import os
import shutil

from pipeline.spool.batch import Batch
from pipeline.spool.commit import read_plan
from pipeline.spool.durability import flush, make_folders


def move_claimed_files(old: str, new: str) -> int:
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
        moves = {batch.input_path(name): target.input_path(name) for name in batch.names()}
        moves |= {batch.copy_path(name): target.copy_path(name) for name in batch.copies()}
        for source, path in moves.items():
            flush(make_folders(os.path.dirname(path)))
            shutil.move(source, path)
        count += len(moves)
        target.flush()
        batch.remove_if_empty()
    return count
