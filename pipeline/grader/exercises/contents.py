"""The names that mean something in an exercise's folder."""

import posixpath

PROBLEM, DATA = "problem.py", "files"
PROGRAM_ROLES = ("solution", "checker", "interactor", "generator")
VPL_CASES = "vpl_evaluate.cases"
_DOCUMENTS = (".txt", ".in", ".out", ".ans", ".pdf", ".md", ".tex", ".docx")
_NOT_PROGRAMS = ("", ".h", ".o", ".exe", ".class", *_DOCUMENTS)


def program_role(name: str) -> str | None:
    """Return the role that a file's name gives: `solution` for solution.c, None for a PDF."""
    stem, extension = posixpath.splitext(name.lower())
    return stem if stem in PROGRAM_ROLES and extension not in _NOT_PROGRAMS else None


def is_code_of_exercise(name: str) -> bool:
    """Return whether a file is `problem.py`, or a solution, checker, interactor or generator."""
    return name == PROBLEM or program_role(name) is not None


def makes_tests(name: str) -> bool:
    return name == PROBLEM or program_role(name) == "generator"
