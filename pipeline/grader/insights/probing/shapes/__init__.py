"""Makes new inputs that are like an exercise's tests, for when it has no generator.

`inferring` finds the shape that the tests share, `shape` draws an input of that shape, and `values`
draws each number and word. Nothing can validate such an input, so it keeps what all the tests have
in common.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from pipeline.grader.insights.probing.shapes.inferring import Clues, shape_of
from pipeline.grader.insights.probing.shapes.shape import DeadEnd, Drawing, Shape

_MOST_DEAD_ENDS = 200  # in a row


def inputs_like(tests: Sequence[str], clues: Clues) -> Iterator[str]:
    """Yield inputs like the tests' own, with repeats and without end; always the same ones."""
    shapes, random = _shapes_of(tests, clues), Random(0)
    ending = "\n" if any(each.endswith("\n") for each in tests) else ""
    dead_ends = 0
    while shapes and dead_ends < _MOST_DEAD_ENDS:
        try:
            yield random.choice(shapes).draw(Drawing(random)) + ending
            dead_ends = 0
        except DeadEnd:
            dead_ends += 1


def _shapes_of(tests: Sequence[str], clues: Clues) -> list[Shape]:
    """Return the shape of all the tests; or else those of the tests that are laid out alike."""
    if tests and (shape := shape_of(tests, clues)):
        return [shape]
    alike = defaultdict(list)
    for test in tests:
        alike[tuple(len(line.split()) for line in test.splitlines())].append(test)
    return list(filter(None, (shape_of(each, clues) for each in alike.values())))
