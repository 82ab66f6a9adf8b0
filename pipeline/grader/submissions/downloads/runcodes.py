"""Reads the download of run.codes: `1234567-Ana Lima/1234567-Ana Lima.c`, beside a README.txt.

It holds only each student's last submission.
"""

import re

from pipeline.archives.tree import Tree
from pipeline.grader.submissions.student import Student

_README = "README.txt"  # without it, `1001-soma/1001-soma.c` could be one student's exercise
_OWNER = re.compile(r"(?P<id>[^-]*[0-9][^-]*|)-(?P<name>.+)", re.S)


def detects(name: str, top: Tree) -> bool:
    if name == _README:
        return any(detects(folder, top) for folder in top.folders if folder != _README)
    files = list(top.folders.get(name, Tree()).files)
    is_named_after_it = len(files) == 1 and files[0].startswith(f"{name}.")
    return _README in top.files and is_named_after_it and bool(_OWNER.fullmatch(name))


def read(tree: Tree) -> list[Student]:
    """Return the students, each with their one file renamed to `main`.

    run.codes drops the file's own name, and the student's name says nothing about the exercise.
    """
    students = []
    for folder, inside in tree.folders.items():
        found = _OWNER.fullmatch(folder)
        assert found
        own = {name.replace(folder, "main", 1): node for name, node in inside.nodes.items()}
        students.append(Student(found["name"], found["id"] or None, Tree(own)))
    return students
