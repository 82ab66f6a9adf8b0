"""The programs that can be made of a student's sources: one for each place where one can start."""

import re
from dataclasses import dataclass
from functools import cached_property

from pipeline.sandbox.program import Program
from pipeline.submissions.layout import laid_out
from pipeline.submissions.linking import Linker, closeness
from pipeline.submissions.sources import SourceFile

_TEST_FILE = re.compile(r"(?i:teste?s?(?![a-z]).*|.*[-_]teste?s?)|.+Teste?s?")


@dataclass(frozen=True, eq=False)
class Candidate:
    """A file at which a program may start, and the files that go with it."""

    entry: SourceFile
    needed: list[SourceFile]  # those that it names, directly or not; the entry comes first
    spare: list[SourceFile]  # those nearby that it may use without naming them
    linker: Linker
    is_helper: bool  # another program uses it

    @property
    def file(self) -> str:
        return self.entry.file

    @property
    def can_start(self) -> bool:
        return self.entry.can_start

    @property
    def is_whole(self) -> bool:
        """Whether it is plainly a program in its own right."""
        return self.can_start and not self.is_helper and not self.entry.is_guessed

    @property
    def is_extracted(self) -> bool:
        """Whether it was taken out of a text, a page or a notebook."""
        return self.entry.is_guessed or self.file.lower().endswith(".ipynb")

    @property
    def is_test(self) -> bool:
        return _is_test(self.entry)

    @property
    def is_main(self) -> bool:
        return self.entry.stem.lower() in ("main", "__main__")

    @cached_property
    def program(self) -> Program:
        return laid_out(self.needed, self.spare, self.linker)


def candidates_among(sources: list[SourceFile]) -> list[Candidate]:
    """Even a file with no `main` is one: it may be all that there is for its exercise."""
    languages = {each.language.name: each.language for each in sources if each.language}
    linkers = {name: Linker(sources, language) for name, language in languages.items()}
    linker_of = {each: linkers[each.language.name] for each in sources if each.language}
    needs = {entry: linker.reached_from(entry) for entry, linker in linker_of.items()}
    programs = [entry for entry in needs if entry.can_start]
    helpers = {
        file
        for user in programs
        if not _is_test(user)
        for file in needs[user][1:]
        if user not in needs.get(file, ())
    }
    best_closeness = {
        file: max((closeness(file, each) for each in programs if not each.is_guessed), default=0)
        for file in sources
    }

    def spare_for(entry: SourceFile) -> list[SourceFile]:
        linker = linker_of[entry]
        others = [file for file in linker.files if file not in needs[entry]]
        if linker.language.uses is None:  # nothing says what it needs, so all is at hand
            return others
        near = [file for file in others if closeness(file, entry) >= best_closeness[file]]
        return [file for file in near if not file.can_start and not file.is_guessed]

    return [
        Candidate(entry, needs[entry], spare_for(entry), linker_of[entry], entry in helpers)
        for entry in needs
    ]


def _is_test(file: SourceFile) -> bool:
    return bool(_TEST_FILE.fullmatch(file.stem))
