"""Finds each student's row in a gradebook: by id, then by login, then by name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pipeline.grader.reports.export.names import may_be_one_person, spellings_of, squeezed

_ID_IN_NAME = re.compile(r"(?:(?<![^\W_])[^\W\d_]{1,2})?[0-9]{3,}")  # 2026001, or a12345


@dataclass(frozen=True)
class GradebookRow:
    """What a gradebook's row says of its student. Any of it may be missing."""

    number: int
    name: str = ""
    ids: tuple[str, ...] = ()
    logins: tuple[str, ...] = ()  # usernames and e-mail addresses

    @property
    def label(self) -> str:
        return next(filter(None, [self.name, *self.logins, *self.ids]), "")

    @cached_property
    def id_keys(self) -> set[str]:
        return set(map(_key, self.ids)) - {""}

    @cached_property
    def login_keys(self) -> set[str]:
        return set(map(_key, self.logins))

    @cached_property
    def spellings(self) -> set[str]:
        return spellings_of(self.name)


@dataclass(frozen=True)
class Identity:
    """What a download says of a student. The name may be a login or an id, or may hold an id."""

    name: str
    id: str | None = None
    login: str | None = None
    is_participant: bool = False  # the id is Moodle's number for them in one assignment

    @cached_property
    def id_keys(self) -> set[str]:
        return set(map(_key, [self.id] if self.id else _ID_IN_NAME.findall(self.name)))

    @cached_property
    def bare_name(self) -> str:
        """The name without any id. It is empty if the name is only the login."""
        return "" if self.name == self.login else _ID_IN_NAME.sub("", self.name)


def rows_of(students: Sequence[Identity], rows: Sequence[GradebookRow]) -> list[list[GradebookRow]]:
    """Return the rows that fit each student, in the order of `students`.

    If the download and the gradebook use the same ids, a row with the student's name but another
    id is taken to be someone else's. The same holds for logins.
    """
    shares_ids = _shares_ids(students, rows)
    shares_logins = any(each.login and _by_login(each, rows) for each in students)

    def fitting(student: Identity) -> list[GradebookRow]:
        by_id, by_name = _by_id(student, rows) if shares_ids else [], _by_name(student, rows)
        if shares_ids and student.id_keys:
            by_name = [row for row in by_name if not row.ids]
        if shares_logins and student.login:
            by_name = [row for row in by_name if not _has_login_like(student.login, row)]
        return by_id or _by_login(student, rows) or by_name

    return list(map(fitting, students))


def _shares_ids(students: Sequence[Identity], rows: Sequence[GradebookRow]) -> bool:
    """Return whether the download and the gradebook seem to use the same ids.

    They do if more students find their id than find their name with another id. Moodle's
    participant numbers may match by chance, so for those there must be no exception.
    """
    confirmed, refuted = [], []
    for student in students:
        if _by_id(student, rows):
            confirmed.append(student)
        elif student.id_keys and any(row.ids for row in _by_name(student, rows)):
            refuted.append(student)
    return len(confirmed) > len(refuted) and not any(each.is_participant for each in refuted)


def _by_id(student: Identity, rows: Sequence[GradebookRow]) -> list[GradebookRow]:
    """Return the rows with the student's id, less those that plainly name someone else."""
    return [
        row
        for row in rows
        if student.id_keys & row.id_keys
        and may_be_one_person(student.bare_name, row.name)
        and (row.name or not student.is_participant)
    ]


def _by_login(student: Identity, rows: Sequence[GradebookRow]) -> list[GradebookRow]:
    """Return the rows with the student's login. Where there is none, the name may be one."""
    if student.login:
        return _with_login(_key(student.login), student.bare_name, rows)
    if student.id:
        return []  # the download gave a real name
    found = _with_login(_key(student.name), "", rows)
    if not found:
        return []
    return list(dict.fromkeys([*found, *_by_name(student, rows)]))  # `analima` may be either


def _with_login(login: str, name: str, rows: Sequence[GradebookRow]) -> list[GradebookRow]:
    """Return the rows with this login, or else those where it is an address less its domain."""
    exact = [row for row in rows if login in row.login_keys | row.id_keys]
    return exact or [
        row
        for row in rows
        if any(_is_user_of(login, each) or _is_user_of(each, login) for each in row.login_keys)
        and may_be_one_person(name, row.name)
    ]


def _by_name(student: Identity, rows: Sequence[GradebookRow]) -> list[GradebookRow]:
    names = {squeezed(student.name), squeezed(student.bare_name)}
    return [row for row in rows if names & row.spellings]


def _has_login_like(login: str, row: GradebookRow) -> bool:
    """Return whether the row has a username too, or an address at the same domain."""
    return _key(login).partition("@")[2] in {each.partition("@")[2] for each in row.login_keys}


def _is_user_of(username: str, address: str) -> bool:
    return address.startswith(f"{username}@")


def _key(text: str) -> str:
    """Return an id or a login for comparing. A spreadsheet may have dropped its leading zeros."""
    return text.lstrip("0") if text.isdigit() else text.casefold()
