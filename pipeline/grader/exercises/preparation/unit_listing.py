"""Asks pytest or JUnit which tests the teacher's files hold. It uses no student's code."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pipeline.errors import PipelineError
from pipeline.grader.checking.runs import failure_of, fair_run
from pipeline.grader.checking.unit_events import Event, RunnerRequest
from pipeline.grader.exercises.compiling import first_error_line
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.folder_names import is_in_hidden_folder
from pipeline.grader.exercises.preparation.unit_files import UnitFiles
from pipeline.grader.programs.drivers.harness import CompiledRunner, UnitTests
from pipeline.grader.programs.editing import Edit, applied
from pipeline.grader.programs.habits import forgive
from pipeline.grader.programs.harnesses.java import compiled_runner
from pipeline.grader.programs.harnesses.java_stubs import is_test
from pipeline.grader.sandbox.calls import Call
from pipeline.grader.sandbox.compiling import BuildFailed
from pipeline.grader.sandbox.program import Program
from pipeline.grader.sandbox.sandbox import RunLimits
from pipeline.grader.syntax.outline import Kind, Outline
from pipeline.messages.display import printable, shortened
from pipeline.messages.text import Text, joined

_LIMITS = RunLimits(cpu_seconds=30, wall_seconds=120, memory_kb=1 << 20, output_bytes=64 << 20)
_JAVA_LIBRARIES = {  # the jar that shows each to be installed, and Debian's package
    "org.assertj": ("assertj", "libassertj-core-java"),
    "org.mockito": ("mockito", "libmockito-java"),
}


class UnitListing(NamedTuple):
    """The tests in some files, with the runner that was built to list them."""

    files: Sequence[str]
    tests: list[Event]
    runner: CompiledRunner


def listed_tests(
    own: Sequence[str],
    files: UnitFiles,
    programs: Sequence[Program],
    exercise: Exercise,
    context: GradingContext,
) -> UnitListing:
    """Return the tests in the files `own`.

    The tests import the student's code, so each of `programs` is tried in its place until one
    works. Raises `PipelineError` if none does.
    """
    texts, targets = files.texts, list(own)
    if files.language.names_by_class:  # JUnit is given classes, and not files
        outlines = {path: files.language.outline_of(text) for path, text in texts.items()}
        texts = {path: applied(e.text, _emptied_tests(e)) for path, e in outlines.items()}
        targets = [name for path in own for name in outlines[path].top_level_names(Kind.TYPE)]
    harness = files.harness_for(own, texts, is_hidden=True)
    if files.language.names_by_class:
        _check_java_sources(harness, files)
    faults = []
    for program in programs:
        try:
            return _listed(own, RunnerRequest("list", targets), harness, program, exercise, context)
        except _NotListed as fault:
            faults.append(fault)
    message = Text("the tests of {origin} cannot be listed", origin=exercise.spec.origin)
    raise PipelineError(printable(joined(": ", message, faults[0].args[0])))


class _NotListed(Exception):
    """Why the tests could not be listed with one program."""


def _listed(
    own: Sequence[str],
    request: RunnerRequest,
    harness: UnitTests,
    program: Program,
    exercise: Exercise,
    context: GradingContext,
) -> UnitListing:
    """Build the harness with one program and ask it for its tests, or raise `_NotListed`."""
    config = exercise.programs.build_config.with_harness(harness)
    try:
        with (
            config.built(forgive(config.completed(program)).program, context.prepared) as built,
            fair_run(built, request.stdin, _LIMITS, Call()) as run,
        ):
            events = [each.event for each in request.events_in(run.output)]
            failure, runner = failure_of(run, _LIMITS, program.language), compiled_runner(built)
    except BuildFailed as unbuilt:
        raise _NotListed(first_error_line(unbuilt)) from None
    has_hidden = exercise.config.hidden or any(map(is_in_hidden_folder, harness.files))
    if broken := next((each for each in events if each.event == "broken"), None):
        has_code = any(program.files.values())
        raise _NotListed(_why_broken(broken, has_code, bool(has_hidden)))
    if not any(each.event == "done" for each in events) or (not events[:-1] and run.errors):
        last_line = run.errors.strip().rpartition("\n")[2].removeprefix("E").strip()
        details = last_line.partition(":")[0] if has_hidden else last_line
        raise _NotListed(joined(": ", failure.verdict if failure else None, details))
    return UnitListing(own, [each for each in events if each.event == "test"], runner)


def _why_broken(broken: Event, has_code: bool, has_hidden: bool) -> Text:
    """Say why a file could not be listed. Students read it, so it quotes no hidden value."""
    error = broken.trace.strip().rpartition("\n")[2] or broken.message
    line = Text("line {line}", line=broken.frames[0].line) if broken.frames else None
    library = re.search(r"(?:No module named|could not import) '(\w+)", error)
    advice = None
    if library and library[1] not in broken.file:
        advice = Text("install {name} for the sandbox's Python", name=library[1])
    elif not has_code and "SyntaxError" not in error:
        advice = Text("if they need the student's code for that, add a solution.*")
    if has_hidden and "SyntaxError" not in error:
        error = "".join(re.findall(r"^[\w.]+(?=:)", error))
    return joined("; ", joined(": ", broken.file, line, shortened(error, 200)), advice)


def _emptied_tests(outline: Outline) -> Iterator[Edit]:
    """Yield edits that empty the tests: JUnit tells a test's parameters only by running it."""
    may_prepare_parameters = "MethodSource" in outline.text
    methods = (
        each
        for each in outline.nodes("method_declaration")
        if is_test(each)
        or ("@Before" in each.child("modifiers").text and not may_prepare_parameters)
    )
    return (
        Edit.of(each["body"], "{}")
        for each in methods
        if each["type"].text == "void" and each["body"]
    )


def _check_java_sources(harness: UnitTests, files: UnitFiles) -> None:
    """Raise `PipelineError` if the tests cannot compile, or students would be blamed for that."""
    jars = " ".join([*files.language.installed_test_libraries(), *harness.data])
    for path in harness.files:
        outline = files.language.outline_of(files.texts[path])
        if not outline.is_clean:
            raise PipelineError(Text("{path} has a mistake of syntax", path=printable(path)))
        for prefix, (jar, package) in _JAVA_LIBRARIES.items():
            if jar not in jars and any(each.module.startswith(prefix) for each in outline.imports):
                raise PipelineError(
                    Text(
                        "{path} needs {library}; run `sudo apt install {package}`, or put its jar"
                        " in the exercise",
                        path=printable(path),
                        library=prefix,
                        package=package,
                    )
                )
