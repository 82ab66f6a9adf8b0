"""Beginners' habits that work on their own machines, often Windows, and would fail here.

Each language's module has `forgive(program)`, which rewrites the habits and keeps every line
where it was, so that the compiler's messages still fit the student's file.
"""

from pipeline.sandbox.program import Program
from pipeline.submissions.habits import c, java, python
from pipeline.submissions.habits.editing import Forgiven

_BY_LANGUAGE = {"c": c.forgive, "cpp": c.forgive, "python": python.forgive, "java": java.forgive}


def forgive(program: Program) -> Forgiven:
    forgive_its = _BY_LANGUAGE.get(program.language.name)
    return forgive_its(program) if forgive_its else Forgiven(program, [])
