"""Forked workers with a pipe each, so that one's death or silence costs only its own task."""

import ctypes
import gc
import multiprocessing
import os
import signal
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Generic, Self, TypeVar

from pipeline.errors import is_shortage
from pipeline.machine import IS_LINUX
from pipeline.messages.text import Text, joined

Task = TypeVar("Task")
Result = TypeVar("Result")
_PR_SET_PDEATHSIG = 1


@dataclass(frozen=True)
class Lost:
    """Stands for the result of a task whose worker died, raised or ran out of time."""

    reason: str
    timed_out: bool = False
    shortage: BaseException | None = None


@dataclass(eq=False)
class _Worker:
    process: BaseProcess
    pipe: Connection

    def kill(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


@dataclass(frozen=True)
class _Running(Generic[Task]):
    task: Task
    began: float  # on the monotonic clock
    deadline: float


class Workers(Generic[Task, Result]):
    """A pool of forked workers that each call `function` on one task at a time.

    The function is inherited by forking, so only tasks and results are pickled. Each worker calls
    `finish` before it ends.
    """

    def __init__(
        self, function: Callable[[Task], Result], finish: Callable[[], None] | None = None
    ) -> None:
        self._function = function
        self._finish = finish
        self._idle: list[_Worker] = []
        self._busy: dict[_Worker, _Running[Task]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End every worker, and with it any task that still runs."""
        for worker in self._idle:
            (worker.process.terminate if self._finish else worker.process.kill)()
        for worker in self._busy:
            worker.process.terminate()  # first, a moment to remove its temporary files
        deadline = time.monotonic() + 1
        for worker in (*self._idle, *self._busy):
            wait([worker.process.sentinel], max(0, deadline - time.monotonic()))
            worker.kill()
        self._idle, self._busy = [], {}

    @property
    def running(self) -> list[Task]:
        return [each.task for each in self._busy.values()]

    def ages(self) -> dict[Task, float]:
        """Return how many seconds each task has been running."""
        return {each.task: time.monotonic() - each.began for each in self._busy.values()}

    def cancel(self, task: Task) -> None:
        """Kill the worker of a running task, which then has no result."""
        worker = next(worker for worker, each in self._busy.items() if each.task is task)
        worker.kill()
        del self._busy[worker]

    def shrink_to(self, size: int) -> bool:
        """Kill idle workers while there are more than `size` in all. Return whether any was."""
        surplus = self._idle[: max(0, len(self._idle) + len(self._busy) - size)]
        for worker in surplus:
            worker.kill()
            self._idle.remove(worker)
        return bool(surplus)

    def keep_one_ready(self) -> None:
        """Fork a worker now, and not when the first task comes."""
        self._idle.append(self._fork())

    def start(self, task: Task, timeout: float = inf) -> None:
        """Give a task to an idle worker, or to a new one. The caller limits how many run."""
        while True:
            worker = self._idle.pop() if self._idle else self._fork()
            try:
                worker.pipe.send(task)
            except OSError:  # it died while idle
                worker.kill()
            else:
                now = time.monotonic()
                self._busy[worker] = _Running(task, now, now + timeout)
                return

    def collect(self, timeout: float, wake: int | None = None) -> list[tuple[Task, Result | Lost]]:
        """Return the tasks that have ended, each with its result.

        It first waits until a task ends, `timeout` passes, or the descriptor `wake` is readable.
        """
        soonest = min((each.deadline for each in self._busy.values()), default=inf)
        timeout = max(0, min(timeout, soonest - time.monotonic()))
        watched = [each for w in self._busy for each in (w.pipe, w.process.sentinel)]
        ready = wait(watched if wake is None else [*watched, wake], timeout)
        finished: list[tuple[Task, Result | Lost]] = []
        for worker, running in list(self._busy.items()):
            task = running.task
            if worker.pipe in ready or worker.process.sentinel in ready:
                finished.append((task, self._receive(worker)))
            elif time.monotonic() >= running.deadline:
                worker.kill()
                finished.append((task, Lost(Text("it ran out of time"), timed_out=True)))
            else:
                continue
            del self._busy[worker]
        return finished

    def _receive(self, worker: _Worker) -> Result | Lost:
        try:
            if not worker.pipe.poll():
                raise EOFError
            result: Result | Lost = worker.pipe.recv()
        except (EOFError, OSError):
            worker.process.join(1)
            worker.kill()
            code = worker.process.exitcode or 0
            if code < 0:
                return Lost(Text("its worker died (signal {number})", number=-code))
            return Lost(Text("its worker died (status {status})", status=code))
        self._idle.append(worker)
        return result

    def _fork(self) -> _Worker:
        context = multiprocessing.get_context("fork")
        ours, theirs = context.Pipe()
        process = context.Process(target=self._serve, args=(theirs, os.getpid()))
        # Until the child has its own handlers, a signal would run ours there.
        handled = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}
        held = signal.pthread_sigmask(signal.SIG_BLOCK, handled)
        try:
            process.start()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, held)
        theirs.close()
        return _Worker(process, ours)

    def _serve(self, pipe: Connection, parent: int) -> None:
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        gc.freeze()  # or a collection would copy every page that we share with the parent
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt, EOFError, BrokenPipeError):
            signal.pthread_sigmask(signal.SIG_SETMASK, ())
            while os.getppid() == parent:
                task = pipe.recv()
                try:
                    pipe.send(self._function(task))
                except Exception as cause:
                    pipe.send(_lost_to(cause))
        signal.signal(signal.SIGTERM, signal.SIG_IGN)  # both its group and its parent may send one
        if self._finish:
            self._finish()


def _lost_to(cause: Exception) -> Lost:
    reason = joined(": ", type(cause).__name__, cause)
    return Lost(reason, shortage=cause if is_shortage(cause) else None)


def limit_cpu(seconds: float) -> None:
    """Kill this worker after so many more seconds of CPU time, even inside a library's call."""
    signal.setitimer(signal.ITIMER_PROF, seconds)


def limit_memory(spare_bytes: int) -> None:
    """Let this worker take only so much more memory, and leave no core file if it then crashes."""
    import resource

    with open("/proc/self/statm") as statm:
        most = int(statm.read().split()[0]) * resource.getpagesize() + spare_bytes
    ceiling = resource.getrlimit(resource.RLIMIT_AS)[1]
    if ceiling == resource.RLIM_INFINITY or ceiling > most:
        resource.setrlimit(resource.RLIMIT_AS, (most, ceiling))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def map_locally(
    function: Callable[[Task], Result],
    tasks: Iterable[Task],
    workers: int,
    finish: Callable[[], None] | None = None,
    timeout: float = inf,
    retries: bool = True,
    meanwhile: Iterable[Callable[[], object]] = (),
) -> Iterator[tuple[Task, Result | Lost]]:
    """Yield each task with its result, as they end. With `retries`, a lost one is tried again.

    While it would otherwise wait, this process calls what is in `meanwhile`, as far as it gets.
    Off Linux, nothing is forked: the tasks run in this process, in turn.
    """
    if not IS_LINUX:
        yield from ((task, function(task)) for task in tasks)
        return
    waiting, chores = deque((task, retries) for task in tasks), deque(meanwhile)
    with Workers[tuple[Task, bool], Result](lambda attempt: function(attempt[0]), finish) as pool:
        finished: list[tuple[Task, Result | Lost]] = []
        while waiting or pool.running or finished:
            while waiting and len(pool.running) < workers:
                pool.start(waiting.popleft(), timeout)
            yield from finished
            finished = []
            if not pool.running:
                continue
            if chores:
                chores.popleft()()
            for (task, may_retry), result in pool.collect(0 if chores else 3600):
                if isinstance(result, Lost) and result.shortage:
                    raise result.shortage
                if isinstance(result, Lost) and may_retry:
                    waiting.append((task, False))
                else:
                    finished.append((task, result))


def map_in_batches(
    function: Callable[[Task], Result], tasks: list[Task], workers: int, timeout: float = inf
) -> Iterator[tuple[Task, Result | Lost]]:
    """Do as `map_locally` does, but in batches, for many small tasks.

    A batch that is lost is run again one task at a time.
    """

    def run(batch: range) -> list[Result]:
        return [function(tasks[index]) for index in batch]

    size = max(1, min(100, len(tasks) // (8 * workers)))
    batches = [range(len(tasks))[start : start + size] for start in range(0, len(tasks), size)]
    alone: list[range] = []
    for queue in (batches, alone):
        for batch, results in map_locally(run, queue, workers, None, timeout, queue is alone):
            if not isinstance(results, Lost):
                yield from zip((tasks[index] for index in batch), results, strict=True)
            elif queue is alone:
                yield tasks[batch[0]], results
            else:
                alone += [range(index, index + 1) for index in batch]
