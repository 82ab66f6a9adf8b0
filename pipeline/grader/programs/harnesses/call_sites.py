"""Finds, at a line of a failed unit test, the call of the student's code that it is about."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from pipeline.grader.programs.editing import Edit, applied
from pipeline.grader.syntax.outline import Outline
from pipeline.grader.syntax.trees import NO_NODE, Node

_ASSIGNMENTS = {
    "assignment": "left",
    "assignment_expression": "left",
    "variable_declarator": "name",
}
_LONGEST_VALUE = 120


class CallSite(NamedTuple):
    """The student's call that an assertion checks."""

    call: str = ""  # with the values of its variables, where those are known
    compares: bool = True  # the assertion is one comparison, and not several or their negation
    is_first: bool | None = None  # of the two things compared, the call gives the first


def call_at(
    test: Outline,
    line: int,
    names: Collection[str],
    values: Mapping[str, str],
    parameters: Mapping[str, str],
    label: str,
) -> CallSite:
    """Return the call of one of the student's `names` that the statement at a line depends on.

    That is a call in the statement itself; or else the last one since a variable that it uses was
    set by one. `values` has the local variables at the failure. The test's parameters at its start
    are in `parameters` for pytest, and in `label` for JUnit.
    """
    statement = _statement_at(test, line)
    function = statement.enclosing_function
    uses = [
        each.call or each.node.parent
        for each in test.mentions
        if each.name in names and (each.call or each.qualifiers)
    ]
    earlier = [each for each in uses if function.holds(each) and each.end <= statement.start]

    def call_behind(part: Node) -> Node:
        inside = [each for each in uses if part.holds(each)]
        words = {each.text for each in part.walk() if each.type == "identifier"}
        setting = [each for each in earlier if _variable_set_by(each) in words]
        return _outermost(inside[:1], inside) or _outermost(setting[-1:], setting)

    checked = _checked_in(statement)
    has_call = [bool(call_behind(each)) for each in _operands_of(checked)]
    call = call_behind(checked)
    is_of_variable = not checked.holds(call)
    later = [each for each in earlier if is_of_variable and each.start >= call.end]
    call = _outermost(later[-1:], later) or call
    if not call:
        return CallSite()
    known = _known_values(function, values) | dict(parameters or _parameters_in(label, function))
    is_first = has_call[0] if has_call in ([True, False], [False, True]) else None
    compares = statement.type != "assert_statement" or checked.type == "comparison_operator"
    return CallSite(_with_values(call, known), compares, is_first)


def _statement_at(test: Outline, line: int) -> Node:
    """Return the innermost statement at a line. Of several there, an assertion is the likeliest."""

    def is_at_line(node: Node) -> bool:
        return node.line <= line <= node.line + node.text.count("\n")

    kinds = ("statement", "variable_declaration")
    found = [each for each in test.all_nodes if each.type.endswith(kinds) and is_at_line(each)]
    innermost = [each for each in found if not any(each.holds(e) for e in found if e is not each)]
    return max(innermost, key=lambda each: "assert" in each.text, default=NO_NODE)


def _checked_in(statement: Node) -> Node:
    """Return what a statement checks: for `assert`, that is its condition, less its message."""
    is_wrapper = statement.type in ("assert_statement", "expression_statement")
    checked = statement.first if is_wrapper else statement
    return checked.first if checked.type == "parenthesized_expression" else checked


def _operands_of(checked: Node) -> list[Node]:
    """Return the expressions that `a == b` or `assertEquals(a, b)` compares; [] for others."""
    if checked.type == "comparison_operator":
        return checked.parts
    name = checked["name"] or checked["function"]
    arguments = checked["arguments"].parts if "assert" in name.text else []
    has_message_first = (
        len(arguments) > 2
        and arguments[0].type == "string_literal"
        and arguments[-1].type != "string_literal"
    )
    return arguments[1:3] if has_message_first else arguments[:2]


def _outermost(chosen: list[Node], calls: list[Node]) -> Node:
    """Return the largest call that holds the `chosen` one, or `NO_NODE` if none is chosen."""
    holders = (each for each in calls for inner in chosen if each.holds(inner))
    return max(holders, key=lambda each: each.end - each.start, default=NO_NODE)


def _variable_set_by(call: Node) -> str:
    assignment = call.enclosing(*_ASSIGNMENTS)
    return assignment[_ASSIGNMENTS[assignment.type]].text if assignment else ""


def _known_values(function: Node, values: Mapping[str, str]) -> dict[str, str]:
    """Return the text to show for each variable: its value, or the literal that it was given.

    The call may have changed a list since then.
    """
    known = dict(values)
    for each in function.walk():
        value = each["right"]
        if (
            each.type == "assignment"
            and each["left"].text in known
            and value.type in ("list", "dictionary", "set")
        ):
            known[each["left"].text] = " ".join(value.text.split())
    return known


def _parameters_in(label: str, function: Node) -> dict[str, str]:
    """Return a JUnit method's parameters, from the values that its display name lists."""
    declared, values = function["parameters"].parts, label.split(", ")
    if not label or len(declared) != len(values):
        return {}
    return {
        each["name"].text: f'"{value}"' if each["type"].text == "String" else value
        for each, value in zip(declared, values, strict=True)
    }


def _with_values(call: Node, known: Mapping[str, str]) -> str:
    variables = (
        each
        for each in call.walk()
        if each.type == "identifier"
        and each.role not in ("name", "attribute", "field", "object", "function")
    )
    edits = [
        Edit(each.start - call.start, each.end - call.start, known[each.text])
        for each in variables
        if each.text in known and len(known[each.text]) <= _LONGEST_VALUE
    ]
    return " ".join(each.strip() for each in applied(call.text, edits).splitlines())
