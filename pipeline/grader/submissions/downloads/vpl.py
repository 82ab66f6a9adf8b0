"""Reads Moodle VPL's download: `Lima Ana 31 alima/2026-09-14-21-51-00/a.c`.

The last submission counts. A group's folder has no username. `DATE.ceg/` holds VPL's own results.
"""

import re

from pipeline.archives.tree import Tree
from pipeline.grader.submissions.student import Student

_OWNER = re.compile(r"(?P<name>.+?) (?P<id>\d+)(?: (?P<username>\S+))?", re.S)
_GROUP = re.compile(r"(?P<name>.+) Group (?P<id>\d+)", re.S)
_TIME = re.compile(r"\d{4}(-\d\d){5}")


def detects(name: str, top: Tree) -> bool:
    inside = top.folders.get(name)
    return bool(inside and _OWNER.fullmatch(name) and any(map(_TIME.fullmatch, inside.folders)))


def read(tree: Tree) -> list[Student]:
    students = []
    for folder, inside in tree.folders.items():
        found = _GROUP.fullmatch(folder) or _OWNER.fullmatch(folder)
        assert found
        last = max(filter(_TIME.fullmatch, inside.folders))
        students.append(Student(found["name"], found["id"], inside.folders[last]))
    return students
