"""Runs tasks on an existing dask.distributed cluster, whose workers share no files with us."""

import io
import logging
import shutil
import tarfile
import threading
import time
import uuid
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple, cast

from pipeline.errors import PipelineError, UsageError
from pipeline.messages.text import Text, joined
from pipeline.pool.local import Lost, Result, Task

_DISTRIBUTION = "contest-pipeline"
_CONNECT_SECONDS = 5
_POLL_SECONDS = 2
_NO_WORKER_SECONDS = 30
_unpacking = threading.Lock()


class _Kept(NamedTuple):
    value: object
    stack: ExitStack


class _Owner(NamedTuple):
    token: str
    thread: int


_kept: dict[_Owner, _Kept] = {}


def map_on_cluster(
    address: str,
    function: Callable[[Path, Task], Result],
    tasks: Sequence[Task],
    folder: Path,
    shortcoming: Callable[[], str | None],
    warn: Callable[[str], None],
) -> Iterator[tuple[Task, Result | Lost]]:
    """Run `function` on each task in the cluster, and yield each task with its result.

    `function` is given a copy of `folder`, which travels to each worker once. `shortcoming` runs on
    each worker, and returns why that worker cannot be used, or None.
    """
    token = f"pipeline-{uuid.uuid4().hex}"
    with _connected(address) as client:
        from distributed import wait

        workers = _Workers(client, shortcoming, warn)
        workers.refresh()
        if not workers.fit:
            said = Text("no worker of {address} can grade:", address=address)
            raise PipelineError(joined("\n  ", said, *workers.unfit_reasons()))
        # As a task rather than scattered data, it can be made again if its workers are lost.
        bundle = client.submit(bytes, _packed(folder), key=f"{token}-tests")
        left = dict(enumerate(tasks))
        try:
            while left:
                futures = {
                    client.submit(
                        _run, function, token, bundle, task, workers=sorted(workers.fit), pure=False
                    ): index
                    for index, task in left.items()
                }
                while futures and not workers.has_new_worker():
                    with suppress(TimeoutError):
                        wait(list(futures), _POLL_SECONDS, "FIRST_COMPLETED")
                    for future in [each for each in futures if each.done()]:
                        if future.cancelled():
                            raise PipelineError(
                                Text("the scheduler at {address} was lost", address=address)
                            )
                        result = _result_of(future)
                        yield left.pop(futures.pop(future)), result
                client.cancel(list(futures))
        finally:
            if client.status == "running":
                with suppress(OSError):
                    client.run(
                        _forget, token, workers=sorted(workers.connected_fit()), on_error="ignore"
                    )


class _Workers:
    """Tracks which workers can take our tasks. Dask does the rest."""

    def __init__(
        self, client: Any, shortcoming: Callable[[], str | None], warn: Callable[[str], None]
    ) -> None:
        self._client = client
        self._shortcoming = shortcoming
        self._warn = warn
        self._unfit: dict[str, str] = {}
        self._refreshed_at = self._had_worker_at = time.monotonic()
        self.fit: set[str] = set()

    def refresh(self) -> None:
        """Examine each worker that was not seen before, and warn of those that are unfit."""
        for worker in set(self._client.nthreads()) - self.fit - set(self._unfit):
            if reason := self._examine(worker):
                self._unfit[worker] = reason
                self._warn(
                    Text("worker {worker} is not used: {reason}", worker=worker, reason=reason)
                )
            else:
                self.fit.add(worker)
        self._refreshed_at = time.monotonic()

    def connected_fit(self) -> set[str]:
        return self.fit & set(self._client.nthreads())

    def has_new_worker(self) -> bool:
        """Return whether a fit worker has joined. Raise if there has long been no fit worker."""
        if time.monotonic() - self._refreshed_at < _POLL_SECONDS:
            return False
        known = len(self.fit)
        self.refresh()
        if self.connected_fit():
            self._had_worker_at = self._refreshed_at
        elif self._refreshed_at - self._had_worker_at > _NO_WORKER_SECONDS:
            raise PipelineError(
                Text("the cluster lost every worker that can grade; run it again to resume")
            )
        return len(self.fit) > known

    def unfit_reasons(self) -> list[Text]:
        return [joined(": ", *each) for each in self._unfit.items()] or [Text("it has none")]

    def _examine(self, worker: str) -> str | None:
        def ask(*call: Any) -> Any:
            return self._client.run(*call, workers=[worker], on_error="return")[worker]

        # The first question is one that a worker without this package can still answer.
        theirs, ours = ask(version, _DISTRIBUTION), version(_DISTRIBUTION)
        if isinstance(theirs, ImportError):
            return Text("{distribution} is not installed there", distribution=_DISTRIBUTION)
        if isinstance(theirs, str) and theirs != ours:
            return Text(
                "it has {distribution} {theirs}, and this is {ours}",
                distribution=_DISTRIBUTION,
                theirs=theirs,
                ours=ours,
            )
        reason = ask(self._shortcoming) if isinstance(theirs, str) else theirs
        if isinstance(reason, Exception):
            return Text("it failed to answer: {reason}", reason=repr(reason))
        return reason or None


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise UsageError(
            Text("a cluster needs the extra {distribution}[cluster]", distribution=_DISTRIBUTION)
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    warnings.filterwarnings("ignore", "Sending large graph")
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except (ValueError, TypeError, RuntimeError) as cause:
        raise UsageError(
            Text(
                "the cluster address {address} cannot be used: {cause}",
                address=address,
                cause=cause,
            )
        ) from None
    except OSError as cause:
        raise PipelineError(
            Text("no Dask scheduler answers at {address}: {cause}", address=address, cause=cause)
        ) from None
    try:
        yield client
    except PipelineError:
        raise
    except Exception as cause:  # Dask reports a lost connection in many ways
        raise PipelineError(
            Text("the cluster at {address} failed: {cause}", address=address, cause=repr(cause))
        ) from cause
    finally:
        with suppress(OSError):
            client.close(timeout=_CONNECT_SECONDS)


def _result_of(future: Any) -> Any:
    try:
        return future.result()
    except Exception as cause:
        return Lost(f"{type(cause).__name__}: {cause}")


def _packed(folder: Path) -> bytes:
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=1) as archive:
        archive.add(folder, ".")
    return packed.getvalue()


def _run(function: Callable[[Path, Task], Result], token: str, bundle: bytes, task: Task) -> Result:
    from distributed import get_worker

    folder = Path(get_worker().local_directory, token)
    with _unpacking:
        if not folder.exists():
            partial = folder.with_suffix(".partial")
            with tarfile.open(fileobj=io.BytesIO(bundle)) as archive:
                # Python before 3.11.4 has no filters; the archive is our own in any case.
                archive.extraction_filter = getattr(tarfile, "data_filter", None)
                archive.extractall(partial)
            partial.rename(folder)
    return function(folder, task)


def kept(folder: Path, make: Callable[[], AbstractContextManager[Result]]) -> Result:
    """Return this worker thread's own value from `make`, which is entered on first use.

    The value lives from the thread's first task with `folder` until all those tasks have ended.
    """
    key = _Owner(folder.name, threading.get_ident())
    if key not in _kept:
        stack = ExitStack()
        _kept[key] = _Kept(stack.enter_context(make()), stack)
    return cast(Result, _kept[key].value)


def _forget(token: str, dask_worker: Any) -> None:
    for key in [each for each in list(_kept) if each.token == token]:
        _kept.pop(key).stack.close()
    shutil.rmtree(Path(dask_worker.local_directory, token), ignore_errors=True)
