"""Puts each test's arguments and files in its setup."""

import shlex
from dataclasses import replace
from pathlib import Path

from pipeline.errors import PipelineError, UsageError
from pipeline.grader.exercises.compiling import copied_data
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.test_cases import Extras, TestCase
from pipeline.messages.display import printable
from pipeline.messages.text import Text, joined
from pipeline.reading.encoding import decoded

_LONGEST_ARGUMENTS = 64 << 10  # bytes; the launcher's message must hold them


def with_extras(exercise: Exercise, context: GradingContext) -> Exercise:
    """Return the exercise with its tests' files copied among the prepared ones."""
    test_cases = [
        each if each.extras == Extras() else _with_setup(each, exercise, context)
        for each in exercise.test_cases
    ]
    return replace(exercise, test_cases=test_cases)


def _with_setup(test: TestCase, exercise: Exercise, context: GradingContext) -> TestCase:
    extras, shown = test.extras, printable(f"{exercise.spec.label}/{test.name}")
    if extras.written.files and "interactor" in exercise.roles:
        message = Text("an interactor gives the verdict itself, so it takes no written files")
        raise UsageError(joined(": ", f"{shown}.written", message))
    call = replace(
        test.setup.call,
        arguments=_arguments_in(extras.arguments, f"{shown}.args") if extras.arguments else (),
        files=copied_data(extras.files.files, f"{shown}.files", context) or "",
        kept_files=tuple(sorted(extras.written.files)),
    )
    written = copied_data(extras.written.files, f"{shown}.written", context) or ""
    ignores_output = not test.answer and not exercise.can_make_answers
    setup = replace(test.setup, call=call, written=written, ignores_output=ignores_output)
    return test._replace(setup=setup)


def _arguments_in(path: str, shown: str) -> tuple[str, ...]:
    """Split a file's text as a shell would, with nothing expanded."""
    text = decoded(Path(path).read_bytes())
    if len(text.encode()) > _LONGEST_ARGUMENTS or "\0" in text:
        raise PipelineError(Text("{file} is not a short text", file=shown))
    try:
        return tuple(shlex.split(text.replace("\\\n", "")))
    except ValueError:
        message = Text("{file} has a quote that is not closed, or ends in a backslash", file=shown)
        raise PipelineError(message) from None
