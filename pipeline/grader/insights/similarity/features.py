"""Extracts the features that programs are compared by: n-grams of tokens, and traits of text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pipeline.grader.insights.similarity.tokens import Token, TokenKind
from pipeline.grader.judging.insight_results import TraitKind

LONGEST_NGRAM = 5
_DROPPED = {"=", ":=", "!", "not"}  # an added variable or swapped branches change these
_SYNONYMS = {"<=": "<"}
_WORD = re.compile(r"\w+")
_ODD_SPACING = re.compile(
    r"""
    \S(?:\t|[ \t]{2,})[^\s/\#]  # a wide gap, except before a comment
    | \S[ ][,;)\]] | [(\[][ ]\S  # a space on the inner side of punctuation
    | \w[ ][=<>!+-]?=\w | \w[=<>!+-]?=[ ]\w  # a space on only one side of a sign
    | \S[ \t]+$
    """,
    re.VERBOSE,
)


class NGram(NamedTuple):
    """Some consecutive tokens."""

    id: int  # the same for n-grams that count as equal
    lines: Sequence[int]  # of each token


class Trait(NamedTuple):
    """A line of a comment, an oddly spaced line, a name or a string."""

    kind: TraitKind
    key: str  # what another program must have to share it
    text: str
    line: int

    @property
    def id(self) -> int:
        return hash((self.kind, self.key))


def ngrams_in(tokens: Sequence[Token]) -> Iterator[NGram]:
    """Yield every n-gram of 1 to `LONGEST_NGRAM` tokens, less the program's own names.

    All strings are equal here, so rewording one does not hide the code around it.
    """
    kept = [
        e
        for e in tokens
        if e.kind in (TokenKind.FIXED, TokenKind.STRING) and e.text not in _DROPPED
    ]
    words = [_SYNONYMS.get(e.text, e.text) if e.kind is TokenKind.FIXED else '"' for e in kept]
    lines = [each.line for each in kept]
    for size in range(1, LONGEST_NGRAM + 1):
        for start in range(len(words) - size + 1):
            yield NGram(hash(tuple(words[start : start + size])), lines[start : start + size])


def traits_in(text: str, tokens: Sequence[Token]) -> Iterator[Trait]:
    """Yield what a source's author chose freely, and a careless copy keeps."""
    for kind, word, line in tokens:
        if kind is TokenKind.OWN_NAME and len(word) > 1:
            yield Trait("name", word, word, line)
        elif kind is TokenKind.STRING:
            yield Trait("string", "".join(filter(str.isalnum, word)).lower(), word, line)
        elif kind is TokenKind.COMMENT:
            for at, part in enumerate(word.split("\n"), line):
                if words := _WORD.findall(part.lower()):
                    yield Trait("comment", " ".join(words), part.strip(), at)
    for line, written in enumerate(text.replace("\r\n", "\n").split("\n"), 1):
        if _ODD_SPACING.search(written):
            yield Trait("spacing", _WORD.sub("a", written), written.lstrip(), line)


def repeats_in(ngrams: Sequence[NGram]) -> list[int]:
    """Return an id for the second occurrence of each n-gram, another for the third, and so on."""
    counts = Counter(each.id for each in ngrams)
    return [hash((id, nth)) for id, count in counts.items() for nth in range(1, count)]
