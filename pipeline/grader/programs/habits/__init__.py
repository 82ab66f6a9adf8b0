"""Corrects beginners' habits that work on their own machines, often Windows, but fail here.

`forgive` handles what the source shows, and `remedy` what only the compiler or a crash shows. Both
keep every line where it was, so that messages still fit the student's file.
"""

from pipeline.grader.programs.editing import Forgiven
from pipeline.grader.programs.habits import c, java, pascal, python
from pipeline.grader.sandbox.program import Program

_BY_LANGUAGE = {
    "c": c.forgive,
    "cpp": c.forgive,
    "python": python.forgive,
    "java": java.forgive,
    "pascal": pascal.forgive,
}


def forgive(program: Program) -> Forgiven:
    """Correct the habits that a program's source shows, and return it with advice on each."""
    forgive_its = _BY_LANGUAGE.get(program.language.name)
    return forgive_its(program) if forgive_its else Forgiven(program, [])


def remedy(program: Program, compiler_said: str, runs_said: str) -> Forgiven | None:
    """Correct a habit that the compiler's or the runs' errors reveal, or return None.

    The advice never quotes `runs_said`, which may hold a hidden test's input.
    """
    if program.language.name == "java":
        return java.remedy(program, runs_said)
    return c.remedy(program, compiler_said) if program.language.name in ("c", "cpp") else None
