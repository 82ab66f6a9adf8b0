"""Tells inputs from answers, and pairs them, by their names alone.

The content cannot decide it: `2 1 3` could be either.
"""

import os
import re
import unicodedata
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from pipeline.reading.names import folded, unaccented


class Role(Enum):
    INPUT = "input"
    ANSWER = "answer"
    UNMARKED = "unmarked"


class ParsedPath(NamedTuple):
    """The role that a file's path gives it, and the test that it belongs to."""

    role: Role
    pair_id: str  # the same for an input and its answer
    name: str  # the test's name, as shown to people


_INPUT_WORDS = ("in", "input", "inputs", "entrada", "entradas", "ent")
_ANSWER_WORDS = (
    *("out", "output", "outputs", "saida", "saidas", "sol", "ans", "answer", "answers"),
    *("expected", "gabarito", "resposta", "respostas", "sai"),
)
_ROLES = dict.fromkeys(_INPUT_WORDS, Role.INPUT) | dict.fromkeys(_ANSWER_WORDS, Role.ANSWER)
_PLAIN_EXTENSIONS = (".txt", ".dat", ".csv")
_WORD = "(?P<word>(?i:" + "|".join(sorted(_ROLES, key=len, reverse=True)) + "))"
_EXTENSION = re.compile(rf"\.(?:{_WORD}|(?P<letter>[ioIO])(?P<number>\d+))$")
# `out1`, `saida`, `outFaith1`, `loteria_out`; but not `outliers` or `out_of_range`.
_LEADING = re.compile(rf"{_WORD}(?:[-_. ]*(?=\d)|$|(?<=[a-z])(?=[A-Z]))")
_TRAILING = re.compile(rf"(?:(?<=[\d_. -])|(?<=[a-z])(?=[A-Z])){_WORD}(?=[-_. ]*\d*$)")
_PREFIX = re.compile(rf"{_WORD}[-_. ]+")  # counts only where a folder confirms it
_NOT_TESTS = re.compile(r"(limits?|points?|readme|leia-?me|license|makefile)(\.txt)?")
_SEPARATORS = re.compile(r"[-_. ]+")


class _Stem(NamedTuple):
    """A file's name without the parts that gave its role."""

    base: str
    number: str  # from an extension such as .i1
    role: Role | None


@lru_cache(maxsize=4096)  # the daemon asks several times about each file
def parse_test_path(path: str) -> ParsedPath:
    """Return the role and the test name that `path` implies.

    The extension decides the role; failing that, a word in the name; failing that, the nearest
    folder that has a role.
    """
    *folders, base = unicodedata.normalize("NFC", path).split("/")
    roles = [_ROLES.get(folded(folder)) for folder in folders]
    folder_role = next(filter(None, reversed(roles)), None)
    stem = _without_role_word(_without_extensions(base), folder_role)
    text = _SEPARATORS.sub(lambda run: run[0][0], f"{stem.base}.{stem.number}").strip("-_. ")
    plain_folders = [folder for folder, role in zip(folders, roles, strict=True) if not role]
    name = "/".join(filter(None, [*plain_folders, text]))
    role = stem.role or folder_role or Role.UNMARKED
    return ParsedPath(role, _SEPARATORS.sub("_", folded(name)), name)


def role_of(path: str) -> Role:
    """Return whether a file's path marks it as an input, as an answer, or as neither."""
    return parse_test_path(path).role


def pair_id_of(path: str) -> str:
    """Return the id that an input and its answer share: `1.in` and `1.out` have the same."""
    return parse_test_path(path).pair_id


def role_of_folder(folder: str) -> Role:
    """Return the role that a folder's name implies: `entradas` holds inputs, and `out` answers."""
    return _ROLES.get(folded(folder), Role.UNMARKED)


def may_be_test(unmarked: str) -> bool:
    """Return whether a file whose name gives no role could still be part of a test.

    `loteria_01.txt` could; `statement.pdf`, `README` and `limits` could not.
    """
    base = unmarked.rpartition("/")[2].lower()
    extension = os.path.splitext(base)[1]
    is_plain = extension in ("", *_PLAIN_EXTENSIONS) or extension[1:].isdigit()
    return is_plain and not _NOT_TESTS.fullmatch(base)


def may_be_input(path: str) -> bool:
    """Return whether a file that lies among others is named like an input."""
    role = role_of(path)
    return role is Role.INPUT or (role is Role.UNMARKED and may_be_test(path))


def _without_extensions(base: str) -> _Stem:
    """Strip the extensions. The last one decides the role, so `1.in.out` is an answer."""
    if base.lower().endswith(_PLAIN_EXTENSIONS):
        base = base.rpartition(".")[0]
    role, number = None, ""
    while found := _EXTENSION.search(unaccented(base)):
        role = role or _role_in(found)
        number = found["number"] or number
        base = base[: len(base) - len(found[0])]
    return _Stem(base, number, role)


def _without_role_word(stem: _Stem, folder_role: Role | None) -> _Stem:
    """Strip a word such as `input` from the name, and take the role from it.

    A word that contradicts the extension stays, as part of the name.
    """
    plain = unaccented(stem.base)
    found = _LEADING.match(plain) or _TRAILING.search(plain)
    if not found and folder_role and (prefix := _PREFIX.match(plain)):
        found = prefix if _role_in(prefix) is folder_role else None
    if not found or len(plain) != len(stem.base) or stem.role not in (None, _role_in(found)):
        return stem
    base = stem.base[: found.start()] + stem.base[found.end() :]
    return _Stem(base, stem.number, _role_in(found))


def _role_in(found: re.Match[str]) -> Role:
    if found["word"]:
        return _ROLES[found["word"].lower()]
    return Role.INPUT if found["letter"] in "iI" else Role.ANSWER
