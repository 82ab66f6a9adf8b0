"""Reads Python."""

import io
import tokenize
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import replace
from queue import Queue

import tree_sitter_python

from pipeline.grader.syntax.outline import (
    SELF,
    ConstructKind,
    Definition,
    Dialect,
    Import,
    Kind,
)
from pipeline.grader.syntax.reader import BaseReader, FieldNames, identifiers_in
from pipeline.grader.syntax.trees import ODD_SPACES, Node, SyntaxTree, parsed

_DECLARATIONS = (
    *("function_definition", "class_definition", "decorated_definition"),
    *("import_statement", "import_from_statement", "future_import_statement"),
)
_IO_NAMES = {"input", "print", "stdin", "stdout"}
_TYPES = (list, str, dict, set, tuple, int, float, deque, Queue)
_BRACKETS = dict.fromkeys("([{", 1) | dict.fromkeys(")]}", -1)
_LITERALS = {
    **dict.fromkeys(("list", "list_comprehension"), "list"),
    **dict.fromkeys(("dictionary", "dictionary_comprehension"), "dict"),
    **dict.fromkeys(("set", "set_comprehension"), "set"),
    "string": "str",
}


def _methods_of(*types: type) -> dict[str, list[str]]:
    owners = defaultdict(list)
    for each in types:
        for method in dir(each):
            owners[method].append(each.__name__)
    return dict(owners)


class Reader(BaseReader):
    grammars = (tree_sitter_python.language(),)
    dialect = Dialect(
        has_modules=True,
        library_methods=_methods_of(*_TYPES),
        library_types=frozenset(each.__name__ for each in _TYPES),
        priority_queues=frozenset(
            {"heappush", "heappop", "heapreplace", "heappushpop", "PriorityQueue"}
        ),
        ordered_collections=frozenset({"heapify", "insort", "bisect", "sortedcontainers"}),
        evaluators=frozenset({"eval", "exec", "getattr", "__import__", "importlib"}),
    )
    strings = ("string",)
    selves = ("self", "cls")
    keywords: dict[str, ConstructKind] = {"for": "for", "while": "while", "global": "global"}
    members = {"attribute": FieldNames("object", "attribute")}
    calls = {"call": FieldNames("function", "arguments")}

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._globals: set[tuple[str, Definition | None]] = set()  # (name, function)

    def parse(self) -> SyntaxTree | None:
        """Parse the source. The grammar misreads a line in brackets that is indented too little."""
        tree, text = super().parse(), self.outline.text
        if tree is None or tree.is_clean:
            return tree
        joined = parsed(text, self.grammars, _with_brackets_on_one_line(text))
        return joined if joined and joined.is_clean else tree

    def finish(self) -> None:
        outline = self.outline
        own = outline.offered | {name for each in outline.imports for name in each.names}
        at_top = [each for each in outline.mentions if each.scope is None]
        values = (each for each in at_top if each.call.parent.type == "assignment")
        statements = (each for each in outline.root.parts if each.type not in _DECLARATIONS)
        outline.can_start = (
            any(each.name in _IO_NAMES for each in at_top)
            or any(each.path[0] in own for each in values)
            or not all(map(_starts_nothing, statements))
        )

    def visit(self, node: Node) -> None:
        match node.type:
            case "import_statement":
                self._import(node)
            case "import_from_statement":
                self._import_from(node)
            case "function_definition":
                self.define(node["name"], Kind.METHOD if self.is_in_type else Kind.FUNCTION, node)
            case "class_definition":
                self.define(node["name"], Kind.TYPE, node)
                self.note("class", node)
            case "parameters" | "lambda_parameters":
                for parameter in node.parts:
                    target = parameter["name"] or parameter.first or parameter
                    self._bind(target, parameter, parameter["type"].text.partition("[")[0])
            case "assignment" if node["right"].type == "lambda" and not node["left"].children:
                self.define(node["left"], Kind.FUNCTION, node)
            case "assignment":
                self._bind(node["left"], node, self._type_of(node["right"]))
            case "for_statement":
                self._bind(node["left"], node["left"])
            case "for_in_clause":
                self._bind(node["left"], node)
            case "as_pattern_target" | "named_expression":
                self._bind(node.first, node)
            case "keyword_argument":
                self.ignore(node["name"])
            case "case_pattern" if len(node.first.parts) == 1 and node.first.type == "dotted_name":
                self._bind(node.first, node)
            case "global_statement":
                self._globals |= {(each.text, self.scope) for each in node.parts}
                self.ignore(node)
            case "type" | "nonlocal_statement" | "future_import_statement":
                self.ignore(node)

    def _import(self, node: Node) -> None:
        for item in node.each("name"):
            path = identifiers_in(item["name"] or item)
            names = {item["alias"].text: path} if item["alias"] else {path[0]: path[:1]}
            self.outline.imports.append(Import(".".join(path), item, self.scope, names))
        self.ignore(node)

    def _import_from(self, node: Node) -> None:
        module = node["module_name"]
        path = identifiers_in(module)
        names = {
            (item["alias"] or item).text: (*path, (item["name"] or item).text)
            for item in node.each("name")
        }
        opens = path if node.child("wildcard_import") else None
        is_local = module.type == "relative_import"
        self.outline.imports.append(
            Import(".".join(path), node, self.scope, names, opens, is_local)
        )
        self.ignore(node)

    def _bind(self, target: Node, whole: Node, type_name: str = "") -> None:
        """Define each name that an assignment to `target` gives a value."""
        waiting = [target]
        for node in waiting:
            known_type = type_name if node is target else ""
            if node.type == "identifier":
                kind = Kind.FIELD if self.is_in_type else Kind.VARIABLE
                self.define(node, kind, whole, known_type)
                if (node.text, self.scope) in self._globals:
                    self.outline.definitions[-1] = replace(self.outline.definitions[-1], scope=None)
            elif node.type == "attribute":
                self.define(node["attribute"], Kind.FIELD, whole, known_type)
            elif node.type != "subscript":
                waiting += node.parts

    def _type_of(self, value: Node) -> str:
        """Return the name of a literal's type, or of the function or the class that is called."""
        if value.type == "call" and (path := self.path_of(value))[-1] != SELF:
            return path[-1]
        return _LITERALS.get(value.type, "")


def _starts_nothing(statement: Node) -> bool:
    """Return whether a statement starts no program: an assignment, a docstring, a broken `def`."""
    if statement.type == "ERROR":
        return statement.text.startswith(("def", "class"))
    return statement.first.type in ("assignment", "string", "ellipsis", "")


def _with_brackets_on_one_line(text: str) -> str:
    """Return the text with the line ends and the comments inside brackets turned into spaces."""
    plain = ODD_SPACES.sub(" ", text)
    lines, depth = [list(each) for each in io.StringIO(plain)], 0
    with suppress(tokenize.TokenError, SyntaxError, UnicodeError):
        for token in tokenize.generate_tokens(io.StringIO(plain).readline):
            (row, start), size = token.start, len(token.string)
            if token.type == tokenize.OP:
                depth += _BRACKETS.get(token.string, 0)
            elif depth > 0 and token.type in (tokenize.NL, tokenize.COMMENT):
                lines[row - 1][start : start + size] = " " * size
    return "".join(map("".join, lines))
