"""Reads C++, which adds classes, namespaces, overloads and lambdas to C."""

import tree_sitter_cpp

from pipeline.grader.syntax import c
from pipeline.grader.syntax.outline import Dialect, Import, Kind, QualifiedName
from pipeline.grader.syntax.reader import ANY_NUMBER, FieldNames
from pipeline.grader.syntax.trees import Node

_PARAMETERS = ("parameter_declaration", "optional_parameter_declaration")
_POINTERS = ("unique_ptr", "shared_ptr")


class Reader(c.Reader):
    grammars = (tree_sitter_cpp.language(),)
    dialect = Dialect(
        overloaded=frozenset({"swap", "min", "max", "abs", "to_string"}),
        priority_queues=frozenset({"priority_queue", "make_heap", "push_heap", "pop_heap"}),
        ordered_collections=frozenset({"set", "multiset", "map", "multimap"}),
        evaluators=c.Reader.dialect.evaluators,
    )
    names = (*c.Reader.names, "field_identifier", "namespace_identifier")
    members = c.Reader.members | {"qualified_identifier": FieldNames("scope", "name")}
    wrappers = ("template_function", "template_type", "template_method")

    def visit(self, node: Node) -> None:
        match node.type:
            case "using_declaration":
                path = self._qualified_name(node.first)
                if node.child("namespace"):
                    self.outline.imports.append(Import("", node, opens=path))
                else:
                    self.outline.imports.append(Import("", node, names={path[-1]: path}))
                self.ignore(node)
            case "namespace_alias_definition":
                names = {node["name"].text: self._qualified_name(node.parts[-1])}
                self.outline.imports.append(Import("", node, names=names))
                self.ignore(node)
            case "namespace_definition" | "alias_declaration":
                self.define(node["name"], Kind.TYPE, node["name"])
            case "type_parameter_declaration":
                self.ignore(node)
            case "for_range_loop":
                name = self.declared_name(node["declarator"])
                self.define(name, Kind.VARIABLE, name, self.type_in(node))
            case "structured_binding_declarator":
                for name in node.parts[1:]:  # the first was taken for the declarator's name
                    self.define(name, Kind.VARIABLE, name)
            case "init_declarator" if node["value"].type == "lambda_expression":
                self.define(self.declared_name(node), Kind.FUNCTION, node)
            case "assignment_expression" if node["right"].type == "lambda_expression":
                self.define(self.declared_name(node["left"]), Kind.FUNCTION, node)
            case "optional_parameter_declaration":
                function = self.declared_name(node.parent.parent)
                if self.scope is None or self.scope.name != function.text:
                    self.outline.with_defaults.add(function.text)
                super().visit(node)
            case "call_expression" if _calls_what_it_passes(node):
                self.note("recursion", node)
            case "class_specifier" | "struct_specifier" if _is_class(node):
                self.note("class", node)
                super().visit(node)
            case _:
                super().visit(node)

    def function(self, node: Node) -> None:
        name = self.declared_name(node["declarator"])
        is_method = name.parent.type == "qualified_identifier" or name.type == "operator_name"
        kind = Kind.METHOD if is_method or self.is_in_type else Kind.FUNCTION
        self.define(name, kind, node, self.type_in(node), _arity_of(name))

    def variable(self, declarator: Node, declaration: Node) -> None:
        if declarator["value"].type != "lambda_expression":
            super().variable(declarator, declaration)

    def is_prototype(self, name: Node) -> bool:
        """Return whether a name is a function's. In a function, `Stack s(n)` is a variable."""
        is_local = self.scope is not None and not self.is_in_type
        parameters = _parameters_of(name)
        has_types = any(e["declarator"] or e.first.type == "primitive_type" for e in parameters)
        return super().is_prototype(name) and (not is_local or has_types or not parameters)

    def type_in(self, declaration: Node) -> str:
        name = self.declared_name(declaration["type"])
        if name.text in _POINTERS:
            return self.declared_name(name.parent["arguments"].first["type"]).text
        return name.text

    def _qualified_name(self, name: Node) -> QualifiedName:
        return tuple("".join(name.text.split()).split("::"))


def _parameters_of(name: Node) -> list[Node]:
    """Return the parameters that follow a declared name."""
    while name.parent.type in ("qualified_identifier", "template_function"):
        name = name.parent
    return name.parent["parameters"].children


def _arity_of(name: Node) -> range:
    listed = _parameters_of(name)
    given = [each for each in listed if each.type in _PARAMETERS and each.text != "void"]
    least = len([each for each in given if not each["default_value"]])
    is_variadic = any(each.type in ("...", "variadic_parameter_declaration") for each in listed)
    return range(least, ANY_NUMBER if is_variadic else len(given) + 1)


def _is_class(node: Node) -> bool:
    """Return whether a node defines a `class`, or a `struct` with methods."""
    has_methods = node["body"].child("function_definition")
    return bool(node["body"] and (node.type == "class_specifier" or has_methods))


def _calls_what_it_passes(call: Node) -> bool:
    """Return whether a call is such as `self(self, n - 1)`, by which a lambda recurs."""
    function = call["function"]
    return function.type == "identifier" and function.text == call["arguments"].first.text
