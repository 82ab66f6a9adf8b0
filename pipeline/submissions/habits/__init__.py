"""Beginners' habits that work on their own machines, often Windows, and would fail here.

`forgive` is for what the source shows, and `remedy` for what only the compiler or a crash
shows. Both keep every line where it was, so
that messages still fit the student's file.
"""

from pipeline.sandbox.program import Program
from pipeline.submissions.habits import c, java, python
from pipeline.submissions.habits.editing import Forgiven

_BY_LANGUAGE = {"c": c.forgive, "cpp": c.forgive, "python": python.forgive, "java": java.forgive}
_REMEDIES = {"c": c.remedy, "cpp": c.remedy, "java": java.remedy}


def forgive(program: Program) -> Forgiven:
    forgive_its = _BY_LANGUAGE.get(program.language.name)
    return forgive_its(program) if forgive_its else Forgiven(program, [])


def remedy(program: Program, complaints: str) -> Forgiven | None:
    remedy_its = _REMEDIES.get(program.language.name)
    return remedy_its(program, complaints) if remedy_its else None
