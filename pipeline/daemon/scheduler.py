"""Decides which task each free worker is given.

Small files go in batches, with a short time-out. All else goes alone, in the slow lane, where
senders take turns. There is one worker more than the slow lane may use, so a small file never
waits for a large one, and no file waits long to be claimed.

A task that has run for long may hang, so it does not keep other people's programs waiting: they get
extra workers. Nothing is cut short for that, and so no result changes.
"""

from collections import Counter, deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from pipeline.daemon.arrivals import Arrivals
from pipeline.daemon.config import DaemonConfig
from pipeline.daemon.fair_queue import FairQueue, Versions
from pipeline.jobs.handler import Scheduling, Split
from pipeline.jobs.tasks import ChildJob, ClaimTask, ReadyFile, RunTask, Task
from pipeline.spool.batch import Batch

QUICK_SECONDS = 2  # a quick task's time-out; a slow task that is older counts as long
_GIVE_UP_SECONDS = 600  # for a task that has only a failed job's record to write
_LARGEST_BATCH = 100
_MOST_FOR_A_SENDER = 2  # running tasks, beyond which a sender gets no extra worker


@dataclass
class _Children:
    """How far the child jobs of a split job are."""

    count: int
    memo: object  # kept here, or each child would carry it
    ended: int = 0


class Scheduler:
    """The queues of quick and slow tasks."""

    def __init__(self, config: DaemonConfig, arrivals: Arrivals) -> None:
        self._config, self._context = config, config.context
        self._arrivals = arrivals
        self._slow = FairQueue()
        self._alone: deque[Task] = deque()  # quick tasks that are being tried again
        self._claims: deque[ClaimTask] = deque()  # of files that will then wait for a turn
        self._claims_go_first = False
        self._children: dict[Batch, _Children] = {}
        self.versions = Versions()

    @property
    def has_work(self) -> bool:
        """Whether a queued task could start."""
        return bool(self._claims or self._alone) or any(map(self.versions.is_newest, self._slow))

    def add(self, task: Task, is_begun: bool = False) -> None:
        """Queue a task. A slow one whose job `is_begun` goes before its sender's other tasks."""
        if task.is_quick:
            self._alone.append(task)
        else:
            self._slow.add(task, is_begun)

    def next_tasks(self, ages: Mapping[Task, float]) -> Iterator[Task]:
        """Yield a task for each worker that is free, given the seconds that each task has run."""
        running = dict(ages)
        while task := self._next_usual(running) or self._next_extra(running):
            running[task] = 0
            yield task

    def timeout_of(self, task: Task) -> float:
        """Return the seconds that a task may take."""
        if isinstance(task, RunTask) and task.give_up:
            return _GIVE_UP_SECONDS
        seconds = self._context.handler_for(task.names[0]).time_limit.value
        return min(QUICK_SECONDS, seconds) if task.is_quick else seconds

    def overtaken(self, ages: Mapping[Task, float]) -> list[Task]:
        """Return the long tasks that should give way to a newer version of their file."""
        long = (task for task, age in ages.items() if age >= QUICK_SECONDS)
        return [task for task in long if not self.versions.is_newest(task)]

    def note_claimed(self, batch: Batch, names: list[str]) -> None:
        """Record that a batch holds these files.

        The name of one that waits for a turn is then free, so that it can be saved again.
        """
        for name in names:
            if self._context.waits_for_turn(name):
                self._arrivals.finished(name)
                self.versions.add(name, batch)
            else:
                self._arrivals.in_progress(name)

    def note_finished(self, batch: Batch, name: str) -> None:
        """Forget a claimed file whose job has ended."""
        if self._context.waits_for_turn(name):
            self.versions.remove(name, batch)
        else:
            self._arrivals.finished(name)

    def add_claimed(self, task: ClaimTask) -> None:
        """Queue the job of a file that was only claimed, to wait for its turn."""
        self.note_claimed(task.batch, task.names)
        self.add(RunTask(task.batch, task.names))

    def add_children(self, task: RunTask, split: Split) -> None:
        """Queue the parts of a job, ahead of its sender's other jobs."""
        self._children[task.batch] = _Children(len(split.children), split.memo)
        parent = replace(task, was_split=True)
        for part in reversed(split.children):
            self.add(ChildJob(parent, part), is_begun=True)

    def child_ended(self, child: ChildJob) -> None:
        """Queue the parent after its last child. It does whatever the children did not finish."""
        children = self._children[child.batch]
        children.ended += 1
        child.batch.note_progress(children.ended / children.count)
        if children.ended == children.count:
            del self._children[child.batch]
            self.add(replace(child.parent, memo=children.memo), is_begun=True)

    def _next_usual(self, running: Mapping[Task, float]) -> Task | None:
        """Return a task for one of the usual workers, or None if none is free or none waits."""
        workers = self._config.workers
        slow = [task for task in running if not task.is_quick]
        on_extra_workers = max(0, len(slow) - workers)
        if len(running) - on_extra_workers > workers:
            return None

        def next_slow() -> Task | None:
            return self._slow.take(slow, self.versions.is_newest) if len(slow) < workers else None

        # Looking for a quick task may fill the slow lane.
        return next_slow() or self._next_quick() or next_slow()

    def _next_extra(self, running: Mapping[Task, float]) -> Task | None:
        """Return someone's program or archive, if only long tasks keep it from a worker."""
        workers = self._config.workers
        slow = [task for task in running if not task.is_quick]
        recent = [task for task in slow if running[task] < QUICK_SECONDS]
        is_lane_held_by_long_tasks = len(recent) < workers <= len(slow)
        if not is_lane_held_by_long_tasks or len(slow) >= workers + self._config.extra_workers:
            return None
        busy = Counter(task.sender for task in slow)

        def may_start(task: Task) -> bool:
            return (
                busy[task.sender] < _MOST_FOR_A_SENDER
                and self._context.waits_for_turn(task.names[0])
                and self.versions.is_newest(task)
            )

        return self._slow.take(slow, may_start)

    def _next_quick(self) -> Task | None:
        """Return the next quick task, or None if there is none.

        Claims and batches of small files alternate, so that a flood of one kind cannot hold up the
        other.
        """
        self._claims_go_first = not self._claims_go_first
        if self._claims and self._claims_go_first:
            return self._claims.popleft()
        if not self._alone and (files := self._next_small_files()):
            return self._task_for(files)
        waiting = self._alone or self._claims
        return waiting.popleft() if waiting else None

    def _next_small_files(self) -> list[ReadyFile]:
        """Return one worker's share of the small files, and queue the others that are met."""
        share = min(_LARGEST_BATCH, 1 + self._arrivals.queued // (self._config.workers + 1))
        files: list[ReadyFile] = []
        while len(files) < share and (file := self._arrivals.next_ready()):
            if file.is_quick and file.scheduling is Scheduling.IN_TURN:
                self._claims.append(self._task_for([file]))
            elif file.is_quick and not file.goes_alone:
                files.append(file)
            else:
                self.add(self._task_for([file]))
        return files

    def _task_for(self, files: list[ReadyFile]) -> ClaimTask:
        return ClaimTask(Batch.new(self._context.outbox), files, files[0].is_quick)
