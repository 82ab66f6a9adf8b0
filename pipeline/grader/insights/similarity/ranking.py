"""Ranks pairs of programs by their similarity, and weighs the evidence for listing each.

The similarity is the cosine between their features. The evidence is the sum of the features that
both have. In both, a feature counts less the more programs have it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int64]
Weights = NDArray[np.float32]
_LEAST_SIMILARITY = 0.5
# By the number of programs, interpolated. A small class needs more, since there everything is rare.
_LEAST_EVIDENCE = {2: 75, 10: 30}
_LEAST_WEIGHT = 0.01  # so that two programs with only what everyone wrote are still alike
_FEATURES_AT_ONCE = 2048


class Features(NamedTuple):
    """One program's distinct features, and what each is worth if it is rare."""

    ids: Ids
    for_similarity: Weights
    for_evidence: Weights


class RankedPair(NamedTuple):
    """Two programs, by their indexes, and their similarity from 0 to 1."""

    first: int
    second: int
    similarity: float


class Ranking:
    """The similarities of the class's programs to each other, and to the earlier ones after them.

    A feature is as common as it is in the class, or among all the programs if that is more. So
    earlier work can show that something is usual, and unrelated work cannot make it look rare.
    """

    def __init__(self, programs: Sequence[Features], in_class: int) -> None:
        self._count, self._in_class = len(programs), in_class
        self._least_evidence = np.interp(
            self._count, list(_LEAST_EVIDENCE), list(_LEAST_EVIDENCE.values())
        )
        self._owners = np.repeat(np.arange(self._count), [len(each.ids) for each in programs])
        ids, for_similarity, for_evidence = map(np.concatenate, zip(*programs, strict=True))
        found = np.unique(ids, return_inverse=True, return_counts=True)
        self._ids, self._features, self._holders = found
        students = np.bincount(self._features[self._owners < in_class], minlength=len(self._ids))
        self._weights = np.minimum(_weight(students, in_class), _weight(self._holders, self._count))
        rarities = np.minimum(_rarity(students, in_class), _rarity(self._holders, self._count))
        self._for_similarity = for_similarity * self._weights[self._features]
        self._for_evidence = for_evidence * rarities[self._features]

    def weights_of(self, ids: Ids) -> Weights:
        """Return, for each feature, 1 if at most two programs have it, down to 0 if all do."""
        weights: Weights = self._weights[np.searchsorted(self._ids, ids)]
        return weights

    def holders_of(self, id: int) -> int:
        """Return how many programs have a feature."""
        return int(self._holders[np.searchsorted(self._ids, id)])

    def too_short(self) -> list[int]:
        """Return the class's programs that have too little of their own to be in any pair."""
        own = self._totals(self._for_evidence)[: self._in_class]
        return list(map(int, np.flatnonzero(own < self._least_evidence)))

    def similarities(self) -> Weights:
        """Return a row for each of the class's programs, with a column for every program."""
        sizes = np.sqrt(np.maximum(self._totals(self._for_similarity), 1e-9))
        cosines = self._shared(self._for_similarity) / np.outer(sizes[: self._in_class], sizes)
        rounded: Weights = np.minimum(1, cosines.round(4))
        return rounded

    def pairs(self) -> Iterator[RankedPair]:
        """Yield the pairs that are worth reading, the most similar first."""
        similarities = self.similarities()
        # Programs that differ have more room to share something by chance, so they need more.
        evidence = self._shared(self._for_evidence) * similarities
        is_listed = (similarities >= _LEAST_SIMILARITY) & (evidence >= self._least_evidence)
        firsts, seconds = np.nonzero(np.triu(is_listed, 1))
        found = similarities[firsts, seconds]
        for at in np.lexsort((-evidence[firsts, seconds], -found)):
            yield RankedPair(int(firsts[at]), int(seconds[at]), float(found[at]))

    def _totals(self, worths: Weights) -> Weights:
        return np.bincount(self._owners, worths, self._count).astype(np.float32)

    def _shared(self, worths: Weights) -> Weights:
        """Return the matrix of the worth that each two programs have in common."""
        kept = (self._holders[self._features] > 1) & (worths > 0)
        owners, roots = self._owners[kept], np.sqrt(worths[kept])
        _, columns = np.unique(self._features[kept], return_inverse=True)
        blocks, places = np.divmod(columns, _FEATURES_AT_ONCE)
        shared = np.zeros((self._in_class, self._count), np.float32)
        for block in np.unique(blocks):
            here = blocks == block
            table = np.zeros((self._count, _FEATURES_AT_ONCE), np.float32)
            table[owners[here], places[here]] = roots[here]
            shared += table[: self._in_class] @ table.T
        return shared


def _weight(holders: Ids, count: int) -> Weights:
    """Return about the share of the other programs that lack each feature."""
    others = np.maximum(0, holders - 2)
    return np.maximum(_LEAST_WEIGHT, 1 - others / max(1, count - 2)).astype(np.float32)


def _rarity(holders: Ids, count: int) -> Weights:
    """Return each feature's inverse document frequency: 1 if only two have it, and 0 if all do."""
    commonness = np.log(np.maximum(1, holders - 1)) / np.log(max(2, count - 1))
    rarities: Weights = np.maximum(0, 1 - commonness).astype(np.float32)
    return rarities
