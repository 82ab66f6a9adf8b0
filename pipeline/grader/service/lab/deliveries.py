"""Reads a student's dropped files as programs, for the live feedback and the gradebook alike.

An archive is read by itself. Any other file is "loose", and is read with the last versions of the
student's other loose files, so a program may be dropped a file at a time.
"""

import os
import posixpath
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from pipeline.archives.names import USUAL_SUFFIXES, is_archive, without_archive_suffix
from pipeline.archives.tree import File, Tree
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.fitting import problems_named_in
from pipeline.grader.programs.candidate import Candidate
from pipeline.grader.programs.makefiles import makefile_folder
from pipeline.grader.programs.sources import LARGEST_PROGRAM
from pipeline.grader.sandbox.languages import language_of
from pipeline.grader.submissions.classification import without_exercise_files
from pipeline.grader.submissions.opening import opened_work, with_archives_opened, with_programs
from pipeline.grader.submissions.student import Student
from pipeline.jobs.handler import Job
from pipeline.messages.display import printable
from pipeline.reading.source import Source, open_source
from pipeline.reading.strays import is_conflict_copy
from pipeline.spool.access import check_access
from pipeline.spool.history import Drop, drops_from
from pipeline.spool.inbox import Unusable, list_inbox, open_dropped, sender_of, without_sender


class DroppedFile(NamedTuple):
    """A file of a student's folder, with the other files that may be parts of its program."""

    name: str  # within the student's folder
    path: str  # of its content
    others: Mapping[str, str]  # their paths by name; none for an archive


def read_dropped(dropped: Sequence[DroppedFile], context: GradingContext) -> list[Student]:
    """Return each file's work, read with its `others`; or read alone, if that gives a fault."""
    together = _read([{**each.others, each.name: each.path} for each in dropped], context)
    unreadable = [at for at, work in enumerate(together) if work.fault and dropped[at].others]
    alone = _read([{dropped[at].name: dropped[at].path} for at in unreadable], context)
    for at, work in zip(unreadable, alone, strict=True):
        together[at] = work
    return together


def loose_work(job: Job, inbox: str, context: GradingContext) -> Student:
    """Return the programs that start in a dropped source or need it, with their files."""
    file, path = without_sender(job.name), job.batch.input_path(job.name)
    others = (
        _loose_files_of(job, inbox, context.scratch) if _is_in_personal_folder(job, context) else {}
    )
    (work,) = read_dropped([DroppedFile(file, path, others)], context)
    used = {file}.union(*(each.needed | each.nearby for each in _programs_using(work, file)))
    folders = [posixpath.dirname(name) for name in used]
    if (made_in := makefile_folder(file, work.tree)) is not None:
        folders.append(made_in)
    everything, folder = work.tree, posixpath.commonpath(folders)
    if folder:  # the feedback's commands then name the files as the student has them
        everything = _tree_of(
            {posixpath.relpath(n, folder): p for n, p in everything.only({folder}).files.items()}
        )
        file, used = posixpath.relpath(file, folder), {posixpath.relpath(n, folder) for n in used}
        (work,) = _read([everything.only(used).files], context)
    return replace(
        work,
        name=printable(posixpath.basename(file)),
        tree=everything.only(used),
        beside=everything,
        label=_label_of(job),
        folder=folder,
        candidates=_programs_using(work, file),
    )


def archived_work(job: Job, content: Tree, context: GradingContext) -> Student:
    """Return the programs in one student's dropped archive."""
    file = without_sender(job.name)
    student = Student(
        os.path.basename(file),
        tree=content,
        label=_label_of(job),
        folder=without_archive_suffix(file),
    )
    return opened_work([student], context)[0]


def rival_names(job: Job, context: GradingContext) -> list[str]:
    """Return this drop's name with each other language's or archive's suffix: it replaces those."""
    is_packed = is_archive(job.name)
    is_program = is_packed or language_of(job.name, context.languages)
    if not (is_program and _is_in_personal_folder(job, context)):
        return []
    stem = without_archive_suffix(job.name) if is_packed else posixpath.splitext(job.name)[0]
    suffixes = {suffix for each in context.languages for suffix in each.extensions}
    return [stem + suffix for suffix in (*suffixes, *USUAL_SUFFIXES)]


def content_of(drop: Drop, scratch: Path) -> str | None:
    """Return where a drop's content is, or None if its original was deleted or changed.

    A drop that is still waiting is copied to `scratch`, since the daemon may move it at any time.
    """
    for place in drop.places:
        with suppress(FileNotFoundError):
            if drop.record is None:
                return str(shutil.copyfile(place, Path(mkdtemp(dir=scratch), "a")))
            with open_source(place) as source:
                return place if drop.record.sha256 in (None, source.sha256()) else None
    return None


def is_work(drop: Drop) -> bool:
    """Return whether a drop may be a student's work: anything but a problem's valid input.

    An exercise's solution answers any text, even a program, so being solved is not enough.
    """
    record = drop.record
    is_input = record and record.status == "solved" and (record.cases is not None or record.counts)
    return bool(sender_of(drop.name)) and not is_input


def _read(folders: Sequence[Mapping[str, str]], context: GradingContext) -> list[Student]:
    """Return each set of files as one student's work. Equal sets are read once."""
    keys = [frozenset(each.items()) for each in folders]
    distinct = dict(zip(keys, folders, strict=True))
    packed = [Student("", tree=_tree_of(each)) for each in distinct.values()]
    opened = with_archives_opened(packed, context)
    for at, files in enumerate(distinct.values()):
        if any(map(is_archive, files)):
            own = without_exercise_files(opened[at].tree, context.languages)
            opened[at] = replace(opened[at], tree=own)
    works = dict(zip(distinct, with_programs(opened, context), strict=True))
    return [works[key] for key in keys]


def _tree_of(files: Mapping[str, str]) -> Tree:
    return Tree({name: File(path) for name, path in sorted(files.items())})


def _programs_using(work: Student, file: str) -> list[Candidate]:
    """Return the programs that start in a loose file, and those that need it."""
    return [each for each in work.candidates if each.file == file or file in each.needed]


def _is_in_personal_folder(job: Job, context: GradingContext) -> bool:
    """Return whether a file's top folder is one person's, unlike `ex1/`, which many may share."""
    label, catalog = _label_of(job), context.catalog
    names_work = catalog.entries_in(label, catalog.entries) or problems_named_in(label, catalog)
    return bool(sender_of(job.name)) and not names_work


def _loose_files_of(job: Job, inbox: str, scratch: Path) -> dict[str, str]:
    """Return the last version of each of the sender's other loose files, wherever it now is.

    If a newer drop overtook this job, they are the versions from when this one arrived.
    """
    sender, files = sender_of(job.name), {}

    def is_wanted(name: str) -> bool:
        return name != job.name and not is_archive(name) and not is_conflict_copy(name)

    waiting = {}
    in_inbox = [] if job.is_overtaken else list_inbox(inbox, sender).files
    for name in filter(is_wanted, in_inbox):  # first, since files move to the outbox
        if path := _copy_from_inbox(inbox, name, scratch):
            waiting[name] = path
    drops = drops_from(job.batch.outbox, sender, with_replaced=job.is_overtaken)
    if job.is_overtaken and (received := job.batch.received()):
        drops = [
            each for each in drops if each.received_at <= datetime.fromtimestamp(received, UTC)
        ]
    last = {each.name: each for each in drops}
    for name, drop in last.items():
        if is_wanted(name) and is_work(drop) and (path := content_of(drop, scratch)):
            files[name] = path
    return {without_sender(name): path for name, path in (files | waiting).items()}


def _copy_from_inbox(inbox: str, name: str, scratch: Path) -> str | None:
    """Copy a file that the daemon has yet to claim, if it would claim it and it can be a source."""
    with suppress(Unusable), open_dropped(inbox, name) as file:
        if file and 0 < file.status.st_size <= LARGEST_PROGRAM:
            check_access(file)
            source, copy = Source(file.descriptor), Path(mkdtemp(dir=scratch), "a")
            copy.write_bytes(source.read(0, source.size))
            return str(copy)
    return None


def _label_of(job: Job) -> str:
    """Return the sender's folder, which may name the exercise unless it is a guest's login."""
    return sender_of(job.name) if job.guest is None else ""
