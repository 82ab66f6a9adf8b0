"""Opens the students' archives. Each student has a budget of their own, and the class a total."""

from dataclasses import replace
from pathlib import Path

from pipeline.archives.isolation import open_each
from pipeline.archives.limits import ArchiveLimits
from pipeline.archives.members import BadArchive
from pipeline.archives.names import is_archive
from pipeline.archives.pruning import Pruning
from pipeline.grader.programs.sources import may_be_source
from pipeline.grader.sandbox.languages import Language
from pipeline.grader.submissions.student import Student
from pipeline.messages.text import Text
from pipeline.reading.roles import Role, mark

_DISK_BLOCK = 4096  # what even an empty file takes


def pruning_of_builds(languages: list[Language]) -> Pruning:
    """Of a folder such as `build/`, only what could be work or a test is kept."""
    return Pruning(
        lambda name: (
            may_be_source(name, languages)
            or is_archive(name)
            or mark(name).role is not Role.UNMARKED
        )
    )


def with_archives_opened(
    students: list[Student],
    scratch: Path,
    limits: ArchiveLimits,
    class_room: int,
    languages: list[Language],
    workers: int,
) -> list[Student]:
    """Past `class_room` bytes the class is refused whole, or a grade would hang on classmates."""
    students = list(students)
    trees = [student.tree for student in students]
    for at, opened in open_each(trees, scratch, limits, pruning_of_builds(languages), workers):
        class_room -= opened.size + _DISK_BLOCK * len(opened.tree.nodes)
        if class_room < 0:
            raise BadArchive(
                Text("the class's archives unpack to more than the setting max_class_size")
            )
        students[at] = replace(students[at], tree=opened.tree, closed_archives=opened.faults)
    return students
