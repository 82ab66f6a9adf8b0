"""What the daemon and its workers know: the two folders, and the handlers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pipeline.jobs.handler import Handler, Scheduling
from pipeline.problems.catalog import Catalog


@dataclass(frozen=True)
class JobContext:
    inbox: str
    outbox: str
    handlers: Sequence[Handler]  # the first that accepts a file takes it; the last accepts any
    read_catalog: Callable[[], Catalog[Any]]  # as the problems folder is at that moment
    lang: str
    settle: float
    has_private_folders: bool  # each top folder of the inbox is one person's

    def handler_for(self, name: str) -> Handler:
        return next(each for each in self.handlers if each.accepts(name))

    def scheduling_of(self, name: str) -> Scheduling:
        return self.handler_for(name).scheduling

    def is_input(self, name: str) -> bool:
        return self.scheduling_of(name) is Scheduling.AT_ONCE

    def waits_for_turn(self, name: str) -> bool:
        return self.scheduling_of(name) is Scheduling.IN_TURN
