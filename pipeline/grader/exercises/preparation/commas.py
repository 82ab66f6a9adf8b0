"""Notices tests whose numbers have decimal commas, as a machine set to Portuguese writes them."""

import re
from collections.abc import Iterable
from pathlib import Path

from pipeline.grader.exercises.exercise import Exercise
from pipeline.messages.notes import Note, note
from pipeline.reading.encoding import decoded_start
from pipeline.reading.source import open_source

_WITH_COMMA = re.compile(r"(?<![\d,.(\[{])\d+,\d+(?!,?\d|\.\d|[)\]}])")
_SHOWS_OTHERWISE = re.compile(r"\d\.\d|\d,\d+,\d")  # a decimal point, or a list
_TESTS_READ, _LENGTH_READ = 20, 4096


def notes_on_commas(exercise: Exercise) -> list[Note]:
    """Return a note if the inputs have decimal commas, and one if the answers do.

    Only visible tests are read, since the note quotes them.
    """
    tests, name = exercise.visible_test_cases[:_TESTS_READ], exercise.shown_name
    notes = []
    if number := _number_with_comma(each.input for each in tests if each.setup.kind == "input"):
        notes.append(
            note(
                "commas-in-inputs",
                "the inputs of {name} seem to have decimal commas, as in {number}; programs read a"
                " decimal point here, even those that read a comma at home",
                name=name,
                number=number,
            )
        )
    number = _number_with_comma(each.answer for each in tests if each.answer)
    if number and exercise.comparison.mode != "relaxed":
        notes.append(
            note(
                "commas-in-keys",
                "the keys of {name} seem to have decimal commas, as in {number}; programs print a"
                " decimal point here, and --compare relaxed takes either",
                name=name,
                number=number,
            )
        )
    return notes


def has_decimal_commas(exercise: Exercise, prepared: Path) -> bool:
    """Return whether a program must read or print decimal commas to pass the prepared tests."""
    tests = [each for each in exercise.tests[:_TESTS_READ] if each.digest and not each.fault]
    inputs = (f"{prepared}/{each.input_file}" for each in tests)
    if not exercise.programs.build_config.harness and _number_with_comma(inputs):
        return True
    answers = (f"{prepared}/{each.answer_file}" for each in tests)
    return exercise.comparison.mode != "relaxed" and bool(_number_with_comma(answers))


def _number_with_comma(paths: Iterable[str]) -> str | None:
    """Return a number such as `2,5` from these files, unless their commas mean something else."""
    text = "\n".join(map(_start_of, paths))
    found = _WITH_COMMA.search(text)
    return found[0] if found and not _SHOWS_OTHERWISE.search(text) else None


def _start_of(path: str) -> str:
    with open_source(path) as source:
        return decoded_start(source, _LENGTH_READ)
