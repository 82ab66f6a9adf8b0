"""A student's own code, with what each name means and which functions can be reached."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pipeline.grader.programs.drivers.teacher import TeacherSources
from pipeline.grader.programs.editing import applied
from pipeline.grader.programs.scripts import SCRIPTS, own_trials, removal_of, unused_by
from pipeline.grader.rules.meanings import Meaning, NameResolver
from pipeline.grader.sandbox.languages import Language
from pipeline.grader.sandbox.program import Program
from pipeline.grader.syntax.c import MAIN
from pipeline.grader.syntax.outline import Definition, Kind, Mention, Outline
from pipeline.grader.syntax.trees import Node

Scope = Definition | str
"""A function or a type; or the path of a file, for its top level."""


class Reference(NamedTuple):
    """One use of a name in a student's file, with the definitions that it may refer to."""

    file: str
    mention: Mention
    meaning: Meaning

    @property
    def scope(self) -> Scope:
        return self.mention.scope or self.file


class StudentCode:
    """The files of a program that its student wrote. The teacher's, `given`, are a library."""

    def __init__(self, program: Program, given: TeacherSources) -> None:
        self.is_driven = given.driver_in(program.language) is not None
        self.wanted = _wanted_by(given) if self.is_driven else set(MAIN)  # its entry points
        self.files = _own_files(program, given, self.is_driven, self.wanted)
        self.dialect = program.language.outline_of("").dialect
        self._listed = [path for path in self.files if path not in program.spare]
        self.entry = next(iter(self._listed), "")
        self.resolvers = {
            path: NameResolver(each, self._seen_from(path)) for path, each in self.files.items()
        }
        self.references = _through_aliases(
            [
                Reference(path, mention, self.resolvers[path].meaning_of(mention))
                for path, outline in self.files.items()
                for mention in outline.mentions
            ]
        )
        self.reached = self._reached_from(self._roots())

    @property
    def reached_files(self) -> Mapping[str, Outline]:
        """The files that are part of the program: those that it names, or that it reaches."""
        return {path: each for path, each in self.files.items() if path in self.reached}

    def counts(self, file: str, scope: Definition | None) -> bool:
        """Return whether some code is part of the work.

        Under a driver, that is what the driver can reach. In a whole program, it is all but a macro
        that is never used.
        """
        if (scope or file) in self.reached:
            return True
        is_macro = scope is not None and scope.kind is Kind.MACRO
        return file in self._listed and not (self.is_driven or is_macro)

    def _seen_from(self, path: str) -> Mapping[str, Outline]:
        """Return the files in which a name is looked for, less the drafts among the spare ones."""
        offered = {name for each in self._listed for name in self.files[each].offered}
        return {
            other: outline
            for other, outline in self.files.items()
            if other == path or other in self._listed or offered.isdisjoint(outline.offered)
        }

    def _roots(self) -> list[Scope]:
        """Return where the program starts: at the top level, and in `main` or a driver's calls."""
        seen = self._seen_from(self.entry).values()
        found = (
            each for file in seen for name in self.wanted for each in file.by_name.get(name, [])
        )
        return [*self._listed, *(each for each in found if each.kind is not Kind.VARIABLE)]

    def _reached_from(self, roots: list[Scope]) -> set[Scope]:
        """Return all that the roots use, directly or not.

        A method is reached with its type, as a library may call it.
        """
        leads: dict[Scope, list[Scope]] = defaultdict(list)
        for reference in self.references:
            leads[reference.scope] += reference.meaning.own
        for path, definition in _definitions_in(self.files):
            around = definition.scope or path
            if not definition.is_data or definition.scope is None:
                leads[definition].append(around)
            if definition.kind is Kind.METHOD and not definition.is_static:
                leads[around].append(definition)
        reached, waiting = set(roots), list(roots)
        for scope in waiting:
            waiting += (fresh := set(leads[scope]) - reached)
            reached |= fresh
        return reached


def _own_files(
    program: Program, given: TeacherSources, is_driven: bool, wanted: set[str]
) -> dict[str, Outline]:
    """Return the student's sources, the entry first.

    Under a driver, a script is read without the top-level code with which the student tried it.
    """
    language = program.language
    theirs = {posixpath.basename(e.path).lower() for e in given.sources if not e.can_start}
    sources = (*language.extensions, *language.companions, *language.mistaken_for)
    files = {}
    for path in dict.fromkeys([*program.builds[-1], *program.files]):
        text = program.files[path]
        is_given = any(text.startswith(e.text) for e in given.sources if e.path == path and e.text)
        is_replaced = posixpath.basename(path).lower() in theirs
        is_other = path in program.spare and not path.lower().endswith(sources)
        if not (is_given or is_replaced or is_other):
            outline = language.outline_of(text)
            if is_driven and language.grammar in SCRIPTS:
                outline = _without(own_trials(outline), outline, language)
                outline = _without(unused_by(wanted, outline), outline, language)
            elif outline.can_start and path in program.spare and not is_driven:
                continue  # another program of the same Makefile
            files[path] = outline
    return files


def _without(statements: list[Node], script: Outline, language: Language) -> Outline:
    return language.outline_of(applied(script.text, map(removal_of, statements)))


def _wanted_by(given: TeacherSources) -> set[str]:
    """Return the names that the teacher's files may take from the student's, even by a string."""
    callers = given.harness.callers if given.harness else ()
    outlines = [each.outline for each in (*given.sources, *callers)]
    strings = {node.text.strip("\"'") for each in outlines for node in each.strings}
    return strings.union(*(each.mentioned for each in outlines)) - set(MAIN)


def _through_aliases(references: list[Reference]) -> list[Reference]:
    """Make each use of `g`, after `g = f`, mean the student's function `f` too."""
    values = (each for each in references if each.mention.node.role in ("right", "value"))
    functions = {
        each.mention.node.parent: [own for own in each.meaning.own if own.is_callable]
        for each in values
    }

    def resolved(reference: Reference) -> Reference:
        own, library = reference.meaning
        aliased = [function for each in own for function in functions.get(each.node, [])]
        if not aliased:
            return reference
        return reference._replace(meaning=Meaning([*own, *aliased], library))

    return list(map(resolved, references))


def _definitions_in(files: Mapping[str, Outline]) -> Iterator[tuple[str, Definition]]:
    return ((path, each) for path, outline in files.items() for each in outline.definitions)
