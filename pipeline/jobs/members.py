"""The members of an archive of inputs, each of which is solved as if it had been dropped alone."""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pipeline.archives.unpacking import Opened
from pipeline.errors import PipelineError
from pipeline.jobs.handler import Job, Lookups, Outcome
from pipeline.jobs.inputs import InputHandler
from pipeline.jobs.staging import Times, refusal_for_size, stage
from pipeline.messages.text import Text
from pipeline.messages.translator import Translator
from pipeline.pool.local import Lost, map_in_batches
from pipeline.reading.diagnostics import Rejected, error
from pipeline.reading.source import Source, open_source
from pipeline.spool.batch import Batch
from pipeline.spool.durability import make_folders
from pipeline.spool.naming import SUFFIXES, Namer, NameRequest, as_a_path
from pipeline.spool.record import recorded_name


class Member(NamedTuple):
    """One entry of an archive, with its content's path or else the reason why it has none."""

    name: str
    stem: str  # the path of its result within the archive's folder, less the suffix
    path: str | None
    fault: str = ""


def members_of(opened: Opened, folder: str) -> list[Member]:
    """Return an archive's members but for its clutter, with their results' names in `folder`."""
    namer, members = Namer(folder), []
    paths, faults = opened.tree.files, opened.unreadable()
    for name in sorted(paths.keys() | faults.keys()):
        stem = namer.destination_of(NameRequest(as_a_path(name))).stem
        members.append(Member(name, stem, paths.get(name), faults.get(name, "")))
    return members


@dataclass(frozen=True)
class MemberSolver:
    """Solves members of one dropped archive into `folder`."""

    inputs: InputHandler
    batch: Batch
    archive: str  # its path in the inbox
    folder: str
    lookups: Lookups
    say: Translator

    def solve_all(self, members: list[Member]) -> Iterator[dict[str, Any]]:
        """Yield the summary of each one's record. One that crashes or hangs costs only itself."""
        seen_at, limit = self.batch.received(), self.inputs.time_limit
        results = map_in_batches(lambda each: self._solve(each, seen_at), members, 1, limit.value)
        for member, result in results:
            if not isinstance(result, Lost):
                yield result
                continue
            reason = Text("it was tried again and again: {reason}", reason=result.reason)
            if result.timed_out:
                reason = Text(
                    "it took more than {seconds} s twice (the setting {setting})",
                    seconds=limit.value,
                    setting=limit.setting,
                )
            for suffix in SUFFIXES:
                Path(f"{self.folder}/{member.stem}{suffix}").unlink(missing_ok=True)
            yield self._solve(member, seen_at, Outcome.of(PipelineError(reason)))

    def _solve(
        self, member: Member, seen_at: float | None, outcome: Outcome | None = None
    ) -> dict[str, Any]:
        """Solve a member, or record the given `outcome`, and return its record's summary."""
        times, stem = Times(time.monotonic(), seen_at), f"{self.folder}/{member.stem}"
        make_folders(os.path.dirname(stem))
        with ExitStack() as opened:
            job = Job(
                name=f"{self.archive}/{member.name}",
                source=opened.enter_context(open_source(member.path))
                if member.path
                else Source(b""),
                batch=self.batch,
                staged=stem,
                guest=None,
                may_split=False,
                lookups=self.lookups,
                report_progress=lambda done, total: None,
                archive=self.archive,
            )
            if member.fault:
                outcome = Outcome.of(Rejected([error("unreadable", member.fault)]))
            result = outcome or refusal_for_size(self.inputs, job.source) or self.inputs.run(job)
            summary = stage(self.inputs, job, result, times, self.say).summary
        return summary | {"record": recorded_name(f"{member.stem}.json")}
