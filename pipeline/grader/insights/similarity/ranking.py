"""Ranks pairs of programs by the cosine similarity of their features, weighted by rarity."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int64]
_FEATURES_AT_ONCE = 2048


class Alike(NamedTuple):
    """Two programs, by their indexes, and their similarity from 0 to 1."""

    first: int
    second: int
    similarity: float


class Ranking:
    """The similarities among programs, each given as an array of its distinct feature ids."""

    def __init__(self, programs: Sequence[Ids]) -> None:
        self._count = len(programs)
        self._owners = np.repeat(np.arange(self._count), list(map(len, programs)))
        found = np.unique(np.concatenate(programs), return_inverse=True, return_counts=True)
        self._ids, self._features, self._holders = found
        # A feature weighs 1 if at most two programs have it, and 0 if all do.
        others = np.maximum(0, self._holders - 2)
        self._weights = 1 - others / max(1, self._count - 2)
        self.substance = np.bincount(self._owners, self._weights[self._features], self._count)
        """The total weight of each program's features."""

    def weights_of(self, ids: Ids) -> NDArray[np.float64]:
        weights: NDArray[np.float64] = self._weights[np.searchsorted(self._ids, ids)]
        return weights

    def pairs(self, least: float, among: NDArray[np.bool_]) -> Iterator[Alike]:
        """Yield the pairs within the mask `among` that reach `least`, the most similar first."""
        size = np.sqrt(np.maximum(self.substance, 1e-9)).astype(np.float32)
        similarities = self._shared() / np.outer(size, size)
        firsts, seconds = np.nonzero(np.triu((similarities >= least) & np.outer(among, among), 1))
        found = similarities[firsts, seconds].round(4)
        for at in np.argsort(-found, kind="stable"):
            yield Alike(int(firsts[at]), int(seconds[at]), min(1, float(found[at])))

    def _shared(self) -> NDArray[np.float32]:
        """Return the matrix of the feature weight that each two programs have in common."""
        kept = self._holders[self._features] > 1
        owners, features = self._owners[kept], self._features[kept]
        _, columns = np.unique(features, return_inverse=True)
        blocks, places = np.divmod(columns, _FEATURES_AT_ONCE)
        shared = np.zeros((self._count, self._count), np.float32)
        for block in np.unique(blocks):
            here = blocks == block
            table = np.zeros((self._count, _FEATURES_AT_ONCE), np.float32)
            table[owners[here], places[here]] = np.sqrt(self._weights[features[here]])
            shared += table @ table.T
        return shared
