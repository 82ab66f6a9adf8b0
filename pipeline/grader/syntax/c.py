"""Reads C."""

import re
from dataclasses import replace

import tree_sitter_c
import tree_sitter_cpp

from pipeline.grader.syntax.outline import ConstructKind, Dialect, Import, Kind
from pipeline.grader.syntax.reader import BaseReader, FieldNames
from pipeline.grader.syntax.trees import NO_NODE, Node, parsed

MAIN = ("main", "_tmain")
_TAGS = ("struct_specifier", "union_specifier", "enum_specifier", "class_specifier")
_MOST_MACROS, _LONGEST_MACRO = 200, 2000  # each body is parsed by itself
_BODY = re.compile(r"\s*\{")
_HEADER = re.compile(r'["<]([^">\n]*)')  # the grammar takes the `\` of a Windows path for an escape


class Reader(BaseReader):
    # Only the grammar of C++ takes a function with no type, as in the old `main() {}`.
    grammars: tuple[object, ...] = (tree_sitter_c.language(), tree_sitter_cpp.language())
    dialect = Dialect(evaluators=frozenset({"dlsym"}))
    entry_word = "main"
    names: tuple[str, ...] = ("identifier", "type_identifier")
    strings = ("string_literal", "char_literal", "raw_string_literal")
    keywords: dict[str, ConstructKind] = {"for": "for", "while": "while", "goto": "goto"}
    members = {"field_expression": FieldNames("argument", "field")}
    calls = {"call_expression": FieldNames("function", "arguments")}

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._macros_read = 0

    def finish(self) -> None:
        outline = self.outline
        has_main = any(each.kind is Kind.FUNCTION for each in outline.functions_named(*MAIN))
        # After a prototype with no `;`, the grammar takes `main() {` for a call of a macro.
        has_main |= any(_BODY.match(outline.text, e.call.end) for e in outline.calls_of(*MAIN))
        # A syntax error may have hidden the function from the parser.
        names = () if outline.is_clean else outline.nodes("identifier", "type_identifier")
        outline.can_start = has_main or any(each.text in MAIN for each in names)

    def visit(self, node: Node) -> None:
        match node.type:
            case "preproc_include" if found := _HEADER.match(node["path"].text):
                is_local = found[0].startswith('"')
                self.outline.imports.append(Import(found[1], node, is_local=is_local))
                self.ignore(node)
            case "preproc_def" | "preproc_function_def":
                self.define(node["name"], Kind.MACRO, node)
                for parameter in node["parameters"].parts:
                    self.define(parameter, Kind.VARIABLE, parameter)
                self._read_macro(node["value"])
            case "preproc_if" if node["condition"].text == "0":  # students use it as a comment
                node.children = node.each("alternative")
            case "ERROR":
                _regroup_functions(node)
            case "function_definition":
                self.function(node)
            case "declaration" | "field_declaration":
                for declarator in node.each("declarator"):
                    self.variable(declarator, node)
            case "parameter_declaration" | "optional_parameter_declaration":
                name = self.declared_name(node["declarator"])
                if self.scope and not self.is_in_type:
                    self.define(name, Kind.VARIABLE, node, self.type_in(node))
                else:
                    self.ignore(name)
            case "type_definition":
                for declarator in node.each("declarator"):
                    self.define(self.declared_name(declarator), Kind.TYPE, declarator)
            case "enumerator":
                self.define(node["name"], Kind.FIELD, node)
            case tag if tag in _TAGS and node["body"]:
                self.define(self.declared_name(node["name"]), Kind.TYPE, node)

    def function(self, node: Node) -> None:
        name = self.declared_name(node["declarator"])
        if node["declarator"].type == "parenthesized_declarator" and not name.parent["parameters"]:
            name = node["type"]  # `main(void) {}` has no type, and the grammar takes it for one
        self.define(name, Kind.FUNCTION, node, self.type_in(node))

    def variable(self, declarator: Node, declaration: Node) -> None:
        name = self.declared_name(declarator)
        if self.is_prototype(name) or _has_word(declaration, "extern"):
            self.outline.declared.add(name.text)
            self.ignore(name)
            return
        is_field = declaration.type == "field_declaration"
        kind = Kind.FIELD if is_field else Kind.VARIABLE
        self.define(name, kind, declarator, self.type_in(declaration))
        is_constant = any(_has_word(e, "const", "constexpr") for e in (declaration, name.parent))
        if name and _is_at_the_top(declaration) and not (self.scope or is_constant):
            self.note("global", name)

    def is_prototype(self, name: Node) -> bool:
        while name.parent.type == "qualified_identifier":
            name = name.parent
        return name.parent.type == "function_declarator"

    def declared_name(self, declarator: Node) -> Node:
        """Return the name inside a declarator such as `*names[10]`, or `NO_NODE`."""
        node = declarator
        while node.children and not node.type.endswith("_name"):
            node = node["declarator"] or node["name"] or node.first
        is_name = node.type.endswith(("identifier", "_name")) or node.type == "primitive_type"
        return node if is_name else NO_NODE

    def type_in(self, declaration: Node) -> str:
        return self.declared_name(declaration["type"]).text

    def _read_macro(self, body: Node) -> None:
        """Walk a macro's body, which the grammar leaves as text, as if it lay in a function."""
        self._macros_read += 1
        text, opening = body.text, "void m(){"
        if text.strip().isdigit() or len(text) > _LONGEST_MACRO or self._macros_read > _MOST_MACROS:
            return
        if tree := parsed(f"{opening}{text}\n;}}", self.grammars[-1:]):
            shift = body.start - len(opening)
            inside = tree.root.first["body"] or tree.root
            for node in inside.walk():
                node.start = min(max(node.start + shift, body.start), body.end)
                node.end = min(max(node.end + shift, body.start), body.end)
                node.source, node.line = body.source, node.line + body.line - 1
            body.children = inside.children


def _regroup_functions(error: Node) -> None:
    """Rebuild the functions inside an `ERROR` node: each runs from its heading to the next."""
    loose, error.children = error.children, []
    function = NO_NODE
    for node in loose:
        if node.type == "function_declarator" and _BODY.match(node.source, node.end):
            holder = function or error
            has_type = bool(holder.children) and holder.children[-1].role == "type"
            head = [holder.children.pop(), node] if has_type else [node]
            if function:
                function.end = head[0].start
            node.role = "declarator"
            function = replace(
                error, type="function_definition", start=head[0].start, children=head
            )
            function.parent, function.line = error, node.line
            error.children.append(function)
        else:
            (function or error).children.append(node)


def _has_word(declaration: Node, *words: str) -> bool:
    specifiers = ("type_qualifier", "storage_class_specifier")
    return any(each.type in specifiers and each.text in words for each in declaration.children)


def _is_at_the_top(declaration: Node) -> bool:
    parent = declaration.parent
    while parent.type.startswith("preproc_"):
        parent = parent.parent
    return parent.type in ("translation_unit", "declaration_list")
