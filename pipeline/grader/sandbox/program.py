"""A program, ready to be built."""

from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from pipeline.grader.digests import digest_of_values
from pipeline.grader.sandbox.languages import Language
from pipeline.grader.syntax.outline import Outline

WORKING_FILES = ".files"  # the folder of a build that is copied to each run's working folder


class Sanitizer(Enum):
    """Whether a program is built with a sanitizer, for which the sandbox must make room.

    A sanitized program reserves terabytes of address space, and traces itself to find leaks.
    """

    NONE = auto()
    WITHOUT_LEAKS = auto()
    WITH_LEAKS = auto()


@dataclass(frozen=True)
class Program:
    """A program's source files, and all else that is needed to build it.

    In `flags`, as in a language's commands, `{folder}` stands for the folder of the files.
    """

    language: Language
    files: dict[str, str]  # the text of each, by its path
    builds: list[list[str]]  # sets of sources, each tried if the one before does not build
    main: str  # the file, or the class, where it starts
    flags: tuple[str, ...] = ()  # added to the build command
    encoding: str | None = None  # in which it reads and writes, if that is not UTF-8
    finds_leaks: bool = True  # if it is built with a sanitizer
    asked_for_as: str | None = None  # the file name that a driver expects, if the student's differs
    left_out: tuple[str, ...] = ()  # the teacher's files that it is built and run without
    spare: tuple[str, ...] = ()  # of its `files`, those that it does not name, but may need
    data: dict[str, bytes] = field(default_factory=dict)  # for each run's working folder, by path
    misnamed: str | None = None  # its file, if that has another language's extension
    ignores_exit_status: bool = False
    harness: dict[str, bytes] = field(default_factory=dict)  # tests that call it, and their runner
    is_run_as_script: bool = False  # its tests run it whole, so its top level is kept

    @classmethod
    def of_one_file(cls, language: Language, text: str) -> "Program":
        path = main = f"main{language.extensions[0]}"
        if language.names_by_class:
            outline = language.outline_of(text)
            path = f"{outline.public_class or 'main'}{language.extensions[0]}"
            main = outline.main_class or "main"
        return cls(language, {path: text}, [[path]], main)

    def outlines(self) -> dict[str, Outline]:
        """Return what each of its files holds, by its path."""
        return {path: self.language.outline_of(text) for path, text in self.files.items()}

    def used_outlines(self) -> dict[str, Outline]:
        """Return the `outlines`, less those of its spare files."""
        used = (path for path in self.files if path not in self.spare)
        return {path: self.language.outline_of(self.files[path]) for path in used}

    @property
    def has_own_build(self) -> bool:
        """Return whether the build finds the sources by itself, as a Makefile does."""
        return self.builds == [[]]

    @property
    def is_checked_by_running(self) -> bool:
        """Return whether running it checks its syntax as fully as its build command would."""
        is_one_file = self.builds[0] == [self.main] and not self.harness
        return self.language.run_checks_syntax and is_one_file and not self.flags

    @property
    def sanitizer(self) -> Sanitizer:
        if not any("-fsanitize=" in word for word in (*self.language.build, *self.flags)):
            return Sanitizer.NONE
        return Sanitizer.WITH_LEAKS if self.finds_leaks else Sanitizer.WITHOUT_LEAKS

    @cached_property
    def digest(self) -> str:
        """Return a hash that is equal for programs that are built and run alike."""
        return digest_of_values(self)
