"""What the usual names of folders say, among tests and among students' work."""

from enum import Flag, auto

from pipeline.archives.pruning import BUILD_FOLDERS
from pipeline.reading.names import folded


class Sense(Flag):
    """What a folder's name can mean. One name may have several meanings."""

    HOLDS_TESTS = auto()  # it has the tests, in an archive that also holds students' work
    NO_EXERCISE = auto()  # any exercise's tests may lie in it, so it is not an exercise's name
    HIDDEN = auto()  # its tests are not shown to students
    PROJECT = auto()  # it is a part of one program, as `src` is
    NO_PERSON = auto()  # it is not a student's name, even with a number after it
    SECTION = auto()  # it names a section of a class
    TOOLS = auto()  # it has the teacher's own scripts, and their tests


_WORDS = {
    "tests testes": Sense.HOLDS_TESTS | Sense.NO_EXERCISE | Sense.NO_PERSON,
    "data": Sense.HOLDS_TESTS | Sense.NO_EXERCISE,
    "test": Sense.NO_EXERCISE | Sense.PROJECT | Sense.NO_PERSON,
    "teste": Sense.NO_EXERCISE | Sense.NO_PERSON,
    "t casos cases": Sense.NO_EXERCISE,
    "hidden secret ocultos": Sense.HIDDEN,
    "src include": Sense.PROJECT | Sense.NO_PERSON,
    " ".join(["source", "lib", "out", *BUILD_FOLDERS]): Sense.PROJECT,
    "turma classe class section secao seccion sala manha tarde noite": Sense.SECTION,
    "matutino vespertino diurno noturno morning afternoon evening": Sense.SECTION,
    "tools scripts ferramentas gen generators": Sense.TOOLS,
    "main solution solucao files doc docs": Sense.NO_PERSON,
}
_SENSES = {word: sense for words, sense in _WORDS.items() for word in words.split()}


def says(name: str, sense: Sense) -> bool:
    """Return whether a folder's name has any of these meanings, whatever its case and accents."""
    return bool(_SENSES.get(folded(name), Sense(0)) & sense)


def is_in_hidden_folder(path: str) -> bool:
    """Return whether a file lies below a folder such as `hidden/` or `ocultos/`."""
    return any(says(each, Sense.HIDDEN) for each in path.split("/")[:-1])
