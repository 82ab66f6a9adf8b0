"""Tells what this machine lacks from what a student got wrong.

A missing library, locale or version of the language is no zero. Where the program can do without
it, `workarounds` gives that form of it. Otherwise `lack_in` names what is needed.
"""

import re
from collections.abc import Iterator, Sequence

from pipeline.grader.programs.editing import Forgiven
from pipeline.grader.programs.lacks import libraries, locales, newer
from pipeline.grader.programs.symptoms import Symptoms, Trial
from pipeline.grader.sandbox.program import Program


def workarounds(program: Program, symptoms: Symptoms) -> Iterator[Forgiven]:
    """Yield the program without one thing that the machine lacks, for each that it may not need."""
    for work_around in (libraries.without_missing, newer.with_c23_words, locales.with_a_locale):
        if done := work_around(program, symptoms):
            yield done


def lack_in(trials: Sequence[Trial]) -> str | None:
    """Return what a program needs in order to do better, or None if its failure is its own.

    The first of `trials` is the program with no workaround, and the last has all of them.
    """
    program, symptoms = trials[-1]
    if found := newer.needed_by(program, symptoms):
        return found
    is_refused = not symptoms.is_built and re.search("(?i)expected|syntax", symptoms.compiler_said)
    if is_refused and not all(each.is_clean for each in program.used_outlines().values()):
        return None  # a mistake of syntax, which no machine would take
    return libraries.needed_by(trials) or locales.needed_by(trials)
