"""The members of an archive of inputs, each of which is solved as if it had been dropped alone."""

import os
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pipeline.archives.unpacking import Opened
from pipeline.errors import PipelineError
from pipeline.jobs.handler import Job, Lookups, Outcome
from pipeline.jobs.inputs import InputHandler
from pipeline.jobs.staging import kept_failing, refusal_for_size, stage, timed_out_twice
from pipeline.messages.translator import Translator
from pipeline.pool.local import Lost, map_in_batches
from pipeline.reading.source import Source, open_source
from pipeline.spool.batch import Batch
from pipeline.spool.durability import make_folders
from pipeline.spool.naming import SUFFIXES, Namer, NameRequest, safe_path
from pipeline.spool.record import recorded_name


class MemberInput(NamedTuple):
    """One entry of an archive, with its content's path or else the reason why it has none."""

    name: str
    stem: str  # the path of its result within the archive's folder, less the suffix
    path: str | None
    fault: str = ""


def inputs_in(opened: Opened, folder: str) -> list[MemberInput]:
    """Return an archive's members, less its clutter, and name their results in `folder`."""
    namer, members = Namer(folder), []
    paths, faults = opened.tree.files, opened.unreadable()
    for name in sorted(paths.keys() | faults.keys()):
        stem = namer.destination_of(NameRequest(safe_path(name))).stem
        members.append(MemberInput(name, stem, paths.get(name), faults.get(name, "")))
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

    def solve_all(self, members: list[MemberInput]) -> Iterator[dict[str, Any]]:
        """Yield the summary of each one's record. One that crashes or hangs costs only itself."""
        received, limit = self.batch.received(), self.inputs.time_limit
        results = map_in_batches(lambda each: self._solve(each, received), members, 1, limit.value)
        for member, result in results:
            if not isinstance(result, Lost):
                yield result
                continue
            reason = timed_out_twice(limit) if result.timed_out else kept_failing(result.reason)
            for suffix in SUFFIXES:
                Path(f"{self.folder}/{member.stem}{suffix}").unlink(missing_ok=True)
            yield self._solve(member, received, Outcome.of(PipelineError(reason)))

    def _solve(
        self, member: MemberInput, received: float | None, outcome: Outcome | None = None
    ) -> dict[str, Any]:
        """Solve a member, or record the given `outcome`, and return its record's summary."""
        stem = f"{self.folder}/{member.stem}"
        make_folders(os.path.dirname(stem))
        with open_source(member.path) if member.path else nullcontext(Source(b"")) as source:
            job = Job(
                name=f"{self.archive}/{member.name}",
                source=source,
                batch=self.batch,
                staged=stem,
                received=received,
                guest=None,
                may_split=False,
                lookups=self.lookups,
                report_progress=lambda done, total: None,
                archive=self.archive,
            )
            if member.fault:
                outcome = Outcome.rejected("unreadable", member.fault)
            result = outcome or refusal_for_size(self.inputs, job.source) or self.inputs.run(job)
            summary = stage(self.inputs, job, result, self.say).summary
        return summary | {"record": recorded_name(f"{member.stem}.json")}
