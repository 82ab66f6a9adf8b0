"""Reads a lab's drops as a class, in which each top folder of the inbox is one student."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

from pipeline.archives.names import is_archive
from pipeline.errors import UsageError
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.discovery.votes import Voters
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.spec import AssignmentSpec
from pipeline.grader.service.lab.deliveries import DroppedFile, content_of, is_work, read_dropped
from pipeline.grader.service.lab.lab import Lab
from pipeline.grader.service.lab.latest import Delivery, LatestWork
from pipeline.grader.submissions.cohort import Cohort
from pipeline.grader.submissions.student import Student
from pipeline.messages.display import printable
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text, joined
from pipeline.problems.catalog import Catalog
from pipeline.problems.entries import Entry
from pipeline.reading.strays import is_conflict_copy, original_of
from pipeline.spool.history import Drop, drops_in
from pipeline.spool.inbox import is_drop, list_inbox, sender_of, without_sender
from pipeline.spool.record import actual_name


class _DropVersion(NamedTuple):
    """A drop, with the daemon's last result for the program that starts in it."""

    drop: Drop
    graded_for: str | None = None  # the exercise, if it found just one
    accepted_at: datetime | None = None
    is_replaced: bool = False  # a later program has its name

    @property
    def file(self) -> str:
        """Its path within the student's folder."""
        return without_sender(self.drop.name)


class History:
    """All that each student of a lab has dropped."""

    def __init__(self, lab: Lab, context: GradingContext) -> None:
        self._lab, self._context = lab, context
        self._missing: dict[str, list[str]] = defaultdict(list)  # files, by student
        self._conflict_copies: dict[str, list[str]] = defaultdict(list)
        self._contents: dict[str, str | None] = {}  # by each drop's last place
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

    @property
    def names(self) -> list[str]:
        """The students' folders."""
        return list(self._deliveries)

    def with_allowances(self, grace: timedelta, extensions: Mapping[str, datetime]) -> "History":
        """Return the history under this grace and these extensions, read anew if they differ."""
        lab = replace(self._lab, grace=grace, extensions=extensions)
        return self if lab == self._lab else History(lab, self._context)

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
        lab, latest = self._lab, partial(LatestWork, exercises, others, catalog)
        is_meant = partial(_is_for_these_lists, exercises, catalog)
        students = [
            latest(lab.deadline_of(name), takes_late, lab.grace).of(
                Student(printable(name), doubt=self._doubt(name)),
                [each.only(is_meant) for each in own if is_meant(each.file)],
            )
            for name, own in self._deliveries.items()
        ]
        doubts = [each.doubt for each in students if each.doubt]
        return Cohort(students, layouts=[Text("a lab's drops")], inferences=doubts)

    def _read_inbox(self) -> None:
        inbox = self._lab.inbox
        listing = list_inbox(inbox)
        if reason := listing.unreadable.get("./"):
            raise UsageError(joined(": ", inbox, reason))
        for name in filter(sender_of, listing.files):
            with suppress(FileNotFoundError):
                changed = datetime.fromtimestamp(os.lstat(f"{inbox}/{name}").st_ctime).astimezone()
                if self._lab.is_on_time(sender_of(name), changed) and is_drop(inbox, name):
                    self._missing[sender_of(name)].append(name)
        self._deliveries |= {name: [] for name in listing.folders if "/" not in name}

    def _read_outbox(self) -> None:
        by_student: dict[str, list[Drop]] = defaultdict(list)
        for drop in filter(is_work, drops_in(self._lab.outbox)):
            student, time = sender_of(drop.name), drop.received_at
            if not is_conflict_copy(drop.name):
                by_student[student].append(drop)
            elif self._is_on_time(drop) and self._lab.is_recent(time):
                self._conflict_copies[student].append(drop.name)
                self._deliveries.setdefault(student, [])
        versions, files = [], []
        for student, drops in by_student.items():
            for version in self._versions_that_count(drops):
                self._deliveries.setdefault(student, [])
                if path := self._content_of(version.drop):
                    versions.append(version)
                    files.append(DroppedFile(version.file, path, self._others_for(version, drops)))
                elif self._is_on_time(version.drop):
                    self._missing[student].append(version.drop.name)
        for version, work in zip(versions, read_dropped(files, self._context), strict=True):
            self._deliveries[sender_of(version.drop.name)].append(_delivery(version, work))

    def _versions_that_count(self, drops: list[Drop]) -> list[_DropVersion]:
        """Return the last drop of each of a student's files for each outcome, the earliest first.

        Outcomes are kept apart because one name, such as main.c, may serve for several exercises.
        So are an archive's different contents, and drops before and after the deadline.
        """
        last: dict[object, _DropVersion] = {}
        for version in self._versions_of(drops):
            drop, use = version.drop, (version.graded_for, version.accepted_at is not None)
            key: object = drop.received_at
            if drop.record:
                key = drop.record.sha256 if is_archive(drop.name) else use
            if self._lab.is_recent(drop.received_at):
                last[drop.name, key, self._is_on_time(drop)] = version
        return sorted(last.values(), key=lambda e: (e.drop.received_at, not e.is_replaced))

    def _versions_of(self, drops: list[Drop]) -> list[_DropVersion]:
        """Return a version for each drop, and another when a later part made it accepted."""
        is_on_time = self._is_on_time
        versions: list[_DropVersion] = []
        latest: dict[tuple[str, bool], int] = {}  # indexes, by name and by whether it is on time

        def add(version: _DropVersion) -> None:
            key = version.drop.name, is_on_time(version.drop)
            if key in latest:
                versions[latest[key]] = versions[latest[key]]._replace(is_replaced=True)
            latest[key] = len(versions)
            versions.append(version)

        for drop in drops:
            record = drop.record
            accepted_at = None
            if record and record.verdict == "AC":
                accepted_at = drop.received_at if record.overtaken else record.finished_at
            if record is None or record.part_of is None:
                add(_DropVersion(drop, record.problem if record else None, accepted_at))
                continue
            add(_DropVersion(drop))
            at = latest.get((actual_name(record.part_of), is_on_time(drop)))
            if accepted_at and at is not None:
                add(_DropVersion(versions[at].drop, record.problem, accepted_at))
        return versions

    def _others_for(self, version: _DropVersion, drops: list[Drop]) -> dict[str, str]:
        """Return the loose files to read a version with: the same that the live feedback used.

        They are the last of each name. For an accepted program whose name was later reused, they
        are the last before it was accepted. A drop that was on time is never read with late ones.
        """
        own, is_on_time = version.drop, self._is_on_time
        loose = [] if is_archive(own.name) else [e for e in drops if not is_archive(e.name)]
        if is_on_time(own):
            loose = [each for each in loose if is_on_time(each)]
        if version.is_replaced and version.accepted_at:
            loose = [each for each in loose if each.received_at <= version.accepted_at]
        last = {without_sender(each.name): each for each in loose if each.name != own.name}
        return {file: path for file, each in last.items() if (path := self._content_of(each))}

    def _is_on_time(self, drop: Drop) -> bool:
        return self._lab.is_on_time(sender_of(drop.name), drop.received_at)

    def _content_of(self, drop: Drop) -> str | None:
        if drop.places[-1] not in self._contents:
            self._contents[drop.places[-1]] = content_of(drop, self._context.scratch)
        return self._contents[drop.places[-1]]

    def _doubt(self, student: str) -> Note | None:
        if files := self._missing.get(student):
            return note(
                "dropped-and-missing",
                "not graded, since the daemon has not taken it from the inbox, or its original is"
                " gone from the archive: {files}",
                files=printable(", ".join(files)),
            )
        dropped = {f"{student}/{each.file}" for each in self._deliveries[student]}
        if files := [e for e in self._conflict_copies[student] if original_of(e) not in dropped]:
            return note(
                "conflict-copy",
                "not graded, since a sync tool made it in a conflict: {files}",
                files=printable(", ".join(files)),
            )
        return None


def _delivery(version: _DropVersion, work: Student) -> Delivery:
    """Return a dropped file with the programs that start in it."""
    file = version.file
    if not is_archive(file):
        programs = [each for each in work.candidates if each.file == file]
        work = replace(work, tree=work.tree.only({file}), candidates=programs)
    was_accepted = version.accepted_at is not None
    return Delivery(file, version.drop.received_at, work, version.graded_for, was_accepted)


def _is_for_these_lists(
    exercises: Sequence[Exercise], catalog: Catalog[AssignmentSpec], file: str
) -> bool:
    """Return whether a file may be for the graded exercises, by the lists that its path names."""

    def is_graded(entry: Entry[AssignmentSpec]) -> bool:
        return any(entry.path[-len(each.spec.path) :] == each.spec.path for each in exercises)

    if not catalog.lists_in(file) or not any(map(is_graded, catalog.exercises)):
        return True
    return any(map(is_graded, catalog.exercises_for(file)))
