"""The exercises that lie in the problems folder, which every command knows by name."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from pipeline.grader.exercises.contents import CONFIG, DATA, PACKAGE_FILES, is_code_of_exercise
from pipeline.problems.names import Name, name_of
from pipeline.problems.registry import Registry
from pipeline.reading.encoding import decoded
from pipeline.reading.roles import Role, mark
from pipeline.reading.strays import is_clutter


class Shelf:
    """Only names are read here. A fault in a folder shows when that folder is used."""

    def __init__(self, registry: Registry) -> None:
        found = sorted(registry.folder.glob("[!_.]*/")) if registry.folder else []
        self.folders = {
            each.name: each.absolute() for each in found if _is_exercise(each, registry)
        }
        self.aliases = {name: aliases_in(path) for name, path in self.folders.items()}

    def named(self, wanted: str) -> str | None:
        plain = name_of(wanted).plain
        own = [name for name in self.folders if name_of(name).plain == plain]
        aliased = [name for name in self.folders if plain in (n.plain for n in self._names(name))]
        return next(iter([*own, *aliased]), None)

    def mentioned_in(self, part: str) -> list[str]:
        """Those that one file's or folder's name holds; of `soma` and `soma_vetor`, the longer."""
        said = name_of(part)
        found = [name for name in self.folders if any(_holds(said, n) for n in self._names(name))]
        longer = {name: [each for each in found if each != name] for name in found}
        return [n for n in found if not any(_holds(name_of(o), name_of(n)) for o in longer[n])]

    def _names(self, name: str) -> list[Name]:
        return [name_of(each) for each in (name, *self.aliases[name])]


def _holds(said: Name, wanted: Name) -> bool:
    """`A` and `2` turn up in any name, so they count only at its start."""
    runs = said.runs_of(wanted) if wanted.words else ()
    return any(not wanted.is_only_a_position or run[0] == said.words[0] for run in runs)


def _is_exercise(folder: Path, registry: Registry) -> bool:
    """It may take a built-in problem's name only if it says that it is an exercise."""
    if not folder.is_dir() or is_clutter(folder.name):
        return False
    with suppress(OSError):
        is_declared = _is_declared(folder)
        if taken := registry.get(folder.name):
            return is_declared and registry.is_built_in(taken)
        files = (str(each.relative_to(folder)) for each in folder.rglob("*"))
        has_tests = (mark(e).role is Role.INPUT or e.endswith(PACKAGE_FILES) for e in files)
        return is_declared or any(has_tests)
    return False


def _is_declared(folder: Path) -> bool:
    names = (each.name for each in folder.glob("*"))
    return _is_package(folder) or any(n == CONFIG or is_code_of_exercise(n) for n in names)


def _is_package(folder: Path) -> bool:
    return any(os.path.isfile(folder / each) for each in PACKAGE_FILES)


def members_of(folder: Path) -> list[Path]:
    """The exercises of a list, as far as names tell; or else the folder itself."""
    said = False if _is_package(folder) else _rules_in(folder).get("list")
    below = [
        each for each in sorted(folder.glob("*/")) if each.is_dir() and not is_clutter(each.name)
    ]
    looks_so = any(
        name_of(each.name).is_like_an_exercise or (each.name != DATA and _is_declared(each))
        for each in below
    )
    return below if (looks_so if said is None else said) else [folder]


def aliases_in(folder: Path, with_title: bool = False) -> list[str]:
    rules = _rules_in(folder)
    aliases = rules["aliases"] if isinstance(rules.get("aliases"), list) else []
    return [str(each) for each in (*aliases, with_title and rules.get("title")) if each]


def _rules_in(folder: Path) -> dict[str, Any]:
    import tomllib  # most commands have no shelf

    with suppress(OSError, ValueError, RecursionError):
        return tomllib.loads(decoded((folder / CONFIG).read_bytes()))
    return {}
