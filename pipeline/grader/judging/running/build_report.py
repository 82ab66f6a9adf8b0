"""Describes a build for the reports: its command, its warnings, and how to repeat it at home."""

import posixpath
import re
import shlex
from collections.abc import Iterator
from dataclasses import replace

from pipeline.grader.judging.evaluations import EvaluationJob
from pipeline.grader.judging.run_results import Build, CompilerWarning
from pipeline.grader.programs.build_config import as_the_student_knows_them
from pipeline.grader.programs.drivers.teacher import students_files
from pipeline.grader.programs.makefiles import executable_in
from pipeline.grader.programs.sources import SourceFile
from pipeline.grader.sandbox.commands import Variant, build_command, filled
from pipeline.grader.sandbox.program import Program
from pipeline.grader.sandbox.versions import version_of
from pipeline.messages.display import printable, shortened

_MOST_WARNINGS, _LONGEST_GIVEN = 5, 50_000
_MAKE_TOOLS = {"CC": "gcc", "CXX": "g++"}


def build_of(
    job: EvaluationJob, program: Program, variant: Variant, compiler_output: str = ""
) -> Build:
    """Describe a build for the reports.

    `program` is the job's program as it was built: with the teacher's files, and its habits
    forgiven.
    """
    memory = job.exercise.limits.memory_mb(program.language)
    command = build_command(program, variant, ".", memory) if program.language.build else []
    given = job.build_config.given_for(program.language)
    driver = None if given.harness else given.driver_in(program.language)
    version = version_of(program.language)
    if program.has_own_build:
        flags = command[command.index(".") + 1 :]
        command = [
            "make",
            *(f"{tool}={shlex.join([name, *flags])}" for tool, name in _MAKE_TOOLS.items()),
        ]
        program = replace(program, main=executable_in(compiler_output))
    elif driver and not program.language.names_by_class:
        program = replace(program, main=driver.path)
    own = Variant(variant.standard, job.program.builds[0])
    by_hand = _by_hand(job, job.program, own) if given.harness else _by_hand(job, program, variant)
    return Build(
        command=printable(shlex.join(command)),
        by_hand=[_as_typed(each) for each in by_hand],
        file=None if given.harness else _file_of(job.program, program),
        driver=printable(driver.path) if driver else None,
        given={} if given.harness else _teachers_files(job, program),
        warnings=list(_warnings(job.program, program, compiler_output))[:_MOST_WARNINGS],
        version=str(version) if version else None,
    )


def _file_of(own: Program, built: Program) -> str | None:
    """Return the name that the student's file must have for the commands to work, if any."""
    if built.has_own_build:
        return None
    if not own.language.names_by_class:
        return printable(built.asked_for_as or posixpath.basename(own.main))
    entry, kept = own.builds[0][0], list(map(as_the_student_knows_them, students_files(built)))
    if not kept or entry in kept:
        return printable(posixpath.basename(entry))
    # Its class was renamed; or it is a copy of the teacher's, which took its place.
    return next((printable(each) for each in kept if each not in own.files), None)


def _teachers_files(job: EvaluationJob, built: Program) -> dict[str, str | None]:
    """Return the teacher's sources that a build used, with the text of those that students get.

    A library may be the answer to another exercise, so it is shared only if the teacher says so.
    """
    given = job.build_config.given_for(built.language)
    own = [*given.in_language(built.language), *given.headers]
    used = [e for e in own if e.name_for_compiler in built.files and e.path not in built.left_out]
    is_all_hidden = all(each.is_hidden for each in job.tests)

    def is_shared(source: SourceFile) -> bool:
        if len(source.text) > _LONGEST_GIVEN:
            return False
        if (setting := job.exercise.config.share_files) is not None:
            return setting
        is_driver = source is given.driver_in(built.language)
        return not is_all_hidden and (is_driver or source.only_declares)

    return {printable(e.name_for_compiler): e.text if is_shared(e) else None for e in used}


def _by_hand(job: EvaluationJob, program: Program, variant: Variant) -> list[list[str]]:
    """Return the commands with which a student can build and run the program.

    They have the teacher's flags but not ours, which name files that the student lacks.
    """
    language, exercise = program.language, job.exercise
    *building, running = language.by_hand or filter(None, [language.build, language.run])
    flags = [*variant.standard, *job.build_config.flags.get(language.name, ())]
    if exercise.config.memory_errors == "fail":
        flags += language.sanitize
    if program.has_own_build:
        flags = []
    templates = [*([*each, *flags] for each in building), running]
    memory = exercise.limits.memory_mb(language)
    return [filled(each, program, ".", memory, variant.sources) for each in templates]


def _as_typed(command: list[str]) -> str:
    executable, *arguments = map(as_the_student_knows_them, command)
    plain = [re.sub(r"^\./(?=\w)", "", each) for each in arguments]
    return printable(shlex.join([executable, *plain]))


def _warnings(own: Program, built: Program, compiler_output: str) -> Iterator[CompilerWarning]:
    """Yield each likely bug once, if its line was compiled as the student wrote it."""
    compiled = {as_the_student_knows_them(path): text for path, text in built.files.items()}
    found = re.finditer(own.language.likely_bug, compiler_output)
    for file, line, message in dict.fromkeys(
        each.group("file", "line", "message") for each in found
    ):
        written, seen = (
            each.get(file, "").split("\n")[int(line) - 1 : int(line)]
            for each in (own.files, compiled)
        )
        if file in own.files and written == seen:
            yield CompilerWarning(
                file=file, line=int(line), message=printable(shortened(message, 300))
            )
