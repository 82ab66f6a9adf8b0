"""Corrects beginners' habits that work on their own machines, often Windows, but fail here.

A habit is a row of one of two tables: those that the source shows, and those that only the
compiler or a run shows. Every correction keeps each line where it was, so that messages still fit
the student's file.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from pipeline.grader.programs.editing import Correction, distinct
from pipeline.grader.programs.habits import c, c_library, common, java, pascal, python
from pipeline.grader.programs.scripts import SCRIPTS
from pipeline.grader.programs.symptoms import Symptoms
from pipeline.grader.sandbox.program import Program

_C, _JAVA, _PYTHON, _PASCAL = ("c", "cpp"), ("java",), ("python",), ("pascal",)
_ALL = (*_C, *_JAVA, *_PYTHON, *_PASCAL, "javascript")


class _SourceHabit(NamedTuple):
    languages: tuple[str, ...]
    correct: Callable[[Program], Correction]


class _SymptomHabit(NamedTuple):
    languages: tuple[str, ...]
    correct: Callable[[Program, Symptoms], Correction | None]


_SOURCE_HABITS = (
    _SourceHabit(_ALL, common.misnamed_file),
    _SourceHabit(_ALL, common.odd_spaces),
    _SourceHabit(_C, c.odd_main),
    _SourceHabit(_C, c.console_commands),
    _SourceHabit(_C, c.waits_for_a_key),
    _SourceHabit(_C, c.waits_for_enter),
    _SourceHabit(_C, c.emptied_input),
    _SourceHabit(_C, c.wide_formats),
    _SourceHabit(_C, c_library.windows_names),
    _SourceHabit(_C, c.windows_headers),
    _SourceHabit(_C, c.accented_characters),
    _SourceHabit(_JAVA, java.last_read),
    _SourceHabit(_JAVA, java.console_commands),
    _SourceHabit(SCRIPTS, common.own_trials),
    _SourceHabit(_PYTHON, python.console_calls),
    _SourceHabit(_PYTHON, python.last_wait),
    _SourceHabit(_PASCAL, pascal.resources),
    _SourceHabit(_PASCAL, pascal.crt),
)
_SYMPTOM_HABITS = (
    _SymptomHabit(_C, c_library.colliding_names),
    _SymptomHabit(_C, c.missing_include),
    _SymptomHabit(_C, c.forgotten_return),
    _SymptomHabit(_JAVA, java.several_scanners),
    _SymptomHabit(_ALL, common.exit_status),
)


def forgive(program: Program) -> Correction:
    """Correct the habits that a program's source shows, and return it with advice on each."""
    advice = []
    for habit in _SOURCE_HABITS:
        if program.language.name in habit.languages:
            program, more = habit.correct(program)
            advice += more
    return Correction(program, distinct(advice))


def corrections_for(program: Program, symptoms: Symptoms) -> Iterator[Correction]:
    """Yield the program with one habit corrected, for each habit that the symptoms show."""
    for habit in _SYMPTOM_HABITS:
        if program.language.name in habit.languages and (done := habit.correct(program, symptoms)):
            yield done
