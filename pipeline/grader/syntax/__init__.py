"""Reads a source as code, with tree-sitter.

Each language is a module here whose `Reader` turns a syntax tree into an `Outline`: where the
program starts, what it defines, what it imports, what it uses, and with which constructs. No
outline decides whether a program is valid: that is for its compiler to say.
"""

from functools import lru_cache
from importlib import import_module
from typing import Literal

from pipeline.grader.syntax.outline import Outline

Grammar = Literal["c", "cpp", "java", "javascript", "pascal", "python"]


@lru_cache(maxsize=32)
def outline_of(text: str, grammar: Grammar | None) -> Outline:
    """Return a source's outline. With no grammar, or past the parser's limits, it has no `root`."""
    if grammar is None:
        return Outline(text)
    outline: Outline = import_module(f"{__name__}.{grammar}").Reader(text).read()
    return outline
