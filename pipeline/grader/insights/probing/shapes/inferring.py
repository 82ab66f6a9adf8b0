"""Finds the shape that all of an exercise's inputs have.

An input is split into lines, a line into words, and a word such as `12:30` into numbers. At each of
these levels the pieces are explained from the left, in all the tests at once: as single pieces, as
lists that an earlier number counts, and if need be as one open list, which nothing counts.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import chain, product
from typing import NamedTuple

from pipeline.grader.insights.probing.shapes.items import (
    FIXED_SIZES,
    HEADED_SIZES,
    Divided,
    divided,
)
from pipeline.grader.insights.probing.shapes.lines import LineRules
from pipeline.grader.insights.probing.shapes.shape import (
    DeadEnd,
    Delimited,
    Field,
    ListRules,
    Repeat,
    Shape,
    orders_allowed,
)
from pipeline.grader.insights.probing.shapes.values import (
    NumberValues,
    WordValues,
    are_numbers,
    is_number,
    is_text,
)

_LINES = "\n"
_MOST_PARTS, _MOST_BEFORE_OPEN_LIST = 8, 3  # at one level
_MOST_PIECES = 300_000  # to look at, over all the explanations that are tried
_PIECES_FOR_A_STEP = 50  # which costs as much as looking at them
_LAST_OPTION = 9  # a number up to this may be a menu's option, which decides what follows
_COMPOUND = re.compile(r"[0-9]+([-,;:/])[0-9]+(?:\1[0-9]+)*")


class Clues(NamedTuple):
    """What the reference shows of the inputs, beyond the tests themselves."""

    keywords: Set[str] = frozenset()  # the strings in its source, case-folded
    is_symmetric: bool = False  # an input's numbers give the same answer in any order


@dataclass(frozen=True)
class _Sample:
    """What is left to explain of one test, or of one part of it."""

    pieces: Sequence[str]
    sizes: Mapping[Field, Decimal]  # of the fields before it
    list_id: object  # the same for the items of one list


class _Explained(NamedTuple):
    parts: list[Shape | Repeat]
    samples: list[_Sample]  # what is left of them


@dataclass
class _Budget:
    """Bounds the search, which would be long on a test of many small numbers."""

    pieces: int = _MOST_PIECES

    def spend(self, pieces: int) -> None:
        self.pieces -= pieces + _PIECES_FOR_A_STEP
        if self.pieces < 0:
            raise DeadEnd


def shape_of(tests: Sequence[str], clues: Clues) -> Delimited | None:
    """Return the shape that the inputs share, or None if none is found."""
    samples = [_Sample(each.rstrip().split(_LINES), {}, object()) for each in tests]
    with suppress(DeadEnd):
        if found := _Level(_LINES, clues, _Budget()).whole(samples):
            return Delimited(_LINES, found.parts)
    return None


@dataclass(frozen=True)
class _Level:
    """Explains pieces that have one separator between them."""

    separator: str
    clues: Clues
    budget: _Budget
    counts_taken: frozenset[Field | None] = frozenset()
    is_in_list: bool = False

    def whole(self, samples: list[_Sample]) -> _Explained | None:
        """Return the likeliest explanation of all the pieces."""
        is_one_list = self.clues.is_symmetric and len(samples[0].pieces) > 1
        ways = chain(
            self._open_list(samples) if is_one_list else (),
            self._without_open_list(samples, _MOST_PARTS),
            self._with_open_list(samples, _MOST_BEFORE_OPEN_LIST),
        )
        return next(ways, None)

    def _without_open_list(self, samples: list[_Sample], room: int) -> Iterator[_Explained]:
        if not any(each.pieces for each in samples):
            yield _Explained([], samples)
        elif room:
            for first in chain(self._counted_list(samples), self._single(samples)):
                counts = {e.count for e in first.parts if isinstance(e, Repeat)}
                after = replace(self, counts_taken=self.counts_taken | counts)
                yield from _after(first, after._without_open_list(first.samples, room - 1))

    def _with_open_list(self, samples: list[_Sample], room: int) -> Iterator[_Explained]:
        may_open_with_count = room == _MOST_BEFORE_OPEN_LIST and all(map(_may_be_count, samples))
        if _terminator_of(samples) or (not may_open_with_count and self._is_length_free(samples)):
            yield from self._open_list(samples)
        for first in self._single(samples) if room else ():
            yield from _after(first, self._with_open_list(first.samples, room - 1))

    def _is_length_free(self, samples: list[_Sample]) -> bool:
        """Return whether nothing that came before could decide how many pieces are left."""
        lengths = {len(each.pieces) for each in samples}
        if len(lengths) == 1 or (self.separator != _LINES and is_text(_pieces_of(samples))):
            return True
        most = max(_LAST_OPTION, *lengths)
        return not self.is_in_list and not any(e.values.may_select(most) for e in samples[0].sizes)

    def _single(self, samples: list[_Sample]) -> Iterator[_Explained]:
        """Yield the explanation of each sample's next piece, if they have one."""
        if not all(each.pieces for each in samples):
            return
        if found := self._piece([replace(each, pieces=each.pieces[:1]) for each in samples]):
            pairs = zip(samples, found.samples, strict=True)
            yield _Explained(found.parts, [replace(new, pieces=e.pieces[1:]) for e, new in pairs])

    def _counted_list(self, samples: list[_Sample]) -> Iterator[_Explained]:
        earlier = [e for e in samples[0].sizes if e.values.may_count and e not in self.counts_taken]
        for count, size in product(reversed(earlier), FIXED_SIZES + HEADED_SIZES):
            lists = [divided(each.pieces, size, int(each.sizes[count])) for each in samples]
            yield from self._list(samples, lists, count)

    def _open_list(self, samples: list[_Sample]) -> Iterator[_Explained]:
        """Yield each way to explain all the pieces as one list, and perhaps one piece after it."""
        terminator = _terminator_of(samples)
        for size in HEADED_SIZES + FIXED_SIZES:
            if not terminator:
                yield from self._list(samples, [divided(each.pieces, size) for each in samples])
            lists = [divided(each.pieces, size, leaving=1) for each in samples]
            for first in self._list(samples, lists, terminator=terminator):
                yield from _after(first, self._single(first.samples))

    def _list(
        self,
        samples: list[_Sample],
        lists: Sequence[Divided | None],
        count: Field | None = None,
        terminator: str | None = None,
    ) -> Iterator[_Explained]:
        """Yield the explanation of a list, if every sample fell into items and those are alike."""
        fitting = [each for each in lists if each]
        if len(fitting) < len(samples) or not any(each.items for each in fitting):
            return
        pairs = list(zip(samples, fitting, strict=True))
        items = [_Sample(item, e.sizes, id(own)) for e, own in pairs for item in own.items]
        inside = replace(self, counts_taken=self.counts_taken | {count}, is_in_list=True)
        if found := next(inside._without_open_list(items, _MOST_PARTS), None):
            lengths = [len(each.items) for each in fitting]
            repeat = Repeat(found.parts, range(min(lengths), max(lengths) + 1), count, terminator)
            yield _Explained([repeat], [replace(each, pieces=own.rest) for each, own in pairs])

    def _piece(self, samples: list[_Sample]) -> _Explained | None:
        """Explain samples of one piece each, by its own pieces if it has any."""
        texts = _pieces_of(samples)
        self.budget.spend(len(texts))
        separator = self._separator_within(texts)
        if separator is None:
            return self._field(samples)
        inner = replace(self, separator=separator, counts_taken=frozenset())
        split = [replace(e, pieces=e.pieces[0].replace(separator, " ").split()) for e in samples]
        if found := inner.whole(split):
            return _Explained(
                [Delimited(separator, found.parts, LineRules.of(texts))], found.samples
            )
        return None

    def _separator_within(self, texts: list[str]) -> str | None:
        if self.separator == _LINES:
            return " " if any(" " in each.strip() for each in texts) else "\t"
        signs = {found[1] for each in texts if (found := _COMPOUND.fullmatch(each))}
        are_all = all(each.isdecimal() or _COMPOUND.fullmatch(each) for each in texts)
        return signs.pop() if are_all and len(signs) == 1 else None

    def _field(self, samples: list[_Sample]) -> _Explained | None:
        texts = _pieces_of(samples)
        is_mixed = any(map(is_number, texts)) and not "".join(texts).isdecimal()
        values: NumberValues | WordValues
        if are_numbers(texts):
            values = NumberValues(texts)
        elif is_mixed and not is_text(texts):
            return None  # these are different fields
        else:
            values = WordValues(texts, self.clues.keywords)
        sizes, lists = list(map(values.size_of, texts)), defaultdict(list)
        for sample, text in zip(samples, texts, strict=True):
            lists[sample.list_id].append(text)
        orders = {
            other: orders_allowed(sizes, [each.sizes[other] for each in samples])
            for other in samples[0].sizes
        }
        field = Field(values, orders, ListRules.of(list(lists.values()), values))
        pairs = zip(samples, sizes, strict=True)
        return _Explained([field], [replace(e, sizes={**e.sizes, field: own}) for e, own in pairs])


def _after(first: _Explained, rests: Iterable[_Explained]) -> Iterator[_Explained]:
    return (_Explained(first.parts + rest.parts, rest.samples) for rest in rests)


def _pieces_of(samples: list[_Sample]) -> list[str]:
    return [piece for each in samples for piece in each.pieces]


def _may_be_count(sample: _Sample) -> bool:
    """Return whether a sample opens with a number that could say how long it is."""
    first = "".join(" ".join(sample.pieces[:1]).split()[:1])
    most = max(_LAST_OPTION, len(sample.pieces))
    return is_number(first) and first.isdecimal() and int(first) <= most


def _terminator_of(samples: list[_Sample]) -> str | None:
    """Return the piece that ends every sample and stands nowhere else, if their lengths differ."""
    last = {piece for each in samples for piece in each.pieces[-1:] or [""]}
    others = {piece for each in samples for piece in each.pieces[:-1]}
    have_one_length = len({len(each.pieces) for each in samples}) == 1
    return last.pop() if len(last) == 1 and not last & others and not have_one_length else None
