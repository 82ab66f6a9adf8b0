"""Compiles a program's files, trying each standard and set of sources until one builds."""

from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pipeline.errors import PipelineError
from pipeline.grader.sandbox.commands import Variant, build_command, variants_of
from pipeline.grader.sandbox.compile_sandboxes import CompileSandboxes
from pipeline.grader.sandbox.compiler_output import errors_in, without_warnings
from pipeline.grader.sandbox.program import Program
from pipeline.grader.sandbox.sandbox import RunLimits, Sandbox
from pipeline.messages.text import Text
from pipeline.reading.source import Source


class BuildFailed(Exception):
    """The program did not compile. `passed_limit` names any limit that stopped the build."""

    def __init__(self, output: str, passed_limit: str | None, variant: Variant) -> None:
        self.variant = variant
        self.output = output
        self.passed_limit = passed_limit


class Compiled(NamedTuple):
    """The variant under which a program compiled, and what the compiler said."""

    variant: Variant
    said: str = ""  # the compiler's warnings


def compile_in(
    folder: Path,
    program: Program,
    is_sandboxed: bool,
    seconds: float,
    compile_sandboxes: CompileSandboxes | None,
) -> Compiled:
    """Compile the files in `folder`, in a shared compile sandbox if given, or else in a new one."""
    limits = RunLimits(
        seconds, 10 * seconds, memory_kb=2 << 20, output_bytes=256 << 20, error_bytes=1 << 17
    )
    if compile_sandboxes is None:
        sandbox = Sandbox(str(folder), program.language, is_sandboxed, is_writable=True)
        with closing(sandbox):
            return _compile_quickly(program, sandbox, limits, head_start=[])
    with compile_sandboxes.holding(folder, program.language) as sandbox:
        return _compile_quickly(program, sandbox, limits, compile_sandboxes.head_start_for(program))


def _compile_quickly(
    program: Program, sandbox: Sandbox, limits: RunLimits, head_start: list[str]
) -> Compiled:
    """Compile with the flags that save time. If that fails, a plain build has the last word."""
    linker = [] if program.has_own_build else program.language.linker_flags()
    if flags := [*linker, *head_start]:
        quick = replace(
            program,
            language=program.language.model_copy(update={"fallbacks": []}),
            builds=program.builds[:1],
            flags=(*program.flags, *flags),
        )
        with suppress(BuildFailed):
            return _compile(quick, sandbox, limits)
    return _compile(program, sandbox, limits)


def _compile(program: Program, sandbox: Sandbox, limits: RunLimits) -> Compiled:
    """Try each set of sources under each standard; raise a failure if none compiles."""
    failures, tried = [], []
    for variant in variants_of(program):
        command = build_command(program, variant, sandbox.folder, limits.memory_kb >> 10)
        if command in tried:  # the compiler finds the sources by itself
            continue
        tried.append(command)
        with sandbox.run(command, Source(b""), limits) as run:
            said = run.errors + run.output.read(0, 4096).decode(errors="replace")
            if not run.status and not run.stopped_for:
                return Compiled(variant, said)
            if run.stopped_for == "wall" and run.queued_seconds > run.cpu_seconds:
                raise PipelineError(Text("the machine was too busy to compile it"))
            failures.append(BuildFailed(without_warnings(said), run.stopped_for, variant))
            if run.stopped_for and variant.sources is program.builds[-1]:
                break  # another standard would only take as long
    raise _most_telling(failures)


def _most_telling(failures: list[BuildFailed]) -> BuildFailed:
    """Return the failure to show: the first, unless a fallback left only some of its errors.

    The errors that went away were about old syntax, and are not why the program fails.
    """
    best = failures[0]
    for each in failures:
        is_alike = each.variant.sources is best.variant.sources
        if is_alike and set() < errors_in(each.output) < errors_in(best.output):
            best = each
    return best
