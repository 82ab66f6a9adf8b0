"""Parses a source into a syntax tree, in bounded time and memory."""

import faulthandler
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import tree_sitter

from pipeline.machine import IS_LINUX
from pipeline.pool.local import limit_cpu, limit_memory

ODD_SPACES = re.compile("[\xa0\u2000-\u200d\u202f\u205f\u2060\u3000\ufeff]")
"""The spaces that come with text from a web page, a slide or a PDF."""

_LONGEST_SOURCE, _MOST_NODES, _DEEPEST = 1 << 20, 100_000, 2000
# On some odd texts the parser needs gigabytes and cannot be interrupted. It needs little for one
# that is this short; a longer one is first tried in a process with limits.
_LONGEST_UNTRIED, _TRIAL_SECONDS, _TRIAL_MEMORY = 8 << 10, 2, 256 << 20
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_PUNCTUATION = frozenset("(){}[],;")


@dataclass(eq=False, slots=True, repr=False)
class Node:
    """A node of a syntax tree. Its offsets count characters, and punctuation is left out."""

    type: str
    role: str  # the name of its field in its parent
    source: str
    start: int
    end: int
    line: int
    is_named: bool  # it is neither a keyword, an operator nor a comment
    parent: "Node" = field(init=False)
    children: list["Node"] = field(default_factory=list)

    def __bool__(self) -> bool:
        return self is not NO_NODE

    def __getitem__(self, role: str) -> "Node":
        """Return the first child in that role, or `NO_NODE`."""
        for each in self.children:  # the commonest step of all, and a generator would double it
            if each.role == role:
                return each
        return NO_NODE

    @property
    def text(self) -> str:
        return self.source[self.start : self.end]

    @property
    def parts(self) -> list["Node"]:
        """The children other than keywords, operators and comments."""
        return [each for each in self.children if each.is_named]

    @property
    def first(self) -> "Node":
        """The first child that is no keyword, operator or comment; or `NO_NODE`."""
        return next((each for each in self.children if each.is_named), NO_NODE)

    def child(self, *types: str) -> "Node":
        """Return the first child of one of these types, or `NO_NODE`."""
        return next((each for each in self.children if each.type in types), NO_NODE)

    def each(self, role: str) -> list["Node"]:
        """Return every child in that role."""
        return [each for each in self.children if each.role == role]

    def enclosing(self, *types: str) -> "Node":
        """Return this node or the nearest above it that has one of these types, or `NO_NODE`."""
        node = self
        while node and node.type not in types:
            node = node.parent
        return node

    @property
    def enclosing_function(self) -> "Node":
        """The function or method of C, C++, Python or Java that it lies in, or `NO_NODE`."""
        return self.enclosing("function_definition", "method_declaration")

    def holds(self, other: "Node") -> bool:
        return self.start <= other.start and other.end <= self.end

    def walk(self) -> Iterator["Node"]:
        """Yield this node and all below it, in the order of the text."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            if node.children:
                waiting += node.children[::-1]


NO_NODE = Node("", "", "", 0, 0, 0, is_named=False)
NO_NODE.parent = NO_NODE


class SyntaxTree(NamedTuple):
    root: Node
    is_clean: bool  # the parser neither skipped a token nor assumed one


def parsed(
    text: str, grammars: Sequence[object], substitute: str | None = None
) -> SyntaxTree | None:
    """Parse a text with the first grammar that fits it cleanly, or else with the first of all.

    The parser is given `substitute` if there is one: the same text, with some characters blanked.
    Return None if it is too large, too deeply nested, or too costly to parse.
    """
    if len(text) > _LONGEST_SOURCE:
        return None
    # With a byte for each character, the parser's offsets are those of the text.
    data = _NOT_ASCII.sub("Z", ODD_SPACES.sub(" ", substitute or text)).encode()
    if IS_LINUX and len(data) > _LONGEST_UNTRIED and not _parses_within_limits(data, grammars):
        return None
    root = _best_tree(data, grammars).root_node
    copy = _copied(root, text)
    return SyntaxTree(copy, not root.has_error) if copy else None


def _best_tree(data: bytes, grammars: Sequence[object]) -> tree_sitter.Tree:
    trees = []
    for grammar in grammars:
        trees.append(tree_sitter.Parser(_language(grammar)).parse(data))
        if not trees[-1].root_node.has_error:
            return trees[-1]
    return trees[0]


_language = cache(tree_sitter.Language)


def _parses_within_limits(data: bytes, grammars: Sequence[object]) -> bool:
    """Return whether a process of its own can parse the text within the limits."""
    if child := os.fork():  # a cluster's worker is not allowed to use `multiprocessing`
        return os.waitpid(child, 0)[1] == 0
    try:
        faulthandler.disable()  # the parser crashes when it runs out of memory
        os.close(2)
        limit_memory(_TRIAL_MEMORY)
        limit_cpu(_TRIAL_SECONDS)
        _best_tree(data, grammars)
        os._exit(0)
    finally:
        os._exit(1)


def _copied(root: tree_sitter.Node, text: str) -> Node:
    """Return the tree as our own nodes, or `NO_NODE` if it is too large or too deep."""
    cursor, path = root.walk(), [NO_NODE]
    count, line, counted_to = 0, 1, 0
    while (theirs := cursor.node) and count < _MOST_NODES and len(path) < _DEEPEST:
        if (kind := theirs.type) not in _PUNCTUATION:
            start, end = theirs.byte_range
            line, counted_to = line + text.count("\n", counted_to, start), start
            is_named = theirs.is_named and (kind == "ERROR" or not theirs.is_extra)
            node = Node(kind, cursor.field_name or "", text, start, end, line, is_named)
            node.parent = path[-1]
            if count:
                node.parent.children.append(node)
            count += 1
            if cursor.goto_first_child():
                path.append(node)
                continue
        while not cursor.goto_next_sibling():
            if not cursor.goto_parent():
                return node
            node = path.pop()
    return NO_NODE
