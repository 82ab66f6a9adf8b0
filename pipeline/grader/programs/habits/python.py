"""Corrects beginners' habits in Python: a last `input` or `sleep`, `msvcrt`, and `cls`."""

from collections.abc import Iterator

from pipeline.grader.programs.editing import Correction, Edit, edited
from pipeline.grader.programs.habits import tips
from pipeline.grader.sandbox.program import Program
from pipeline.grader.syntax.outline import Outline
from pipeline.grader.syntax.trees import NO_NODE, Node
from pipeline.messages.notes import note

WINDOWS_MODULE = "msvcrt"
# This replaces a last `input()`. It reads a line if there is one, but shows no prompt.
_QUIET_INPUT = "__import__('sys').stdin.readline()"
_KEY_READS = ("getch", "getche", "getwch", "getwche")
_EXITS = ("exit", "quit", "sys.exit")
_CONSTANTS = ("", "none", "integer", "true", "false", "string")


def console_calls(program: Program) -> Correction:
    """Leave out `msvcrt`, a wait for a key, and `os.system("cls")` and its like."""

    def edits_for(outline: Outline) -> Iterator[Edit]:
        advice = tips.windows_header(WINDOWS_MODULE)
        for imported in (each for each in outline.imports if each.module == WINDOWS_MODULE):
            is_statement = imported.node.type == "import_from_statement"
            yield Edit.of(imported.node, "pass" if is_statement else "sys", advice)
        for each in outline.calls_of("system", *_KEY_READS):
            if each.call.parent.type != "expression_statement":
                continue
            texts = (node.text for node in each.call.walk() if node.type == "string")
            if each.name in _KEY_READS and not outline.functions_named(each.name):
                yield Edit.of(each.call, "pass", advice)
            elif command := next(filter(None, map(tips.command_in, texts)), None):
                yield Edit.of(each.call, "pass", tips.console_command(command))

    return edited(program, edits_for)


def last_wait(program: Program) -> Correction:
    """Leave out a last `sleep` or idle loop, and the prompt of a last, unused `input`."""

    def edits_for(outline: Outline) -> Iterator[Edit]:
        if not outline.is_clean:
            return
        for last in _last_statements(outline.root):
            if _called_by(last) in ("time.sleep", "sleep"):
                advice = note(
                    "habit-last-sleep",
                    "leave out the last `sleep`: a program that is graded has no window to keep"
                    " open",
                )
                yield Edit.of(last, "pass", advice)
        blocks = [outline.root, *(each["body"] for each in outline.nodes("function_definition"))]
        for last in (each for block in blocks for each in _last_statements(block)):
            if call := _unused_input(last, outline):
                yield Edit.of(call, _QUIET_INPUT, tips.last_input())
            elif _is_idle_loop_of_reads(last):
                yield Edit.of(last, "pass", tips.last_input())

    return edited(program, edits_for)


def _unused_input(statement: Node, outline: Outline) -> Node:
    """Return the call of `input` that a statement makes, if nothing uses its value."""
    value = statement.first if statement.type == "expression_statement" else NO_NODE
    target = value["left"]
    if target.type == "identifier" and target.text not in outline.mentioned:
        value = value["right"] if value.type == "assignment" else NO_NODE
    return value if value["function"].text == "input" else NO_NODE


def _is_idle_loop_of_reads(statement: Node) -> bool:
    if statement.type != "while_statement":
        return False
    is_idle = all(each.type == "pass_statement" for each in statement["body"].parts)
    return is_idle and any(e["function"].text == "input" for e in statement["condition"].walk())


def _last_statements(block: Node) -> Iterator[Node]:
    """Yield the statements that can be the last in a block to do anything."""
    blocks = [block]
    for each in blocks:
        last = next((node for node in reversed(each.parts) if not _only_exits(node)), NO_NODE)
        if last.type == "if_statement":
            clauses = [last, *last.each("alternative")]
            blocks += (clause.child("block") for clause in clauses)
        elif last.type == "try_statement":
            closing = last.child("finally_clause") or last.child("else_clause") or last
            blocks.append(closing.child("block"))
        elif last:
            yield last


def _only_exits(statement: Node) -> bool:
    if statement.type == "return_statement":
        return statement.first.type in _CONSTANTS
    return statement.type == "pass_statement" or _called_by(statement) in _EXITS


def _called_by(statement: Node) -> str:
    return statement.first["function"].text if statement.type == "expression_statement" else ""
