"""Corrects beginners' habits in Python: a last `input` or `sleep`, `msvcrt`, and `cls`."""

import ast
import re
from collections.abc import Iterator
from functools import partial

from pipeline.grader.programs.editing import Edit, Forgiven, edited, parsed_python, python_edit
from pipeline.grader.programs.habits import tips
from pipeline.grader.sandbox.program import Program
from pipeline.messages.notes import Note, note

# This replaces a last `input()`. It reads a line if there is one, but shows no prompt.
_QUIET_INPUT = "__import__('sys').stdin.readline()"
_CONSOLE_COMMAND = re.compile(r"(pause|cls|clear|color|title|chcp|mode)\b", re.IGNORECASE)
_WAIT_FOR_KEY = re.compile(r"(msvcrt\.)?getw?che?")
_EXITS = ("exit", "quit", "sys.exit")


def forgive(program: Program) -> Forgiven:
    return edited(program, _edits)


def _edits(text: str) -> list[Edit]:
    if not re.search("input|msvcrt|system|sleep", text):
        return []
    module, edit = parsed_python(text), partial(python_edit, text)
    edits = [edit(call, _QUIET_INPUT, tips.last_input()) for call in _last_inputs(module)]
    for last in _endings(module.body):
        match last:
            case ast.Expr(ast.Call(function)) if ast.unparse(function) in ("time.sleep", "sleep"):
                said = note(
                    "habit-last-sleep",
                    "leave out the last `sleep`: a program that is graded has no window to keep"
                    " open",
                )
                edits.append(edit(last, "pass", said))
    for node in ast.walk(module):
        if isinstance(node, ast.alias) and node.name == "msvcrt":
            edits.append(edit(node, "sys", tips.windows_header("msvcrt")))
        elif isinstance(node, ast.stmt) and (advice := _windows_statement(node)):
            edits.append(edit(node, "pass", advice))
    return edits


def _last_inputs(module: ast.Module) -> Iterator[ast.Call]:
    """Yield the calls of `input` that end the program or a function and whose result is unused."""
    nodes = list(ast.walk(module))
    read = {each.id for each in nodes if isinstance(each, ast.Name) and type(each.ctx) is ast.Load}
    blocks = [each.body for each in nodes if isinstance(each, ast.Module | ast.FunctionDef)]
    for statement in (last for block in blocks for last in _endings(block)):
        match statement:
            case ast.Expr(ast.Call(ast.Name("input")) as call):
                yield call
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name("input")) as call):
                if name not in read:
                    yield call


def _endings(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Yield the statements that can be the last in a block to do anything."""
    last = next((each for each in reversed(block) if not _only_leaves(each)), None)
    match last:
        case ast.If():
            yield from (*_endings(last.body), *_endings(last.orelse))
        case ast.Try():
            yield from _endings(last.finalbody or last.orelse or last.body)
        case ast.stmt():
            yield last


def _only_leaves(statement: ast.stmt) -> bool:
    match statement:
        case ast.Expr(ast.Call(function)):
            return ast.unparse(function) in _EXITS or _windows_statement(statement) is not None
        case ast.Return(None | ast.Constant()) | ast.Pass():
            return True
    return False


def _windows_statement(node: ast.stmt) -> Note | None:
    match node:
        case ast.ImportFrom("msvcrt"):
            return tips.windows_header("msvcrt")
        case ast.Expr(ast.Call(function, [])) if _WAIT_FOR_KEY.fullmatch(ast.unparse(function)):
            return tips.windows_header("msvcrt")
        case ast.Expr(ast.Call(ast.Attribute(_, "system") | ast.Name("system"), [command])):
            texts = [each.value for each in ast.walk(command) if isinstance(each, ast.Constant)]
            found = next(filter(None, (_CONSOLE_COMMAND.match(str(each)) for each in texts)), None)
            return tips.console_command(found[1].lower()) if found else None
    return None
