"""Reads the download of run.codes: `1234567-Ana Lima/1234567-Ana Lima.c`, beside a README.txt.

It holds only each student's last submission.
"""

import re

from pipeline.archives.tree import Tree
from pipeline.grader.submissions.student import Student

NAME = "run.codes"
_README = "README.txt"  # without it, `1001-soma/1001-soma.c` could be one student's exercise
_OWNER = re.compile(r"(?P<id>[^-]*[0-9][^-]*|)-(?P<name>.+)", re.S)


def detect(top: Tree) -> set[str]:
    def is_a_students(name: str) -> bool:
        files = list(top.folders[name].files)
        return len(files) == 1 and files[0].startswith(f"{name}.") and bool(_OWNER.fullmatch(name))

    names = set(filter(is_a_students, top.folders)) if _README in top.files else set()
    return names | {_README} if names else set()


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
