"""The walk over a syntax tree that every language's reader shares."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from pipeline.grader.syntax.outline import (
    SELF,
    UNKNOWN,
    Construct,
    ConstructKind,
    Definition,
    Dialect,
    Kind,
    Mention,
    Outline,
    QualifiedName,
)
from pipeline.grader.syntax.trees import NO_NODE, Node, SyntaxTree, parsed

ANY_NUMBER = 1 << 16  # of arguments
_MOST_QUALIFIERS, _MOST_SCOPES = 8, 50
_DOUBLINGS = {"*": "2", "*=": "2", "<<": "1", "<<=": "1", "shl": "1"}


class _TooDeep(Exception):
    """Functions and types are nested so deeply that looking names up would take long."""


class FieldNames(NamedTuple):
    """The two fields of a node: a receiver and its member, or a function and its arguments."""

    left: str
    right: str


class BaseReader(ABC):
    """Reads one source. A language gives its types of node in tables, and the rest in `visit`."""

    grammars: Sequence[object]
    dialect: Dialect
    entry_word = ""  # a source that cannot be parsed is a program only if it has this word
    names: Collection[str] = ("identifier",)
    comments: Collection[str] = ("comment",)
    strings: Collection[str]
    selves: Collection[str] = ("this",)  # the words for the current object
    keywords: Mapping[str, ConstructKind]
    members: Mapping[str, FieldNames]
    calls: Mapping[str, FieldNames]
    wrappers: Collection[str] = ()  # nodes that stand for their first child, as `f<int>` for `f`

    def __init__(self, text: str) -> None:
        self.outline = Outline(text, self.dialect)
        self._scopes: list[Definition] = []
        self._ignored: set[Node] = set()

    @abstractmethod
    def visit(self, node: Node) -> None:
        """Add to the outline what one node defines or imports. Parents are visited first."""

    @abstractmethod
    def finish(self) -> None:
        """Complete the outline after every node was visited: set `can_start`, for one."""

    def read(self) -> Outline:
        text = self.outline.text
        with suppress(_TooDeep):
            if tree := self.parse():
                self.outline.root, self.outline.is_clean = tree
                self.walk(tree.root)
                self.finish()
                return self.outline
        return Outline(text, self.dialect, can_start=self.entry_word in text)

    def parse(self) -> SyntaxTree | None:
        return parsed(self.outline.text, self.grammars)

    def walk(self, root: Node) -> None:
        """Visit every node, and record the mentions, constructs, comments and strings."""
        outline, scopes = self.outline, self._scopes
        for node in root.walk():
            outline.all_nodes.append(node)
            while scopes and not scopes[-1].node.holds(node):
                scopes.pop()
            kind = node.type
            if kind in self.names:
                if node.is_named and node not in self._ignored:
                    self.mention(node)
            elif node.role == "operator":
                self._note_doubling(node)
            elif kind in self.keywords and not node.children:
                self.note(self.keywords[kind], node)
            elif kind in self.comments:
                outline.comments.append(node)
            elif node.is_named:
                if kind in self.strings:
                    outline.strings.append(node)
                self.visit(node)

    @property
    def scope(self) -> Definition | None:
        """The function or the type that the walk is in."""
        return self._scopes[-1] if self._scopes else None

    @property
    def is_in_type(self) -> bool:
        return self.scope is not None and self.scope.kind is Kind.TYPE

    def define(
        self,
        name: Node,
        kind: Kind,
        whole: Node,
        type: str = "",
        arity: range | None = None,
        is_static: bool = False,
    ) -> None:
        """Record a definition. Unless it is a variable's, the walk is then inside it."""
        if not name:
            return
        self._ignored.add(name)
        definition = Definition(self.word(name), kind, whole, self.scope, type, arity, is_static)
        self.outline.definitions.append(definition)
        if not definition.is_data:
            self._scopes.append(definition)
        if len(self._scopes) > _MOST_SCOPES:
            raise _TooDeep

    def ignore(self, node: Node) -> None:
        """Keep the names inside this node from being recorded as mentions."""
        if node not in self._ignored:
            self._ignored.update(node.walk())

    def note(self, kind: ConstructKind, node: Node) -> None:
        """Record a construct in the current scope."""
        self.outline.constructs.append(Construct(kind, node, self.scope))

    def note_shared_variables(self, variables: Collection[str]) -> None:
        """Note as `global` each use of these top-level variables inside a function."""
        for each in self.outline.outer_mentions():
            if each.name in variables:
                self.outline.constructs.append(Construct("global", each.node, each.scope))

    def word(self, node: Node) -> str:
        return node.text.lower() if self.dialect.ignores_case else node.text

    def mention(self, name: Node) -> None:
        """Record a use of a name, with its qualifiers and the call that it is in, if any."""
        whole = name.parent if name.parent.type in self.wrappers else name
        qualifiers: QualifiedName = ()
        while (fields := self.members.get(whole.parent.type)) and whole.role == fields.right:
            qualifiers = (*self.path_of(whole.parent[fields.left]), *qualifiers)
            if whole.parent.type in self.calls:  # one node is both, as in Java
                break
            whole = whole.parent
        call, fields = whole.parent, self.calls.get(whole.parent.type)
        if fields is None or whole.role != fields.left:
            call = NO_NODE
        arguments = tuple(call[fields.right].parts) if fields else ()
        self.outline.mentions.append(
            Mention(self.word(name), name, self.scope, qualifiers, call, arguments)
        )

    def path_of(self, node: Node) -> QualifiedName:
        """Return the names that an expression is made of. A call stands as the name it calls."""
        parts: list[str] = []
        while node and len(parts) < _MOST_QUALIFIERS:
            if fields := self.members.get(node.type):
                parts += reversed(self.path_of(node[fields.right]))
                node = node[fields.left]
            elif fields := self.calls.get(node.type):
                node = node[fields.left]
            elif node.type in self.wrappers:
                node = node.first
            elif not node.parts and self.word(node) in self.selves:
                return (SELF, *reversed(parts))
            else:
                is_name = node.type in self.names or node.type == "super"
                name = self.word(node) if is_name else UNKNOWN
                return (name, *reversed(parts))
        return tuple(reversed(parts))

    def _note_doubling(self, operator: Node) -> None:
        if factor := _DOUBLINGS.get(operator.text.lower()):
            operands = [each for each in operator.parent.parts if each is not operator]
            if [each.text for each in operands if not each.children].count(factor) == 1:
                self.note("doubling", operator)
        elif operator.text == "+" and len(operator.parent.children) == 3:
            left, _, right = operator.parent.children
            if left.type == "identifier" and left.text == right.text:
                self.note("doubling", operator)


def identifiers_in(node: Node) -> QualifiedName:
    """Return the parts of a dotted name, such as `java.util.List`."""
    return tuple(each.text for each in node.walk() if each.type == "identifier")
