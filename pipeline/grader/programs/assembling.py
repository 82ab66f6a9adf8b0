"""Assembles a student's sources into candidate programs, one for each entry point."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace

from pipeline.grader.programs.candidate import Candidate, is_test
from pipeline.grader.programs.layout import laid_out
from pipeline.grader.programs.linking import Linker, closeness
from pipeline.grader.programs.sources import SourceFile
from pipeline.grader.sandbox.languages import Language, language_of


def candidates_among(sources: list[SourceFile], known: list[Language]) -> list[Candidate]:
    """Return a candidate for each source that can start a program.

    A file with no `main` that no program uses is a candidate too, since it may be all there is.
    """
    lone = {each.path: each for each in _lone_headers(sources, known)}
    sources = [lone.get(each.path, each) for each in sources]
    languages = {each.language.name: each.language for each in sources if each.language}
    linkers = {name: Linker(sources, language) for name, language in languages.items()}
    linker_of = {each: linkers[each.language.name] for each in sources if each.language}
    programs = [each for each in linker_of if each.can_start]
    plain_programs = [each for each in programs if not each.is_guessed]
    best_closeness = {
        file: max((closeness(file, each) for each in plain_programs), default=0) for file in sources
    }

    def nearby(entry: SourceFile) -> list[SourceFile]:
        """Return the files with no `main` to which no other program is nearer than `entry`."""
        linker = linker_of[entry]
        others = [file for file in linker.files if file is not entry]
        if linker.language.uses is None:  # its imports cannot be found, so it gets every file
            return others
        near = [file for file in others if closeness(file, entry) >= best_closeness[file]]
        return [file for file in near if not file.can_start and not file.is_guessed]

    def needed(entry: SourceFile) -> list[SourceFile]:
        linker = linker_of[entry]
        return linker.with_callees(linker.reached_from(entry), nearby(entry))

    needs = {each: needed(each) for each in programs}
    used = {each: set(files[1:]) for each, files in needs.items() if not is_test(each.stem)}
    helpers = {file for user in used for file in used[user] if user not in used.get(file, ())}
    needs |= {each: needed(each) for each in linker_of if each not in needs and each not in helpers}

    def candidate(entry: SourceFile) -> Candidate:
        own = set(needs[entry])
        near = [file for file in nearby(entry) if file not in own]
        return Candidate(
            file=entry.file,
            stem=entry.stem,
            program=laid_out(needs[entry], near, linker_of[entry]),
            needed=frozenset(each.file for each in own),
            nearby=frozenset(each.file for each in near),
            can_start=entry.can_start,
            is_helper=entry in helpers,
            is_guessed=entry.is_guessed,
            is_header=language_of(entry.path, known) is None,
        )

    return [candidate(entry) for entry in linker_of if entry in needs]


def _lone_headers(sources: list[SourceFile], known: list[Language]) -> Iterator[SourceFile]:
    """Yield, as a source, each header that defines functions and that no other file names.

    It may be the student's whole work, for a teacher's driver to include.
    """
    for header in (each for each in sources if each.language is None):
        name = posixpath.basename(header.path).lower()
        if not any(name in each.text.lower() for each in sources if each is not header):
            language = next(each for each in known if name.endswith(tuple(each.companions)))
            if (source := replace(header, language=language)).defined_functions:
                yield source
