"""The numbers or the words that one place of an input may hold, going by those of the tests."""

import re
import string
from collections import Counter
from collections.abc import Sequence, Set
from decimal import Decimal
from itertools import pairwise
from math import gcd
from random import Random

_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,18})(?:\.[0-9]{1,9})?")
_PADDED = re.compile(r"[0-9]{2}")  # as the parts of a date or a time are
_FEWEST_FOR_A_STEP = 5  # different values; fewer may all be even by chance
_SPREADS = (0, 1, 2, 10, 100, 10**30)  # in steps; a small one makes ties
_TEXT_SHARE = 2 / 3
_RARELY_NEW = 0.2  # the share of words that occur only once, below which no other is expected
_FEWEST_LETTERS, _FEWEST_DIGITS = 8, 5  # different ones, from which all the others may occur too


def are_numbers(texts: Sequence[str]) -> bool:
    return all(map(_NUMBER.fullmatch, texts)) or all(map(_PADDED.fullmatch, texts))


def is_number(text: str) -> bool:
    return are_numbers([text])


def is_text(words: Sequence[str]) -> bool:
    """Return whether words are free text: mostly not numbers, and not a few that recur."""
    others = [each for each in words if not is_number(each)]
    return len(others) > _TEXT_SHARE * len(words) and not _are_repeated(others)


def _are_repeated(words: Sequence[str]) -> bool:
    once = [word for word, count in Counter(words).items() if count == 1]
    return len(once) <= _RARELY_NEW * len(words) and not "".join(words).isdecimal()


class NumberValues:
    """Numbers from the least to the greatest of those seen, in the same steps and form."""

    def __init__(self, seen: Sequence[str]) -> None:
        self._places = max(len(each.partition(".")[2]) for each in seen)
        self._drops_zeros = any(len(each.partition(".")[2]) < self._places for each in seen)
        self._has_point = all("." in each for each in seen)
        self._width = 1 if all(map(_NUMBER.fullmatch, seen)) else 2
        self._seen = sorted({self._in_units(Decimal(each)) for each in seen})
        self._least, self._most = self._seen[0], self._seen[-1]
        has_step = len(self._seen) >= _FEWEST_FOR_A_STEP
        self._step = gcd(*(each - self._least for each in self._seen)) if has_step else 1

    @property
    def may_count(self) -> bool:
        """Whether they could be the lengths of a list."""
        return not self._places and self._least >= 0 and self._most > 1

    def may_select(self, most: int) -> bool:
        """Return whether the numbers vary within 0 to `most`, as a menu's option or a count may."""
        return not self._places and 0 <= self._least < self._most <= most

    def size_of(self, text: str) -> Decimal:
        return Decimal(text)

    def draw(self, random: Random, earlier: Sequence[str]) -> str:
        """Return a number at or near an edge of the range, a test's number, or an earlier one."""
        anchors = [self._least, self._most, 0, random.choice(self._seen), self._of_any_size(random)]
        near = [self._in_units(Decimal(each)) for each in earlier if is_number(each)]
        anchor = random.choice(near if near and random.random() < 0.6 else anchors)
        anchor = min(max(anchor, self._least), self._most)
        spread = random.choice(_SPREADS) * self._step
        units = random.randint(max(self._least, anchor - spread), min(self._most, anchor + spread))
        return self._written(units - (units - self._least) % self._step)

    def _of_any_size(self, random: Random) -> int:
        """Return a number that is as likely to be short as to be long."""
        bound = 10 ** random.randint(1, len(str(max(-self._least, self._most))))
        return random.randint(-bound if self._least < 0 else 0, bound)

    def _in_units(self, number: Decimal) -> int:
        """Return a number as a count of its last decimal place."""
        return int(number.scaleb(self._places))

    def _written(self, units: int) -> str:
        text = f"{Decimal(units).scaleb(-self._places):0{self._width}f}"
        if self._drops_zeros:
            text = re.sub(r"(?<=\.[0-9])0+$" if self._has_point else r"\.?0+$", "", text)
        return text


class WordValues:
    """Words of the lengths and characters that were seen; or only those seen, if they are choices.

    They are choices if they recur, or if the reference names them among its `keywords`.
    """

    may_count = False

    def __init__(self, seen: Sequence[str], keywords: Set[str]) -> None:
        self._seen = distinct = list(dict.fromkeys(seen))
        named = [each for each in distinct if each.casefold() in keywords]
        self._are_choices = _are_repeated(seen) or 2 * len(named) >= len(distinct)
        self._lengths = range(min(map(len, distinct)), max(map(len, distinct)) + 1)
        self._alphabet = _alphabet_of(set("".join(distinct)))
        self._neighbours = {pair for each in distinct for pair in _neighbours_in(each)}

    def may_select(self, _most: int) -> bool:
        """Return whether the words are two or more fixed choices, as the names of commands are."""
        return self._are_choices and len(self._seen) > 1

    def size_of(self, text: str) -> Decimal:
        return Decimal(len(text))

    def draw(self, random: Random, earlier: Sequence[str]) -> str:
        """Return a test's word or an earlier one, a little changed; or one of a few characters."""
        word = random.choice(self._seen)
        if self._are_choices:
            return word
        new = random.choice([word, self._of_few_characters(random), *earlier[-2:]])
        for _ in range(random.randint(0, 2)):
            new = _edited(new, random.choice(self._alphabet), random)
        is_alike = set(new) <= set(self._alphabet) and _neighbours_in(new) <= self._neighbours
        return new if is_alike and len(new) in self._lengths else word

    def _of_few_characters(self, random: Random) -> str:
        edges = [each for each in "azAZ09" if each in self._alphabet]
        few = random.choices([*self._alphabet, *edges * 3], k=random.choice((1, 2, 3, 10)))
        length = random.choice([self._lengths[:3], self._lengths[-1:], self._lengths])
        return "".join(random.choices(few, k=random.choice(length)))


def _edited(word: str, character: str, random: Random) -> str:
    """Return a word with a character changed, added, doubled or dropped; or cut, or mirrored."""
    at = random.choice([0, len(word) - 1, random.randint(0, len(word))])
    before, this, after = word[:at], word[at : at + 1], word[at + 1 :]
    return random.choice(
        [
            before + character + after,
            before + character + this + after,
            before + this + this + after,
            before + after,
            this,
            before + this + before[::-1],
            before + before[::-1],
            word[::-1],
        ]
    )


def _alphabet_of(seen: set[str]) -> list[str]:
    """Return the characters that were seen, with the rest of each kind that was well sampled."""
    letters = {each.lower() for each in seen if each in string.ascii_letters}
    kinds = (
        [string.ascii_lowercase, string.ascii_uppercase] if len(letters) >= _FEWEST_LETTERS else []
    )
    if len(seen.intersection(string.digits)) >= _FEWEST_DIGITS:
        kinds.append(string.digits)
    return sorted(seen.union(*(each for each in kinds if not seen.isdisjoint(each))))


def _neighbours_in(word: str) -> set[tuple[str, str]]:
    """Return which kinds of character stand next to which, the word's two ends included.

    Letters are one kind, digits another and leading zeros a third. Each sign is its own kind.
    """
    kinds = re.sub(r"[^\W\d_]", "a", word)
    kinds = re.sub(r"\d", "9", re.sub(r"(?<!\d)0+(?=\d)", lambda zeros: "o" * len(zeros[0]), kinds))
    return set(pairwise(f" {kinds} "))
