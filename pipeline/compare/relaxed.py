"""The `relaxed` comparison, which finds the expected answer among any prompts and labels."""

import re
from collections.abc import Callable, Iterable, Iterator
from decimal import Context, Decimal
from functools import partial
from itertools import groupby, takewhile

from pipeline.compare import lines, tokens
from pipeline.compare.answers import Expected, Item, answer_among, items_of, read_expected
from pipeline.compare.options import Comparison
from pipeline.compare.prompts import WORD, uncoloured, with_requests_closed
from pipeline.compare.verdicts import Mismatch
from pipeline.compare.views import excerpt_at
from pipeline.messages.notes import note
from pipeline.reading.encoding import decoded_start
from pipeline.reading.names import folded
from pipeline.reading.source import Source

LARGEST = 256 << 10  # bytes; a longer output is not a dialogue, and is compared by lines
_PADDED = re.compile(r"0[0-9]")
_AGREED_SHOWN = 4  # how many matching items are shown before the first that differs
_IsAlike = Callable[[Item, Item], bool]


def compare(given: Source, expected: Source, got: Source, how: Comparison) -> Mismatch | None:
    mismatch = lines.compare(given, expected, got, how)
    if mismatch is None:
        return None
    if max(expected.size, got.size) > LARGEST:
        return mismatch if mismatch.verdict == "WA" else None
    input_, expected_text, output = map(_text_of, (given, expected, got))
    if _is_about_layout(input_, expected_text):
        return lines.compare(given, Source(expected_text.encode()), Source(output.encode()), how)
    target, typed = read_expected(expected_text, how.vocabulary), _numbers_in(input_)
    wanted, is_alike = target.answer, partial(_is_alike, how=how)
    closed = with_requests_closed(output, target.answer_words, how.vocabulary.phrases)
    for text in dict.fromkeys((output, closed)):
        readings = _readings_of(text, target)
        if any(_is_answer_with_echo(each, wanted, typed, is_alike) for each in readings):
            is_ambiguous = _swaps_labels(text, wanted) or _has_second_answer(text, wanted)
            return mismatch._replace(verdict="WA") if is_ambiguous else None
    found = _answer_in(closed, target)
    agreed = len(list(takewhile(bool, map(is_alike, wanted, found))))
    if agreed > _AGREED_SHOWN:
        mismatch = mismatch._replace(
            expected=excerpt_at(expected, wanted[: agreed + 1][-1].line),
            got=excerpt_at(got, found[: agreed + 1][-1].line),
        )
    reason = note(
        "answer-differs",
        "expected the answer '{expected}', but the output holds '{got}'",
        expected=_shown(wanted, agreed),
        got=_shown(found, agreed),
    )
    return mismatch._replace(verdict="WA", note=reason)


def normalized(given: Source, expected: Source, got: Source, how: Comparison) -> list[bytes]:
    """Return an output's answer without its prompts, and without any full echo of the input."""
    input_, expected_text, output = map(_text_of, (given, expected, got))
    if _is_about_layout(input_, expected_text):
        return []
    target = read_expected(expected_text, how.vocabulary)
    closed = with_requests_closed(output, target.answer_words, how.vocabulary.phrases)
    found = _answer_in(closed, target)
    runs = _runs_of(found)
    echoed = {run[0].run for run in _echo_of([item.value for item in _numbers_in(input_)], runs)}
    answer = [item for item in found if item.run not in echoed] or found

    def plain(value: Decimal | str) -> bytes:
        if isinstance(value, str):
            return value.encode()
        if how.has_tolerance:
            return tokens.rounded(float(value), how)
        return str(value.normalize(Context(prec=LARGEST))).encode()

    return [plain(item.value) for item in answer]


def _text_of(source: Source) -> str:
    return uncoloured(decoded_start(source, LARGEST))


def _readings_of(output: str, target: Expected) -> Iterator[list[Item]]:
    """Yield each list of items that may be an output's answer."""
    for reads_commas in (True, False):
        found = answer_among(items_of(output, reads_commas), target.answer_words)
        yield found
        if target.wording:
            yield _without_wording(found, target)


def _answer_in(output: str, target: Expected) -> list[Item]:
    """Return the items of an output that a person would take as its answer."""
    found = _without_wording(answer_among(items_of(output), target.answer_words), target)
    return [each for each in found if not each.is_in_prompt]


def _without_wording(found: list[Item], target: Expected) -> list[Item]:
    """Return the items without those that repeat the fixed wording, as `of 3 numbers` may."""
    unsaid, rest = answer_among(target.wording, target.answer_words)[::-1], []
    for item in found:
        is_next = unsaid and item.value == unsaid[-1].value
        if is_next and (item.phrase or item.after == unsaid[-1].after):
            unsaid.pop()
        else:
            rest.append(item)
    return rest


def _numbers_in(given: str) -> list[Item]:
    return answer_among(items_of(given, reads_commas=False), set())


def _is_about_layout(given: str, expected_text: str) -> bool:
    """Return whether the expected output's layout is the point of the exercise.

    It is so for a drawing, and for the input with its form changed or some letters cut.
    """
    if not any(map(str.isalnum, expected_text)):
        return len("".join(expected_text.split())) > 2  # fewer signs are an answer, such as <=
    typed, wanted = items_of(given), items_of(expected_text)
    if any(_PADDED.match(each.written) for each in typed):
        return [each.value for each in typed] == [each.value for each in wanted]
    source, result = ("".join(filter(str.isalnum, _joined(each))) for each in (typed, wanted))
    unread = iter(source)
    is_text = len(expected_text.split()) > 1 and result.isalpha()
    is_the_text_cut = is_text and all(letter in unread for letter in result)
    return is_the_text_cut or (source == result and any(map(str.isalpha, expected_text)))


def _is_answer_with_echo(
    found: list[Item], wanted: list[Item], typed: list[Item], is_alike: _IsAlike
) -> bool:
    """Return whether `found` is the wanted answer plus only prompts and echoed input numbers."""
    if _is_the_answer(found, wanted, is_alike):
        return True
    runs = _runs_of(found)
    values = [item.value for item in typed]
    if {item.value for item in wanted}.isdisjoint(values):
        choices = [[run for run in runs if {item.value for item in run} <= set(values)]]
    else:  # an echo alone could pass for the answer, so only a full echo is set aside
        backwards = _echo_of(values[::-1], [run[::-1] for run in reversed(runs)])
        choices = [_echo_of(values, runs), backwards]
    for echo in choices:
        echoed = {item.run for run in echo for item in run if not item.is_in_prompt}
        rest = [item for item in found if item.run not in echoed]
        said_back = [item for item in found if item.run in echoed]
        # In `Par: 2`, `Par: 4`, the 4 is offered as an answer even if it was typed.
        if _labels(said_back).isdisjoint(_labels(rest)) and _is_the_answer(rest, wanted, is_alike):
            return True
    return False


def _swaps_labels(output: str, wanted: list[Item]) -> bool:
    """Return whether the output has the expected labels, but in another order.

    `Menor: 9`, `Maior: 3` has the numbers of `Maior: 9`, `Menor: 3`, but not its meaning.
    """
    labels = [each.after for each in wanted if len(each.after) > 1]
    said = [each.written for each in items_of(output) if each.written in labels]
    return said != labels and sorted(said) == sorted(labels)


def _has_second_answer(output: str, wanted: list[Item]) -> bool:
    """Return whether the output repeats the answer's line with another word in its place.

    A program with a missing `else` prints such a line.
    """
    answers = {each.value for each in wanted if isinstance(each.value, str)}
    said = [line.rpartition(":")[2] for line in folded(output).splitlines()]
    sentences = set(filter(None, (tuple(WORD.findall(line)) for line in said)))
    openings = {words[:-1] for words in sentences if words[-1] in answers}
    return any(words[:-1] in openings and words[-1] not in answers for words in sentences)


def _labels(items: list[Item]) -> set[str]:
    """Return the words that label the numbers among these items."""
    numbers = (each for each in items if isinstance(each.value, Decimal) and not each.is_in_prompt)
    return {each.after for each in numbers if len(each.after) > 1}


def _runs_of(items: list[Item]) -> list[list[Item]]:
    return [list(run) for _, run in groupby(items, key=lambda item: item.run)]


def _echo_of(values: list[Decimal | str], runs: list[list[Item]]) -> list[list[Item]]:
    """Return the first runs that together repeat all the values in order, or an empty list."""
    echo, said = [], 0
    for run in runs:
        if [item.value for item in run] == values[said : said + len(run)]:
            echo.append(run)
            said += len(run)
    return echo if said == len(values) else []


def _is_the_answer(found: list[Item], wanted: list[Item], is_alike: _IsAlike) -> bool:
    """Return whether `found` matches `wanted`, item by item.

    An item in a prompt may be skipped. It matches only if the wanted item is in a prompt too.
    """
    at = 0
    for item in found:
        may_count = at < len(wanted) and (wanted[at].is_in_prompt or not item.is_in_prompt)
        if may_count and is_alike(wanted[at], item):
            at += 1
        elif not item.is_in_prompt:
            return False
    return at == len(wanted)


def _is_alike(wanted: Item, found: Item, how: Comparison) -> bool:
    if isinstance(wanted.value, str) or isinstance(found.value, str) or wanted.value == found.value:
        return wanted.value == found.value
    expected, got = float(wanted.value), float(found.value)
    allowed = how.allowed_error(expected)
    return allowed > 0 and abs(got - expected) <= allowed


def _joined(items: Iterable[Item]) -> str:
    return " ".join(item.written for item in items)


def _shown(items: list[Item], agreed: int) -> str:
    start = max(0, agreed - _AGREED_SHOWN)
    return ("… " if start else "") + _joined(items[start : start + 40])
