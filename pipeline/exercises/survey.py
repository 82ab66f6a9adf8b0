"""The teacher's test set, opened and paired, before it is divided into exercises."""

import os
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from pipeline.archives.tree import Tree
from pipeline.errors import UsageError
from pipeline.exercises import rules
from pipeline.exercises.formats import load_tests
from pipeline.exercises.model import Pair
from pipeline.exercises.names import name_of
from pipeline.exercises.roles import Role, role_of_folder


@dataclass(frozen=True)
class Survey:
    tree: Tree
    parent: str  # the folder that the set lies in
    name: str  # of the folder or the archive
    label: str  # that name, with those of the folders that only wrap the set
    pairs: list[Pair]
    unpaired: list[str]

    @cached_property
    def by_folder(self) -> dict[str, list[Pair]]:
        """The tests by their top folder. Those in none are under the empty name."""
        folders: dict[str, list[Pair]] = defaultdict(list)
        for pair in self.pairs:
            folders[folder_of(pair)].append(pair)
        return dict(folders)

    @property
    def folders(self) -> list[str]:
        return list(filter(None, self.by_folder))

    def declares(self, folder: str = "") -> bool:
        """Whether a folder holds an `exercise.toml`, a `solution.*` or a package's own file."""
        inside = self.tree.folders.get(folder, Tree()) if folder else self.tree
        return any(name == rules.FILE or _is_of_one_exercise(name) for name in inside.loose.files)

    @cached_property
    def is_list(self) -> bool | None:
        """Whether each top folder is an exercise. None where the teacher's side does not say."""
        own = rules.rules_of(self.tree, self.label)
        if own and own.is_list is not None:
            return own.is_list
        if any(self.declares(each) or name_of(each).is_like_an_exercise for each in self.folders):
            return True
        if len(self.folders) < 2 or "" in self.by_folder:
            return False
        if any(map(_is_of_one_exercise, self.tree.loose.files)):
            return False
        return own.says_list if own else None


def survey(tree: Tree, path: str, scratch: Path) -> Survey:
    parent, name = os.path.split(path)
    label = name
    while (wrapper := tree.wrapper) and role_of_folder(wrapper) is Role.UNMARKED:
        tree, label = tree.folders[wrapper], f"{label}/{wrapper}"
    pairs, unpaired = load_tests(tree, scratch)
    if not pairs:
        raise UsageError(f"{name} holds no test input")
    return Survey(tree, parent, name, label, pairs, unpaired)


def folder_of(pair: Pair) -> str:
    """Folders such as `input/` are not counted. `ex1/in` is a test in `ex1`, and named after it."""
    top, slash, _ = pair.name.partition("/")
    return top if slash or f"/{top}/" in f"/{pair.file}" else ""


def _is_of_one_exercise(file: str) -> bool:
    stem, extension = os.path.splitext(file)
    is_solution = stem == "solution" and extension not in ("", ".txt", ".out", ".pdf", ".md")
    return is_solution or file == "problem.yaml"
