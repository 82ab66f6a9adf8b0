"""Adds the teacher's driver and modules to a Python program."""

import ast
import posixpath
import re
import sys
from dataclasses import replace

from pipeline.grader.programs.drivers.given import STUDENT, Given, subject_of
from pipeline.grader.programs.editing import applied, parsed_python, python_edit
from pipeline.grader.programs.sources import PYTHON_DEFINITION, SourceFile
from pipeline.grader.sandbox.program import Program

_RUNNER = ".run.py"
# `Finder` imports the student's file under whatever name the driver uses. It is asked last, so it
# answers only for a module that is neither installed nor the teacher's.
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
_READS, _WRITES = {"input", "stdin", "argv", "exit", "quit"}, {"print", "stdout"}
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_DECLARATIONS = (*_DEFINITIONS, ast.Import, ast.ImportFrom)


def overlay(program: Program, given: Given) -> Program:
    """Return the program with the teacher's modules, and with a runner for any driver."""
    theirs = {each.path: each.text for each in given.in_language(program.language)}
    driver = given.driver_in(program.language)
    if driver is None:
        beside = posixpath.dirname(program.main)
        modules = {posixpath.join(beside, path): text for path, text in theirs.items()}
        return replace(program, files=program.files | modules)
    subject = subject_of(program, driver, PYTHON_DEFINITION.pattern)
    program = _without_shadows(program, subject, driver)
    files = {f"{STUDENT}/{path}": _as_module(text) for path, text in program.files.items()}
    paths, names = (driver.path, f"{STUDENT}/{subject}"), sorted(_imported_by(driver.text))
    files |= theirs | {_RUNNER: _RUNNER_TEXT.format(paths=paths, names=names)}
    builds = [
        [f"{STUDENT}/{path}" for path in dict.fromkeys([subject, *group])]
        for group in program.builds
    ]
    program = replace(program, asked_for_as=_missing_module(driver.text, [*theirs, *program.files]))
    return replace(
        program, files=files, builds=[[driver.path, *group] for group in builds], main=_RUNNER
    )


def _without_shadows(program: Program, subject: str, driver: SourceFile) -> Program:
    """Remove a draft or a skeleton that the driver would import in place of the `subject`."""
    imported, mentioned = _imported_by(driver.text), set(re.findall(r"\w+", driver.code))

    def offered_by(path: str) -> set[str]:
        return mentioned.intersection(PYTHON_DEFINITION.findall(program.files[path]))

    def is_shadow(path: str) -> bool:
        module = posixpath.basename(path).removesuffix(".py")
        if path == subject or module not in imported - _imported_by(program.files[subject]):
            return False
        is_blank = not program.language.code_of(program.files[path]).strip()
        return is_blank or set() < offered_by(path) <= offered_by(subject)

    files = {path: text for path, text in program.files.items() if not is_shadow(path)}
    builds = [[path for path in group if path in files] for group in program.builds]
    return replace(program, files=files, builds=builds)


def _missing_module(driver: str, present: list[str]) -> str | None:
    """Return the file of a module that the driver imports and that is not `present`, or None.

    Of several, return the last, since libraries are imported first by custom.
    """
    names = re.findall(r"(?m)^\s*(?:from|import)\s+(\w+)", driver)
    files = [f"{name}.py" for name in names if name not in sys.stdlib_module_names]
    return next((each for each in reversed(files) if each not in present), None)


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
    """Make a student's script safe to import.

    Top-level statements that read or print are replaced by `pass`, as are those that depend on
    them.
    """
    module = parsed_python(text)
    reading, acting = (_with_callers(names, module) for names in (_READS, _READS | _WRITES))
    missing: set[str] = set()  # names that a dropped statement would have given a value
    dropped = []
    for statement in (each for each in module.body if not isinstance(each, _DECLARATIONS)):
        used, assigned = _uses(statement), _assigned_by(statement)
        # A table may be filled by a function that prints only on an error.
        is_assignment = isinstance(statement, ast.Assign | ast.AnnAssign)
        acts = bool(used & (reading | _WRITES if is_assignment else acting))
        needs = used if is_assignment else used - assigned
        if (acts and _does_something(statement)) or (needs - _loop_variables(statement)) & missing:
            dropped.append(statement)
            missing |= assigned
        else:
            missing -= assigned
    return applied(text, (python_edit(text, each, "pass", None) for each in dropped))


def _with_callers(names: set[str], module: ast.Module) -> set[str]:
    """Return `names`, plus every function or class that uses one of them, directly or not."""
    uses = {each.name: _uses(each) for each in module.body if isinstance(each, _DEFINITIONS)}
    while callers := {name for name, used in uses.items() if used & names} - names:
        names = names | callers
    return names


def _uses(node: ast.AST) -> set[str]:
    nodes = list(ast.walk(node))
    names = {each.id for each in nodes if isinstance(each, ast.Name) and type(each.ctx) is ast.Load}
    return names | (
        {each.attr for each in nodes if isinstance(each, ast.Attribute)} & (_READS | _WRITES)
    )


def _assigned_by(statement: ast.AST) -> set[str]:
    nodes = ast.walk(statement)
    return {each.id for each in nodes if isinstance(each, ast.Name) and type(each.ctx) is ast.Store}


def _loop_variables(statement: ast.stmt) -> set[str]:
    loops = (each for each in ast.walk(statement) if isinstance(each, ast.comprehension))
    return {name for loop in loops for name in _assigned_by(loop.target)}


def _does_something(statement: ast.stmt) -> bool:
    """Return whether a statement calls or loops. `input = sys.stdin.readline` does neither."""
    return any(isinstance(each, ast.Call | ast.For) for each in ast.walk(statement))
