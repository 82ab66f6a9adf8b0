"""Builds the programs that come with an exercise, in the sandbox, and keeps their builds."""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from pipeline.archives.tree import Tree
from pipeline.errors import PipelineError, UsageError
from pipeline.grader.digests import digest_of_values
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.limits import Limits
from pipeline.grader.exercises.programs import ProgramFailed, SavedProgram, output_of, started
from pipeline.grader.programs.assembling import candidates_among
from pipeline.grader.programs.build_config import (
    BuildConfig,
    TeacherFiles,
    as_the_student_knows_them,
)
from pipeline.grader.programs.candidate import Candidate
from pipeline.grader.programs.sources import SourceFile, TooLarge, may_be_source, sources_in
from pipeline.grader.sandbox.bubblewrap import SCRATCH_BYTES
from pipeline.grader.sandbox.compiling import BuildFailed
from pipeline.grader.sandbox.languages import Language
from pipeline.grader.sandbox.program import Program
from pipeline.grader.sandbox.sandbox import RunLimits
from pipeline.messages.display import byte_size, printable
from pipeline.messages.text import Text, joined
from pipeline.reading.source import Source, open_source

_LARGEST_DATA = SCRATCH_BYTES // 2  # it is copied to each run's scratch space
_SCRIPT_LIMITS = RunLimits(
    cpu_seconds=5, wall_seconds=30, memory_kb=256 << 10, output_bytes=1 << 16
)
_BUILD_SECONDS = 120
_BUILD_SCRIPT = """cd "$0" && chmod -R u+x . || exit
grep -sIl '' build run | xargs -r sed -i 's/\\r$//'  # scripts that were saved on Windows
[ ! -f build ] || ./build || exit
chmod u+x run"""


def saved_program(
    file: str, path: str, program: Program, build_config: BuildConfig, context: GradingContext
) -> SavedProgram:
    """Build one of an exercise's programs, and save the build among the prepared files.

    `path` names it in messages. Raises `PipelineError` if it cannot be built.
    """
    context.require_permission_to_run()
    if shortage := program.language.shortage():
        raise PipelineError(joined(": ", path, shortage))
    saved = new_folder(context)
    try:
        with build_config.built(program, context.prepared) as built:
            shutil.copytree(built.folder, saved, symlinks=True, dirs_exist_ok=True)
    except BuildFailed as failure:
        message = Text(
            "{path} does not compile: {error}", path=path, error=first_error_line(failure)
        )
        raise PipelineError(message) from None
    return SavedProgram(
        printable(file), program, built.program, saved.name, build_config.is_sandboxed
    )


def first_error_line(failure: BuildFailed) -> str:
    """Return the first line of a compiler's output that tells of an error, or else its first."""
    lines = as_the_student_knows_them(failure.output).splitlines()
    errors = [line for line in lines if "rror" in line]  # `error` or `Error`
    return next(iter(errors or lines), "")


def package_program(tree: Tree, file: str, path: str, context: GradingContext) -> SavedProgram:
    """Build one of a package's programs.

    The tree has a `run` file, which a `build` script may make; or else the sources of one program.
    """
    if {"build", "run"}.isdisjoint(tree.files):
        program = _only_program(tree, path, context).program
        tree = tree.where(lambda name: not may_be_source(name, context.languages))
    else:
        build = ["sh", "-c", _BUILD_SCRIPT, "{folder}"]
        language = Language(name="script", extensions=[".sh"], build=build, run=["{folder}/run"])
        program = Program(language, {}, [[]], "")
    included = {"": TeacherFiles(data=copied_data(tree.files, path, context))}
    build_config = replace(
        context.build_config(Limits()), included=included, build_seconds=_BUILD_SECONDS
    )
    return saved_program(file, path, program, build_config, context)


def printed_by(tree: Tree, path: str, context: GradingContext) -> str:
    """Build and run a package's program that takes no input, and return its output."""
    with started(package_program(tree, path, path, context), context.prepared) as built:
        assert built
        try:
            with output_of(built, Source(b""), _SCRIPT_LIMITS) as output:
                return output.read(0, output.size).decode(errors="replace")
        except ProgramFailed as fault:
            raise UsageError(joined(": ", path, fault)) from None


def sources_among(tree: Tree, origin: str, context: GradingContext) -> list[SourceFile]:
    """Return the teacher's source files. Code inside a text or a notebook does not count."""
    try:
        return [each for each in sources_in(tree, context.languages) if each.file == each.path]
    except TooLarge:
        raise UsageError(
            Text("{origin} has more source code than a program may", origin=origin)
        ) from None


def copied_data(files: dict[str, str], path: str, context: GradingContext) -> str | None:
    """Copy data files into the prepared folder, and return the name of their subfolder.

    `files` maps names to paths on disk. The subfolder is named after their content. With no files,
    return None.
    """
    if sum(Path(each).stat().st_size for each in files.values()) > _LARGEST_DATA:
        raise UsageError(
            Text("{path} holds more than {size}", path=path, size=byte_size(_LARGEST_DATA))
        )
    if not files:
        return None
    folder = context.prepared / f"files-{digest_of_files(files)[:32]}"
    if not folder.exists():
        partial = new_folder(context)
        partial.chmod(0o755)
        for name, on_disk in files.items():
            (partial / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(on_disk, partial / name)
        partial.rename(folder)
    return folder.name


def digest_of_files(files: dict[str, str]) -> str:
    """Return one digest of these files' names and contents."""
    digests = {}
    for name, path in sorted(files.items()):
        with open_source(path) as source:
            digests[name] = source.sha256()
    return digest_of_values(digests)


def new_folder(context: GradingContext) -> Path:
    """Make an empty folder among the prepared files."""
    return Path(tempfile.mkdtemp(prefix="exercise-", dir=context.prepared))


def _only_program(tree: Tree, path: str, context: GradingContext) -> Candidate:
    """Return the one program that a tree's sources make. Python's `__main__` comes first."""
    found = candidates_among(sources_among(tree, path, context), context.languages)
    mains = [each for each in found if each.stem == "__main__"]
    programs = mains or [each for each in found if each.is_whole]
    if len(programs) == 1:
        return programs[0]
    if programs:
        names = ", ".join(each.file for each in programs)
        raise UsageError(Text("{path} holds several programs: {names}", path=path, names=names))
    raise UsageError(Text("{path} is in no language that is set up", path=path))
