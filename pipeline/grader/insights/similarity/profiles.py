"""Builds each program's profile: its features, without those of the teacher's own sources."""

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
    LONGEST_NGRAM,
    NGram,
    Trait,
    ngrams_in,
    repeats_in,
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


class _Contribution(NamedTuple):
    """What a feature adds to two programs' similarity, and to the evidence for listing them."""

    similarity: float
    evidence: float


_NGRAM, _REPEATED_NGRAM = _Contribution(1, 1), _Contribution(1, 0)
_TRAITS: dict[TraitKind, _Contribution] = {
    "comment": _Contribution(0, 12),  # for each word
    "spacing": _Contribution(0, 20),
    "string": _Contribution(16, 8),
    "name": _Contribution(0, 4),
}


class FeatureLines(NamedTuple):
    """Pairs each feature of one file that is worth highlighting with each line that it is on."""

    features: Ids
    lines: Ids


class Profile(NamedTuple):
    """The features of one program, and where in its files they are."""

    features: Features
    feature_lines: dict[str, FeatureLines]  # by file
    traits: dict[int, Trait]  # by id, in the order of the text


class _FileFeatures(NamedTuple):
    file: str
    ngrams: list[NGram]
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
        return _profile(list(_features_by_file(sources)), given)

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
    """Return the ids of all the n-grams and traits in some sources."""

    def ids_of(source: SourceFile) -> set[int]:
        limit_cpu(_CPU_SECONDS)
        (file,) = _features_by_file([source])
        return {each.id for each in file.ngrams} | {each.id for each in file.traits}

    found = map_in_batches(ids_of, sources, workers)
    return set().union(*(ids for _, ids in found if not isinstance(ids, Lost)))


def _features_by_file(sources: list[SourceFile]) -> Iterator[_FileFeatures]:
    """Read the sources of one program, each by its syntax tree if it has one."""
    outlines = [each.outline for each in sources]
    for source in sources:
        text, language = source.text, source.language
        if source.outline.root and (language is None or language.grammar):
            tokens = list(normalized(source.outline, outlines))
        else:
            tokens = list(lexed(text, language.name if language else "cpp"))
        yield _FileFeatures(
            source.file,
            list(ngrams_in(tokens)),
            sorted(traits_in(text, tokens), key=lambda each: each.line),
        )


def _profile(files: list[_FileFeatures], given: Set[int]) -> Profile:
    own = [
        _FileFeatures(
            each.file,
            [ngram for ngram in each.ngrams if ngram.id not in given],
            [trait for trait in each.traits if trait.id not in given],
        )
        for each in files
    ]
    traits: dict[int, Trait] = {}
    for trait in (trait for each in own for trait in each.traits):
        traits.setdefault(trait.id, trait)
    contributions = {id: _contribution_of(trait) for id, trait in traits.items()}
    ngrams = [ngram for each in own for ngram in each.ngrams]
    contributions |= {ngram.id: _NGRAM for ngram in ngrams}
    contributions |= dict.fromkeys(repeats_in(ngrams), _REPEATED_NGRAM)
    return Profile(
        _features(contributions), {each.file: _feature_lines(each) for each in own}, traits
    )


def _contribution_of(trait: Trait) -> _Contribution:
    contribution = _TRAITS[trait.kind]
    if trait.kind == "comment":
        return contribution._replace(evidence=contribution.evidence * len(trait.key.split()))
    return contribution


def _features(contributions: Mapping[int, _Contribution]) -> Features:
    return Features(
        np.array(list(contributions), np.int64),
        np.array([each.similarity for each in contributions.values()], np.float32),
        np.array([each.evidence for each in contributions.values()], np.float32),
    )


def _feature_lines(file: _FileFeatures) -> FeatureLines:
    ngrams = (e for e in file.ngrams if len(e.lines) == LONGEST_NGRAM)
    rows = [(ngram.id, line) for ngram in ngrams for line in set(ngram.lines)]
    rows += [(e.id, e.line) for e in file.traits if e.kind in ("comment", "spacing")]
    return FeatureLines(*np.array(rows, np.int64).reshape(-1, 2).T)
