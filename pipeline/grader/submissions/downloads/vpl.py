"""Reads Moodle VPL's download: `Lima Ana 31 alima/2026-09-14-21-51-00/a.c`.

A group's folder has no username. `DATE.ceg/` holds VPL's own results.
"""

import re

from pipeline.archives.tree import Tree
from pipeline.grader.submissions.downloads.attempts import last_of
from pipeline.grader.submissions.student import Student

NAME = "Moodle VPL"
_OWNER = re.compile(r"(?P<name>.+?) (?P<id>\d+)(?: (?P<username>\S+))?", re.S)
_GROUP = re.compile(r"(?P<name>.+) Group (?P<id>\d+)", re.S)
_TIME = re.compile(r"\d{4}(-\d\d){5}")


def detect(top: Tree) -> set[str]:
    owners = filter(_OWNER.fullmatch, top.folders)
    return {name for name in owners if any(map(_TIME.fullmatch, top.folders[name].folders))}


def read(tree: Tree) -> list[Student]:
    students = []
    for folder, inside in tree.folders.items():
        found = _GROUP.fullmatch(folder) or _OWNER.fullmatch(folder)
        assert found
        times = sorted(filter(_TIME.fullmatch, inside.folders))
        files = last_of({time: inside.folders[time] for time in times})
        login = found.groupdict().get("username")
        students.append(Student(found["name"], found["id"], files, login=login))
    return students
