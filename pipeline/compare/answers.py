"""Splits an output into numbers, words and signs, and tells the answer from its labels."""

import re
from collections.abc import Collection, Iterable
from decimal import Decimal
from typing import NamedTuple

from pipeline.compare.options import Vocabulary
from pipeline.compare.prompts import is_closed_request, phrase_of, segments_of, with_requests_closed

_PUNCTUATION = set(",.:;")
_LIST_SEPARATORS = set(",;-|/")
# These reverse an answer, so they count even if no expected output has them.
_NEGATIONS = {"nao", "nem", "not", "non", "isn"}
_NUMBER = r"(?:(?<![^\W_])-)?[0-9]++(?:\.[0-9]++%s)?"
_DECIMAL_COMMA = r"|(?<![0-9],[0-9]),[0-9]++(?!,[0-9])"
_PIECES = {
    reads_commas: re.compile(rf"(?P<number>{_NUMBER % comma})|[^\W\d_]+|\S")
    for reads_commas, comma in ((True, _DECIMAL_COMMA), (False, ""))
}
_ONLY_DIGITS = re.compile(r"[0-9\s]*")
_LAST_SIGN = re.compile(r"[^\W\d_] ++[^\w\s]\s*+\Z")


class Item(NamedTuple):
    """One number, word or sign of a text."""

    value: Decimal | str
    written: str
    is_in_prompt: bool  # as the 1 of `Numero 1:` is
    after: str  # the word or the sign before its run of numbers
    run: int  # numbers with only spaces or separators between them share one
    line: int
    phrase: str  # its prompt, or a number with the word on each side of it; otherwise empty


class Expected(NamedTuple):
    """An expected output, divided into its answer and the fixed wording around it."""

    answer: list[Item]
    wording: list[Item]  # the items of the phrases that every expected output has
    answer_words: set[str]  # the words that are part of an answer wherever an output has them


def items_of(text: str, reads_commas: bool = True) -> list[Item]:
    """Return the numbers, words and signs of a text. With `reads_commas`, `2,5` is one number.

    Punctuation is left out, but for a sign that ends the text by itself, as in `The sign is ;`.
    """
    items, run, after, line = [], 0, "", 1
    for segment in segments_of(_in_usual_form(text)):
        pieces = list(_PIECES[reads_commas].finditer(segment.text.casefold()))
        prompt = phrase_of(segment.text) if segment.is_prompt else ""
        for at, piece in enumerate(pieces):
            written, is_number = piece[0], piece["number"] is not None
            if segment.is_prompt or not (is_number or written in _LIST_SEPARATORS):
                run += 1
            value = Decimal(written.replace(",", ".")) if is_number else written
            phrase = prompt or (_phrase_around(pieces, at) if is_number else "")
            items.append(Item(value, written, segment.is_prompt, after, run, line, phrase))
            if not is_number and written not in _PUNCTUATION:
                after = written
        line += segment.text.count("\n")
    last = []
    if items and _LAST_SIGN.search(text):
        last.append(items.pop()._replace(is_in_prompt=False, phrase=""))
    return [each for each in items if each.value not in _PUNCTUATION] + last


def answer_among(items: Iterable[Item], answer_words: set[str]) -> list[Item]:
    """Return the items that can be an answer: the numbers, and these words."""
    return [each for each in items if isinstance(each.value, Decimal) or each.value in answer_words]


def read_expected(text: str, vocabulary: Vocabulary) -> Expected:
    """Read an expected output. Unless it is blank, it has an answer: at least its last word."""
    closed = with_requests_closed(text)
    items = items_of(closed)
    own = _words_of(each for each in items if each.phrase not in vocabulary.phrases)
    wording = [each for each in items if each.phrase in vocabulary.phrases]
    negations = _NEGATIONS - _words_of(wording)
    answer_words = {*vocabulary.answer_words, *own, *negations} - set(vocabulary.labels)
    items = items_of(with_requests_closed(closed, answer_words, vocabulary.phrases))
    rest = [each for each in items if each.phrase not in vocabulary.phrases]
    answer = answer_among(rest, answer_words) or items[-1:]
    return Expected(answer, wording, answer_words.union(_words_of(answer)))


def vocabulary_of(texts: Collection[str]) -> Vocabulary:
    """Sort the phrases and words of an exercise's expected outputs into labels and answers.

    Those that every output has in the same pattern are labels, provided that the rest still tells
    the outputs apart.
    """
    if all(map(_ONLY_DIGITS.fullmatch, texts)):
        return Vocabulary()
    outputs = [items_of(with_requests_closed(each)) for each in texts]
    phrases = _shared_phrases([each for each in outputs if each])
    distinct = _distinct(outputs, phrases)
    words = [[each for each in output if isinstance(each, str)] for output in distinct]
    every = {word for own in words for word in own}
    labels = _shared([own for own in words if own])
    # If an output is all labels, as `primo` is beside `nao primo`, its last word is the answer.
    labels -= {output[-1] for output in distinct if output and labels.issuperset(output)}
    answers = {tuple(each for each in output if each not in labels) for output in distinct}
    has_numbers = any(isinstance(each, Decimal) for output in distinct for each in output)
    if len(answers) < len(distinct) or (len(distinct) < 2 and not has_numbers):
        labels = set()
    return Vocabulary(tuple(sorted(every - labels)), tuple(sorted(labels)), tuple(sorted(phrases)))


def _shared_phrases(outputs: list[list[Item]]) -> set[str]:
    """Return the prompts, and the numbers between two words, that are the same in every output."""
    said = [[each.phrase for each in output if each.phrase] for output in outputs]
    every = {phrase for own in said for phrase in own}
    count = len(_distinct(outputs, set()))
    if count < 2:  # one output cannot show what varies
        return set(filter(is_closed_request, every))
    shared = _shared(said)
    # `Caso 1:` is no label beside a `Caso 2:` that only some outputs have.
    varying = set(map(_without_numbers, every - shared))
    shared = {each for each in shared if _without_numbers(each) not in varying}
    return shared if len(_distinct(outputs, shared)) == count else set()


def _shared(lists: list[list[str]]) -> set[str]:
    """Return what all the lists have, or nothing unless they have it in the same pattern."""
    shared = set.intersection(*map(set, lists)) if lists else set()
    patterns = {_period([each for each in own if each in shared]) for own in lists}
    return shared if len(patterns) == 1 else set()


def _distinct(outputs: list[list[Item]], phrases: set[str]) -> set[tuple[Decimal | str, ...]]:
    """Return the different lists of values that the outputs have outside these phrases."""
    return {tuple(each.value for each in items if each.phrase not in phrases) for items in outputs}


def _phrase_around(pieces: list[re.Match[str]], at: int) -> str:
    around = [each[0] for each in pieces[max(0, at - 1) : at + 2]]
    is_between_words = len(around) == 3 and around[0].isalpha() and around[2].isalpha()
    return " ".join(around) if is_between_words else ""


def _without_numbers(phrase: str) -> str:
    return _PIECES[True].sub(lambda piece: "" if piece["number"] else piece[0], phrase)


def _words_of(items: Iterable[Item]) -> set[str]:
    return {each.value for each in items if isinstance(each.value, str)}


def _in_usual_form(text: str) -> str:
    """Rewrite what has two forms: `Soma: - 5` holds -5, `.5` is 0.5, and `is an` is `is a`."""
    text = re.sub(r"([:=] *-) +(?=[0-9])", r"\1", text.replace("\N{MINUS SIGN}", "-"))
    text = re.sub(r"(?i)\b(is|has|not) an(?= \w)", r"\1 a", text)
    return re.sub(r"(?<![\w.])\.(?=[0-9])", "0.", text)


def _period(words: list[str]) -> tuple[str, ...]:
    """Return the shortest run that the list repeats, so that a label on each case counts once."""
    sizes = (size for size in range(1, len(words) + 1) if len(words) % size == 0)
    return next((tuple(words[:n]) for n in sizes if words[:n] * (len(words) // n) == words), ())
