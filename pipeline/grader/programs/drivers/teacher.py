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
_IO_NAMES = ("input", "print", "stdin", "stdout", "__name__", "console", "readFileSync")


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

    @property
    def headers(self) -> list[SourceFile]:
        return [each for each in self.sources if each.language is None]

    def without(self, paths: Collection[str]) -> "TeacherSources":
        return TeacherSources(
            [each for each in self.sources if each.path not in paths], self.harness
        )

    def broken_file(self, compiler_output: str) -> str | None:
        """Return the teacher's file with the compiler's first error, if that is a syntax error."""
        first = _FIRST_ERROR.search(compiler_output)
        if first is None or not (first["python"] or "expected" in first["message"]):
            return None
        file = first["file"] or first["python"]
        return next((each.path for each in self.sources if each.name_for_compiler == file), None)

    def in_language(self, language: Language) -> list[SourceFile]:
        return [
            each for each in self.sources if each.language and each.language.name == language.name
        ]

    def texts_in(self, language: Language) -> dict[str, str]:
        """Return the text of each source in a language, by its path."""
        return {each.path: each.text for each in self.in_language(language)}

    def driver_in(self, language: Language) -> SourceFile | None:
        """Return the driver for a language, preferring one with a name such as `main`, or None."""
        drivers = [e for e in self._drivers if e.language and e.language.name == language.name]
        return max(drivers, key=lambda each: bool(_DRIVER_STEMS.search(each.stem)), default=None)

    @property
    def _drivers(self) -> Sequence[SourceFile]:
        return self.harness.callers if self.harness else list(filter(_is_driver, self.sources))


def in_student_folder(path: str) -> str:
    return f"{STUDENT}/{path}"


def students_files(program: Program) -> dict[str, str]:
    """Return the text of each file that was moved to `STUDENT`, by its path."""
    return {path: text for path, text in program.files.items() if path.startswith(f"{STUDENT}/")}


def file_under_test(program: Program, driver: SourceFile) -> str:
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
    does_io = not source.outline.root or not source.outline.mentioned.isdisjoint(_IO_NAMES)
    return source.can_start and (does_io or not is_script)
