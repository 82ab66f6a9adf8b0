"""Reads Blackboard's flat download: `Title_username_attempt_2026-09-14-21-51-00_a.c`.

The last attempt counts. The same stem with `.txt` is a receipt. Both the title and the username may
hold `_`, and the receipt tells them apart.
"""

import re
from collections import Counter, defaultdict

from pipeline.archives.tree import File, Node, Omitted, Tree
from pipeline.grader.submissions.student import Student

_NAME = re.compile(
    r"(?P<owner>.+?_.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)", re.S
)
_RECEIPT = "receipt.txt"
_USERNAME = re.compile(r"\(([^()\n]+)\)\s*$")  # the receipt opens with "Name: Ana Lima (alima)"


def detects(name: str, top: Tree) -> bool:
    return name not in top.folders and bool(_NAME.fullmatch(name))


def read(tree: Tree) -> list[Student]:
    attempts: dict[str, dict[str, dict[str, Node]]] = defaultdict(lambda: defaultdict(dict))
    usernames: dict[str, str] = {}
    for name, node in tree.nodes.items():
        if found := _NAME.fullmatch(name):
            owner, files = found["owner"], attempts[found["owner"]][found["time"]]
            if found["file"]:
                files[found["file"]] = node
                usernames.setdefault(owner, owner.rpartition("_")[2])
            else:
                usernames[owner] = _username(owner, node)
                files[_RECEIPT] = node
    namesakes = Counter(usernames.values())
    return [
        Student(
            name=usernames[owner],
            id=owner if namesakes[usernames[owner]] > 1 else None,
            tree=_work_in([by_time[time] for time in sorted(by_time)]),
        )
        for owner, by_time in attempts.items()
    ]


def _work_in(attempts: list[dict[str, Node]]) -> Tree:
    """Return the last attempt's files, and mark those of earlier attempts as superseded.

    The receipt holds any text that was typed in, so it is the work if there is no other file.
    """
    *earlier, last = attempts
    superseded = Tree({name: Omitted.SUPERSEDED for files in earlier for name in files})
    files = Tree(last).without({_RECEIPT}) or Tree(last)
    return superseded.without({_RECEIPT}) | files


def _username(owner: str, receipt: Node) -> str:
    if isinstance(receipt, File):
        with open(receipt.path, "rb") as file:
            found = _USERNAME.search(file.readline(1024).decode(errors="replace"))
        if found and owner.endswith(f"_{found[1]}"):
            return found[1]
    return owner.rpartition("_")[2]
