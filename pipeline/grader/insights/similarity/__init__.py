"""Pairs of programs that are alike, for a teacher to read."""

from collections.abc import Iterator
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.insights.authors import named, one_for_each_author
from pipeline.grader.insights.similarity.profiles import Profile, profiles_of
from pipeline.grader.insights.similarity.ranking import Ranking
from pipeline.grader.judging.results import SubmissionResult
from pipeline.grader.judging.revealed import Passage, SimilarityCheck, SimilarPair
from pipeline.grader.sandbox.languages import Language

LEAST_SIMILARITY, MOST_PAIRS = 0.5, 200
_LEAST_SUBSTANCE = 300  # features: about 40 tokens that the rest of the class does not have
_MARKED_WEIGHT = 0.5  # below which a passage is too common to be marked


class Likenesses(NamedTuple):
    check: SimilarityCheck
    pairs: list[SimilarPair]


class _Ranked(NamedTuple):
    pairs: list[SimilarPair]
    too_short: list[SubmissionResult]


def compare(
    exercise: Exercise, submissions: list[SubmissionResult], context: GradingContext
) -> Likenesses:
    """Return the pairs of similar programs for one exercise, and who could be compared.

    Each language is ranked apart, since what is usual in one would look rare among the others.
    """
    authors = one_for_each_author(each for each in submissions if each.sources)
    if len(authors) < 2:
        return Likenesses(SimilarityCheck(**named(exercise.name, []), compared=len(authors)), [])
    profiles = profiles_of(authors, exercise, context)
    families = [_family_of(each.language, context.languages) for each in authors]
    pairs, too_short = [], []
    for family in dict.fromkeys(families):
        places = [at for at, own in enumerate(families) if own == family]
        ranked = _ranked(exercise, [authors[at] for at in places], [profiles[at] for at in places])
        pairs += ranked.pairs
        too_short += ranked.too_short
    check = SimilarityCheck(
        **named(exercise.name, too_short), compared=len(authors) - len(too_short)
    )
    return Likenesses(check, sorted(pairs, key=lambda each: -each.similarity)[:MOST_PAIRS])


def _family_of(name: str | None, languages: list[Language]) -> str | None:
    """Return the language that this one is ranked with. C++ goes with C: a program may be both."""
    own = {suffix for each in languages if each.name == name for suffix in each.mistaken_for}
    return next((each.name for each in languages if own.intersection(each.extensions)), name)


def _ranked(
    exercise: Exercise, authors: list[SubmissionResult], profiles: list[Profile]
) -> _Ranked:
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
    return _Ranked(pairs, too_short)


def _passages(one: Profile, other: Profile, ranking: Ranking) -> Iterator[Passage]:
    """Yield the ranges of lines that `one` shares with `other`, less the common ones."""
    for file, runs in one.runs.items():
        is_marked = np.isin(runs.features, other.features)
        is_marked &= ranking.weights_of(runs.features) >= _MARKED_WEIGHT
        spans = zip(runs.first_lines[is_marked], runs.last_lines[is_marked], strict=True)
        lines = sorted({line for first, last in spans for line in range(first, last + 1)})
        for _, run in groupby(enumerate(lines), key=lambda each: each[1] - each[0]):
            together = [line for _, line in run]
            yield Passage(file=file, first_line=together[0], last_line=together[-1])
