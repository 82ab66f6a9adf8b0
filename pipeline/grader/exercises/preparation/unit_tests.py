"""Makes a test case of each of an exercise's unit tests, and the harnesses that run them."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from textwrap import dedent
from typing import NamedTuple

from pipeline.errors import PipelineError
from pipeline.grader.checking.setups import Setup
from pipeline.grader.checking.unit_events import Event
from pipeline.grader.digests import digest_of_values
from pipeline.grader.exercises.compiling import digest_of_files, sources_among
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.folder_names import is_in_hidden_folder
from pipeline.grader.exercises.preparation.building import candidate_for
from pipeline.grader.exercises.preparation.scoring import hidden_among
from pipeline.grader.exercises.preparation.unit_files import UnitFiles, unit_files_of
from pipeline.grader.exercises.preparation.unit_listing import UnitListing, listed_tests
from pipeline.grader.exercises.test_cases import TestCase
from pipeline.grader.programs.assembling import candidates_among
from pipeline.grader.programs.drivers.harness import UnitTests
from pipeline.grader.programs.editing import Edit, applied
from pipeline.grader.sandbox.program import Program
from pipeline.grader.sandbox.versions import missing_runner
from pipeline.grader.syntax.outline import Kind
from pipeline.grader.syntax.trees import NO_NODE, Node
from pipeline.messages.display import printable, shortened
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text, some_of

_MOST_NAMED = 5
_NUMBER = re.compile(r"(?:#\d+)+$")  # in a test's key: which of a function's runs it is


class _Function(NamedTuple):
    """Where a test is written. With parameters, or by inheritance, it gives several tests."""

    file: str
    node: Node


class _Unit(NamedTuple):
    """One unit test, with where it comes from."""

    test_case: TestCase
    file: str  # the one that it is run from, within the exercise
    function: _Function
    numbered_name: str  # its name if it is hidden: a number stands for its parameters


def with_unit_tests(exercise: Exercise, context: GradingContext) -> Exercise:
    """Return the exercise with each file of unit tests replaced by the tests that it holds."""
    if not exercise.has_unit_tests:
        return exercise
    context.require_permission_to_run()
    files = unit_files_of(exercise, context)
    if lack := files.language.shortage() or missing_runner(files.language):
        raise PipelineError(str(lack))
    programs = list(_programs_to_list_with(exercise, files, context))
    runs = _runs_of(list(files.tests))
    listings = [listed_tests(own, files, programs, exercise, context) for own in runs]
    skipped = [each for listing in listings for each in listing.tests if each.outcome == "skipped"]
    units = [unit for each in listings for unit in _units_of(each, files, exercise, context)]
    if not units:
        raise PipelineError(
            Text("{origin} has no unit test that is not skipped", origin=exercise.spec.origin)
        )
    inputs = [each for each in exercise.test_cases if not each.is_unit]
    hidden = hidden_among([*inputs, *(each.test_case for each in units)], exercise)
    secret = {each.function for each in units if each.test_case.name in hidden}
    units = [_numbered(each) if each.function in secret else each for each in units]
    on_disk = {each.file: each.input for each in exercise.test_cases if each.is_unit}
    whole = files.harness_for(list(files.tests), files.texts)
    own_programs = replace(
        exercise.programs,
        build_config=exercise.programs.build_config.with_harness(whole),
        harnesses=[each for own in listings for each in _harnesses(own, units, secret, files)],
        files={**on_disk, **exercise.programs.files},
        digest=digest_of_values(exercise.programs.digest, digest_of_files(on_disk)),
    )
    return replace(
        exercise,
        test_cases=[*inputs, *(each.test_case for each in units)],
        programs=own_programs,
        hidden=frozenset(each.test_case.name for each in units if each.function in secret),
        inferences=[*exercise.inferences, *_notes(exercise, files, skipped)],
    )


def _programs_to_list_with(
    exercise: Exercise, files: UnitFiles, context: GradingContext
) -> Iterator[Program]:
    """Yield the solution; or else the teacher's version of the work, and then an empty program."""
    solution = candidate_for(exercise, "solution", context)
    if solution and solution.program.language.name == files.language.name:
        yield solution.program
        return
    sources = sources_among(files.versions, exercise.spec.origin, context)
    if found := candidates_among(sources, context.languages):
        yield max(found, key=lambda each: len(each.program.files)).program
    yield Program.of_one_file(files.language, "")


def _runs_of(paths: Sequence[str]) -> list[list[str]]:
    """Divide the files among runs of the runner, which cannot take two of one name at once."""
    groups: list[list[str]] = [[] for _ in paths]
    seen: Counter[str] = Counter()
    for path in sorted(paths, key=lambda each: (is_in_hidden_folder(each), each)):
        groups[seen[posixpath.basename(path)]].append(path)
        seen[posixpath.basename(path)] += 1
    return list(filter(None, groups))


def _units_of(
    listing: UnitListing, files: UnitFiles, exercise: Exercise, context: GradingContext
) -> Iterator[_Unit]:
    """Yield the tests that are not skipped. Parameters that tell one apart are in its name."""
    labels = Counter((_NUMBER.sub("", each.key), shortened(each.label)) for each in listing.tests)
    unclear = {stem for (stem, label), count in labels.items() if count > 1 or not label}
    bases = Counter(map(posixpath.basename, files.tests))
    homes = {path: path for path in listing.files}
    if files.language.names_by_class:
        classes = {path: files.tests[path].outline.top_level_names(Kind.TYPE) for path in homes}
        homes = {name: path for path in classes for name in classes[path]}
    for event in (each for each in listing.tests if each.outcome != "skipped"):
        stem = _NUMBER.sub("", event.key)
        number = event.key[len(stem) + 1 :]
        holder, *inner = stem.split("::")
        file, label = homes[holder], shortened(event.label)
        path = posixpath.join(exercise.spec.folder, file)
        owners = [] if holder in (file, files.tests[file].stem) else [holder]
        base = posixpath.basename(file)
        shown = path if bases[base] > 1 else posixpath.join(exercise.spec.folder, base)
        plain = printable("::".join([shown, *owners, *inner]))
        name = numbered = f"{plain}[{number}]" if number else plain
        if number and stem not in unclear:
            name = f"{plain}[{printable(label)}]"
        function = _function_of(event, file, files)
        code = context.scratch_file(_code_of(function.node).encode())
        test_case = TestCase(name, name, path, code, None, Setup(unit_key=event.key), is_unit=True)
        yield _Unit(test_case, file, function, numbered)


def _function_of(event: Event, file: str, files: UnitFiles) -> _Function:
    """Find a test's function: in its own class, or else in any that it may inherit from."""
    sources = {**files.support, **files.tests}
    paths = [each for each in dict.fromkeys([event.file, file, *sources]) if each in sources]
    found = {path: sources[path].outline.functions_named(event.function) for path in paths}
    for path, definitions in found.items():
        if own := [e for e in definitions if (e.scope.name if e.scope else "") == event.owner]:
            return _Function(path, own[-1].node)  # a second definition replaces the first
    inherited = (_Function(path, each.node) for path in found for each in found[path])
    return next(inherited, _Function(file, NO_NODE))


def _code_of(function: Node) -> str:
    """Return a test's source without its indentation. Reports show it as the test's input."""
    before = function.source[: function.start].rpartition("\n")[2]
    indent = before[: len(before) - len(before.lstrip())]
    return dedent(f"{indent}{function.text}\n")


def _numbered(unit: _Unit) -> _Unit:
    return unit._replace(test_case=unit.test_case._replace(name=unit.numbered_name))


def _harnesses(
    own: UnitListing, units: list[_Unit], secret: set[_Function], files: UnitFiles
) -> Iterator[UnitTests]:
    """Yield a harness for the visible tests, without the hidden ones' code; then one for those."""
    called = {name for each in files.tests.values() for name in each.outline.mentioned}
    removed = [each for each in secret if each.node and each.node["name"].text not in called]
    visible = {
        path: applied(text, (_removal(e.node) for e in removed if e.file == path))
        for path, text in files.texts.items()
    }
    for is_hidden, texts in {False: visible, True: files.texts}.items():
        chosen = [e for e in units if e.file in own.files and (e.function in secret) == is_hidden]
        if chosen:
            paths = list(dict.fromkeys(each.file for each in chosen))
            names = tuple(each.test_case.name for each in chosen)
            harness = files.harness_for(paths, texts, is_hidden)
            yield replace(harness, runner=own.runner, tests=names)


def _removal(function: Node) -> Edit:
    """Return the edit that removes a test. In Python, `pass` keeps its class from being empty."""
    if function.type != "function_definition":
        return Edit.of(function, "")
    is_decorated = function.parent.type == "decorated_definition"
    return Edit.of(function.parent if is_decorated else function, "pass")


def _notes(exercise: Exercise, files: UnitFiles, skipped: list[Event]) -> Iterator[Note]:
    name = exercise.shown_name
    if files.versions.files:
        yield note(
            "own-version",
            "in {name}, this is taken for your version of the work, and is given to no student's"
            " program: {files}; a library goes in files/",
            name=name,
            files=some_of(sorted(files.versions.files), _MOST_NAMED),
        )
    if skipped:
        yield note(
            "skipped-tests",
            "in {name}, these tests are marked to be skipped or to fail, so they do not count:"
            " {tests}",
            name=name,
            tests=some_of(list(dict.fromkeys(each.function for each in skipped)), _MOST_NAMED),
        )
