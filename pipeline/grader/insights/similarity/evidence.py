"""Finds what two programs share that few others have: passages to highlight, and traits."""

from collections.abc import Iterator, Mapping
from typing import get_args

import numpy as np

from pipeline.grader.insights.similarity.profiles import Profile
from pipeline.grader.insights.similarity.ranking import Ranking
from pipeline.grader.judging.insight_results import Passage, SharedTrait, TraitKind

_SHOWN_WEIGHT = 0.5  # below which a feature is too common to be shown
_MOST_OTHERS: dict[TraitKind, int] = {"name": 2, "string": 2}  # many choose these alike by chance
_MOST_OF_A_KIND, _LONGEST_TEXT = 6, 200


def passages_in(
    one: Profile, sources: Mapping[str, str], other: Profile, ranking: Ranking
) -> Iterator[Passage]:
    """Yield the ranges of lines that `one`, whose sources are given, shares with `other`."""
    for file, feature_lines in one.feature_lines.items():
        is_marked = np.isin(feature_lines.features, other.features.ids)
        is_marked &= ranking.weights_of(feature_lines.features) >= _SHOWN_WEIGHT
        text = sources[file].split("\n")
        ranges: list[Passage] = []
        for line in map(int, np.unique(feature_lines.lines[is_marked])):
            # Blank lines and lone braces do not end a passage.
            if ranges and not any(map(str.isalnum, "".join(text[ranges[-1].last_line : line - 1]))):
                ranges[-1].last_line = line
            else:
                ranges.append(Passage(file=file, first_line=line, last_line=line))
        yield from ranges


def shared_traits(one: Profile, other: Profile, ranking: Ranking) -> Iterator[SharedTrait]:
    """Yield the rarest of the traits that both have, a few of each kind."""
    ids = np.array([each for each in one.traits if each in other.traits], np.int64)
    rare = sorted(map(int, ids[ranking.weights_of(ids) >= _SHOWN_WEIGHT]), key=ranking.holders_of)
    for kind in get_args(TraitKind):
        for id in [each for each in rare if one.traits[each].kind == kind][:_MOST_OF_A_KIND]:
            text, others = one.traits[id].text[:_LONGEST_TEXT], ranking.holders_of(id) - 2
            if others <= _MOST_OTHERS.get(kind, others):
                yield SharedTrait(kind=kind, text=text, others=others)
