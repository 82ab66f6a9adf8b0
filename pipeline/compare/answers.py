"""Splits a text into numbers and words, and tells which are prompts and which are the answer."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from pipeline.compare.options import Vocabulary
from pipeline.reading.names import folded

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
# A clause ends at a line's end, at a sentence's, or at a colon that is not part of a time.
_CLAUSE = re.compile(
    r"(?:[^\n:?.!]++|[.!](?!\s)|(?<=[0-9]):(?=[0-9][0-9]\b(?!\s*[^\W\d])))*[\s\S]?"
)
_REQUEST = re.compile(r"\s*(?:digite|informe|entre com|insira|introduza|escreva|enter|type)\b")


class Item(NamedTuple):
    """One number, word or sign of a text."""

    value: Decimal | str
    written: str
    is_in_prompt: bool  # as the 1 of `Numero 1:` is
    after: str  # the word or the sign before its run of numbers
    run: int  # numbers with only spaces or separators between them share one
    line: int


def items_of(text: str, reads_commas: bool = True) -> Iterator[Item]:
    """Yield the numbers, words and signs of a text. With `reads_commas`, `2,5` is one number."""
    run, after, line = 0, "", 1
    for clause in _CLAUSE.findall(_with_plain_numbers(folded(text))):
        pieces = list(_PIECES[reads_commas].finditer(clause))
        words = [at for at, piece in enumerate(pieces) if piece[0].isalpha()]
        prompt = range(0)
        if words and clause.endswith((":", "?")):
            prompt = range(words[0], len(pieces))
        elif words and _REQUEST.match(clause):
            prompt = range(words[-1] + 1)
        for at, piece in enumerate(pieces):
            is_number = piece["number"] is not None
            if (not is_number and piece[0] not in _LIST_SEPARATORS) or at in prompt:
                run += 1
            value = Decimal(piece[0].replace(",", ".")) if is_number else piece[0]
            yield Item(value, piece[0], at in prompt, after, run, line)
            if not is_number and piece[0] not in _PUNCTUATION:
                after = piece[0]
        line += clause.count("\n")


def telling_words(vocabulary: Vocabulary, expected: list[Item]) -> set[str]:
    """Return the words that count as part of an answer wherever they appear in an output."""
    own = {item.value for item in expected if isinstance(item.value, str)} - _PUNCTUATION
    return ({*vocabulary.telling, *own} | _NEGATIONS) - set(vocabulary.constant)


def vocabulary_of(keys: Iterable[str]) -> Vocabulary:
    """Sort the words of an exercise's expected outputs into labels and answers.

    Words that every output has in the same pattern are labels, provided that the rest still tells
    the outputs apart.
    """
    distinct = {
        tuple(i.value for i in items_of(output) if i.value not in _PUNCTUATION) for output in keys
    }
    words = [[each for each in output if isinstance(each, str)] for output in distinct]
    every = {word for own in words for word in own}
    constant = every.intersection(*filter(None, words))
    if len({_period([w for w in own if w in constant]) for own in words if own}) > 1:
        constant = set()
    # If an output is all labels, as `primo` is beside `nao primo`, its last word is the answer.
    constant -= {output[-1] for output in distinct if output and constant.issuperset(output)}
    answers = {tuple(each for each in output if each not in constant) for output in distinct}
    has_numbers = any(isinstance(each, Decimal) for output in distinct for each in output)
    if len(answers) < len(distinct) or (len(distinct) < 2 and not has_numbers):
        constant = set()
    return Vocabulary(tuple(sorted(every - constant)), tuple(sorted(constant)))


def _with_plain_numbers(text: str) -> str:
    """Rewrite numbers in their usual form: `Soma: - 5` holds -5, and `.5` is 0.5."""
    text = re.sub(r"([:=] *-) +(?=[0-9])", r"\1", text.replace("\N{MINUS SIGN}", "-"))
    return re.sub(r"(?<![\w.])\.(?=[0-9])", "0.", text)


def _period(words: list[str]) -> tuple[str, ...]:
    """Return the shortest run that the list repeats, so that a label on each case counts once."""
    sizes = (size for size in range(1, len(words) + 1) if len(words) % size == 0)
    return next((tuple(words[:n]) for n in sizes if words[:n] * (len(words) // n) == words), ())
