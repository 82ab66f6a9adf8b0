"""The teacher's files in Python."""

import ast
import posixpath
from dataclasses import replace

from pipeline.programs.drivers.given import STUDENT, Given, subject_of
from pipeline.programs.editing import applied, parsed_python, python_edit
from pipeline.sandbox.program import Program

_RUNNER = ".run.py"
# Asked last, so it answers only for a module that is neither installed nor the teacher's.
_RUNNER_TEXT = """\
import importlib.util, os, runpy, sys
folder = os.path.dirname(__file__)
driver, subject = (os.path.join(folder, each) for each in {paths!r})
class Finder:
    def find_spec(name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, subject) if name in {names!r} else None
sys.meta_path.append(Finder)
sys.path[0] = os.path.dirname(driver)
sys.path.append(os.path.dirname(subject))
runpy.run_path(driver, run_name="__main__")
"""
_ACTS = {"input", "print", "exit", "quit", "stdin", "stdout", "argv"}
_DECLARATIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)


def overlay(program: Program, given: Given) -> Program:
    theirs = {each.path: each.text for each in given.in_language(program.language)}
    driver = given.driver_in(program.language)
    if driver is None:
        beside = posixpath.dirname(program.main)
        modules = {posixpath.join(beside, path): text for path, text in theirs.items()}
        return replace(program, files=program.files | modules)
    subject = subject_of(program, driver, r"(?m)^(?:def|class)\s+(\w+)")
    files = {f"{STUDENT}/{path}": _as_module(text) for path, text in program.files.items()}
    paths, names = (driver.path, f"{STUDENT}/{subject}"), sorted(_imported_by(driver.text))
    files |= theirs | {_RUNNER: _RUNNER_TEXT.format(paths=paths, names=names)}
    builds = [
        [f"{STUDENT}/{path}" for path in dict.fromkeys([subject, *group])]
        for group in program.builds
    ]
    return replace(program, files=files, builds=builds, main=_RUNNER)


def _imported_by(text: str) -> set[str]:
    names = set()
    for node in ast.walk(parsed_python(text)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            names.add(node.module)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            names.add(node.value)  # for importlib.import_module
    return set(filter(str.isidentifier, names))


def _as_module(text: str) -> str:
    """Less the student's own program: what reads or prints at the top, and what depends on it."""
    module = parsed_python(text)
    functions = {each.name: each for each in module.body if isinstance(each, _DECLARATIONS[:3])}
    tainted = set(_ACTS)
    while acting := {
        name for name in functions.keys() - tainted if _uses(functions[name]) & tainted
    }:
        tainted |= acting
    dropped = []
    for statement in module.body:
        if isinstance(statement, _DECLARATIONS):
            continue
        missing = tainted - _ACTS - functions.keys()
        if _uses(statement) & tainted and _does_something(statement, missing):
            dropped.append(statement)
            tainted |= _assigned_by(statement)
    return applied(text, (python_edit(text, each, "pass", None) for each in dropped))


def _uses(node: ast.AST) -> set[str]:
    nodes = list(ast.walk(node))
    names = {each.id for each in nodes if isinstance(each, ast.Name) and type(each.ctx) is ast.Load}
    return names | ({each.attr for each in nodes if isinstance(each, ast.Attribute)} & _ACTS)


def _assigned_by(statement: ast.stmt) -> set[str]:
    nodes = ast.walk(statement)
    return {each.id for each in nodes if isinstance(each, ast.Name) and type(each.ctx) is ast.Store}


def _does_something(statement: ast.stmt, missing: set[str]) -> bool:
    """`input = sys.stdin.readline` does nothing yet, unless it needs a name that is now missing."""
    has_call = any(isinstance(each, ast.Call | ast.For) for each in ast.walk(statement))
    return has_call or bool(_uses(statement) & missing)
