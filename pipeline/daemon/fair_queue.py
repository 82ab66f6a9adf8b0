"""The queue of slow tasks, in which senders take turns."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count

from pipeline.jobs.tasks import ClaimTask, Task
from pipeline.spool.batch import Batch


@dataclass
class _SenderQueue:
    """One sender's tasks."""

    tasks: deque[Task] = field(default_factory=deque)
    last_turn: int = 0  # 0 until the sender's first turn


class Versions:
    """The claimed files that wait for a turn. Of those of one name, the newest is run first."""

    def __init__(self) -> None:
        self._batches: dict[str, list[Batch]] = {}

    def __len__(self) -> int:
        return sum(map(len, self._batches.values()))

    def add(self, name: str, batch: Batch) -> None:
        batches = self._batches.setdefault(name, [])
        if batches:
            batches[-1].note_overtaken()
        batches.append(batch)

    def remove(self, name: str, batch: Batch) -> None:
        if rest := [each for each in self._batches.pop(name, []) if each != batch]:
            self._batches[name] = rest

    def is_newest(self, task: Task) -> bool:
        """Return whether no later version of the task's file is still to be run."""
        if isinstance(task, ClaimTask):  # its file is yet to be claimed
            return True
        return all(self._batches.get(name, [task.batch])[-1] == task.batch for name in task.names)


class FairQueue:
    """A queue of tasks for each sender. The senders take turns, so none can starve the rest."""

    def __init__(self) -> None:
        self._queues: dict[str, _SenderQueue] = {}
        self._turns = count(1)

    def __iter__(self) -> Iterator[Task]:
        return (task for queue in self._queues.values() for task in queue.tasks)

    def add(self, task: Task, is_begun: bool = False) -> None:
        """Queue a task. If its job `is_begun`, it goes before its sender's other tasks."""
        tasks = self._queues.setdefault(task.sender, _SenderQueue()).tasks
        if is_begun:
            tasks.appendleft(task)
        else:
            tasks.append(task)

    def take(self, running: list[Task], may_start: Callable[[Task], bool]) -> Task | None:
        """Remove and return the next task that may start, or None if there is none.

        It comes from the sender with the fewest tasks running; of equals, the one who waited
        longest.
        """
        busy = Counter(task.sender for task in running)
        for sender, queue in sorted(
            self._queues.items(), key=lambda each: (busy[each[0]], each[1].last_turn)
        ):
            if task := next(filter(may_start, queue.tasks), None):
                queue.tasks.remove(task)
                queue.last_turn = next(self._turns)
                if not queue.tasks:
                    del self._queues[sender]
                return task
        return None
