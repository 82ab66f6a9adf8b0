"""Finds a student's work by what an exercise's tests call: their modules, classes and functions.

Such work need not be one program. Two classes that know nothing of each other are one piece of
work, if the tests use both.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.fitting import NameMatch, stem_of
from pipeline.grader.programs.candidate import Candidate, is_test
from pipeline.grader.programs.harnesses.frameworks import uses_a_runner
from pipeline.grader.programs.sources import plain_name
from pipeline.grader.submissions.submission import Match
from pipeline.grader.syntax.outline import CODE_KINDS, Kind, Outline

Fits = dict[str, NameMatch]
"""How well each name that a student handed in fits one exercise."""


class _Offer(NamedTuple):
    """One of a student's files, with the names that it defines and the tests call."""

    file: str
    is_so_named: bool  # it has the name of a module or a class that they import
    names: frozenset[str]
    methods: frozenset[str]

    @property
    def is_strong(self) -> bool:
        """Whether it has more than methods, which show little: many classes have a `get`."""
        return self.is_so_named or bool(self.names)


@dataclass(frozen=True)
class CalledNames:
    """What the tests of one exercise take from a student's code."""

    modules: frozenset[str]  # in lower case
    names: frozenset[str]

    @classmethod
    def by(cls, exercise: Exercise) -> "CalledNames":
        harness = exercise.programs.build_config.harness
        tests = [each.outline for each in harness.callers] if harness else []
        names = {name for each in tests for name in each.mentioned - each.offered}
        modules = {word for each in tests for line in each.imports for word in line.path[-1:]}
        strings = (node.text.strip("\"'") for each in tests for node in each.strings)
        modules |= {_module_of(each) for each in strings if each.endswith(".py")}
        modules |= {name for name in names if name[0].isupper()}
        return cls(frozenset(each.lower() for each in modules), frozenset(names))

    def without(self, others: Sequence["CalledNames"]) -> "CalledNames":
        """Return what only this exercise's tests call, among those of its list."""
        modules = self.modules.difference(*(each.modules for each in others))
        return CalledNames(modules, self.names.difference(*(each.names for each in others)))

    def offers_in(self, candidate: Candidate) -> list[_Offer]:
        """Return the files of a program that have anything for the tests, the likeliest first."""
        offers = []
        for path, file in candidate.sources.items():
            outline = candidate.program.language.outline_of(candidate.program.files[path])
            outer = set(outline.top_level_names(*CODE_KINDS))
            methods = outline.names_of(Kind.METHOD) & self.names
            is_so_named = _module_of(path) in self.modules
            if not _is_own_test(path, outline) and (is_so_named or outer & self.names or methods):
                offers.append(_Offer(file, is_so_named, self.names & outer, frozenset(methods)))
        return sorted(offers, key=_likeliness, reverse=True)


def with_fits_by_calls(fits: Fits, candidates: Sequence[Candidate], wanted: CalledNames) -> Fits:
    """Return how each file fits an exercise, if defining what its tests call counts as a name.

    A file that is named for another exercise counts only where no other file does.
    """
    offers = [offer for each in candidates for offer in wanted.offers_in(each)]
    offers = [each for each in offers if each.is_strong] or offers
    is_named = any(match >= NameMatch.PARTIAL for match in fits.values())
    free = [each for each in offers if fits[each.file] is not NameMatch.OTHER_EXERCISE]
    if free or is_named:
        offers = free
    by_content = NameMatch.STRAY_NUMBER if is_named else NameMatch.PARTIAL  # a name beats it
    fits = dict(fits)
    for offer in offers:
        match = NameMatch.EXACT if offer.is_so_named else by_content
        fits[offer.file] = max(fits[offer.file], match)
    return fits


def work_for(
    exercise: Exercise, wanted: CalledNames, candidates: Sequence[Candidate], fits: Fits
) -> list[Match]:
    """Return each version of the work, with the other files that the tests need.

    The list is empty if no file has anything for the tests.
    """
    offers = {each: found for each in candidates if (found := wanted.offers_in(each))}
    offers = {each: found for each, found in offers.items() if found[0].is_strong} or offers

    def match_of(candidate: Candidate) -> NameMatch:
        files = [candidate.file, *(each.file for each in offers[candidate])]
        return max(fits[each] for each in files)

    in_order = sorted(
        offers, key=lambda each: (match_of(each), _likeliness(offers[each][0])), reverse=True
    )
    usable = [each for each in in_order if match_of(each) is not NameMatch.OTHER_EXERCISE]
    is_only_called = all(test.setup.kind != "input" for test in exercise.tests)
    versions: dict[frozenset[str], Match] = {}
    for first in usable:
        whole, taken = _without_spare(first), list(offers[first])
        for other in usable:
            is_alike = other.program.language.name == first.program.language.name
            if is_alike and _adds_to(taken, offers[other][0]):
                whole, taken = _joined(whole, other), [*taken, *offers[other]]
        if is_only_called:  # then reports name the file that the tests call, not the one with main
            whole = replace(whole, file=offers[first][0].file)
        versions.setdefault(frozenset(each.file for each in taken), Match(whole, match_of(first)))
    return list(versions.values())


def is_only_a_test(candidate: Candidate) -> bool:
    """Return whether a program is the student's own unit tests, or their copy of the teacher's."""
    path, program = next(iter(candidate.sources)), candidate.program
    return _is_own_test(path, program.language.outline_of(program.files[path]))


def _is_own_test(path: str, outline: Outline) -> bool:
    """Return whether a file is named as a test, and only tests. `teste.py` may be the work."""
    outer = [each.lower() for each in outline.top_level_names(*CODE_KINDS)]
    only_tests = bool(outer) and all("test" in each for each in outer)
    stem = stem_of(path)
    return stem == "conftest" or (only_tests and (uses_a_runner(outline) or is_test(stem)))


def _module_of(path: str) -> str:
    """Return the module or the class that a file is named for, in lower case."""
    return stem_of(plain_name(path))


def _likeliness(offer: _Offer) -> tuple[bool, int, int]:
    return offer.is_so_named, len(offer.names), len(offer.methods)


def _adds_to(taken: list[_Offer], other: _Offer) -> bool:
    """Return whether a file has something more for the tests, and is no other version of these."""
    if any(_module_of(each.file) == _module_of(other.file) for each in taken):
        return False
    if other.is_so_named:  # two modules may each have an `area`
        return all(each.is_so_named or each.names.isdisjoint(other.names) for each in taken)
    if not other.names:
        return other.methods.isdisjoint(name for each in taken for name in each.methods)
    return bool(other.names.difference(*(each.names for each in taken)))


def _without_spare(candidate: Candidate) -> Candidate:
    """Return a program without the files that it does not name, unless its language links them."""
    if candidate.program.language.companions:
        return candidate
    return replace(candidate, program=candidate.program_without(candidate.nearby), spare={})


def _joined(first: Candidate, other: Candidate) -> Candidate:
    """Return the first program with the files that the other needs added to it."""
    own, more = first.program, other.program_without(other.nearby)
    spare = {path: file for path, file in first.spare.items() if path not in more.files}
    added = {path: text for path, text in more.files.items() if path not in own.files}
    program = replace(
        own,
        files=own.files | added,
        builds=[list(dict.fromkeys([*each, *more.builds[0]])) for each in own.builds],
        flags=own.flags or more.flags,
        spare=tuple(spare),
        data=more.data | own.data,
    )
    return replace(
        first,
        program=program,
        needed=first.needed | other.needed,
        sources={**first.sources, **other.sources},
        spare=spare,
        days_late=max(first.days_late, other.days_late),
    )
