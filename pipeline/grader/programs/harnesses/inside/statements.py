"""Runs one test's statements after the student's code, as they would run at Python's prompt."""

from __future__ import annotations

import ast
import os
import sys
from types import ModuleType

from .student import Student
from .tracebacks import own_traceback


def main(student: Student, subject: str, tests: dict[int, str], finished: str) -> None:
    """Run the test whose number is on stdin, and write `finished` to stderr at its end."""
    statements = tests[int(sys.stdin.read())]
    student.is_collecting = False
    module = ModuleType(os.path.splitext(os.path.basename(subject))[0])
    module.__file__ = student.folder + subject
    sys.modules.setdefault(module.__name__, module)
    try:
        tree = ast.parse(statements, "<test>")
        last = tree.body[-1:] if tree.body and isinstance(tree.body[-1], ast.Expr) else []
        tree.body = tree.body[: len(tree.body) - len(last)]
        student.run(module)
        exec(compile(tree, "<test>", "exec"), vars(module))
        exec(compile(ast.Interactive(last), "<test>", "single"), vars(module))
    except Exception as error:
        sys.exit(own_traceback(error, student.folder))
    os.write(2, finished.encode())
