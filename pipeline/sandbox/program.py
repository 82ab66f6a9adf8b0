"""A program, ready to be built."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

from pipeline.sandbox import java
from pipeline.sandbox.languages import Language


@dataclass(frozen=True)
class Program:
    """In `flags`, as in a language's commands, `{folder}` stands for where the files lie."""

    language: Language
    files: dict[str, str]  # the text of each, by its path
    builds: list[list[str]]  # sets of sources, each tried if the one before does not build
    main: str  # the file, or the class, where it starts
    flags: tuple[str, ...] = ()  # added to the build command
    encoding: str | None = None  # in which it reads and writes, if that is not UTF-8

    @classmethod
    def of_one_file(cls, language: Language, text: str) -> "Program":
        path = main = f"main{language.extensions[0]}"
        if language.names_by_class:
            names = java.names_in(language.code_of(text))
            path, main = f"{names.public or 'main'}{language.extensions[0]}", names.main or "main"
        return cls(language, {path: text}, [[path]], main)

    @cached_property
    def digest(self) -> str:
        """The same for programs that are built and run alike."""
        return hashlib.sha256(repr(self).encode()).hexdigest()
