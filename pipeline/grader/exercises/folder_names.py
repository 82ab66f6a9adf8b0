"""What the usual names of folders say, among tests and among students' work."""

from enum import Flag, auto

from pipeline.archives.pruning import BUILD_FOLDERS
from pipeline.reading.names import folded


class FolderKind(Flag):
    """A kind of folder that is known by its name. One name may be of several kinds."""

    HOLDS_TESTS = auto()  # it has the tests, in an archive that also holds students' work
    NO_EXERCISE = auto()  # any exercise's tests may lie in it, so it is not an exercise's name
    HIDDEN = auto()  # its tests are not shown to students
    PROJECT = auto()  # it is a part of one program, as `src` is
    NO_PERSON = auto()  # it is not a student's name, even with a number after it
    SECTION = auto()  # it names a section of a class
    TOOLS = auto()  # it has the teacher's own scripts, and their tests


_WORDS = {
    "tests testes": FolderKind.HOLDS_TESTS | FolderKind.NO_EXERCISE | FolderKind.NO_PERSON,
    "data": FolderKind.HOLDS_TESTS | FolderKind.NO_EXERCISE,
    "test": FolderKind.NO_EXERCISE | FolderKind.PROJECT | FolderKind.NO_PERSON,
    "teste": FolderKind.NO_EXERCISE | FolderKind.NO_PERSON,
    "t casos cases": FolderKind.NO_EXERCISE,
    "hidden secret ocultos": FolderKind.HIDDEN,
    "src include": FolderKind.PROJECT | FolderKind.NO_PERSON,
    " ".join(["source", "lib", "out", *BUILD_FOLDERS]): FolderKind.PROJECT,
    "turma classe class section secao seccion sala manha tarde noite": FolderKind.SECTION,
    "matutino vespertino diurno noturno morning afternoon evening": FolderKind.SECTION,
    "tools scripts ferramentas gen generators": FolderKind.TOOLS,
    "main solution solucao files doc docs": FolderKind.NO_PERSON,
}
_KINDS = {word: kind for words, kind in _WORDS.items() for word in words.split()}


def is_named_like(name: str, kind: FolderKind) -> bool:
    """Return whether a folder has the name of any of these kinds, whatever its case and accents."""
    return bool(_KINDS.get(folded(name), FolderKind(0)) & kind)


def is_in_hidden_folder(path: str) -> bool:
    """Return whether a file lies below a folder such as `hidden/` or `ocultos/`."""
    return any(is_named_like(each, FolderKind.HIDDEN) for each in path.split("/")[:-1])
