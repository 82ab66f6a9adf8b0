"""The queue of slow tasks, in which senders take turns."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count

from pipeline.jobs.tasks import ClaimTask, Task
from pipeline.spool.batch import Batch


@dataclass
class _Line:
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
        for older in self._batches.get(name, [])[-1:]:
            older.note_overtaken()
        self._batches.setdefault(name, []).append(batch)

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
        self._lines: dict[str, _Line] = {}
        self._turns = count(1)

    def __iter__(self) -> Iterator[Task]:
        return (task for line in self._lines.values() for task in line.tasks)

    def add(self, task: Task, is_begun: bool = False) -> None:
        """Queue a task. If its job `is_begun`, it goes before its sender's other tasks."""
        tasks = self._lines.setdefault(task.sender, _Line()).tasks
        (tasks.appendleft if is_begun else tasks.append)(task)

    def take(self, running: list[Task], may_start: Callable[[Task], bool]) -> Task | None:
        """Remove and return the next task that may start, or None if there is none.

        It comes from the sender with the fewest tasks running; of equals, the one who waited
        longest.
        """
        busy = Counter(task.sender for task in running)
        for sender, line in sorted(
            self._lines.items(), key=lambda each: (busy[each[0]], each[1].last_turn)
        ):
            if task := next(filter(may_start, line.tasks), None):
                line.tasks.remove(task)
                line.last_turn = next(self._turns)
                if not line.tasks:
                    del self._lines[sender]
                return task
        return None
