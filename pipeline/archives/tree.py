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
    """A folder. Only an empty one needs a node of its own."""


@dataclass(frozen=True)
class Link:
    target: str  # relative to the link's own folder


class Omitted(Enum):
    """An entry that exists but is not read. The value is the reason."""

    CLUTTER = Text("it is hidden, temporary or made by a tool")
    SPECIAL = Text("it is a link or a device")
    OUTSIDE = Text("it points outside the archive")
    CONFLICT_COPY = Text("a sync tool made this copy in a conflict, so it is not handed in")
    DAMAGED = Text("it is damaged in the archive; pack it again")
    BESIDE = Text("it lies beside the tests' file; if programs read it, give --tests its folder")
    SUPERSEDED = Text("it is only in an earlier attempt")
    REPLACED = Text("a later attempt replaced it")
    NOT_HANDED_IN = Text("it was worked on, but not handed in")
    OTHER_ASSIGNMENT = Text("it is for another assignment")
    HANDED_OUT = Text("it is a copy of a file that the teacher gave")


Node = File | Folder | Link | Omitted


@dataclass(frozen=True)
class Tree:
    """An immutable set of files, folders and links, by their full names."""

    nodes: Mapping[str, Node] = field(default_factory=dict)

    @classmethod
    def of_folders(cls, folders: Mapping[str, "Tree"]) -> "Tree":
        """Return the tree that has each of these trees in a folder of that name."""
        placed = (inside.placed_in(name) for name, inside in folders.items())
        return cls({name: node for each in placed for name, node in each.nodes.items()})

    def __bool__(self) -> bool:
        return bool(self.nodes)

    def __or__(self, other: "Tree") -> "Tree":
        return Tree({**self.nodes, **other.nodes})

    @cached_property
    def files(self) -> dict[str, str]:
        """The path on disk of each file, by its name."""
        return {name: node.path for name, node in self.nodes.items() if isinstance(node, File)}

    @cached_property
    def folders(self) -> dict[str, "Tree"]:
        """The contents of each top-level folder, by its name."""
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
        """The tree of the entries at the top level, other than folders."""
        at_top = self.where(lambda name: "/" not in name).nodes
        return Tree({name: node for name, node in at_top.items() if not isinstance(node, Folder)})

    @property
    def wrapper(self) -> str | None:
        """The name of the one folder that holds every file, or None."""
        if self.loose.files:
            return None
        holders = [name for name, inside in self.folders.items() if inside.files]
        return holders[0] if len(holders) == 1 else None

    def where(self, is_wanted: Callable[[str], bool]) -> "Tree":
        """Return a tree of the entries whose names pass `is_wanted`."""
        return Tree({name: node for name, node in self.nodes.items() if is_wanted(name)})

    def only(self, names: set[str]) -> "Tree":
        """Return a tree of just these files and folders."""
        return self.where(lambda name: _is_among(name, names))

    def without(self, names: set[str]) -> "Tree":
        """Return a tree without these files and folders."""
        return self.where(lambda name: not _is_among(name, names)) if names else self

    def inside(self, folder: str) -> "Tree":
        """Return the contents of a folder at any depth. They are empty if there is none."""
        top, _, rest = folder.partition("/")
        contents = self.folders.get(top, Tree())
        return contents.inside(rest) if rest else contents

    def placed_in(self, folder: str) -> "Tree":
        """Return the tree with every entry moved into `folder`."""
        return Tree({f"{folder}/{name}": node for name, node in self.nodes.items()})

    def renamed(self, top: str, name: str | None) -> "Tree":
        """Return one file or folder of the top level under another name.

        With no name, a file keeps its own, and a folder's contents come to the top.
        """
        if top in self.folders:
            return self.folders[top].placed_in(name) if name else self.folders[top]
        return Tree({name or top: self.nodes[top]})

    def omissions(self) -> dict[str, str]:
        """Return why each entry was not read, though its owner may have meant it, by its name."""
        return {name: why for name, node in self.nodes.items() if (why := _why_skipped(node))}

    def skipped(self, owner: str) -> list[str]:
        """Return a line for each of the `omissions`."""
        lines = (joined(": ", f"{owner}/{name}", why) for name, why in self.omissions().items())
        return list(map(printable, lines))


def folders_above(name: str) -> list[str]:
    """Return the folders that hold `name`, outermost first: `a/b/c` gives `a` and `a/b`."""
    return [name[:at] for at, char in enumerate(name) if char == "/"]


def relative_path(target: str, file: str) -> str:
    """Return the path of `target` relative to the folder of `file`."""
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
            reason: Text = node.value
            return reason
    return None
