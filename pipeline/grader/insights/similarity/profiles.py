"""What each program is compared by: its features, less those of the teacher's sources."""

import os
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import numpy as np

from pipeline.grader.exercises.contents import is_code_of_exercise
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.insights.similarity.features import (
    LONGEST_RUN,
    Run,
    Trait,
    repeats_in,
    runs_in,
    traits_in,
)
from pipeline.grader.insights.similarity.normalizing import normalized
from pipeline.grader.insights.similarity.ranking import Features, Ids
from pipeline.grader.insights.similarity.tokens import lexed
from pipeline.grader.judging.insight_results import EarlierProgram, TraitKind
from pipeline.grader.judging.results import SubmissionResult
from pipeline.grader.programs.sources import SourceFile, TooLarge, may_be_source, sources_in
from pipeline.pool.local import Lost, limit_cpu, map_in_batches

Compared = SubmissionResult | EarlierProgram
_CPU_SECONDS = 10
_LARGEST_GIVEN, _MOST_GIVEN = 100_000, 100  # bytes of one of the teacher's sources; and files


class _Worth(NamedTuple):
    """What a feature adds to two programs' similarity, and to the evidence for listing them."""

    similarity: float
    evidence: float


_RUN, _REPEATED_RUN = _Worth(1, 1), _Worth(1, 0)
_TRAITS: dict[TraitKind, _Worth] = {
    "comment": _Worth(0, 12),  # for each word
    "spacing": _Worth(0, 20),
    "string": _Worth(16, 8),
    "name": _Worth(0, 4),
}


class Places(NamedTuple):
    """The features of one file that are long enough to mark, with an entry for each line."""

    features: Ids
    lines: Ids


class Profile(NamedTuple):
    """The features of one program, and where in its files they are."""

    features: Features
    places: dict[str, Places]  # by file
    traits: dict[int, Trait]  # by id, in the order of the text


class _Reading(NamedTuple):
    file: str
    runs: list[Run]
    traits: list[Trait]


def profiles_of(
    programs: Sequence[Compared], exercise: Exercise, context: GradingContext
) -> list[Profile]:
    """Return each program's profile. One that cannot be read in time has no features."""
    given = _ids_in(_handed_out(exercise, context), context.workers)
    languages = {each.name: each for each in context.languages}

    def profile_of(at: int) -> Profile:
        limit_cpu(_CPU_SECONDS)
        language = languages.get(programs[at].language or "")
        sources = [SourceFile(e, e, text, language) for e, text in programs[at].sources.items()]
        return _profile(list(_readings(sources)), given)

    found = dict(map_in_batches(profile_of, list(range(len(programs))), context.workers))
    empty = _profile([], given)
    return [empty if isinstance(each := found[at], Lost) else each for at in range(len(programs))]


def _handed_out(exercise: Exercise, context: GradingContext) -> list[SourceFile]:
    """Return the exercise's sources that students may have been given, so not its solutions."""
    solutions = {path for each in exercise.solutions for path in each.tree.files.values()}
    names = (
        name
        for name, path in exercise.spec.tree.files.items()
        if may_be_source(name, context.languages)
        and not is_code_of_exercise(name)
        and path not in solutions
        and os.path.getsize(path) <= _LARGEST_GIVEN
    )
    with suppress(TooLarge):
        return sources_in(
            exercise.spec.tree.only(set(islice(names, _MOST_GIVEN))), context.languages
        )
    return []


def _ids_in(sources: list[SourceFile], workers: int) -> Set[int]:
    """Return the shapes of all the runs in some sources, and the ids of their traits."""

    def ids_of(source: SourceFile) -> set[int]:
        limit_cpu(_CPU_SECONDS)
        (reading,) = _readings([source])
        return {each.shape for each in reading.runs} | {each.id for each in reading.traits}

    found = map_in_batches(ids_of, sources, workers)
    return set().union(*(ids for _, ids in found if not isinstance(ids, Lost)))


def _readings(sources: list[SourceFile]) -> Iterator[_Reading]:
    """Read the sources of one program, each by its syntax tree if it has one."""
    outlines = [each.outline for each in sources]
    for source in sources:
        text, language = source.text, source.language
        if source.outline.root and (language is None or language.grammar):
            tokens = list(normalized(source.outline, outlines))
        else:
            tokens = list(lexed(text, language.name if language else "cpp"))
        yield _Reading(
            source.file,
            list(runs_in(tokens)),
            sorted(traits_in(text, tokens), key=lambda each: each.line),
        )


def _profile(readings: list[_Reading], given: Set[int]) -> Profile:
    own = [
        _Reading(
            each.file,
            [run for run in each.runs if run.shape not in given],
            [trait for trait in each.traits if trait.id not in given],
        )
        for each in readings
    ]
    traits: dict[int, Trait] = {}
    for trait in (trait for each in own for trait in each.traits):
        traits.setdefault(trait.id, trait)
    worths = {id: _worth_of(trait) for id, trait in traits.items()}
    runs = [run for each in own for run in each.runs]
    worths |= {run.shape: _RUN for run in runs}
    worths |= dict.fromkeys(repeats_in(runs), _REPEATED_RUN)
    return Profile(_features(worths), {each.file: _places(each) for each in own}, traits)


def _worth_of(trait: Trait) -> _Worth:
    worth = _TRAITS[trait.kind]
    if trait.kind == "comment":
        return worth._replace(evidence=worth.evidence * len(trait.key.split()))
    return worth


def _features(worths: Mapping[int, _Worth]) -> Features:
    return Features(
        np.array(list(worths), np.int64),
        np.array([each.similarity for each in worths.values()], np.float32),
        np.array([each.evidence for each in worths.values()], np.float32),
    )


def _places(reading: _Reading) -> Places:
    runs = (e for e in reading.runs if len(e.lines) == LONGEST_RUN)
    rows = [(run.shape, line) for run in runs for line in set(run.lines)]
    rows += [(e.id, e.line) for e in reading.traits if e.kind in ("comment", "spacing")]
    return Places(*np.array(rows, np.int64).reshape(-1, 2).T)
