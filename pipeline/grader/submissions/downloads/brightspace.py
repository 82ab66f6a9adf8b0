"""Reads Brightspace's download: `101-500 - Ana Lima - Dec 5, 2026 926 PM - a.c`.

That stem may also be a folder. Every attempt is there, beside an `index.html`.
"""

import re
from collections import defaultdict

from pipeline.archives.tree import Tree
from pipeline.grader.submissions.downloads.attempts import last_of
from pipeline.grader.submissions.student import Student
from pipeline.messages.notes import note
from pipeline.reading.times import parse_platform_time

NAME = "Brightspace"
_INDEX = "index.html"
_ENTRY = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>[^-]*\b20\d\d\b[^-]*?)(?: - (?P<file>.+))?", re.S
)


def detect(top: Tree) -> set[str]:
    names = set(filter(_ENTRY.fullmatch, [*top.loose.nodes, *top.folders]))
    return names | {_INDEX} if names else set()


def read(tree: Tree) -> list[Student]:
    attempts: dict[str, dict[str, Tree]] = defaultdict(lambda: defaultdict(Tree))
    names = {}
    for found in filter(None, map(_ENTRY.fullmatch, [*tree.loose.nodes, *tree.folders])):
        names[found["id"]] = found["name"]
        attempts[found["id"]][found["time"]] |= tree.renamed(found[0], found["file"])
    return [_student(names[id], id, by_time) for id, by_time in attempts.items()]


def _student(name: str, id: str, attempts: dict[str, Tree]) -> Student:
    """Return a student with their last attempt; or for review, if the dates cannot be read."""
    moments = {time: moment for time in attempts if (moment := parse_platform_time(time))}
    if len(moments) == len(attempts):
        in_order = sorted(attempts, key=lambda time: moments[time])
        return Student(name, id, last_of({time: attempts[time] for time in in_order}))
    if len(attempts) == 1:
        return Student(name, id, last_of(attempts))
    doubt = note(
        "attempts-undated",
        "the dates of these attempts could not be read, so remove all but the last: {times}",
        times="; ".join(attempts),
    )
    return Student(name, id, Tree.of_folders(attempts), fault=doubt)
