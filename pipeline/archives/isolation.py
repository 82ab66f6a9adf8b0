"""Unpacks in worker processes, where an archive bomb can take only so much memory and time."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from pipeline.archives.limits import ArchiveLimits
from pipeline.archives.members import BadArchive
from pipeline.archives.names import is_archive
from pipeline.archives.pruning import Pruning
from pipeline.archives.tree import Tree
from pipeline.archives.unpacking import Opened, Unpacker, Unwanted
from pipeline.errors import PipelineError, is_shortage
from pipeline.machine import IS_LINUX
from pipeline.messages.display import printable
from pipeline.messages.foreign import cause_of
from pipeline.messages.text import Text, joined
from pipeline.pool.local import Lost, limit_cpu, limit_memory, map_locally

_SPARE_MEMORY = 1 << 30
_LEAST_CPU_SECONDS = 60
_SLOWEST_BYTES_A_SECOND = 16 << 20


def unpack(path: str, name: str, scratch: Path, limits: ArchiveLimits, pruning: Pruning) -> Opened:
    """Unpack one archive, but not those inside it. Raise `BadArchive` if it is refused."""
    return _isolated(lambda: Unpacker(scratch, limits, pruning).unpack(path), name, limits)


def unpack_loose_files(
    path: str, name: str, scratch: Path, limits: ArchiveLimits, is_wanted: Callable[[str], bool]
) -> Opened:
    """Unpack an archive of independent files, and the archives inside it.

    A damaged file costs only itself. The tree is empty if any file's name is not wanted.
    """

    def work() -> Opened:
        unpacker = Unpacker(scratch, limits, Pruning(), is_wanted)
        try:
            return unpacker.open_within(unpacker.unpack(path).tree)
        except Unwanted as found:
            return Opened(Tree(), {}, 0, unwanted=str(found))

    return _isolated(work, name, limits)


def _isolated(work: Callable[[], Opened], name: str, limits: ArchiveLimits) -> Opened:
    """Do `work` in a bounded worker. Raise an error that names the archive if it fails."""
    ((_, result),) = map_locally(lambda _: _bounded(work, limits), [name], 1)
    if isinstance(result, OSError):
        raise PipelineError(
            printable(
                Text("{name} could not be unpacked: {reason}", name=name, reason=cause_of(result))
            )
        )
    if isinstance(result, Opened):
        return result
    raise BadArchive(printable(joined(": ", name, _reason(result))))


def open_each(
    trees: Sequence[Tree], scratch: Path, limits: ArchiveLimits, pruning: Pruning, workers: int
) -> Iterator[tuple[int, Opened]]:
    """Unpack the archives within each tree, and yield its index and result as it finishes.

    Trees with no archive are skipped. The limits apply to each tree separately.
    """

    def work(index: int) -> Opened | BadArchive | OSError:
        return _bounded(
            lambda: Unpacker(scratch, limits, pruning).open_within(trees[index]), limits
        )

    packed = [index for index, tree in enumerate(trees) if any(map(is_archive, tree.files))]
    for index, result in map_locally(work, packed, workers):
        if isinstance(result, OSError):
            raise PipelineError(
                Text("an archive could not be unpacked: {reason}", reason=cause_of(result))
            )
        if not isinstance(result, Opened):
            archives = set(filter(is_archive, trees[index].files))
            faults = dict.fromkeys(sorted(archives), _reason(result))
            result = Opened(trees[index].without(archives), faults, 0)
        yield index, result


def unpack_wanted(
    archives: Mapping[str, str],
    is_wanted: Callable[[str, Tree], bool],
    scratch: Path,
    limits: ArchiveLimits,
    pruning: Pruning,
    workers: int,
) -> Iterator[tuple[str, Opened]]:
    """Yield the name and the content of each archive that `is_wanted`, and keep no other.

    `archives` are paths on disk, by name. One that holds only another stands for that other. One
    that cannot be unpacked is not wanted.
    """

    def innermost(name: str, folder: Path) -> Opened:
        unpacker = Unpacker(folder, limits, pruning)
        opened = unpacker.unpack(archives[name])
        for _ in range(1, limits.depth):
            files = opened.tree.files
            if len(files) == 1 and is_archive(inner := min(files)):
                opened = unpacker.unpack(files[inner])
        return opened

    def work(name: str) -> Opened | None:
        folder = Path(tempfile.mkdtemp(dir=scratch))
        opened = _bounded(lambda: innermost(name, folder), limits)
        if isinstance(opened, Opened) and is_wanted(name, opened.tree):
            return opened
        shutil.rmtree(folder)
        return None

    results = map_locally(work, archives, workers)
    return ((name, result) for name, result in results if isinstance(result, Opened))


def _bounded(work: Callable[[], Opened], limits: ArchiveLimits) -> Opened | BadArchive | OSError:
    """Limit this process's memory and CPU time, then return the result or the error of `work`.

    An `OSError` is the machine's fault, and not the archive's. A shortage is raised.
    """
    if IS_LINUX:  # elsewhere, this is no worker
        limit_memory(_SPARE_MEMORY)
        limit_cpu(_LEAST_CPU_SECONDS + limits.size / _SLOWEST_BYTES_A_SECOND)
    try:
        return work()
    except (BadArchive, OSError) as fault:
        if is_shortage(fault):
            raise
        return fault


def _reason(failure: BadArchive | Lost) -> str:
    if isinstance(failure, Lost):
        return Text("it could not be unpacked: {reason}", reason=failure.reason)
    return str(failure)
