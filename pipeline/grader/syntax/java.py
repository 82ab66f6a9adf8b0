"""Reads Java."""

import tree_sitter_java

from pipeline.grader.syntax.outline import (
    Construct,
    ConstructKind,
    Definition,
    Dialect,
    Import,
    Kind,
)
from pipeline.grader.syntax.reader import ANY_NUMBER, BaseReader, FieldNames, identifiers_in
from pipeline.grader.syntax.trees import Node

_TYPES = ("class_declaration", "interface_declaration", "enum_declaration", "record_declaration")
_VARIABLES = ("local_variable_declaration", "field_declaration", "constant_declaration")
_NAMED_VARIABLES = (
    *("formal_parameter", "catch_formal_parameter", "enhanced_for_statement", "resource"),
    "instanceof_expression",
)


class Reader(BaseReader):
    grammars = (tree_sitter_java.language(),)
    dialect = Dialect(
        priority_queues=frozenset({"PriorityQueue", "PriorityBlockingQueue"}),
        ordered_collections=frozenset({"TreeSet", "TreeMap"}),
        evaluators=frozenset({"forName", "getMethod", "getDeclaredMethod", "ScriptEngine"}),
    )
    entry_word = "main"
    names = ("identifier", "type_identifier")
    comments = ("line_comment", "block_comment")
    strings = ("string_literal", "character_literal")
    keywords: dict[str, ConstructKind] = {"for": "for", "while": "while"}
    members = {
        "field_access": FieldNames("object", "field"),
        "method_invocation": FieldNames("object", "name"),
        "method_reference": FieldNames("object", "name"),
        "scoped_type_identifier": FieldNames("object", "name"),
    }
    calls = {
        "method_invocation": FieldNames("name", "arguments"),
        "object_creation_expression": FieldNames("type", "arguments"),
    }
    wrappers = ("generic_type",)

    def finish(self) -> None:
        outline = self.outline
        mains = outline.functions_named("main")
        main = max(mains, key=_is_usual_main, default=None)
        holders = _types_around(main) if main else []
        if holders:
            name = "$".join(each.name for each in holders)
            outline.main_class = f"{outline.package}.{name}".removeprefix(".")
        # Every program has a class around its `main`, so that one does not count as a construct.
        others = (e for e in outline.definitions if e.kind is Kind.TYPE and e not in holders)
        outline.constructs += (Construct("class", each.node, each) for each in others)
        names = () if outline.is_clean else outline.nodes("identifier")
        outline.can_start = bool(main) or any(each.text == "main" for each in names)

    def visit(self, node: Node) -> None:
        match node.type:
            case "package_declaration":
                self.outline.package = ".".join(identifiers_in(node))
                self.ignore(node)
            case "import_declaration":
                self._import(node)
            case "method_reference" | "scoped_type_identifier":  # the grammar names no fields
                node.first.role, node.children[-1].role = "object", "name"
            case "method_declaration" | "constructor_declaration":
                result, is_static = self._type_in(node), _has_modifier(node, "static")
                self.define(node["name"], Kind.METHOD, node, result, _arity_of(node), is_static)
            case "lambda_expression":
                for name in node["parameters"].parts or [node["parameters"]]:
                    if name.type == "identifier":
                        self.define(name, Kind.VARIABLE, name)
            case "spread_parameter":
                self.define(node.child("variable_declarator")["name"], Kind.VARIABLE, node)
            case "labeled_statement" | "break_statement" | "continue_statement":
                self.ignore(node.child("identifier"))
            case "formal_parameter" if node.parent.parent.type == "record_declaration":
                self.define(node["name"], Kind.METHOD, node["name"], self._type_in(node), range(1))
            case "enum_constant":
                self.define(node["name"], Kind.FIELD, node)
            case "ERROR":
                self._find_broken_class(node)
            case declaration if declaration in _NAMED_VARIABLES:
                self.define(node["name"], Kind.VARIABLE, node["name"], self._type_in(node))
            case declaration if declaration in _VARIABLES:
                self._variables(node)
            case declaration if declaration in _TYPES:
                if _has_modifier(node, "public") and not self.scope:
                    self.outline.public_class = self.outline.public_class or node["name"].text
                self.define(node["name"], Kind.TYPE, node)

    def _import(self, node: Node) -> None:
        path = identifiers_in(node)
        if node.child("asterisk"):
            self.outline.imports.append(Import(".".join(path), node, opens=path))
        elif path:
            self.outline.imports.append(Import(".".join(path), node, names={path[-1]: path}))
        self.ignore(node)

    def _variables(self, node: Node) -> None:
        kind = Kind.VARIABLE if node.type == "local_variable_declaration" else Kind.FIELD
        for declarator in node.each("declarator"):
            type_name = self._type_in(node)
            if type_name == "var":
                type_name = self._type_in(declarator["value"])
            self.define(declarator["name"], kind, declarator, type_name)
            if _has_modifier(node, "static") and not _has_modifier(node, "final"):
                self.note("global", declarator)

    def _type_in(self, declaration: Node) -> str:
        written = declaration["type"]
        while written.type in ("generic_type", "array_type"):
            written = written.first
        return written.text.rpartition(".")[2]

    def _find_broken_class(self, error: Node) -> None:
        """Find the class of a source whose braces do not match, so that its file is well named."""
        keyword = error.child("class")
        name = next((e for e in error.parts if keyword and e.start >= keyword.end), None)
        if name and name.type == "identifier" and not self.scope:
            if _has_modifier(error, "public"):
                self.outline.public_class = self.outline.public_class or name.text
            self.define(name, Kind.TYPE, error)


def _is_usual_main(method: Definition) -> bool:
    takes_array = any(each in method.node["parameters"].text for each in ("[", "..."))
    return method.type == "void" and method.is_static and takes_array


def _has_modifier(declaration: Node, modifier: str) -> bool:
    return bool(declaration.child("modifiers").child(modifier))


def _arity_of(method: Node) -> range:
    listed = method["parameters"]
    if listed.child("spread_parameter"):
        return range(len(listed.parts) - 1, ANY_NUMBER)
    return range(len(listed.parts), len(listed.parts) + 1)


def _types_around(definition: Definition) -> list[Definition]:
    """Return the types that a definition lies in, the outermost first."""
    types, scope = [], definition.scope
    while scope:
        if scope.kind is Kind.TYPE:
            types.append(scope)
        scope = scope.scope
    return types[::-1]
