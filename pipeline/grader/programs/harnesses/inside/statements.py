"""Runs one test's statements after the student's code, as they would run at Python's prompt."""

from __future__ import annotations

import ast
import os
import sys
from types import ModuleType

from .student import StudentModules
from .tracebacks import own_traceback


def main(student: StudentModules, files: list[str], tests: dict[int, str], finished: str) -> None:
    """Run the test whose number is on stdin, and write `finished` to stderr at its end.

    It runs in the namespace of the first of the student's `files`, with the others' names added.
    """
    statements = tests[int(sys.stdin.read())]
    student.is_collecting = False
    try:
        tree = ast.parse(statements, "<test>")
        last = tree.body[-1:] if tree.body and isinstance(tree.body[-1], ast.Expr) else []
        tree.body = tree.body[: len(tree.body) - len(last)]
        names, *others = [vars(_loaded(each, student)) for each in files]
        for each in others:
            names.update({name: value for name, value in each.items() if name not in names})
        exec(compile(tree, "<test>", "exec"), names)
        exec(compile(ast.Interactive(last), "<test>", "single"), names)
    except Exception as error:
        sys.exit(own_traceback(error, student.folder))
    os.write(2, finished.encode())


def _loaded(file: str, student: StudentModules) -> ModuleType:
    name, path = os.path.splitext(os.path.basename(file))[0], student.folder + file
    if getattr(sys.modules.get(name), "__file__", None) == path:  # another of theirs imported it
        return sys.modules[name]
    module = ModuleType(name)
    module.__file__ = path
    sys.modules.setdefault(name, module)
    student.run(module)
    return module
