"""The names that mean something in an exercise's folder."""

import posixpath

RULES, PROBLEM, DATA = "exercise.toml", "problem.py", "files"
TOOLS = ("solution", "checker", "generator")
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


def tool_file(name: str) -> str | None:
    """`solution` for solution.c, and None for solution.pdf."""
    stem, extension = posixpath.splitext(name.lower())
    return stem if stem in TOOLS and extension not in (*_NOT_CODE, ".h") else None


def is_code_of_exercise(name: str) -> bool:
    return name == PROBLEM or tool_file(name) is not None


def makes_tests(name: str) -> bool:
    return name == PROBLEM or tool_file(name) == "generator"
