"""Tells a failure that is due to something missing on this machine from a student's mistake.

A missing library, locale or version of the language must not give a zero. Where the program can do
without it, `workarounds` returns the program so changed. Otherwise `lack_in` names what is needed.
"""

import re
from collections.abc import Iterator, Sequence

from pipeline.grader.programs.editing import Correction
from pipeline.grader.programs.lacks import libraries, locales, newer
from pipeline.grader.programs.symptoms import FailedProgram, Symptoms
from pipeline.grader.sandbox.program import Program


def workarounds(program: Program, symptoms: Symptoms) -> Iterator[Correction]:
    """Yield the program without one thing that the machine lacks, for each that it may not need."""
    for work_around in (libraries.without_missing, newer.with_c23_words, locales.with_a_locale):
        if done := work_around(program, symptoms):
            yield done


def lack_in(versions: Sequence[FailedProgram]) -> str | None:
    """Return what a program needs in order to do better, or None if its failure is its own.

    The first of `versions` is the program with no workaround, and the last has all of them.
    """
    program, symptoms = versions[-1]
    if found := newer.needed_by(program, symptoms):
        return found
    is_syntax_error = not symptoms.is_built and re.search("(?i)expected|syntax", symptoms.errors)
    if is_syntax_error and not all(each.is_clean for each in program.used_outlines().values()):
        return None  # no machine would accept a syntax error
    return libraries.needed_by(versions) or locales.needed_by(versions)
