"""Reads Canvas's flat download: `limaana_101_5501_a.c`, with the user's id and then the file's.

A late submission has `_LATE` after the name. A text or a link has no file id. With anonymous
grading the name is `anon`, after any `LATE_`, and the id may hold letters.
"""

import re
from dataclasses import replace

from pipeline.archives.tree import Tree
from pipeline.grader.submissions.student import Student

_REST = r"(?:\d{2,}_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
_FORMS = (
    re.compile(rf"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]+)_{_REST}", re.S),
    re.compile(rf"(?P<name>\w+?|[^_\d]+)(?P<late>_LATE|_late)?_(?P<id>\d{{2,}})_{_REST}", re.S),
)


def detects(name: str, top: Tree) -> bool:
    return name not in top.folders and _parsed(name) is not None


def read(tree: Tree) -> list[Student]:
    students: dict[tuple[str, str], Student] = {}
    for file, node in tree.nodes.items():
        if found := _parsed(file):
            name, id = found["name"], found["id"]
            student = students.get((name, id), Student(name, id, days_late=0))
            own = Tree({found["file"] or found["page"]: node})
            student = replace(student, tree=student.tree | own)
            if found["late"]:  # Canvas does not say by how much
                student = replace(student, days_late=1, is_lateness_a_minimum=True)
            students[name, id] = student
    return list(students.values())


def _parsed(name: str) -> re.Match[str] | None:
    return next(filter(None, (form.fullmatch(name) for form in _FORMS)), None)
