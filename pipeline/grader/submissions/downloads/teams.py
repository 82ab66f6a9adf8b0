"""Reads the download of Teams: `Submitted files/Ana Lima/Lista 1/Version 2/a.c`.

`Working files/Ana Lima/Lista 1/a.c` was not handed in. One download holds all the assignments.
"""

import re

from natsort import natsorted

from pipeline.archives.tree import Omitted, Tree
from pipeline.grader.submissions.downloads.attempts import last_of
from pipeline.grader.submissions.student import Student
from pipeline.reading.names import folded, words_of

NAME = "Teams"
_WORDS_FOR_FILES = {"files", "arquivos", "ficheiros", "archivos", "fichiers", "dateien"}
_VERSION = re.compile(r"vers\w+ \d+")  # Version, Versão, Versión


def detect(top: Tree) -> set[str]:
    folders = {name for name in top.folders if _WORDS_FOR_FILES.intersection(words_of(name))}
    return folders if any(_is_submitted(top.folders[name]) for name in folders) else set()


def read(tree: Tree) -> list[Student]:
    """Return one `Student` for each person and each assignment that they have a folder for."""
    students = []
    submitted = [name for name, inside in tree.folders.items() if _is_submitted(inside)]
    for name in dict.fromkeys(name for inside in tree.folders.values() for name in inside.folders):
        own = {top: people.inside(name) for top, people in tree.folders.items()}
        for assignment in dict.fromkeys(each for inside in own.values() for each in inside.folders):
            files = Tree()
            for top, assignments in own.items():
                folder = assignments.inside(assignment)
                files |= _last_version(folder) if top in submitted else _drafts(folder, top)
            students.append(Student(name, tree=files, assignment=assignment))
    return students


def _is_submitted(tree: Tree) -> bool:
    """Return whether every file lies in the folder of a version of a student's assignment."""
    paths = [name.split("/") for name in tree.files]
    return bool(paths) and all(len(p) > 3 and _VERSION.fullmatch(folded(p[2])) for p in paths)


def _last_version(assignment: Tree) -> Tree:
    versions = assignment.folders
    return last_of({each: versions[each] for each in natsorted(versions)}) if versions else Tree()


def _drafts(assignment: Tree, top: str) -> Tree:
    return Tree(dict.fromkeys(assignment.files, Omitted.NOT_HANDED_IN)).placed_in(top)
