"""The handler of dropped archives. It solves one of inputs, and passes any other to the grader.

The answers are gathered in one staged folder, which the commit moves into place whole.
"""

import io
import json
import os
import shutil
import zipfile
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from pipeline.archives.isolation import unpack_loose_files
from pipeline.archives.limits import ArchiveLimits
from pipeline.archives.members import BadArchive
from pipeline.archives.names import is_archive, without_archive_suffix
from pipeline.archives.tree import Tree
from pipeline.archives.unpacking import Opened
from pipeline.errors import PipelineError
from pipeline.jobs.handler import Handler, Job, Limit, Lookups, Outcome, Scheduling, Split
from pipeline.jobs.inputs import InputHandler
from pipeline.jobs.members import MemberInput, MemberSolver, inputs_in
from pipeline.messages.display import printable
from pipeline.messages.text import Text, joined
from pipeline.messages.translator import Translator
from pipeline.pool.local import map_locally
from pipeline.reading.roles import Role, may_be_input, role_of
from pipeline.reading.source import open_source
from pipeline.spool.batch import Batch
from pipeline.spool.commit import FOLDER_SUFFIX
from pipeline.spool.durability import flush, write_file
from pipeline.spool.naming import SUFFIXES
from pipeline.spool.record import Status

_ZIP_END = 1 << 17  # bytes, within which a zip has the record that ends it
_UNPACKED = ".unpacked"  # the suffix of the staged folder that holds the members
_MOST_MEMBERS, _MOST_BYTES = 250, 4 << 20  # of the members that one child job solves


class ArchiveGrader(Handler, Protocol):
    """The handler of the archives that are not of inputs."""

    def holds_work(self, tree: Tree) -> bool:
        """Return whether files that are named like inputs are someone's work, or are tests."""


class _Part(NamedTuple):
    """Some members of an archive, as a child job."""

    batch: Batch
    archive: str
    number: int
    members: list[MemberInput]

    @property
    def summaries(self) -> Path:
        """The file that its summaries go to, once all of its members are done."""
        return Path(self.batch.staged_path(self.archive, _UNPACKED), f"{self.number}.json")


@dataclass
class ArchiveHandler(Handler):
    """Takes every archive. With no `grader`, one that is not of inputs is rejected."""

    inputs: InputHandler
    grader: ArchiveGrader | None
    limits: ArchiveLimits
    say: Translator
    size_limit: Limit
    time_limit: Limit
    scheduling = Scheduling.IN_TURN

    def accepts(self, name: str) -> bool:
        return is_archive(name)

    def is_complete(self, job: Job) -> bool:
        """Return True for a whole zip. The other formats do not show where they end."""
        content = io.BytesIO(job.source.read(max(0, job.source.size - _ZIP_END), _ZIP_END))
        return job.name.lower().endswith(".zip") and zipfile.is_zipfile(content)

    def run(self, job: Job) -> Outcome | Split:
        if job.memo:  # its child jobs have ended
            return self._solve(job, job.memo)
        try:
            opened = self._unpack(job)
        except PipelineError as fault:
            return Outcome.of(fault)
        if not self._holds_inputs(opened.tree, job):
            shutil.rmtree(job.staged + _UNPACKED)
            return self._grade(job, opened.unwanted)
        parts = _parts_of(inputs_in(opened, job.staged + FOLDER_SUFFIX), job)
        if job.may_split and len(parts) > 1:
            return Split(list(parts), memo=parts)
        return self._solve(job, parts)

    def run_child(self, child: Any, lookups: Lookups) -> None:
        if not isinstance(child, _Part):
            assert self.grader
            self.grader.run_child(child, lookups)
            return
        folder = child.batch.staged_path(child.archive, FOLDER_SUFFIX)
        solver = MemberSolver(self.inputs, child.batch, child.archive, folder, lookups, self.say)
        summaries = list(solver.solve_all(child.members))
        # Flushed here, on several workers at once, which leaves little for the commit to wait for.
        flush(f"{folder}/{each.stem}{suffix}" for each in child.members for suffix in SUFFIXES)
        unfinished = child.summaries.with_suffix("")
        write_file(str(unfinished), [json.dumps(summaries).encode()])
        unfinished.rename(child.summaries)

    def _solve(self, job: Job, parts: list[_Part]) -> Outcome:
        """Do the parts that no child job finished, and gather them all."""
        for part in parts:
            if not part.summaries.exists():
                self.run_child(part, job.lookups)
        summaries = [each for part in parts for each in json.loads(part.summaries.read_bytes())]
        shutil.rmtree(job.staged + _UNPACKED)
        return _outcome(summaries)

    def _grade(self, job: Job, non_input: str | None) -> Outcome | Split:
        """Have an archive graded. If that finds no work, say that `non_input` sent it there."""
        if self.grader is None:
            message = Text("it holds no inputs, or other files than inputs")
            return Outcome.rejected("bad-archive", message)
        outcome = self.grader.run(job)
        details = outcome.details if isinstance(outcome, Outcome) else {}
        if non_input and (details.get("verdict"), details.get("submissions")) == ("NO", 1):
            why = f"it was not solved as a batch of inputs, since it holds {printable(non_input)}"
            details["message"] = joined("; ", details["message"], why)
        return outcome

    def _unpack(self, job: Job) -> Opened:
        """Return the archive's files; or none, if it is bad or holds a program or an answer."""
        scratch = Path(job.staged + _UNPACKED)
        for folder in (scratch, job.staged + FOLDER_SUFFIX):
            shutil.rmtree(folder, ignore_errors=True)
        scratch.mkdir()
        place = without_archive_suffix(job.name)  # in `saidas.zip`, all files are answers
        if job.guest is None:  # all that a lab's student drops is their own work
            with suppress(BadArchive):  # the grader, which unpacks less, may still read it
                return unpack_loose_files(
                    job.batch.input_path(job.name),
                    os.path.basename(job.name),
                    scratch,
                    self.limits,
                    is_wanted=lambda name: job.lookups.is_input(f"{place}/{name}"),
                )
        return Opened(Tree(), {}, 0)

    def _holds_inputs(self, tree: Tree, job: Job) -> bool:
        """Return whether an archive's files are inputs to solve, and not work to grade."""
        names = list(filter(may_be_input, tree.files))
        if not names or (self.grader and self.grader.holds_work(tree)):
            return False
        inside = tree.only(set(names))
        while inside.wrapper:
            inside = inside.folders[inside.wrapper]
        if inside.loose.files or any(role_of(name) is Role.INPUT for name in names):
            return True

        # Plain texts in several folders are also how a class hands in its answers.
        def is_valid(name: str) -> bool:
            with open_source(tree.files[name]) as source:
                return self.inputs.is_valid(replace(job, name=f"{job.name}/{name}", source=source))

        tried = map_locally(is_valid, names, 1, timeout=self.inputs.time_limit.value)
        return any(result is True for _, result in tried)


def _parts_of(members: list[MemberInput], job: Job) -> list[_Part]:
    """Divide the members into parts that are bounded in number and in bytes."""
    parts: list[list[MemberInput]] = [[]]
    size = 0
    for member in members:
        if len(parts[-1]) >= _MOST_MEMBERS or size >= _MOST_BYTES:
            parts.append([])
            size = 0
        parts[-1].append(member)
        size += os.path.getsize(member.path) if member.path else 0
    return [_Part(job.batch, job.name, number, each) for number, each in enumerate(parts)]


def _outcome(summaries: list[dict[str, Any]]) -> Outcome:
    """Return the outcome of a whole archive, which is `solved` if any member was."""
    found = Counter(each["status"] for each in summaries)
    ranked: tuple[Status, ...] = ("solved", "failed", "rejected")
    status = next(each for each in ranked if found[each])
    counts = {each: found[each] for each in ("solved", "rejected", "failed")}
    problems = {each["problem"] for each in summaries if "problem" in each}
    message = f"{found['solved']} of {len(summaries)} solved"
    return Outcome(
        status,
        FOLDER_SUFFIX,
        problem=problems.pop() if len(problems) == 1 else None,
        details={"counts": counts, "message": message},
        members=summaries,
    )
