"""The shape of an input: its fields, its lists, and what holds among their values."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum, auto
from itertools import pairwise
from random import Random
from typing import Self, TypeVar

from pipeline.grader.insights.probing.shapes.lines import LineRules
from pipeline.grader.insights.probing.shapes.values import NumberValues, WordValues

_MOST_TRIES = 60  # for one value
_MOST_EXTRA_ITEMS = 8  # in a list, beyond those of the tests' shortest
# A few values may all differ by chance. This many are taken to differ by rule.
_FEWEST_UNTIED = 15
_Compared = TypeVar("_Compared", Decimal, str)


class DeadEnd(Exception):
    """What has been drawn so far cannot be made into an input like the tests'."""


class Order(Enum):
    """How a value compares with an earlier one."""

    LESS = auto()
    EQUAL = auto()
    GREATER = auto()

    @classmethod
    def of(cls, value: _Compared, earlier: _Compared) -> "Order":
        if value == earlier:
            return cls.EQUAL
        return cls.LESS if value < earlier else cls.GREATER


@dataclass
class Drawing:
    """What has been drawn so far of one new input."""

    random: Random
    texts: list[str] = field(default_factory=list)
    sizes: dict["Field", Decimal] = field(default_factory=dict)  # of each field's latest value
    lists: dict["Field", list[str]] = field(default_factory=dict)  # its values in the current list


@dataclass(frozen=True)
class ListRules:
    """What holds among the values that one field takes in a list."""

    orders: Set[Order]  # of each value after the one before
    are_distinct: bool
    are_one_size: bool

    @classmethod
    def of(cls, lists: Sequence[Sequence[str]], values: NumberValues | WordValues) -> Self:
        neighbours = [pair for each in lists for pair in pairwise(each)]
        orders = {_order_of(this, before, values) for before, this in neighbours}
        has_ties = any(len(set(each)) < len(each) for each in lists)
        return cls(
            orders=set(Order) if orders >= {Order.LESS, Order.GREATER} else orders,
            are_distinct=not has_ties and sum(map(len, lists)) >= _FEWEST_UNTIED,
            are_one_size=all(values.size_of(a) == values.size_of(b) for a, b in neighbours),
        )

    def allow(self, text: str, before: Sequence[str], values: NumberValues | WordValues) -> bool:
        if not before:
            return True
        if self.are_one_size and values.size_of(text) != values.size_of(before[-1]):
            return False
        is_repeat = self.are_distinct and text in before
        return not is_repeat and _order_of(text, before[-1], values) in self.orders


@dataclass(frozen=True, eq=False)
class Field:
    """One number or word. Its size is the number itself, or the word's length."""

    values: NumberValues | WordValues
    orders: Mapping["Field", Set[Order]]  # that its size may have to each earlier field's
    in_list: ListRules

    def draw(self, drawing: Drawing) -> str:
        before = drawing.lists.setdefault(self, [])
        for _ in range(_MOST_TRIES):
            text = self.values.draw(drawing.random, before or drawing.texts)
            size = self.values.size_of(text)
            fits = all(Order.of(size, drawing.sizes[e]) in own for e, own in self.orders.items())
            if fits and self.in_list.allow(text, before, self.values):
                drawing.sizes[self] = size
                drawing.texts.append(text)
                before.append(text)
                return text
        raise DeadEnd


@dataclass(frozen=True)
class Repeat:
    """A list, each of whose items has all the parts of `item`."""

    item: Sequence["Shape | Repeat"]
    lengths: range
    count: Field | None = None  # the earlier field that gives its length
    terminator: str | None = None  # it follows the list, so no item may be it

    def draw(self, drawing: Drawing) -> list[str]:
        lengths = self.lengths[: _MOST_EXTRA_ITEMS + 1]
        length = int(drawing.sizes[self.count]) if self.count else drawing.random.choice(lengths)
        if length not in lengths:
            raise DeadEnd
        outer, drawing.lists = drawing.lists, {}
        pieces = _pieces_of([*self.item] * length, drawing)
        drawing.lists = outer
        if self.terminator in pieces:
            raise DeadEnd
        return pieces


@dataclass(frozen=True)
class Delimited:
    """Parts with a separator between them, such as an input's lines or a line's words."""

    separator: str
    parts: Sequence["Shape | Repeat"]
    rules: LineRules = field(default_factory=LineRules)

    def draw(self, drawing: Drawing) -> str:
        text = self.separator.join(_pieces_of(self.parts, drawing))
        if not self.rules.allow(text):
            raise DeadEnd
        return text


Shape = Field | Delimited


def orders_allowed(sizes: Sequence[Decimal], earlier: Sequence[Decimal]) -> set[Order]:
    """Return how one field compared with an earlier one; and a tie, if a few went both ways."""
    seen = set(map(Order.of, sizes, earlier))
    is_unordered = seen >= {Order.LESS, Order.GREATER}
    return set(Order) if is_unordered and len(sizes) + len(earlier) < _FEWEST_UNTIED else seen


def _pieces_of(parts: Sequence[Shape | Repeat], drawing: Drawing) -> list[str]:
    pieces = []
    for part in parts:
        pieces += part.draw(drawing) if isinstance(part, Repeat) else [part.draw(drawing)]
    return pieces


def _order_of(text: str, before: str, values: NumberValues | WordValues) -> Order:
    if isinstance(values, WordValues):
        return Order.of(text, before)
    return Order.of(Decimal(text), Decimal(before))
