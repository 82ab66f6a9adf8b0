"""A program, ready to be built."""

import hashlib
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from pipeline.grader.sandbox import java
from pipeline.grader.sandbox.languages import Language


class Sanitizer(Enum):
    """A sanitized program reserves terabytes, and traces itself to find leaks."""

    NONE = auto()
    WITHOUT_LEAKS = auto()
    WITH_LEAKS = auto()


@dataclass(frozen=True)
class Program:
    """In `flags`, as in a language's commands, `{folder}` stands for where the files lie."""

    language: Language
    files: dict[str, str]  # the text of each, by its path
    builds: list[list[str]]  # sets of sources, each tried if the one before does not build
    main: str  # the file, or the class, where it starts
    flags: tuple[str, ...] = ()  # added to the build command
    encoding: str | None = None  # in which it reads and writes, if that is not UTF-8
    finds_leaks: bool = True  # if it is built with a sanitizer
    asked_for_as: str | None = None  # the file that a driver wants, where the student's is another

    @classmethod
    def of_one_file(cls, language: Language, text: str) -> "Program":
        path = main = f"main{language.extensions[0]}"
        if language.names_by_class:
            names = java.names_in(language.code_of(text))
            path, main = f"{names.public or 'main'}{language.extensions[0]}", names.main or "main"
        return cls(language, {path: text}, [[path]], main)

    @property
    def has_own_build(self) -> bool:
        """As with a Makefile, which says for itself what the sources are."""
        return self.builds == [[]]

    @property
    def sanitizer(self) -> Sanitizer:
        if not any("-fsanitize=" in word for word in (*self.language.build, *self.flags)):
            return Sanitizer.NONE
        return Sanitizer.WITH_LEAKS if self.finds_leaks else Sanitizer.WITHOUT_LEAKS

    @cached_property
    def digest(self) -> str:
        """The same for programs that are built and run alike."""
        return hashlib.sha256(repr(self).encode()).hexdigest()
