"""Assembles a student's sources into candidate programs, one for each entry point."""

import posixpath
from collections.abc import Iterator
from dataclasses import replace

from pipeline.archives.tree import Tree
from pipeline.grader.programs.candidate import Candidate, is_test
from pipeline.grader.programs.data_files import data_of
from pipeline.grader.programs.dependencies import DependencyGraph, closeness
from pipeline.grader.programs.layout import build_paths, laid_out
from pipeline.grader.programs.sources import SourceFile, sources_in
from pipeline.grader.sandbox.languages import Language, language_of
from pipeline.grader.syntax.outline import Kind


def candidates_in(tree: Tree, known: list[Language]) -> list[Candidate]:
    """Return the programs that a student's files make, each with its data. Raise `TooLarge`."""
    sources = sources_in(tree, known)
    code = {each.file for each in sources if not each.is_guessed}
    return candidates_among(sources, known, tree.where(lambda name: name not in code))


def candidates_among(
    sources: list[SourceFile], known: list[Language], others: Tree | None = None
) -> list[Candidate]:
    """Return a candidate for each source that can start a program, with its data among `others`.

    A file with no `main` that no program uses is a candidate too, since it may be all there is.
    """
    lone = {each.path: each for each in _lone_headers(sources, known)}
    sources = [lone.get(each.path, each) for each in sources]
    languages = {each.language.name: each.language for each in sources if each.language}
    graphs = {name: DependencyGraph(sources, language) for name, language in languages.items()}
    graph_of = {each: graphs[each.language.name] for each in sources if each.language}
    programs = [each for each in graph_of if each.can_start]
    plain_programs = [each for each in programs if not each.is_guessed]
    best_closeness = {
        file: max((closeness(file, each) for each in plain_programs), default=0) for file in sources
    }

    def nearby(entry: SourceFile) -> list[SourceFile]:
        """Return the files with no `main` to which no other program is nearer than `entry`."""
        graph = graph_of[entry]
        rest = [file for file in graph.files if file is not entry]
        if not graph.can_follow(entry):  # so it gets every file
            return rest
        near = [file for file in rest if closeness(file, entry) >= best_closeness[file]]
        return [file for file in near if not file.can_start and not file.is_guessed]

    def needed(entry: SourceFile) -> list[SourceFile]:
        graph = graph_of[entry]
        return graph.with_callees(graph.reached_from(entry), nearby(entry))

    needs = {each: needed(each) for each in programs}
    used = {each: set(files[1:]) for each, files in needs.items() if not is_test(each.stem)}
    helpers = {file for user in used for file in used[user] if user not in used.get(file, ())}
    needs |= {each: needed(each) for each in graph_of if each not in needs and each not in helpers}

    def candidate(entry: SourceFile) -> Candidate:
        own = set(needs[entry])
        near = [file for file in nearby(entry) if file not in own]
        paths = build_paths([*needs[entry], *near], graph_of[entry].language)
        program = laid_out(needs[entry], paths, graph_of[entry])
        data = data_of(needs[entry], others.files if others else {})
        return Candidate(
            file=entry.file,
            stem=entry.stem,
            program=replace(program, data=data.contents),
            needed=data.files.union(each.file for each in own),
            sources={paths[each]: each.file for each in needs[entry]},
            spare={paths[each]: each.file for each in near},
            data_left_out=data.too_large,
            can_start=entry.can_start,
            is_helper=entry in helpers,
            is_guessed=entry.is_guessed,
            is_header=language_of(entry.path, known) is None,
        )

    return [candidate(entry) for entry in graph_of if entry in needs]


def _lone_headers(sources: list[SourceFile], known: list[Language]) -> Iterator[SourceFile]:
    """Yield, as a source, each header that defines functions and that no other file names.

    It may be the student's whole work, for a teacher's driver to include.
    """
    for header in (each for each in sources if each.language is None):
        name = posixpath.basename(header.path).lower()
        if not any(name in each.text.lower() for each in sources if each is not header):
            language = next((e for e in known if name.endswith(tuple(e.companions))), None)
            if language and header.outline.names_of(Kind.FUNCTION, Kind.METHOD):
                yield replace(header, language=language)
