"""Makes a failing input small. Every candidate is written and parsed again, so it stays valid."""

import time
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from pipeline.errors import ProblemError
from pipeline.kit.conversion import DECIMAL
from pipeline.kit.parser import Parser
from pipeline.kit.problem import Problem
from pipeline.kit.writer import write
from pipeline.reading.diagnostics import Rejected
from pipeline.reading.source import Source

_Path = tuple[int | str, ...]
_FEW_VALUES = 200  # with more, editing them one by one is a waste of the budget


class _Edit(NamedTuple):
    cases: list[Any]
    cut_at: int = 0  # the index at which `write` cuts a list that is longer than its count


def shrink(
    problem: Problem[Any], text: bytes, fails: Callable[[bytes], bool], seconds: float
) -> bytes:
    """Return the smallest input found within `seconds` on which `fails` is still true."""
    deadline = time.monotonic() + seconds
    cases = cases_in(problem, text)
    tried = {hash(text)}

    def improves(edits: Iterator[_Edit]) -> bool:
        nonlocal text, cases
        for edit in edits:
            if time.monotonic() > deadline:
                break
            try:
                candidate = write(problem, edit.cases, edit.cut_at)
            except Exception:  # the author's `read` met a value that the schema would refuse
                continue
            if (len(candidate), candidate) >= (len(text), text) or hash(candidate) in tried:
                continue
            tried.add(hash(candidate))
            parsed = cases_in(problem, candidate)
            if parsed and write(problem, parsed) == candidate and fails(candidate):
                text, cases = candidate, parsed
                return True
        return False

    passes = (_fewer_cases, _lower_counts, _fewer_items, _renumbered, _simpler_values)
    while any(improves(edits(cases)) for edits in passes):
        pass
    return text


def cases_in(problem: Problem[Any], text: bytes) -> list[Any]:
    """Return the fields of each case as plain values, or an empty list if `text` is invalid."""
    try:
        return [_plain(parsed.fields) for parsed in Parser(problem, Source(text))]
    except (Rejected, ProblemError):
        return []


def _fewer_cases(cases: list[Any]) -> Iterator[_Edit]:
    for fewer in _with_a_slice_removed(cases):
        yield _Edit(fewer)


def _lower_counts(cases: list[Any]) -> Iterator[_Edit]:
    """Yield edits that lower an integer field. A list that it counts is cut to fit."""
    for path, value in _fields(cases, ()):
        if isinstance(value, int):
            for lower in _smaller_integers(value):
                step = max(1, abs(value - lower), value // _FEW_VALUES)
                for cut_at in dict.fromkeys(
                    [abs(lower), *range(0, min(lower, _FEW_VALUES * step), step)]
                ):
                    yield _Edit(_replaced(cases, path, lower), cut_at)


def _fewer_items(cases: list[Any]) -> Iterator[_Edit]:
    """Yield edits that remove items from a list. They serve lists that have no count."""
    for path, value in _fields(cases, ()):
        if isinstance(value, list):
            for fewer in islice(_with_a_slice_removed(value), 40):
                yield _Edit(_replaced(cases, path, fewer))


def _renumbered(cases: list[Any]) -> Iterator[_Edit]:
    """Yield edits that replace a list's numbers by their ranks, so that their bound can drop."""
    for path, value in _fields(cases, ()):
        if isinstance(value, list):
            numbers = sorted({leaf for _, leaf in _leaves(value, ()) if isinstance(leaf, int)})
            ranks = {number: rank for rank, number in enumerate(numbers, 1)}
            yield _Edit(_replaced(cases, path, _mapped(value, ranks)))


def _simpler_values(cases: list[Any]) -> Iterator[_Edit]:
    leaves = list(islice(_leaves(cases, ()), _FEW_VALUES + 1))
    if len(leaves) > _FEW_VALUES:
        return
    for path, value in leaves:
        if isinstance(value, int):
            simpler: list[Any] = list(_smaller_integers(value))
        else:
            simpler = ["0", "1"] if DECIMAL.fullmatch(value.encode()) else []
            simpler += ["".join(rest) for rest in _with_a_slice_removed(list(value))]
        for each in simpler:
            yield _Edit(_replaced(cases, path, each))


def _smaller_integers(value: int) -> Iterator[int]:
    sign, size = (-1 if value < 0 else 1), abs(value)
    yield from (small for small in (0, 1, 2, 3) if small < size or value < 0)
    gap = size // 2
    while gap:
        yield sign * (size - gap)
        gap //= 2


def _with_a_slice_removed(items: list[Any]) -> Iterator[list[Any]]:
    """Yield the list without each of its halves, then without each quarter, and so on."""
    run = len(items) // 2
    while run:
        for start in range(0, len(items), run):
            yield items[:start] + items[start + run :]
        run //= 2


def _fields(value: Any, path: _Path) -> Iterator[tuple[_Path, Any]]:
    """Yield the path and value of every field of every case, nested ones included."""
    if isinstance(value, list) and value and isinstance(value[0], dict):
        for index, case in enumerate(value):
            for name, field in case.items():
                yield (*path, index, name), field
                yield from _fields(field, (*path, index, name))


def _leaves(value: Any, path: _Path) -> Iterator[tuple[_Path, Any]]:
    if not isinstance(value, list | dict):
        yield path, value
        return
    children = value.items() if isinstance(value, dict) else enumerate(value)
    for key, item in children:
        yield from _leaves(item, (*path, key))


def _replaced(value: Any, path: _Path, new: Any) -> Any:
    """Return a copy of nested lists and dicts with `new` at `path`."""
    if not path:
        return new
    copy = value.copy()
    copy[path[0]] = _replaced(value[path[0]], path[1:], new)
    return copy


def _mapped(value: Any, ranks: dict[int, int]) -> Any:
    if isinstance(value, list):
        return [_mapped(item, ranks) for item in value]
    return ranks[value] if isinstance(value, int) else value


def _plain(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: v.tolist() if hasattr(v, "tolist") else v for name, v in fields.items()}
