"""Finds the top-level statements of a script that must not run when a driver imports it."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from pipeline.grader.programs.dependencies import reachable
from pipeline.grader.programs.editing import Edit, applied
from pipeline.grader.syntax.outline import Definition, Kind, Outline
from pipeline.grader.syntax.trees import Node
from pipeline.messages.notes import Note

SCRIPTS = ("python", "javascript")
_READS = {"input", "stdin", "argv", "exit", "quit", "readFileSync"}
_WRITES = {"print", "pprint", "stdout", "console"}
_TEST_RUNNERS = {"unittest", "doctest", "pytest", "assert", "test"}
_ASSIGNMENTS = ("assignment", "assignment_expression", "variable_declarator")
_ACTIONS = ("call", "call_expression", "for_statement")
_COMPOUND = ("if_statement", "for_statement", "while_statement", "try_statement", "with_statement")
_EXPORTS = ("exports.", "module.exports", "export ")
_GUARDS = ("__name__", "require.main")


class _Statement(NamedTuple):
    node: Node
    used: set[str]  # names, other than its comprehensions' own variables
    assigned: set[str]

    @property
    def is_assignment(self) -> bool:
        return self.node.first.type in _ASSIGNMENTS

    @property
    def does_something(self) -> bool:
        """Whether it calls or loops. `input = sys.stdin.readline` does neither."""
        return any(each.type in _ACTIONS for each in self.node.walk())


def without_main(outline: Outline) -> str:
    """Return a script's text without the top-level statements that read the input, or exit."""
    reading = _with_callers(_READS, outline)

    def reads(statement: _Statement) -> bool:
        return statement.does_something and bool(statement.used & reading)

    return applied(outline.text, map(removal_of, _with_dependants(outline, reads)))


def own_trials(outline: Outline) -> list[Node]:
    """Return a script's statements that read, exit, print, assert or run its own tests."""
    runners = {name for e in outline.imports if e.module in _TEST_RUNNERS for name in e.names}
    reading = _with_callers(_READS | runners, outline)
    acting = _with_callers(reading | _WRITES, outline) | _asserting(outline)

    def is_trial(statement: _Statement) -> bool:
        node = statement.node
        if is_guarded(node) or any(map(_is_assert, node.walk())):
            return True
        # A table may be filled by a function that prints only on an error.
        signs = reading | _WRITES if statement.is_assignment else acting
        return statement.does_something and bool(statement.used & signs)

    return _with_dependants(outline, is_trial)


def unused_by(wanted: set[str], outline: Outline) -> list[Node]:
    """Return the statements that set up nothing which a function, or a `wanted` name, needs."""
    variables = {e.name for e in outline.definitions if e.kind is Kind.VARIABLE and not e.scope}
    needed = wanted | {each.name for each in outline.outer_mentions()}
    unused = []
    for each in reversed(_statements_of(outline)):
        arguments = each.node.first["arguments"]
        is_setting_up = bool(arguments) and not arguments.parts  # as `fill_table()` is
        if is_setting_up or needed & variables & (each.used | each.assigned):
            needed |= each.used
        else:
            unused.append(each.node)
    return unused


def is_guarded(statement: Node) -> bool:
    """Return whether a statement is a guard such as `if __name__ == "__main__":`."""
    return any(each in statement["condition"].text for each in _GUARDS)


def removal_of(statement: Node, advice: Note | None = None) -> Edit:
    """Return an edit that puts, in a statement's place, one that does nothing."""
    return Edit.of(statement, ";" if statement.parent.type == "program" else "pass", advice)


def _with_dependants(outline: Outline, is_dropped: Callable[[_Statement], bool]) -> list[Node]:
    """Return the statements that are dropped, and those that need a variable which they set."""
    missing: set[str] = set()
    dropped = []
    for statement in _statements_of(outline):
        needs = statement.used if statement.is_assignment else statement.used - statement.assigned
        if is_dropped(statement) or needs & missing:
            dropped.append(statement.node)
            missing |= statement.assigned
        else:
            missing -= statement.assigned
    return dropped


def _statements_of(outline: Outline) -> list[_Statement]:
    """Return the top-level statements, less definitions, imports and exports."""
    outer = (e for e in outline.definitions if not e.scope and not e.is_data)
    named = [*(each.node for each in outer), *(each.node for each in outline.imports)]
    defining = {node for each in named for node in (each, each.parent, each.parent.parent)}
    nodes = [e for e in outline.root.parts if e not in defining or e.type in _COMPOUND]
    nodes = [each for each in nodes if not each.text.startswith(_EXPORTS)]
    statements = [_Statement(each, set(), set()) for each in nodes] if outline.is_clean else []
    owner = {node: each for each in statements for node in each.node.walk()}
    for mention in outline.mentions:
        is_of_interest = not mention.qualifiers or mention.name in _READS | _WRITES
        if is_of_interest and mention.node in owner:
            owner[mention.node].used.add(mention.name)
    for each in outline.definitions:
        if each.kind is Kind.VARIABLE and each.node in owner:
            statement = owner[each.node]
            if each.node.type == "for_in_clause":
                statement.used.discard(each.name)
            else:
                statement.assigned.add(each.name)
    return statements


def _with_callers(names: set[str], outline: Outline) -> set[str]:
    """Return `names`, plus every function or class that uses one of them, directly or not."""
    users = defaultdict(set)
    for each in outline.mentions:
        if each.scope and (not each.qualifiers or each.name in _READS | _WRITES):
            users[each.name].add(_outermost(each.scope).name)
    return set(reachable(names, lambda name: users[name]))


def _asserting(outline: Outline) -> set[str]:
    """Return the names of the student's own tests: functions with no parameter that assert."""
    functions = (each for each in outline.definitions if each.kind is Kind.FUNCTION)
    tests = (e for e in functions if not e.scope and not e.node["parameters"].parts)
    return {each.name for each in tests if any(map(_is_assert, each.node.walk()))}


def _is_assert(node: Node) -> bool:
    return node.type == "assert_statement"


def _outermost(definition: Definition) -> Definition:
    while definition.scope:
        definition = definition.scope
    return definition
