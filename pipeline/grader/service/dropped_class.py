"""The class that students make up by dropping their work: each top folder of the inbox is one."""

import os
import shutil
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from pipeline.archives.names import is_archive
from pipeline.archives.tree import File, Tree
from pipeline.errors import UsageError
from pipeline.grader.exercises.known import Known
from pipeline.grader.exercises.model import Assignment
from pipeline.grader.exercises.settling import settle
from pipeline.grader.exercises.shelf import Shelf, members_of
from pipeline.grader.exercises.survey import Survey
from pipeline.grader.exercises.votes import Voters
from pipeline.grader.judging.drops import without_rules
from pipeline.grader.judging.intake import unpacked
from pipeline.grader.judging.latest import Delivery, Selector
from pipeline.grader.judging.workspace import Workspace
from pipeline.grader.submissions.student import Student
from pipeline.grader.submissions.work import Work, works_of
from pipeline.jobs.tasks import sender_of
from pipeline.messages.display import printable
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text, joined
from pipeline.reading.source import open_source
from pipeline.spool.history import Drop, drops_in
from pipeline.spool.inbox import is_drop, list_inbox


@dataclass(frozen=True)
class Lab:
    inbox: str
    outbox: str
    deadline: datetime | None

    def is_on_time(self, time: datetime) -> bool:
        return self.deadline is None or time <= self.deadline


class _Found(NamedTuple):
    drop: Drop
    file: str  # within the student's folder
    path: str  # of its content


_Folder = frozenset[tuple[str, str]]  # the same two, of files that are read together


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

    def works_for(
        self, assignment: Assignment, subject: str | None, takes_late: bool
    ) -> list[Work]:
        """`subject` is the name of the exercise or the list that the teacher chose."""
        registry, exercises = self._space.registry, assignment.exercises
        graded, known = {each.name for each in exercises}, Known.of(registry).on_shelf
        is_from_shelf = graded <= {each.name for each in known}
        others = [each for each in known if is_from_shelf and each.name not in graded]
        selector = Selector(exercises, others, registry, self._lab.deadline, takes_late)
        shelf = Shelf(registry)
        chosen = shelf.named(subject) if subject else None
        lists = {name for name, path in shelf.folders.items() if members_of(path) != [path]}

        def is_for_this_list(file: str) -> bool:
            named = {name for part in file.split("/") for name in shelf.mentioned_in(part)} & lists
            return chosen is None or chosen in named or not named

        return [
            selector.latest(
                Student(printable(name), doubt=self._doubt(name)),
                [_only(each, is_for_this_list) for each in own if is_for_this_list(each.file)],
            )
            for name, own in self._deliveries.items()
        ]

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
        found: dict[str, list[_Found]] = defaultdict(list)
        for drop in self._last_versions():
            student, _, file = drop.name.partition("/")
            self._deliveries.setdefault(student, [])
            if path := self._content_of(drop):
                found[student].append(_Found(drop, file, path))
            elif self._lab.is_on_time(drop.received_at):
                self._missing[student].append(drop.name)
        everything = [(each, self._folder_for(each, own)) for own in found.values() for each in own]
        works = self._works_in(list(dict.fromkeys(folder for _, folder in everything)))
        for (drop, file, path), folder in everything:
            work, record = works[folder], drop.record
            if not is_archive(file):
                candidates = [each for each in work.candidates if each.file == file]
                work = Work(Student("", tree=Tree({file: File(path)})), candidates, work.fault)
            problem, verdict = (record.problem, record.verdict) if record else (None, None)
            delivery = Delivery(file, drop.received_at, work, problem, verdict == "AC")
            self._deliveries[sender_of(drop.name)].append(delivery)

    def _last_versions(self) -> list[Drop]:
        """In their order. One name, such as main.c, may serve for several exercises."""
        last: dict[object, Drop] = {}
        for drop in drops_in(self._lab.outbox):
            record, is_on_time = drop.record, self._lab.is_on_time(drop.received_at)
            if not sender_of(drop.name) or (record and record.status == "solved"):
                continue
            use: object = drop.received_at
            if record:
                outcome = (record.problem, record.verdict == "AC")
                use = record.sha256 if is_archive(drop.name) else outcome
            last[drop.name, use, is_on_time] = drop
        return sorted(last.values(), key=lambda each: each.received_at)

    def _folder_for(self, entry: _Found, own: list[_Found]) -> _Folder:
        """An archive stands alone. Any other file lies among the last versions of the rest."""
        is_on_time = self._lab.is_on_time
        loose = [each for each in own if not is_archive(each.file) and not is_archive(entry.file)]
        if is_on_time(entry.drop.received_at):
            loose = [each for each in loose if is_on_time(each.drop.received_at)]
        beside = {each.file: each.path for each in loose}
        return frozenset((beside | {entry.file: entry.path}).items())

    def _works_in(self, folders: list[_Folder]) -> dict[_Folder, Work]:
        options = self._space.options
        trees = (Tree({name: File(path) for name, path in sorted(each)}) for each in folders)
        opened = unpacked([Student("", tree=each) for each in trees], self._space)
        students = [replace(e, tree=without_rules(e.tree, options.languages)) for e in opened]
        works = works_of(students, options.languages, options.workers)
        return dict(zip(folders, works, strict=True))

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


def _only(delivery: Delivery, is_wanted: Callable[[str], bool]) -> Delivery:
    work = delivery.work
    student = replace(work.student, tree=work.student.tree.where(is_wanted))
    candidates = [each for each in work.candidates if is_wanted(each.file)]
    return delivery._replace(work=Work(student, candidates, work.fault))
