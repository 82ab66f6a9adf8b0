"""Opens each student's archives, and reads their sources for the programs that they make.

Both happen in workers, within limits of the student's own, so that no file can stop the class.
"""

from collections.abc import Sequence
from dataclasses import replace

from pipeline.archives.isolation import open_each
from pipeline.archives.members import BadArchive
from pipeline.archives.names import is_archive
from pipeline.archives.pruning import Pruning
from pipeline.archives.tree import Omitted, Tree
from pipeline.archives.unpacking import Opened
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.programs.assembling import candidates_in
from pipeline.grader.programs.candidate import Candidate
from pipeline.grader.programs.sources import (
    LARGEST_PROGRAM,
    MOST_SOURCES,
    TooLarge,
    may_be_source,
)
from pipeline.grader.sandbox.languages import Language, language_of
from pipeline.grader.submissions.student import Student
from pipeline.messages.display import byte_size, printable
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text
from pipeline.pool.local import Lost, limit_cpu, map_locally
from pipeline.reading.roles import Role, role_of
from pipeline.reading.strays import original_of

_DISK_BLOCK = 4096  # what even an empty file takes
_CPU_SECONDS = 30  # to read one student's sources


def pruning_of_builds(languages: list[Language]) -> Pruning:
    """Return a pruning that keeps, of a folder such as `build/`, what could be work or a test."""
    return Pruning(
        lambda name: (
            may_be_source(name, languages) or is_archive(name) or role_of(name) is not Role.UNMARKED
        )
    )


def opened_work(students: Sequence[Student], context: GradingContext) -> list[Student]:
    """Return the students with their archives opened and their programs found."""
    return with_programs(with_archives_opened(students, context), context)


def with_archives_opened(students: Sequence[Student], context: GradingContext) -> list[Student]:
    """Return the students with their archives opened.

    A class that is too large is refused whole, since otherwise a grade would depend on classmates.
    """
    opened = [replace(each, name=printable(each.name)) for each in students]
    trees, room = [student.tree for student in students], context.max_class_size
    pruning, limits = pruning_of_builds(context.languages), context.archive_limits
    for at, own in open_each(trees, context.scratch, limits, pruning, context.workers):
        room = room_after(own, room)
        opened[at] = replace(opened[at], tree=own.tree, closed_archives=own.faults)
    return opened


def room_after(opened: Opened, room: int) -> int:
    """Return the bytes that a class may still unpack. Raise `BadArchive` if it is too large."""
    room -= opened.size + _DISK_BLOCK * len(opened.tree.nodes)
    if room < 0:
        raise BadArchive(
            Text("the class's archives unpack to more than the setting max_class_size")
        )
    return room


def with_programs(students: Sequence[Student], context: GradingContext) -> list[Student]:
    """Return each student with their `candidates`, or with a `fault` if reading them failed."""
    languages = context.languages
    students = [replace(each, tree=_without_conflict_copies(each.tree)) for each in students]
    students = [replace(e, missing_tools=_missing_tools(e.tree, context)) for e in students]

    def read(at: int) -> list[Candidate] | Note:
        if fault := students[at].fault:
            return fault
        limit_cpu(_CPU_SECONDS)
        try:
            return candidates_in(students[at].tree, languages)
        except TooLarge:
            return note(
                "source-too-large",
                "the sources have more than {size} or {count} files",
                size=byte_size(LARGEST_PROGRAM),
                count=MOST_SOURCES,
            )

    found = dict(map_locally(read, range(len(students)), context.workers))
    return [_with_outcome(student, found[at]) for at, student in enumerate(students)]


def _missing_tools(tree: Tree, context: GradingContext) -> dict[str, Note]:
    """Return, for each file in a language that is not installed, what to install."""
    languages = {name: language_of(name, context.missing_languages) for name in tree.files}
    return {name: lack for name, each in languages.items() if each and (lack := each.shortage())}


def _without_conflict_copies(tree: Tree) -> Tree:
    """Omit each conflict copy that lies beside its original. One that stands alone is the work."""
    copies = [name for name in tree.files if original_of(name) in tree.files]
    return tree | Tree(dict.fromkeys(copies, Omitted.CONFLICT_COPY)) if copies else tree


def _with_outcome(student: Student, found: list[Candidate] | Note | Lost) -> Student:
    if isinstance(found, Lost):
        found = note(
            "unreadable-work", "the files could not be read: {reason}", reason=found.reason
        )
    if isinstance(found, Note):
        return replace(student, fault=found)
    return replace(student, candidates=found)
