"""Pairs of programs that are alike, for a teacher to read."""

import os
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from pipeline.exercises.model import Exercise
from pipeline.grading.options import Options
from pipeline.grading.results import SubmissionResult
from pipeline.grading.revealed import Passage, SimilarityCheck, SimilarPair
from pipeline.insights.authors import named, one_for_each_author
from pipeline.insights.similarity.features import LONGEST, feature_of, features_of, runs_in
from pipeline.insights.similarity.ranking import Ids, Ranking
from pipeline.insights.similarity.tokens import tokens_of
from pipeline.pool.local import Lost, limit_cpu, map_in_batches
from pipeline.programs.lexers import lexer_for
from pipeline.programs.sources import TooLarge, may_be_source, sources_in

LEAST_SIMILARITY, MOST_PAIRS = 0.5, 200
_LEAST_SUBSTANCE = 300  # features: about 40 tokens that the rest of the class does not have
_MARKED_WEIGHT = 0.5  # below which a passage is too common to be marked
_CPU_SECONDS = 10
_LARGEST_GIVEN, _MOST_GIVEN = 100_000, 100  # bytes of one of the teacher's sources; and files


class _Runs(NamedTuple):
    """The longest runs of one file, each as its feature and its lines."""

    features: Ids
    first_lines: Ids
    last_lines: Ids


class _Profile(NamedTuple):
    features: Ids
    runs: dict[str, _Runs]  # by file


class Comparison(NamedTuple):
    check: SimilarityCheck
    pairs: list[SimilarPair]


def compare(
    exercise: Exercise, submissions: list[SubmissionResult], options: Options
) -> Comparison:
    authors = one_for_each_author(each for each in submissions if each.sources)
    if len(authors) < 2:
        return Comparison(SimilarityCheck(**named(exercise.name, []), compared=len(authors)), [])
    profiles = _profiles(authors, _given_shapes(exercise, options), options.workers)
    ranking = Ranking([each.features for each in profiles])
    is_telling = ranking.substance >= _LEAST_SUBSTANCE
    pairs = []
    for first, second, similarity in islice(
        ranking.pairs(LEAST_SIMILARITY, is_telling), MOST_PAIRS
    ):
        one, other = profiles[first], profiles[second]
        pairs.append(
            SimilarPair(
                **named(exercise.name, [authors[first], authors[second]]),
                similarity=round(similarity, 3),
                passages=[
                    list(_passages(one, other, ranking)),
                    list(_passages(other, one, ranking)),
                ],
            )
        )
    too_short = [each for each, tells in zip(authors, is_telling, strict=True) if not tells]
    compared = len(authors) - len(too_short)
    return Comparison(SimilarityCheck(**named(exercise.name, too_short), compared=compared), pairs)


def _given_shapes(exercise: Exercise, options: Options) -> Set[int]:
    """Of the sources in the exercise's folder."""
    files = exercise.folder.files
    small = (
        name
        for name in files
        if may_be_source(name, options.languages) and os.path.getsize(files[name]) <= _LARGEST_GIVEN
    )
    sources = []
    with suppress(TooLarge):
        sources = sources_in(
            exercise.folder.only(set(islice(small, _MOST_GIVEN))), options.languages
        )

    def shapes_of(at: int) -> set[int]:
        limit_cpu(_CPU_SECONDS)
        source = sources[at]
        language = source.language.name if source.language else "cpp"
        return {run.shape for run in runs_in(tokens_of(source.text, language))}

    found = map_in_batches(shapes_of, list(range(len(sources))), options.workers)
    return set().union(*(shapes for _, shapes in found if not isinstance(shapes, Lost)))


def _profiles(authors: list[SubmissionResult], given: Set[int], workers: int) -> list[_Profile]:
    """One that a lexer cannot get through has no features."""
    for language in {each.language or "" for each in authors}:
        lexer_for(language)  # once, and not in each worker

    def profile_of(at: int) -> _Profile:
        limit_cpu(_CPU_SECONDS)
        return _profile(authors[at].sources, authors[at].language or "", given)

    found = dict(map_in_batches(profile_of, list(range(len(authors))), workers))
    empty = _profile({}, "", given)
    return [empty if isinstance(each := found[at], Lost) else each for at in range(len(authors))]


def _profile(sources: Mapping[str, str], language: str, given: Set[int]) -> _Profile:
    shapes, runs = [], {}
    for file, text in sources.items():
        tokens = tokens_of(text, language)
        own = [each for each in runs_in(tokens) if each.shape not in given]
        shapes += [each.shape for each in own]
        rows = [
            (feature_of(shape, 1), tokens[start].line, tokens[start + size - 1].line)
            for shape, start, size in own
            if size == LONGEST
        ]
        runs[file] = _Runs(*np.array(rows, np.int64).reshape(-1, 3).T)
    return _Profile(np.unique(np.array(features_of(shapes), np.int64)), runs)


def _passages(one: _Profile, other: _Profile, ranking: Ranking) -> Iterator[Passage]:
    for file, runs in one.runs.items():
        is_marked = np.isin(runs.features, other.features)
        is_marked &= ranking.weights_of(runs.features) >= _MARKED_WEIGHT
        spans = zip(runs.first_lines[is_marked], runs.last_lines[is_marked], strict=True)
        lines = sorted({line for first, last in spans for line in range(first, last + 1)})
        for _, run in groupby(enumerate(lines), key=lambda each: each[1] - each[0]):
            together = [line for _, line in run]
            yield Passage(file=file, first_line=together[0], last_line=together[-1])
