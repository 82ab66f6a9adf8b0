"""Builds a program in one sandbox, and runs it in another where it can change nothing."""

import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from pipeline.errors import PipelineError
from pipeline.grader.sandbox.bubblewrap import NoSandbox
from pipeline.grader.sandbox.calls import Call, as_on_terminal, as_selected
from pipeline.grader.sandbox.commands import filled, variants_of
from pipeline.grader.sandbox.compile_sandboxes import CompileSandboxes
from pipeline.grader.sandbox.compiling import BuildFailed, Compiled, compile_in
from pipeline.grader.sandbox.languages import SHELL, Language
from pipeline.grader.sandbox.program import WORKING_FILES, Program
from pipeline.grader.sandbox.sandbox import Pipes, Run, RunLimits, Sandbox
from pipeline.grader.sandbox.scratch import build_folder, hand_over
from pipeline.messages.text import Text
from pipeline.reading.source import Source

_BUILD_SECONDS = 30
_TEST_DATA = ".test-files"
_PLAIN_CALL = Call()
_SELF_TEST_LIMITS = RunLimits(
    cpu_seconds=10, wall_seconds=60, memory_kb=256 << 10, output_bytes=1 << 20
)


class Executable:
    """A program, with the read-only sandbox in which it runs.

    `compiler` builds it. That is called at most once: by `launch`, by `compile`, or after a run
    that fails or warns.
    """

    def __init__(
        self,
        program: Program,
        folder: Path,
        sandbox: Sandbox,
        compiler: Callable[[], Compiled] | None = None,
    ) -> None:
        self.program = program
        self.folder = folder  # its path on the host
        self._sandbox = sandbox
        self._compiler = compiler
        self._compiled = Compiled(variants_of(program)[0])
        self._data = (
            [f"{sandbox.folder}/{WORKING_FILES}"] if (folder / WORKING_FILES).is_dir() else []
        )

    @property
    def inner_folder(self) -> str:
        """Return the path of `folder` as the program sees it."""
        return self._sandbox.folder

    def compile(self) -> Compiled:
        """Compile it, unless that was done or a run made it needless; or raise `BuildFailed`."""
        if self._compiler:
            self._compiled, self._compiler = self._compiler(), None
        return self._compiled

    @contextmanager
    def run(
        self,
        stdin: Source | Pipes,
        limits: RunLimits,
        call: Call = _PLAIN_CALL,
        wrapper: Sequence[str] = (),
    ) -> Iterator[Run]:
        """Run the program once, and yield the run.

        A call with `files` must not overlap another run, which could read those files.
        """
        program, memory, sandbox = self.program, limits.memory_kb >> 10, self._sandbox
        own = filled(program.language.run, program, sandbox.folder, memory, program.builds[-1])
        command = [*call.wrapper(sandbox.python), *wrapper, *own, *call.arguments]
        limits = replace(limits, memory_kb=program.language.resident_limit_kb(limits.memory_kb))
        if call.selector is not None:
            stdin = Source(b"%d" % call.selector)
        with (
            self._holding(call.files) as test_data,
            sandbox.run(command, stdin, limits, [*self._data, *test_data], call.kept_files) as run,
        ):
            if not run.status and not run.errors:
                self._compiler = None  # a syntax check would have nothing to say
            self.compile()
            run = run if call.selector is None else as_selected(run)
            yield as_on_terminal(run) if call.is_on_terminal else run

    def launch(self) -> None:
        """Start the sandbox and compile now, instead of at the first run."""
        self._sandbox.launch()  # it starts while the program is compiled
        self.compile()

    def close(self) -> None:
        """End the sandbox. Another run would start a new one."""
        self._sandbox.close()

    @contextmanager
    def _holding(self, files: str) -> Iterator[list[str]]:
        """Copy a test's folder of files in for one run, and yield its path inside the sandbox."""
        if not files:
            yield []
            return
        copy = shutil.copytree(files, self.folder / _TEST_DATA)
        try:
            for each in [copy, *copy.rglob("*")]:
                each.chmod(0o755)
            yield [f"{self._sandbox.folder}/{_TEST_DATA}"]
        finally:
            shutil.rmtree(copy)


@contextmanager
def build(
    program: Program,
    is_sandboxed: bool,
    seconds: float = 0,
    data: Path | None = None,
    compile_sandboxes: CompileSandboxes | None = None,
    may_skip_check: bool = False,
) -> Iterator[Executable]:
    """Build a program in a temporary folder and yield it, or raise `BuildFailed`.

    `seconds` can raise the compiler's CPU limit, for a slow machine. The files in `data` are copied
    beside the sources, and into the working folder of each run. So are the program's own data
    files, where `data` has none of their names.

    With `may_skip_check`, a build that only checks the syntax is left until a run fails or warns.
    So that run may raise `BuildFailed`.
    """
    language = program.language
    with build_folder(is_sandboxed) as folder:
        beside = "" if language.names_by_class else os.path.dirname(program.main)
        if data:
            for place in (WORKING_FILES, beside):
                shutil.copytree(data, folder / place, dirs_exist_ok=True)
                for name in program.left_out:
                    (folder / place / name).unlink(missing_ok=True)
        sources = {path: text.encode() for path, text in program.files.items()}
        for path, content in (sources | program.harness).items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
        for place in (WORKING_FILES, beside):
            _add_missing(program.data, folder / place)
        hand_over(folder, is_sandboxed)
        # A Makefile can run any command, so it never gets a shared sandbox.
        shared = None if program.has_own_build else compile_sandboxes
        compiler = partial(
            compile_in, folder, program, is_sandboxed, max(_BUILD_SECONDS, seconds), shared
        )
        sandbox = Sandbox(str(folder), language, is_sandboxed, False, program.sanitizer)
        with closing(sandbox):
            built = Executable(program, folder, sandbox, compiler if language.build else None)
            if not (may_skip_check and program.is_checked_by_running):
                built.launch()
            yield built


def prepare_head_start(language: Language, compile_sandboxes: CompileSandboxes) -> None:
    """Build a language's head start. If that fails, programs are built without it."""
    assert language.head_start
    plain = {"build": language.head_start.build, "fallbacks": [], "warnings": [], "linker": None}
    program = Program.of_one_file(language.model_copy(update=plain), language.head_start.source)
    with suppress(BuildFailed, PipelineError), build(program, is_sandboxed=True) as built:
        compile_sandboxes.keep_head_start(language, built.folder)


@contextmanager
def restore(program: Program, saved: Path, is_sandboxed: bool) -> Iterator[Executable]:
    """Yield an executable without compiling, from `saved`: a copy of an earlier build's folder."""
    with build_folder(is_sandboxed) as folder:
        shutil.copytree(saved, folder, symlinks=True, dirs_exist_ok=True)
        hand_over(folder, is_sandboxed)
        sandbox = Sandbox(str(folder), program.language, is_sandboxed, False, program.sanitizer)
        with closing(sandbox):
            yield Executable(program, folder, sandbox)


def require_sandbox() -> None:
    """Raise `NoSandbox` unless a command can really be run in a sandbox."""
    if fault := self_test(SHELL, is_sandboxed=True):
        raise NoSandbox(fault)


def self_test(language: Language, is_sandboxed: bool) -> str | None:
    """Run the language's self-test, which must print 42 given 41; return why it fails, or None."""
    program = Program.of_one_file(language, language.self_test or "")
    try:
        with (
            build(program, is_sandboxed) as built,
            built.run(Source(b"41\n"), _SELF_TEST_LIMITS) as run,
        ):
            said = run.output.read(0, 200).decode(errors="replace").strip()
            if said == "42":
                return None
            errors = run.errors[:300].strip()
            return Text("its self-test printed {said!r}: {errors}", said=said, errors=errors)
    except BuildFailed as failure:
        return Text("its self-test does not build: {output}", output=failure.output[:300].strip())


def _add_missing(files: Mapping[str, bytes], folder: Path) -> None:
    """Write each file into `folder`, unless something there has its place."""
    for path, content in files.items():
        with suppress(FileExistsError, NotADirectoryError):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            with (folder / path).open("xb") as file:
                file.write(content)
