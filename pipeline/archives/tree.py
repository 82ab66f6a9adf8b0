"""A tree of files, as a value. Its names have `/` between folders, and are never used as paths."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property

from pipeline.messages.display import printable
from pipeline.messages.text import Text, joined


@dataclass(frozen=True, slots=True)
class File:
    path: str  # on disk
    replaced_another: bool = False  # its archive had an earlier entry with the same name


@dataclass(frozen=True)
class Folder:
    """Folders need no node of their own, unless they are empty."""


@dataclass(frozen=True)
class Link:
    target: str  # from the link's own folder


class Omitted(Enum):
    """Something that was there, but is not read."""

    CLUTTER = Text("it is hidden, temporary or made by a tool")
    SPECIAL = Text("it is a link or a device")
    OUTSIDE = Text("it points outside the archive")
    BESIDE = Text("it lies beside the tests' file; if programs read it, give --tests its folder")
    SUPERSEDED = Text("it is only in an earlier attempt")


Node = File | Folder | Link | Omitted


@dataclass(frozen=True)
class Tree:
    nodes: Mapping[str, Node] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.nodes)

    def __or__(self, other: "Tree") -> "Tree":
        return Tree({**self.nodes, **other.nodes})

    @cached_property
    def files(self) -> dict[str, str]:
        """Where each file is on disk, by its name."""
        return {name: node.path for name, node in self.nodes.items() if isinstance(node, File)}

    @cached_property
    def folders(self) -> dict[str, "Tree"]:
        """What each top folder holds, by its name."""
        contents: dict[str, dict[str, Node]] = defaultdict(dict)
        for name, node in self.nodes.items():
            top, _, rest = name.partition("/")
            if rest:
                contents[top][rest] = node
            elif isinstance(node, Folder):
                contents.setdefault(top, {})
        return {top: Tree(nodes) for top, nodes in contents.items()}

    @cached_property
    def loose(self) -> "Tree":
        """What lies at the top, in no folder."""
        at_top = self.where(lambda name: "/" not in name).nodes
        return Tree({name: node for name, node in at_top.items() if not isinstance(node, Folder)})

    @property
    def wrapper(self) -> str | None:
        """The one folder that holds every file, if there is one."""
        if self.loose.files:
            return None
        holders = [name for name, inside in self.folders.items() if inside.files]
        return holders[0] if len(holders) == 1 else None

    def where(self, is_wanted: Callable[[str], bool]) -> "Tree":
        return Tree({name: node for name, node in self.nodes.items() if is_wanted(name)})

    def only(self, names: set[str]) -> "Tree":
        """Just these files and folders."""
        return self.where(lambda name: _is_among(name, names))

    def without(self, names: set[str]) -> "Tree":
        """Less these files and folders."""
        return self.where(lambda name: not _is_among(name, names)) if names else self

    def placed_in(self, folder: str) -> "Tree":
        return Tree({f"{folder}/{name}": node for name, node in self.nodes.items()})

    def skipped(self, owner: str) -> list[str]:
        """What its owner may have meant to be read, and was not: a line for each."""
        reasons = {name: _why_skipped(node) for name, node in self.nodes.items()}
        return [
            printable(joined(": ", f"{owner}/{name}", why)) for name, why in reasons.items() if why
        ]


def folders_above(name: str) -> list[str]:
    return [name[:at] for at, char in enumerate(name) if char == "/"]


def relative_path(target: str, file: str) -> str:
    """How `file` would name `target`, from its own folder."""
    return posixpath.relpath(f"/{target}", posixpath.dirname(f"/{file}"))


def _is_among(name: str, names: set[str]) -> bool:
    return name in names or not names.isdisjoint(folders_above(name))


def _why_skipped(node: Node) -> str | None:
    match node:
        case File(replaced_another=True):
            return Text("a later entry with the same name was used")
        case Link():
            return Omitted.SPECIAL.value
        case Omitted() if node is not Omitted.CLUTTER:
            return str(node.value)
    return None
