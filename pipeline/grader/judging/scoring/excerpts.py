"""Cuts the excerpts of tests and of sources that the results keep, to explain a grade with."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.judging.results import FileStart, TestData
from pipeline.grader.judging.run_results import TestResult
from pipeline.grader.judging.running.outputs import LONGEST_SHOWN
from pipeline.grader.programs.candidate import Candidate
from pipeline.grader.programs.layout import HEADERS
from pipeline.messages.display import printable
from pipeline.reading.encoding import decoded, decoded_start
from pipeline.reading.source import open_source

_LARGEST_SUPPLIED = 256 << 10  # bytes of an input that the feedback gives as a file
_TESTS_ALWAYS_KEPT = 100
_MOST_FILES_SHOWN = 5  # of one test
_LONGEST_SOURCES = 100_000  # characters, of one program's files together


def excerpts_of_tests(
    exercise: Exercise, folder: Path, results: Iterable[Sequence[TestResult]]
) -> dict[str, TestData]:
    """Return the starts of the inputs and answers of the first tests, and of any that failed.

    `results` has each submission's. The smallest visible input that each one fails is kept whole.
    """
    failures = [[each.name for each in own if each.is_own_failure] for own in results]
    failed = {name for own in failures for name in own}
    as_given = {each.shown_name: each.input for each in exercise.test_cases}
    data, inputs = {}, {}
    for at, test in enumerate(exercise.tests):
        if not test.fault and (at < _TESTS_ALWAYS_KEPT or test.name in failed):
            given = folder / test.input_file if test.digest else Path(as_given[test.name])
            answer = folder / test.answer_file
            inputs[test.name] = given
            data[test.name] = TestData(
                kind=test.setup.kind,
                input=_start_of(given),
                key=_start_of(answer),
                arguments=list(map(printable, test.setup.call.arguments)),
                files=_starts_in(folder / test.setup.call.files) if test.setup.call.files else {},
            )
    visible = ([e for e in own if e in data and e not in exercise.hidden] for own in failures)
    for name in {min(own, key=lambda each: data[each].input.size) for own in visible if own}:
        if not data[name].input.is_whole and data[name].input.size <= _LARGEST_SUPPLIED:
            data[name].whole_input = decoded(inputs[name].read_bytes())
    return data


def sources_of(candidate: Candidate, with_spare_files: bool) -> dict[str, str]:
    """Return the sources that were used under the names that the compiler knew, the entry first."""
    program = candidate.program_without(() if with_spare_files else candidate.nearby)
    sources, room = {}, _LONGEST_SOURCES
    for path in dict.fromkeys([*program.builds[0], *program.files]):
        if room > 0 and not path.startswith(f"{HEADERS}/"):
            text = program.files[path]
            sources[path] = text if len(text) <= room else text[:room] + "\n…"
            room -= len(text)
    return sources


def _starts_in(folder: Path) -> dict[str, FileStart]:
    files = sorted(each for each in folder.rglob("*") if each.is_file())[:_MOST_FILES_SHOWN]
    return {printable(str(each.relative_to(folder))): _start_of(each) for each in files}


def _start_of(path: Path) -> FileStart:
    with open_source(path) as source:
        text = decoded_start(source, LONGEST_SHOWN + 1)
    is_whole = len(text) <= LONGEST_SHOWN
    return FileStart(text=text[:LONGEST_SHOWN], size=source.size, is_whole=is_whole)
