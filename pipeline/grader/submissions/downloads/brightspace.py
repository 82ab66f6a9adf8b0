"""Reads Brightspace's download: `101-500 - Ana Lima - Dec 5, 2026 926 PM - a.c`.

That stem may also be a folder. Every attempt is there, beside an `index.html`.
"""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime

from pipeline.archives.tree import Tree
from pipeline.grader.submissions.downloads.attempts import last_of
from pipeline.grader.submissions.student import Student
from pipeline.messages.notes import note

NAME = "Brightspace"
_INDEX = "index.html"
_ENTRY = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>[^-]*\b20\d\d\b[^-]*?)(?: - (?P<file>.+))?", re.S
)
_CLOCK = re.compile(r"(\d\d?)\D?(\d\d)(?=\s*[AP]M$|$)")  # 926, 9:26 or 9_26
_FORMATS = ("%b %d %Y %I:%M %p", "%d %B %Y %I:%M %p", "%b %d %Y %H:%M", "%d %B %Y %H:%M")


def detect(top: Tree) -> set[str]:
    names = set(filter(_ENTRY.fullmatch, [*top.loose.nodes, *top.folders]))
    return names and names | {_INDEX}


def read(tree: Tree) -> list[Student]:
    attempts: dict[str, dict[str, Tree]] = defaultdict(lambda: defaultdict(Tree))
    names = {}
    for found in filter(None, map(_ENTRY.fullmatch, [*tree.loose.nodes, *tree.folders])):
        names[found["id"]] = found["name"]
        attempts[found["id"]][found["time"]] |= tree.renamed(found[0], found["file"])
    return [_student(names[id], id, by_time) for id, by_time in attempts.items()]


def _student(name: str, id: str, attempts: dict[str, Tree]) -> Student:
    moments = {time: moment for time in attempts if (moment := _moment(time))}
    if len(attempts) == 1:
        return Student(name, id, last_of(attempts))
    if len(moments) == len(attempts):
        in_order = sorted(attempts, key=lambda time: moments[time])
        return Student(name, id, last_of({time: attempts[time] for time in in_order}))
    doubt = note(
        "attempts-undated",
        "the dates of these attempts could not be read, so remove all but the last: {times}",
        times="; ".join(attempts),
    )
    return Student(name, id, Tree.of_folders(attempts), fault=doubt)


def _moment(time: str) -> datetime | None:
    """Return an attempt's time, or None if it is not in English."""
    plain = " ".join(_CLOCK.sub(r"\1:\2", time).replace(",", " ").split())
    for each in _FORMATS:
        with suppress(ValueError):
            return datetime.strptime(plain, each)
    return None
