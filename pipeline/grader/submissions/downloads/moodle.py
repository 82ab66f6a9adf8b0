"""Reads Moodle's download: a folder `Ana Lima_101_assignsubmission_file/` per kind of submission.

In a flat download, that name is instead a prefix of each file's name. In a group assignment the
name and the number are the group's, and the default group has no number.
"""

import re
from dataclasses import replace

from pipeline.archives.tree import Tree
from pipeline.grader.submissions.student import Student

NAME = "Moodle"
_ENTRY = re.compile(
    r"(?P<prefix>(?P<name>.+?)(?:_(?P<id>\d*))?_assignsubmission_(?P<kind>[a-z]+))(?:_(?P<file>.*))?",
    re.S,
)


def detect(top: Tree) -> set[str]:
    return set(filter(_ENTRY.fullmatch, [*top.loose.nodes, *top.folders]))


def read(tree: Tree) -> list[Student]:
    students: dict[tuple[str, str | None], Student] = {}
    for top in [*tree.folders, *tree.loose.nodes]:
        found = _ENTRY.fullmatch(top)
        assert found
        name, id = found["name"], found["id"] or None
        student = students.get((name, id), Student(name, id, is_from_moodle=True))
        student = replace(student, tree=student.tree | tree.renamed(top, found["file"]))
        if id and (student.upload_path is None or found["kind"] == "file"):
            is_flat = bool(found["file"])
            student = replace(student, upload_path=f"{found['prefix']}_" if is_flat else f"{top}/")
        students[name, id] = student
    return list(students.values())
