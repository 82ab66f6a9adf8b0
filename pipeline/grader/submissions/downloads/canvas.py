"""Reads Canvas's flat download: `limaana_101_5501_a.c`, with the user's id and then the file's.

A late submission has `_LATE` after the name. A text or a link has no file id. With anonymous
grading the name is `anon`, after any `LATE_`, and the id may hold letters.
"""

import posixpath
import re
from dataclasses import replace

from pipeline.archives.tree import File, Tree
from pipeline.grader.programs.documents import page_text
from pipeline.grader.programs.sources import text_of
from pipeline.grader.submissions.student import Student
from pipeline.problems.names import name_of

NAME = "Canvas"
_REST = r"(?:(?P<file_id>[1-9]\d+)_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
_ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]+)_{_REST}", re.S)
_NAMED = re.compile(rf"(?P<name>\w+?|[^_\d]+)(?P<late>_LATE|_late)?_(?P<id>[1-9]\d+)_{_REST}", re.S)
_DATE = re.compile(r"20\d\d(0[1-9]|1[0-2])[0-3]\d")
# A name that the student has used before gains a number, and from the eighth time a UUID. Before an
# extension the number stays, since it may be their own, as in ex-1.c, and matching knows both.
_RENAMING = re.compile(r"-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?<=[Mm]akefile)-[1-7]$")
_TITLE = re.compile(r"\A.*?</h1>\s*(<div[^>]*>\s*)?", re.S)  # Canvas's own start of a typed text


def detect(top: Tree) -> set[str]:
    """Return the names in Canvas's form, if together they behave as its names do.

    They are most files of their kind, each id is one user's or one file's, and the names are
    people's.
    """
    entries = _entries_in(top)
    file_ids = [each["file_id"] for each in entries if each["file_id"]]
    users = {each.group("id", "name") for each in entries}
    owners = {(each["file_id"], each["id"]) for each in entries if each["file_id"]}
    suffixes = {posixpath.splitext(each[0])[1] for each in entries}
    alike = [name for name in top.loose.files if posixpath.splitext(name)[1] in suffixes]
    is_canvas = (
        len(entries) >= len(alike) / 2
        and len(users) == len({each["id"] for each in entries})
        and len(owners) == len(set(file_ids))
        and not (file_ids and all(map(_DATE.fullmatch, file_ids)))
        and not all(_is_of_coursework(each["name"]) for each in entries)
    )
    return {each[0] for each in entries} if is_canvas else set()


def read(tree: Tree) -> list[Student]:
    students: dict[str, Student] = {}
    for found in _entries_in(tree):
        student = students.get(found["id"], Student(found["name"], found["id"], days_late=0))
        node = tree.nodes[found[0]]
        if found["page"] == "text.html" and isinstance(node, File) and (page := text_of(node.path)):
            student = replace(student, typed_text=page_text(_TITLE.sub("", page)))
        else:
            written = found["file"] or found["page"]
            own = _RENAMING.sub("", written)
            own = f"{found['file_id']}/{written}" if own in student.tree.nodes else own
            student = replace(student, tree=student.tree | Tree({own: node}))
        if found["file"]:  # feedback goes back under the ids of any file of theirs
            student = replace(student, upload_path=found[0][: found.start("file")])
        if found["late"]:  # Canvas does not say by how much
            student = replace(student, days_late=1, is_lateness_a_minimum=True)
        students[found["id"]] = student
    return list(students.values())


def _entries_in(top: Tree) -> list[re.Match[str]]:
    matches = (_ANONYMOUS.fullmatch(name) or _NAMED.fullmatch(name) for name in top.loose.nodes)
    return list(filter(None, matches))


def _is_of_coursework(name: str) -> bool:
    """Return whether a name is such as `lista` or `ex`, so that the number after it is no id."""
    return bool(name_of(f"{name} 1").numberings())
