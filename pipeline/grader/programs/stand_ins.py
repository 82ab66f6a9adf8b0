"""Finds the teacher's sources that would be run in place of a student's own."""

import posixpath
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from pipeline.grader.programs.drivers.teacher import TeacherSources
from pipeline.grader.programs.sources import SourceFile
from pipeline.grader.sandbox.program import Program


@dataclass(frozen=True)
class Overlap:
    """Compares a student's program with the teacher's sources, by file names and definitions."""

    program: Program
    given: TeacherSources

    @cached_property
    def stand_ins(self) -> list[str]:
        """The teacher's files that are a skeleton or a solution of what the student writes.

        Any other is a library, which replaces the student's copy of it.
        """
        entry = _name(self.program.builds[-1][0])
        namesakes = [each for each in self._sources if _name(each.path) == entry]
        if self._driver is None:
            return _paths(namesakes)
        if called := self._files_that_the_teacher_calls():
            return _paths(e for e in self._sources if _name(e.path) in called or self._is_blank(e))
        # The teacher's files make a whole program, so one of them has the student's part.
        return _paths(
            list(filter(self._is_changed, namesakes))
            or list(filter(self._is_changed, self._sources))
            or list(filter(self._is_rewritten, self._sources))
        )

    @property
    def changed_libraries(self) -> list[SourceFile]:
        """The teacher's libraries of which the student has a changed copy that defines anything."""
        libraries = (each for each in self._sources if each.path not in self.stand_ins)
        return [
            e for e in libraries if self._is_changed(e) and self._defined_in([self._copy_of(e)])
        ]

    def is_used_by(self, library: SourceFile, program: Program) -> bool:
        """Return whether a whole program mentions anything that a library defines."""
        return bool(self._defined_in([library.text]) & self._used_in(program.files.values()))

    @cached_property
    def _driver(self) -> SourceFile | None:
        return self.given.driver_in(self.program.language)

    @cached_property
    def _sources(self) -> list[SourceFile]:
        """The teacher's sources and headers for the program's language, less the driver."""
        language = self.program.language
        headers = self.given.headers if language.companions else []
        return [e for e in (*self.given.in_language(language), *headers) if e is not self._driver]

    def _files_that_the_teacher_calls(self) -> set[str]:
        """Return the student's files that define a name which the teacher's use but lack."""
        texts = [each.text for each in (self._driver, *self._sources) if each]
        lacking = self._used_in(texts) - self._defined_in(texts)
        files = self.program.files.items()
        return {_name(path) for path, text in files if self._defined_in([text]) & lacking}

    def _is_rewritten(self, source: SourceFile) -> bool:
        """Return whether the student defines elsewhere all that the driver takes from a source."""
        assert self._driver
        taken = self._defined_in([source.text]) & self._driver.outline.mentioned
        others = (t for path, t in self.program.files.items() if _name(path) != _name(source.path))
        return bool(taken) and taken <= self._defined_in(others)

    def _is_changed(self, source: SourceFile) -> bool:
        return self._copy_of(source).split() != source.text.split()

    def _is_blank(self, source: SourceFile) -> bool:
        return source.outline.is_blank and source.stem != "__init__"

    def _copy_of(self, source: SourceFile) -> str:
        """Return the text of the student's file of that name, or else the teacher's own."""
        own = {_name(path): text for path, text in self.program.files.items()}
        return own.get(_name(source.path), source.text)

    def _defined_in(self, texts: Iterable[str]) -> set[str]:
        return {name for text in texts for name in self.program.language.outline_of(text).offered}

    def _used_in(self, texts: Iterable[str]) -> set[str]:
        outlines = map(self.program.language.outline_of, texts)
        return {name for each in outlines for name in each.mentioned | each.declared}


def _paths(sources: Iterable[SourceFile]) -> list[str]:
    return [each.path for each in sources]


def _name(path: str) -> str:
    return posixpath.basename(path).lower()
