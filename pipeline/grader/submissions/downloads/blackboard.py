"""Reads Blackboard's flat download: `Title_username_attempt_2026-09-14-21-51-00_a.c`.

The same stem with `.txt` is a receipt, which holds any text that was typed in. Both the title and
the username may hold `_`, and the receipt tells them apart.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from pipeline.archives.tree import File, Node, Tree
from pipeline.grader.programs.documents import page_text
from pipeline.grader.programs.sources import text_of
from pipeline.grader.submissions.downloads.attempts import last_of
from pipeline.grader.submissions.student import Student

NAME = "Blackboard"
_ENTRY = re.compile(
    r"(?P<owner>.+?_.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)", re.S
)
_USERNAME = re.compile(r"[^\n]*\(([^()\n]+)\)[ \r]*(?:\n|$)")  # as in "Name: Ana Lima (alima)"
_TYPED = re.compile(r"^Submission Field:(.*)^Comments:", re.M | re.S)
_NOTHING_TYPED = "There is no student submission text data"


@dataclass
class _Attempt:
    files: dict[str, Node] = field(default_factory=dict)
    receipt: File | None = None

    @property
    def receipt_text(self) -> str:
        return text_of(self.receipt.path) if self.receipt else ""


def detect(top: Tree) -> set[str]:
    return set(filter(_ENTRY.fullmatch, top.loose.nodes))


def read(tree: Tree) -> list[Student]:
    attempts: dict[str, dict[str, _Attempt]] = defaultdict(lambda: defaultdict(_Attempt))
    entries = filter(None, map(_ENTRY.fullmatch, tree.nodes))
    for found in sorted(entries, key=lambda each: each["time"]):
        attempt, node = attempts[found["owner"]][found["time"]], tree.nodes[found[0]]
        if found["file"]:
            attempt.files[found["file"]] = node
        elif isinstance(node, File):
            attempt.receipt = node
    students = {owner: _student(owner, by_time) for owner, by_time in attempts.items()}
    namesakes = Counter(each.name for each in students.values())
    return [replace(s, id=owner) if namesakes[s.name] > 1 else s for owner, s in students.items()]


def _student(owner: str, attempts: dict[str, _Attempt]) -> Student:
    *_, last = attempts.values()
    tree = last_of({time: Tree(each.files) for time, each in attempts.items()})
    typed = _typed_in(last.receipt_text)
    if last.receipt and not last.files and not typed:  # it may be in a language that we cannot read
        tree |= Tree({"receipt.txt": last.receipt})
    stated = (_USERNAME.match(each.receipt_text) for each in attempts.values())
    usernames = (found[1] for found in stated if found and owner.endswith(f"_{found[1]}"))
    username = next(usernames, owner.rpartition("_")[2])
    return Student(username, tree=tree, login=username, typed_text=typed)


def _typed_in(receipt: str) -> str:
    """Return the text that was typed, which the editor may have saved as HTML."""
    found = _TYPED.search(receipt)
    typed = found[1].strip("\r\n") if found and _NOTHING_TYPED not in found[1] else ""
    return page_text(typed) if typed.lstrip().startswith("<") else typed
