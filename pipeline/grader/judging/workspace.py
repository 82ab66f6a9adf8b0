"""What every step of one grading is given."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pipeline.grader.exercises.workshop import Workshop
from pipeline.grader.judging.options import Options
from pipeline.grader.sandbox.scratch import scratch_folder
from pipeline.problems.registry import Registry


@dataclass(frozen=True)
class Workspace:
    registry: Registry
    options: Options
    scratch: Path
    may_run: bool  # any program at all

    @cached_property
    def shop(self) -> Workshop:
        options = self.options
        return Workshop(
            self.scratch,
            options.languages,
            options.terms,
            options.flags,
            options.is_sandboxed,
            self.may_run,
            options.max_answer_size,
            options.max_grade,
            options.is_probing,
        )


@contextmanager
def workspace(
    registry: Registry, options: Options, parent: Path | None = None, may_run: bool = True
) -> Iterator[Workspace]:
    with scratch_folder("work", parent) as scratch:
        space = Workspace(registry, options, scratch, may_run)
        space.shop.suites.mkdir()
        yield space
