"""The class that students make up by dropping their work: each top folder of the inbox is one."""

import os
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pipeline.archives.names import is_archive
from pipeline.archives.tree import File, Tree
from pipeline.errors import UsageError
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.discovery.votes import Voters
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.spec import AssignmentSpec
from pipeline.grader.service.lab.deliveries import (
    Files,
    content_of,
    is_work,
    programs_concerned,
    programs_started,
    read_together,
)
from pipeline.grader.service.lab.latest import Delivery, Latest
from pipeline.grader.submissions.cohort import Cohort
from pipeline.grader.submissions.student import Student
from pipeline.jobs.context import sender_of
from pipeline.messages.display import printable
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text, joined
from pipeline.problems.catalog import Catalog, Entry
from pipeline.reading.times import moment_of
from pipeline.spool.history import Drop, drops_in
from pipeline.spool.inbox import is_drop, list_inbox


@dataclass(frozen=True)
class Lab:
    """A lab's folders, and the span of time in which drops count."""

    inbox: str
    outbox: str
    deadline: datetime | None = None
    since: datetime | None = None  # what was dropped earlier does not count

    @classmethod
    def asked_for(
        cls, is_dropped: bool, inbox: Path, outbox: Path, deadline: str | None, since: str | None
    ) -> "Lab | None":
        """Return the lab that `--dropped`, `--deadline` and `--since` describe, if they do."""
        times = {"--deadline": deadline, "--since": since}
        if not is_dropped:
            if given := [option for option, time in times.items() if time is not None]:
                raise UsageError(Text("{option} needs --dropped", option=given[0]))
            return None
        end = None if deadline is None else moment_of(deadline)
        start = None if since is None else moment_of(since, is_start=True)
        if start and end and start > end:
            raise UsageError(Text("--since is after --deadline, so nothing could count"))
        return cls(os.path.abspath(inbox), os.path.abspath(outbox), end, start)

    def is_on_time(self, time: datetime) -> bool:
        return self.deadline is None or time <= self.deadline

    def is_recent(self, time: datetime) -> bool:
        return self.since is None or time >= self.since


class _Version(NamedTuple):
    """A drop whose content is still at hand."""

    drop: Drop
    file: str  # within the student's folder
    path: str  # of its content


class History:
    """All that each student of a lab has dropped."""

    def __init__(self, lab: Lab, context: GradingContext) -> None:
        self._lab, self._context = lab, context
        self._missing: dict[str, list[str]] = defaultdict(list)  # files, by student
        self._deliveries: dict[str, list[Delivery]] = defaultdict(list)
        for folder in (lab.inbox, lab.outbox):
            if not os.path.isdir(folder):
                raise UsageError(Text("{folder} is not a folder", folder=folder))
        self._read_inbox()  # first, since files go from there to the outbox
        self._read_outbox()
        if not self._deliveries:
            raise UsageError(Text("{inbox} has no student's folder", inbox=lab.inbox))

    @property
    def has_programs(self) -> bool:
        return any(each.work.candidates for own in self._deliveries.values() for each in own)

    def voters(self) -> Voters:
        senders = [[each.work for each in own] for own in self._deliveries.values() if own]
        files = [{name for work in own for name in work.tree.files} for own in senders]
        programs = [{e.file for work in own for e in work.candidates} for own in senders]
        return Voters("inbox", list(map(sorted, files)), list(map(sorted, programs)), is_lab=True)

    def cohort(self, exercises: Sequence[Exercise], takes_late: bool) -> Cohort:
        """Return each student with their last program for each of these exercises."""
        catalog = self._context.catalog
        graded = {each.name for each in exercises}
        teachers = [spec for each in catalog.exercises for spec in each.content.exercises]
        is_from_catalog = graded <= {each.name for each in teachers}
        others = [each for each in teachers if is_from_catalog and each.name not in graded]
        latest = Latest(exercises, others, catalog, self._lab.deadline, takes_late)
        is_meant = partial(_is_for_these_lists, exercises, catalog)
        students = [
            latest.of(
                Student(printable(name), doubt=self._doubt(name)),
                [each.only(is_meant) for each in own if is_meant(each.file)],
            )
            for name, own in self._deliveries.items()
        ]
        return Cohort(students, inferences=[each.doubt for each in students if each.doubt])

    def _read_inbox(self) -> None:
        inbox = self._lab.inbox
        listing = list_inbox(inbox)
        if reason := listing.unreadable.get("./"):
            raise UsageError(joined(": ", inbox, reason))
        for name in filter(sender_of, listing.files):
            with suppress(FileNotFoundError):
                changed = datetime.fromtimestamp(os.lstat(f"{inbox}/{name}").st_ctime).astimezone()
                if self._lab.is_on_time(changed) and is_drop(inbox, name):
                    self._missing[sender_of(name)].append(name)
        self._deliveries |= {name: [] for name in listing.folders if "/" not in name}

    def _read_outbox(self) -> None:
        found: dict[str, list[_Version]] = defaultdict(list)
        for drop in self._last_versions():
            student, _, file = drop.name.partition("/")
            if path := content_of(drop, self._context.scratch):
                found[student].append(_Version(drop, file, path))
            elif self._lab.is_on_time(drop.received_at):
                self._missing[student].append(drop.name)
        versions = [each for own in found.values() for each in own]
        folders = [self._folder_for(each, found[sender_of(each.drop.name)]) for each in versions]
        works = self._works_in(folders)
        alone = [frozenset({(each.file, each.path)}) for each in versions]
        works |= self._works_in(
            [own for own, f in zip(alone, folders, strict=True) if works[f].fault]
        )
        for version, folder, own in zip(versions, folders, alone, strict=True):
            work = (
                works[own] if works[folder].fault else works[folder]
            )  # maybe another file's fault
            self._deliveries[sender_of(version.drop.name)].append(_delivery(version, work))

    def _last_versions(self) -> list[Drop]:
        """Return the last drop of each file for each outcome, the earliest first.

        Outcomes are kept apart because one name, such as main.c, may serve for several exercises.
        So are an archive's different contents, and drops before and after the deadline.
        """
        last: dict[object, Drop] = {}
        for drop in filter(is_work, drops_in(self._lab.outbox)):
            if not self._lab.is_recent(drop.received_at):
                continue
            self._deliveries.setdefault(sender_of(drop.name), [])
            use: object = drop.received_at
            if record := drop.record:
                outcome = (record.problem, record.verdict == "AC")
                use = record.sha256 if is_archive(drop.name) else outcome
            last[drop.name, use, self._lab.is_on_time(drop.received_at)] = drop
        return sorted(last.values(), key=lambda each: each.received_at)

    def _folder_for(self, version: _Version, own: list[_Version]) -> Files:
        """Return the files that a version is read with. One on time is read with none late."""
        is_on_time = self._lab.is_on_time
        loose = [] if is_archive(version.file) else [e for e in own if not is_archive(e.file)]
        if is_on_time(version.drop.received_at):
            loose = [each for each in loose if is_on_time(each.drop.received_at)]
        beside = {each.file: each.path for each in loose}
        return frozenset((beside | {version.file: version.path}).items())

    def _works_in(self, folders: list[Files]) -> dict[Files, Student]:
        distinct = list(dict.fromkeys(folders))
        return dict(zip(distinct, read_together(distinct, self._context), strict=True))

    def _doubt(self, student: str) -> Note | None:
        if files := self._missing.get(student):
            return note(
                "dropped-and-missing",
                "not graded, since the daemon has not taken it from the inbox, or its original is"
                " gone from the archive: {files}",
                files=printable(", ".join(files)),
            )
        return None


def _delivery(version: _Version, work: Student) -> Delivery:
    """Return a dropped file with the programs that it delivers.

    A part of a program brings that program with it only if the daemon accepted the two together.
    """
    drop, file, path = version
    was_accepted = drop.record is not None and drop.record.verdict == "AC"
    if not is_archive(file):
        programs = (programs_concerned if was_accepted else programs_started)(work, file)
        tree = work.tree.only({each.file for each in programs}) | Tree({file: File(path)})
        work = replace(work, tree=tree, candidates=programs)
    graded_for = drop.record.problem if drop.record else None
    return Delivery(file, drop.received_at, work, graded_for, was_accepted)


def _is_for_these_lists(
    exercises: Sequence[Exercise], catalog: Catalog[AssignmentSpec], file: str
) -> bool:
    """Return whether a file may be for the graded exercises, by the lists that its path names."""

    def is_graded(entry: Entry[AssignmentSpec]) -> bool:
        return any(entry.path[-len(each.spec.path) :] == each.spec.path for each in exercises)

    if not catalog.lists_in(file) or not any(map(is_graded, catalog.exercises)):
        return True
    return any(map(is_graded, catalog.exercises_for(file)))
