"""What a source holds, in terms that are the same for every language."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Literal, NamedTuple

from pipeline.grader.syntax.trees import NO_NODE, Node

QualifiedName = tuple[str, ...]
"""The parts of a qualified name, such as `("math", "sqrt")`."""

SELF, UNKNOWN = "this", ""
"""The qualifiers that stand for the current object, and for the value of an expression."""

ConstructKind = Literal["for", "while", "goto", "global", "class", "recursion", "doubling"]
"""The constructs that syntax alone shows. "doubling", as in `2 * i`, hints at a heap."""


class Kind(Enum):
    """What a definition defines."""

    FUNCTION = auto()
    METHOD = auto()
    MACRO = auto()
    TYPE = auto()
    VARIABLE = auto()
    FIELD = auto()


CODE_KINDS = (Kind.FUNCTION, Kind.METHOD, Kind.MACRO, Kind.TYPE)
"""The kinds of definition that are not data."""


@dataclass(frozen=True, eq=False)
class Definition:
    """A function, method, macro, type, variable or field that a source defines."""

    name: str
    kind: Kind
    node: Node  # the whole definition
    scope: "Definition | None"  # the function or the type that it lies in
    type: str = ""  # of a variable or a function's result, where the source shows it
    arity: range | None = None  # how many arguments it takes, in a language with overloads
    is_static: bool = False  # a method that only a call by its name can reach

    @property
    def is_callable(self) -> bool:
        return self.kind in (Kind.FUNCTION, Kind.METHOD, Kind.MACRO)

    @property
    def is_data(self) -> bool:
        return self.kind in (Kind.VARIABLE, Kind.FIELD)

    @property
    def is_member(self) -> bool:
        return self.kind in (Kind.METHOD, Kind.FIELD)


@dataclass(frozen=True, eq=False)
class Import:
    """An included header, or an imported module, package or unit."""

    module: str  # as it is written: `stdio.h`, `os.path`, `./lista.js`
    node: Node  # the code to delete to remove the import
    scope: Definition | None = None
    names: Mapping[str, QualifiedName] = field(default_factory=dict)  # the names that it binds
    opens: QualifiedName | None = None  # the module whose names can then be used bare
    is_local: bool = False  # written like `"lista.h"` or `./lista`

    @property
    def path(self) -> QualifiedName:
        """The words of the module's name: `os` and `path`, or `stdio` and `h`."""
        return tuple(filter(None, re.split(r"[./\\]", self.module)))


@dataclass(frozen=True, eq=False)
class Mention:
    """One place in a source where a name is used, whether as a call, a type or a value."""

    name: str
    node: Node  # the name itself
    scope: Definition | None
    qualifiers: QualifiedName = ()  # `System` and `out`, for `System.out.println`
    call: Node = NO_NODE  # the whole call, if it is called
    arguments: tuple[Node, ...] = ()

    @property
    def path(self) -> QualifiedName:
        return (*self.qualifiers, self.name)


class Construct(NamedTuple):
    """One place where a source has a loop, a `goto`, a class or the like."""

    kind: ConstructKind
    node: Node
    scope: Definition | None


@dataclass(frozen=True)
class Dialect:
    """How one language looks its names up, and which of its library's names matter to rules."""

    has_modules: bool = False  # a file sees another's names only by importing them
    ignores_case: bool = False
    # For each method of the built-in types, which of them have it. None if that is not known.
    library_methods: Mapping[str, list[str]] | None = None
    library_types: frozenset[str] | None = None  # those types, where a variable declares none
    overloaded: frozenset[str] = frozenset()  # library functions that students add overloads to
    priority_queues: frozenset[str] = frozenset()
    ordered_collections: frozenset[str] = frozenset()  # which can act as priority queues
    evaluators: frozenset[str] = frozenset()  # functions that run code, such as `eval`


@dataclass(eq=False)
class Outline:
    """One source, as its language's reader found it. With no `root`, it was not read."""

    text: str
    dialect: Dialect = field(default_factory=Dialect)
    root: Node = NO_NODE
    all_nodes: list[Node] = field(default_factory=list)
    is_clean: bool = False  # it parsed with no error
    can_start: bool = True  # it has a `main`, or top-level code that does something
    package: str = ""  # Java's, or the name of a Pascal unit
    public_class: str | None = None  # the class that a Java file must be named after
    main_class: str | None = None  # the full name of the Java class with `main`
    definitions: list[Definition] = field(default_factory=list)
    declared: set[str] = field(default_factory=set)  # the names of prototypes and `extern`s
    with_defaults: set[str] = field(default_factory=set)  # functions with default arguments
    imports: list[Import] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    constructs: list[Construct] = field(default_factory=list)
    comments: list[Node] = field(default_factory=list)
    strings: list[Node] = field(default_factory=list)  # string and character literals

    @cached_property
    def by_name(self) -> Mapping[str, list[Definition]]:
        """The definitions of each name."""
        found = defaultdict(list)
        for each in self.definitions:
            found[each.name].append(each)
        return dict(found)

    @cached_property
    def mentioned(self) -> set[str]:
        """Every name that it uses, or imports from a module."""
        imported = (path[-1] for each in self.imports for path in each.names.values())
        return {*(each.name for each in self.mentions), *imported}

    @cached_property
    def offered(self) -> set[str]:
        """The functions, methods and types that it defines for other files, less `main`."""
        kinds = (Kind.FUNCTION, Kind.METHOD, Kind.TYPE)
        outer = (e for e in self.definitions if e.scope is None or e.scope.kind is Kind.TYPE)
        return {each.name for each in outer if each.kind in kinds} - {"main"}

    @property
    def is_readable(self) -> bool:
        """Whether the parser skipped none of it, though it may have assumed a `;`."""
        return bool(self.root) and (self.is_clean or not any(self.nodes("ERROR")))

    @property
    def is_blank(self) -> bool:
        """Whether it has nothing but comments and strings."""
        return not self.code().strip()

    def names_of(self, *kinds: Kind) -> set[str]:
        return {each.name for each in self.definitions if each.kind in kinds}

    def top_level_names(self, *kinds: Kind) -> list[str]:
        """Return, in their order, the names of these kinds that lie in no function or type."""
        return [each.name for each in self.definitions if not each.scope and each.kind in kinds]

    def functions_named(self, *names: str) -> list[Definition]:
        return [e for name in names for e in self.by_name.get(name, []) if e.is_callable]

    def calls_of(self, *names: str) -> Iterator[Mention]:
        return (each for each in self.mentions if each.call and each.name in names)

    def outer_mentions(self) -> Iterator[Mention]:
        """Yield the bare names that are used inside a function or a type, and not defined there."""
        local = {(each.name, each.scope) for each in self.definitions}
        for each in self.mentions:
            scope = each.scope
            while scope and (each.name, scope) not in local:
                scope = scope.scope
            if each.scope and not (scope or each.qualifiers):
                yield each

    def nodes(self, *types: str) -> Iterator[Node]:
        """Yield the nodes of these types, in the order of the text."""
        return (each for each in self.all_nodes if each.type in types)

    def code(self, keeps_strings: bool = False) -> str:
        """Return the text with comments and strings blanked out, and all else in its place."""
        pieces, done = [], 0
        blanked = self.comments if keeps_strings else [*self.comments, *self.strings]
        for node in sorted(blanked, key=lambda each: each.start):
            if node.start >= done:
                pieces += [self.text[done : node.start], re.sub(r"[^\n]", " ", node.text)]
                done = node.end
        return "".join([*pieces, self.text[done:]])
