"""What the builds of a whole class share: compile sandboxes and head starts.

No student's code runs in a compile sandbox, and it holds one program's files at a time. A head
start is something built once to speed up every build, such as a precompiled header. It is made from
text in the language's definition, and is read-only to every build.
"""

import glob
import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from pipeline.grader.sandbox.languages import Language
from pipeline.grader.sandbox.program import Program
from pipeline.grader.sandbox.sandbox import Sandbox
from pipeline.grader.sandbox.scratch import build_folder, hand_over


class _CompileSandbox(NamedTuple):
    sandbox: Sandbox
    folder: Path


class CompileSandboxes:
    """The reusable sandboxes in which compilers run, one for each process and language.

    Create it before the workers are forked. Each worker then starts sandboxes of its own.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._own: dict[tuple[int, str], _CompileSandbox] = {}
        self._ready = folder / "ready"
        self._ready.mkdir()
        hand_over(folder, is_sandboxed=True)

    def close(self) -> None:
        """Close the sandboxes that this process started."""
        for key in [each for each in self._own if each[0] == os.getpid()]:
            self._own.pop(key).sandbox.close()

    @contextmanager
    def holding(self, files: Path, language: Language) -> Iterator[Sandbox]:
        """Move the contents of `files` into a compile sandbox, and yield that sandbox.

        Afterwards, move them back along with whatever the compiler made.
        """
        key = os.getpid(), language.name
        if key not in self._own:
            folder = Path(mkdtemp(dir=self._folder))
            hand_over(folder, is_sandboxed=True)
            shown = [*language.folders, glob.escape(str(self._ready))]
            tools = language.model_copy(update={"folders": shown})
            self._own[key] = _CompileSandbox(
                Sandbox(str(folder), tools, True, is_writable=True), folder
            )
        sandbox, folder = self._own.pop(key)  # put back only once it has been emptied
        try:
            _move_all(files, folder)
            yield sandbox
        finally:
            _move_all(folder, files)
            self._own[key] = _CompileSandbox(sandbox, folder)

    def keep_head_start(self, language: Language, built: Path) -> None:
        """Move a finished head start from `built` to where every compile sandbox can read it."""
        made = Path(mkdtemp(dir=self._folder))
        _move_all(built, made)
        hand_over(made, is_sandboxed=True)
        made.rename(self._ready / language.name)

    def head_start_for(self, program: Program) -> list[str]:
        """Return the flags that make a build use its head start; none until that is ready."""
        start, ready = program.language.head_start, self._ready / program.language.name
        if start and _takes_head_start(program) and ready.exists():
            return [each.replace("{ready}", str(ready)) for each in start.flags]
        return []


class Sharing(NamedTuple):
    """What is worth setting up in advance for a batch of builds."""

    has_compile_sandboxes: bool
    head_starts: list[Language]


def sharing_for(programs: list[Program], workers: int) -> Sharing:
    """Decide whether compile sandboxes, and which head starts, pay off for these programs.

    A head start takes as long as a few builds, and the other workers do not wait for it.
    """
    takers = [each.language for each in programs if _takes_head_start(each)]
    counts = Counter(each.name for each in takers)
    worthwhile = {each.name: each for each in takers if counts[each.name] > 3 * workers}
    return Sharing(len(programs) > workers, list(worthwhile.values()))


def _takes_head_start(program: Program) -> bool:
    """Return whether every source begins as its language's head start requires."""
    language, sources = program.language, program.builds[0]
    if language.head_start is None or not sources:
        return False
    if not language.head_start.opening:
        return True
    for text in (program.files.get(each, "") for each in sources):
        opening = re.match(language.head_start.opening, language.code_of(text, keeps_strings=True))
        if opening is None or "\\" in text[: opening.end()]:  # `\` can extend a comment
            return False
    return True


@contextmanager
def shared_compile_sandboxes() -> Iterator[CompileSandboxes]:
    with build_folder(is_sandboxed=True) as folder, closing(CompileSandboxes(folder)) as shared:
        yield shared


def _move_all(source: Path, target: Path) -> None:
    for name in os.listdir(source):
        os.rename(source / name, target / name)
