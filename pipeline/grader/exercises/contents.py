"""The names that mean something in an exercise's folder."""

import posixpath

PROBLEM, DATA = "problem.py", "files"
PROGRAM_ROLES = ("solution", "checker", "interactor", "generator")
VPL_CASES = "vpl_evaluate.cases"
_NOT_CODE = (
    "",
    ".txt",
    ".in",
    ".out",
    ".ans",
    ".pdf",
    ".md",
    ".tex",
    ".docx",
    ".o",
    ".exe",
    ".class",
)


def program_role(name: str) -> str | None:
    """Return the role that a file's name gives: `solution` for solution.c, None for a PDF."""
    stem, extension = posixpath.splitext(name.lower())
    return stem if stem in PROGRAM_ROLES and extension not in (*_NOT_CODE, ".h") else None


def is_code_of_exercise(name: str) -> bool:
    return name == PROBLEM or program_role(name) is not None


def makes_tests(name: str) -> bool:
    return name == PROBLEM or program_role(name) == "generator"
