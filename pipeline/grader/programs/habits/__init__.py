"""Corrects beginners' habits that work on their own machines, often Windows, but fail here.

A habit is a row of one of two tables: those that the source shows, and those that only the
compiler or a run shows. Every correction keeps each line where it was, so that messages still fit
the student's file.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from pipeline.grader.programs.editing import Forgiven, distinct
from pipeline.grader.programs.habits import c, c_library, common, java, pascal, python
from pipeline.grader.programs.scripts import SCRIPTS
from pipeline.grader.programs.symptoms import Symptoms
from pipeline.grader.sandbox.program import Program

_C, _JAVA, _PYTHON, _PASCAL = ("c", "cpp"), ("java",), ("python",), ("pascal",)
_ALL = (*_C, *_JAVA, *_PYTHON, *_PASCAL, "javascript")


class _InSource(NamedTuple):
    languages: tuple[str, ...]
    correct: Callable[[Program], Forgiven]


class _InSymptoms(NamedTuple):
    languages: tuple[str, ...]
    correct: Callable[[Program, Symptoms], Forgiven | None]


_IN_SOURCE = (
    _InSource(_ALL, common.misnamed_file),
    _InSource(_ALL, common.odd_spaces),
    _InSource(_C, c.odd_main),
    _InSource(_C, c.console_commands),
    _InSource(_C, c.waits_for_a_key),
    _InSource(_C, c.waits_for_enter),
    _InSource(_C, c.emptied_input),
    _InSource(_C, c.wide_formats),
    _InSource(_C, c_library.windows_names),
    _InSource(_C, c.windows_headers),
    _InSource(_C, c.accented_characters),
    _InSource(_JAVA, java.last_read),
    _InSource(_JAVA, java.console_commands),
    _InSource(SCRIPTS, common.own_trials),
    _InSource(_PYTHON, python.console_calls),
    _InSource(_PYTHON, python.last_wait),
    _InSource(_PASCAL, pascal.resources),
    _InSource(_PASCAL, pascal.crt),
)
_IN_SYMPTOMS = (
    _InSymptoms(_C, c_library.colliding_names),
    _InSymptoms(_C, c.missing_include),
    _InSymptoms(_C, c.forgotten_return),
    _InSymptoms(_JAVA, java.several_scanners),
    _InSymptoms(_ALL, common.exit_status),
)


def forgive(program: Program) -> Forgiven:
    """Correct the habits that a program's source shows, and return it with advice on each."""
    advice = []
    for habit in _IN_SOURCE:
        if program.language.name in habit.languages:
            program, more = habit.correct(program)
            advice += more
    return Forgiven(program, distinct(advice))


def remedies(program: Program, symptoms: Symptoms) -> Iterator[Forgiven]:
    """Yield the program with one habit corrected, for each habit that the symptoms show."""
    for habit in _IN_SYMPTOMS:
        if program.language.name in habit.languages and (done := habit.correct(program, symptoms)):
            yield done
