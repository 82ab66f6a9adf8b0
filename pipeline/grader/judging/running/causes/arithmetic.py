"""Finds where a source divides or multiplies integers, as far as its declarations show types."""

import re
from collections.abc import Iterator

from pipeline.grader.syntax.outline import Outline
from pipeline.grader.syntax.trees import Node

_INTEGER = re.compile(r"\b(?:int|long|short|unsigned|size_t|Integer|Long)\b")
_WIDE = re.compile(r"\b(?:long|size_t|Long)\b")
_FLOATING = re.compile(r"\b(?:float|double|Float|Double)\b")
_FLOATING_FORMAT = re.compile(r'^\(\s*".*%[\d.]*l?f')
_INTEGER_LITERAL = re.compile(r"\d+[uUlL]*")
_OPERATIONS = (
    "binary_expression",
    "binary_operator",
    "assignment_expression",
    "augmented_assignment",
)


def integer_divisions(source: Outline) -> Iterator[Node]:
    """Yield each division that drops its remainder."""
    for each in source.nodes(*_OPERATIONS):
        operator = each["operator"].text.removesuffix("=")
        if operator == "//" or (operator == "/" and _INTEGER.search(_type_of(each, source))):
            yield each


def narrow_products(source: Outline) -> Iterator[Node]:
    """Yield each multiplication that is done in `int`."""
    for each in source.nodes(*_OPERATIONS):
        own = _type_of(each, source) if each["operator"].text in ("*", "*=") else ""
        if _INTEGER.search(own) and not _WIDE.search(own):
            yield each


def is_taken_as_decimal(value: Node, source: Outline) -> bool:
    """Return whether an integer's value is then used as a `float` or a `double` would be."""
    user = value.parent
    match user.type:
        case "parenthesized_expression" | "binary_expression" | "cast_expression":
            is_floating = _FLOATING.search(_type_of(user, source))
            return bool(is_floating) or is_taken_as_decimal(user, source)
        case "init_declarator" | "variable_declarator" | "assignment_expression":
            return bool(_FLOATING.search(_type_of(user.first, source)))
        case "return_statement":
            return bool(_FLOATING.search(user.enclosing_function["type"].text))
    return (
        user.type == "argument_list"
        and len(user.parts) == 2
        and bool(_FLOATING_FORMAT.search(user.text))
    )


def _type_of(value: Node, source: Outline) -> str:
    """Return the type of an expression as it is declared, or "" if that is not known."""
    match value.type:
        case "number_literal" | "decimal_integer_literal" | "decimal_floating_point_literal":
            if not _INTEGER_LITERAL.fullmatch(value.text):
                return "double"
            return "long" if "l" in value.text.lower() else "int"
        case "identifier":
            declared = source.by_name.get(value.text, [])
            near = [each for each in declared if each.scope and each.scope.node.holds(value)]
            return _declared_type((near or declared)[-1].node) if declared else ""
        case "cast_expression":
            return value["type"].text
        case "parenthesized_expression" | "unary_expression":
            return _type_of(value.first, source)
        case "subscript_expression" | "array_access" | "call_expression" | "method_invocation":
            return _type_of(value["name"] or value.first, source)
        case "binary_expression" | "assignment_expression":
            return _wider(_type_of(value["left"], source), _type_of(value["right"], source))
    return ""


def _declared_type(node: Node) -> str:
    while node and not node["type"]:
        node = node.parent
    return node["type"].text


def _wider(one: str, other: str) -> str:
    if _FLOATING.search(f"{one} {other}"):
        return "double"
    if not (_INTEGER.search(one) and _INTEGER.search(other)):
        return ""
    return "long" if _WIDE.search(f"{one} {other}") else "int"
