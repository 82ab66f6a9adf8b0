"""Tells from a gradebook's titles which columns name the student, and which one is to be filled."""

import re
from collections.abc import Sequence
from enum import Enum
from pathlib import Path

from pipeline.errors import UsageError
from pipeline.grader.reports.numerals import NUMBER, value_of
from pipeline.messages.display import printable
from pipeline.messages.suggestions import suggestion
from pipeline.messages.text import Text, joined
from pipeline.reading.names import folded, words_of


class IdentityColumn(Enum):
    """Something that tells whose row it is. Its value is the titles that it goes by."""

    ID = (
        *("ID", "ID number", "Student ID", "Student number", "User ID", "SIS User ID", "SID"),
        *("OrgDefinedId", "Matrícula", "Nº de matrícula", "Número de matrícula", "RA", "Nº USP"),
        *("NUSP", "Número USP", "DRE", "Número de identificação", "Número de identificação (ID)"),
        *("ID do aluno", "Código do aluno", "Número de ID", "Número de identificación", "Código"),
    )
    LOGIN = (
        *("Login", "Username", "User", "SIS Login ID", "NetID", "Email", "Email address"),
        *("Usuário", "Nome de usuário", "Nome do usuário", "Identificação de usuário"),
        *("Endereço de e-mail", "Nombre de usuario", "Correo", "Correo electrónico"),
        *("Dirección de correo", "Dirección Email"),
    )
    NAME = (
        *("Name", "Full name", "Student", "Student name", "Nome", "Nome completo", "Aluno"),
        *("Aluno(a)", "Nome do aluno", "Estudante", "Nome do estudante", "Discente", "Nombre"),
        *("Nombre completo", "Alumno", "Estudiante"),
    )
    FIRST_NAME = ("First name", "Given name", "Primeiro nome", "Nombres", "Nombre(s)")
    LAST_NAME = (
        *("Last name", "Surname", "Family name", "Sobrenome", "Último nome", "Apellido"),
        "Apellido(s)",
    )


# What each system adds to the title that the teacher gave a column.
_DECORATED = (
    re.compile(r"(?P<own>.+) \(\d+\)"),  # Canvas
    re.compile(r"(?P<own>.+) points grade(?: <.*>)?"),  # Brightspace
    re.compile(r"(?P<own>.+?) ?\[[^\[]*\] ?\|\d+"),  # Blackboard
    re.compile(r"(?:[^:]+: )?(?P<own>.+) \([^\W\d]+\)"),  # Moodle
)
_MAXIMA = (
    re.compile(rf"<.*maxpoints: ?({NUMBER.pattern})"),  # Brightspace
    re.compile(rf"\[[^\[:]*:[^\d\]]*({NUMBER.pattern})(?: (?!percent)\w+)?\] ?\|"),  # Blackboard
)
_ROWS_OF_MAXIMA = ("points possible", "pontos possiveis", "puntos posibles")  # Canvas


def _letters_of(title: str) -> str:
    return "".join(words_of(title))


_FIELDS = {_letters_of(title): field for field in IdentityColumn for title in field.value}


def identity_column(title: str) -> IdentityColumn | None:
    """Return what a column with this title says of the student, or None. `RA 1` says nothing."""
    return None if NUMBER.search(title) else _FIELDS.get(_letters_of(title))


def column_named(wanted: str, titles: Sequence[str], path: Path) -> int:
    """Return the index of the one column of grades that has this title, or whose title starts so.

    Raises `UsageError` if there is none, or more than one.
    """
    name = _plain(wanted)
    open_ = {
        at: _plain(title) for at, title in enumerate(titles) if title and not identity_column(title)
    }
    start = re.compile(re.escape(name) + r"(?!(?<=\d)[.,]?\d)")  # `Lista 1` is not `Lista 10`
    found = (
        [at for at, title in open_.items() if title == name]
        or [at for at, title in open_.items() if _own_part(title) == name]
        or [at for at, title in open_.items() if start.match(title)]
    )
    if len(found) == 1:
        return found[0]
    shown = {at: printable(titles[at]) for at in found or open_}
    names = ", ".join(map(repr, shown.values()))
    if found:
        raise UsageError(
            Text(
                "{title!r} fits several columns of {path}: {names}",
                title=wanted,
                path=path,
                names=names,
            )
        )
    closest = suggestion([wanted], shown.values())
    listed = Text("there are {names}", names=names) if names else None
    said = Text("{path} has no column of grades called {title!r}", path=path, title=wanted)
    raise UsageError(joined("; ", said, closest or listed))


def maximum_in(title: str) -> float | None:
    """Return the highest grade that a column's title states, or None."""
    found = next(filter(None, (form.search(_plain(title)) for form in _MAXIMA)), None)
    return value_of(found[1]) if found else None


def is_row_of_maxima(cells: Sequence[str]) -> bool:
    return any(_plain(cell) in _ROWS_OF_MAXIMA for cell in cells)


def _own_part(title: str) -> str:
    found = next(filter(None, (form.fullmatch(title) for form in _DECORATED)), None)
    return found["own"] if found else title


def _plain(title: str) -> str:
    return " ".join(folded(title).split())
