"""Reads JavaScript."""

import tree_sitter_javascript

from pipeline.grader.syntax.outline import (
    ConstructKind,
    Dialect,
    Import,
    Kind,
    Mention,
    QualifiedName,
)
from pipeline.grader.syntax.reader import BaseReader, FieldNames
from pipeline.grader.syntax.trees import Node

_FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
_LITERALS = {"array": "Array", "string": "String", "template_string": "String"}
_BOUND_NAMES = ("identifier", "shorthand_property_identifier_pattern")


class Reader(BaseReader):
    grammars = (tree_sitter_javascript.language(),)
    dialect = Dialect(
        has_modules=True,
        priority_queues=frozenset({"PriorityQueue", "MinPriorityQueue", "MaxPriorityQueue"}),
        evaluators=frozenset({"eval", "Function", "Reflect"}),
    )
    names = ("identifier", "property_identifier", "shorthand_property_identifier")
    comments = ("comment", "hash_bang_line")
    strings = ("string", "template_string", "regex")
    selves = ("this", "exports")
    keywords: dict[str, ConstructKind] = {"for": "for", "while": "while"}
    members = {"member_expression": FieldNames("object", "property")}
    calls = {
        "call_expression": FieldNames("function", "arguments"),
        "new_expression": FieldNames("constructor", "arguments"),
    }

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._top_variables: set[str] = set()

    def finish(self) -> None:
        self.note_shared_variables(self._top_variables)
        calls = (e for e in self.outline.mentions if e.call.type == "call_expression")
        self.outline.can_start = any(e.scope is None and e.name != "require" for e in calls)

    def visit(self, node: Node) -> None:
        match node.type:
            case "import_statement":
                self._import(node)
            case "call_expression" if _is_require(node):
                self._require(node)
            case "function_declaration" | "generator_function_declaration" | "function_expression":
                self.define(node["name"], Kind.FUNCTION, node)
            case "class_declaration" | "class":
                self.define(node["name"], Kind.TYPE, node)
                self.note("class", node)
            case "method_definition":
                self.define(node["name"], Kind.METHOD, node)
            case "field_definition":
                self._member(node["property"], node["value"], node)
            case "pair":
                self._member(node["key"], node["value"], node)
            case "assignment_expression" if node["left"].type == "member_expression":
                self._member(node["left"]["property"], node["right"], node)
            case "assignment_expression" if node["right"].type in _FUNCTIONS:
                self.define(node["left"], Kind.FUNCTION, node)
            case "variable_declarator":
                self._variable(node)
            case "formal_parameters":
                self._bind(node)
            case "arrow_function" | "catch_clause":
                self._bind(node["parameter"])
            case "for_in_statement":
                self._bind(node["left"])
            case "subscript_expression" if node["index"].type == "string":  # `list["sort"]`
                qualifiers, name = self.path_of(node["object"]), node["index"].first
                self.outline.mentions.append(Mention(name.text, name, self.scope, qualifiers))

    def _variable(self, node: Node) -> None:
        name, value = node["name"], node["value"]
        if _is_require(value) or _is_require(value["function"]):
            self.ignore(name)
        elif value.type in _FUNCTIONS:
            self.define(name, Kind.FUNCTION, node)
        elif value.type == "object" and any(map(_is_method, value.parts)):
            self.define(name, Kind.TYPE, node)
        elif name.children:
            self._bind(name)
            self._take_members(name, self.path_of(value))
        else:
            self.define(name, Kind.VARIABLE, node, self._type_of(value))
            if node.parent.parent.type == "program" and not node.parent.child("const"):
                self._top_variables.add(name.text)

    def _take_members(self, pattern: Node, owner: QualifiedName) -> None:
        """Record `const { max } = Math` as a use of `Math.max`."""
        for part in pattern.parts if pattern.type == "object_pattern" else []:
            key = part["key"] or part
            self.ignore(key)
            self.outline.mentions.append(Mention(key.text, key, self.scope, owner))

    def _member(self, name: Node, value: Node, whole: Node) -> None:
        if value.type in _FUNCTIONS:
            self.define(name, Kind.METHOD, whole, is_static=self.scope is None)
        else:
            self.define(name, Kind.FIELD, whole, self._type_of(value))

    def _bind(self, pattern: Node) -> None:
        for node in pattern.walk():
            if node.type in _BOUND_NAMES and node.role != "right":
                self.define(node, Kind.VARIABLE, node)

    def _type_of(self, value: Node) -> str:
        if value.type == "new_expression":
            return value["constructor"].text.rpartition(".")[2]
        return _LITERALS.get(value.type, "")

    def _import(self, node: Node) -> None:
        module = _module_in(node["source"])
        names: dict[str, QualifiedName] = {}
        for each in node.walk():
            if each.type == "import_specifier":
                names[(each["alias"] or each["name"]).text] = (module, each["name"].text)
            elif each.type == "identifier" and each.parent.type != "import_specifier":
                names[each.text] = (module,)
        self._add(module, node, names)
        self.ignore(node)

    def _require(self, call: Node) -> None:
        module, value = _module_in(call["arguments"].first), call
        if value.role == "function":  # as in `require("prompt-sync")()`
            value = value.parent
        target = value.parent["name"]
        names: dict[str, QualifiedName] = (
            {target.text: (module,)} if target.type == "identifier" else {}
        )
        for part in target.parts:
            names[(part["value"] or part).text] = (module, (part["key"] or part).text)
        self._add(module, call, names)

    def _add(self, module: str, node: Node, names: dict[str, QualifiedName]) -> None:
        is_local = module.startswith(".")
        self.outline.imports.append(Import(module, node, self.scope, names, is_local=is_local))


def _is_method(member: Node) -> bool:
    return member.type == "method_definition" or member["value"].type in _FUNCTIONS


def _is_require(node: Node) -> bool:
    function = node["function"]
    return not function.children and function.text == "require" and _has_string(node)


def _has_string(call: Node) -> bool:
    return call["arguments"].first.type == "string"


def _module_in(string: Node) -> str:
    return string.first.text.removeprefix("node:")
