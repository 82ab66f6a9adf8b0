"""The class that students make up by dropping their work: each top folder of the inbox is one."""

import os
import shutil
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import mkdtemp

from pipeline.archives.names import is_archive
from pipeline.archives.tree import File, Tree
from pipeline.errors import UsageError
from pipeline.exercises.known import Known
from pipeline.exercises.model import Assignment
from pipeline.exercises.settling import settle
from pipeline.exercises.survey import Survey
from pipeline.exercises.votes import Voters
from pipeline.grading.intake import Class, unpacked
from pipeline.grading.latest import Delivery, Selector
from pipeline.grading.workspace import Workspace
from pipeline.jobs.tasks import sender_of
from pipeline.messages.display import printable
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text, joined
from pipeline.reading.source import open_source
from pipeline.spool.history import Drop, drops_in
from pipeline.spool.inbox import is_drop, list_inbox
from pipeline.submissions.student import Student
from pipeline.submissions.work import works_of


@dataclass(frozen=True)
class Lab:
    inbox: str
    outbox: str
    deadline: datetime | None

    def is_on_time(self, time: datetime) -> bool:
        return self.deadline is None or time <= self.deadline


class DroppedClass:
    def __init__(self, lab: Lab, space: Workspace) -> None:
        self._lab, self._space = lab, space
        self._missing: dict[str, list[str]] = defaultdict(list)  # files, by student
        self._deliveries: dict[str, list[Delivery]] = defaultdict(list)
        for folder in (lab.inbox, lab.outbox):
            if not os.path.isdir(folder):
                raise UsageError(Text("{folder} is not a folder", folder=folder))
        self._read_inbox()  # first, since files go from there to the outbox
        self._read_outbox()
        if not self._deliveries:
            raise UsageError(Text("{inbox} has no student's folder", inbox=lab.inbox))

    def assignment(self, tests: Survey | None, problem: str | None) -> Assignment:
        senders = [[each.work for each in own] for own in self._deliveries.values() if own]
        files = [{name for work in own for name in work.student.tree.files} for own in senders]
        programs = [{e.file for work in own for e in work.candidates} for own in senders]
        voters = Voters("inbox", list(map(sorted, files)), list(map(sorted, programs)), is_lab=True)
        return settle(tests, problem, voters, self._space.registry, self._space.shop)

    def class_for(self, assignment: Assignment, takes_late: bool) -> Class:
        registry, exercises = self._space.registry, assignment.exercises
        graded = {each.name for each in exercises}
        shelf = Known.of(registry).on_shelf
        is_from_shelf = graded <= {each.name for each in shelf}
        others = [each for each in shelf if is_from_shelf and each.name not in graded]
        selector = Selector(exercises, others, registry, self._lab.deadline, takes_late)
        students = [
            selector.with_latest(Student(printable(name), doubt=self._doubt(name)), own)
            for name, own in self._deliveries.items()
        ]
        return Class(students, inferences=[each.doubt for each in students if each.doubt])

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
        drops, senders = [], []
        for drop in self._last_versions():
            student, _, file = drop.name.partition("/")
            self._deliveries.setdefault(student, [])
            if path := self._content_of(drop):
                drops.append(drop)
                senders.append(Student(student, tree=Tree({file: File(path)})))
            elif self._lab.is_on_time(drop.received_at):
                self._missing[student].append(drop.name)
        options = self._space.options
        works = works_of(unpacked(senders, self._space), options.languages, options.workers)
        for drop, work in zip(drops, works, strict=True):
            student, _, file = drop.name.partition("/")
            placed_on = drop.record.problem if drop.record else None
            self._deliveries[student].append(Delivery(file, drop.received_at, work, placed_on))

    def _last_versions(self) -> list[Drop]:
        """In their order. An archive may hold other exercises each time, so all of those stay."""
        last: dict[object, Drop] = {}
        for drop in drops_in(self._lab.outbox):
            record = drop.record
            if sender_of(drop.name) and not (record and record.status == "solved"):
                version = (
                    (record.sha256 if record else drop.received_at)
                    if is_archive(drop.name)
                    else None
                )
                problem = record and record.problem
                last[drop.name, version, problem, self._lab.is_on_time(drop.received_at)] = drop
        return sorted(last.values(), key=lambda each: each.received_at)

    def _content_of(self, drop: Drop) -> str | None:
        """None if the original was deleted or changed. One that the daemon will move is copied."""
        for place in drop.places:
            with suppress(FileNotFoundError):
                if drop.record is None:
                    return str(shutil.copyfile(place, Path(mkdtemp(dir=self._space.scratch), "a")))
                with open_source(place) as source:
                    return place if drop.record.sha256 in (None, source.sha256()) else None
        return None

    def _doubt(self, student: str) -> Note | None:
        if files := self._missing.get(student):
            return note(
                "dropped-and-missing",
                "not graded, since the daemon has not taken it from the inbox, or its original is"
                " gone from the archive: {files}",
                files=printable(", ".join(files)),
            )
        return None
