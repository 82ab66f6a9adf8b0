"""The sources that the teacher gives with an exercise."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from pipeline.grader.programs.drivers.harness import Harness
from pipeline.grader.programs.scripts import SCRIPTS
from pipeline.grader.programs.sources import SourceFile
from pipeline.grader.sandbox.languages import Language
from pipeline.grader.sandbox.program import Program

STUDENT = ".student"  # the folder to which the student's files move, below the teacher's
_FIRST_ERROR = re.compile(
    r'(?m)^(?P<file>.+?):[\d:]+ error: (?P<message>.*)|File "(?P<python>.+?)"'
)
_DRIVER_STEMS = re.compile("main|driver|grader|test|run", re.IGNORECASE)
_DRIVING = ("input", "print", "stdin", "stdout", "__name__", "console", "readFileSync")


@dataclass(frozen=True)
class TeacherSources:
    """The teacher's sources for an exercise: drivers, libraries and headers.

    The tests of a `harness` take the place of any driver.
    """

    sources: list[SourceFile] = field(default_factory=list)
    harness: Harness | None = None

    @property
    def driver_languages(self) -> set[str]:
        return {each.language.name for each in self._drivers if each.language}

    def without(self, paths: Collection[str]) -> "TeacherSources":
        return TeacherSources(
            [each for each in self.sources if each.path not in paths], self.harness
        )

    def broken_file(self, compiler_said: str) -> str | None:
        """Return the teacher's file with the compiler's first error, if that is a syntax error."""
        first = _FIRST_ERROR.search(compiler_said)
        if first is None or not (first["python"] or "expected" in first["message"]):
            return None
        file = first["file"] or first["python"]
        return next((e.path for e in self.sources if file in (e.path, f"{e.stem}.java")), None)

    def in_language(self, language: Language) -> list[SourceFile]:
        return [
            each for each in self.sources if each.language and each.language.name == language.name
        ]

    def driver_in(self, language: Language) -> SourceFile | None:
        """Return the driver for a language, preferring one with a name such as `main`, or None."""
        drivers = [e for e in self._drivers if e.language and e.language.name == language.name]
        return max(drivers, key=lambda each: bool(_DRIVER_STEMS.search(each.stem)), default=None)

    @property
    def _drivers(self) -> Sequence[SourceFile]:
        return self.harness.callers if self.harness else list(filter(_is_driver, self.sources))


def subject_of(program: Program, driver: SourceFile) -> str:
    """Return the student's file that defines the most names that the driver mentions.

    A tie goes to the student's entry file.
    """
    outlines, mentioned = program.outlines(), driver.outline.mentioned
    paths = [program.builds[-1][0], *program.files]
    return max(paths, key=lambda path: len(mentioned & outlines[path].offered))


def _is_driver(source: SourceFile) -> bool:
    """Return whether a teacher's source can start the program.

    In a script any top-level call could, so a driver must also read, print or ask for `__name__`.
    """
    is_script = bool(source.language and source.language.grammar in SCRIPTS)
    acts = not source.outline.root or not source.outline.mentioned.isdisjoint(_DRIVING)
    return source.can_start and (acts or not is_script)
