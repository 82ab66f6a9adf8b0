"""Reads Gradescope's export: a folder `submission_1001/` for each submission.

`submission_metadata.yml`, beside them, says whose each is.
"""

import re
from pathlib import Path

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from pipeline.archives.tree import Tree
from pipeline.errors import UsageError
from pipeline.grader.submissions.student import Student
from pipeline.messages.text import Text
from pipeline.reading.encoding import decoded

NAME = "Gradescope"
_METADATA = "submission_metadata.yml"
_FOLDER = re.compile(r"submission_\d+")


class _Submitter(BaseModel, defer_build=True):
    name: str = Field(alias=":name")
    sid: str = Field(default="", alias=":sid")
    email: str = Field(default="", alias=":email")


class _Submission(BaseModel, defer_build=True):
    submitters: list[_Submitter] = Field(default=[], alias=":submitters")


def detect(top: Tree) -> set[str]:
    folders = set(filter(_FOLDER.fullmatch, top.folders))
    return folders | {_METADATA} if folders and _METADATA in top.files else set()


def read(tree: Tree) -> list[Student]:
    """Return a student for each submitter. A submission with none goes by its folder's name."""
    submissions, students = _submissions_in(tree.files[_METADATA]), []
    for folder, inside in tree.folders.items():
        authors = submissions[folder].submitters if folder in submissions else []
        group = ", ".join(each.name for each in authors) if len(authors) > 1 else None
        students += [
            Student(each.name, each.sid or None, inside, login=each.email or None, group=group)
            for each in authors
        ] or [Student(folder, tree=inside)]
    return students


def _submissions_in(path: str) -> dict[str, _Submission]:
    import yaml

    try:  # this loader keeps an id's leading zeros, and builds nothing from Ruby's tags
        document = yaml.load(decoded(Path(path).read_bytes()), yaml.BaseLoader)
        return TypeAdapter(dict[str, _Submission]).validate_python(document)
    except (yaml.YAMLError, RecursionError, ValidationError):
        raise UsageError(
            Text("{file} is damaged, and only it says whose the work is", file=_METADATA)
        ) from None
