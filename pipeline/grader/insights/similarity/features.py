"""Extracts the features by which programs are compared: runs of tokens, and traits of the text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pipeline.grader.insights.similarity.tokens import Kind, Token
from pipeline.grader.judging.insight_results import TraitKind

LONGEST_RUN = 5
_DROPPED = {"=", ":=", "!", "not"}  # which come and go with a variable, or with swapped branches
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


class Run(NamedTuple):
    """Some consecutive tokens."""

    shape: int  # the same for runs that count as equal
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


def runs_in(tokens: Sequence[Token]) -> Iterator[Run]:
    """Yield every run of 1 to `LONGEST_RUN` tokens, less the program's own names.

    All strings are equal here, so rewording one does not hide the code around it.
    """
    kept = [e for e in tokens if e.kind in (Kind.FIXED, Kind.STRING) and e.text not in _DROPPED]
    words = [_SYNONYMS.get(e.text, e.text) if e.kind is Kind.FIXED else '"' for e in kept]
    lines = [each.line for each in kept]
    for size in range(1, LONGEST_RUN + 1):
        for start in range(len(words) - size + 1):
            yield Run(hash(tuple(words[start : start + size])), lines[start : start + size])


def traits_in(text: str, tokens: Sequence[Token]) -> Iterator[Trait]:
    """Yield what a source's author chose freely, and a careless copy keeps."""
    for kind, word, line in tokens:
        if kind is Kind.OWN_NAME and len(word) > 1:
            yield Trait("name", word, word, line)
        elif kind is Kind.STRING:
            yield Trait("string", "".join(filter(str.isalnum, word)).lower(), word, line)
        elif kind is Kind.COMMENT:
            for at, part in enumerate(word.split("\n"), line):
                if words := _WORD.findall(part.lower()):
                    yield Trait("comment", " ".join(words), part.strip(), at)
    for line, written in enumerate(text.replace("\r\n", "\n").split("\n"), 1):
        if _ODD_SPACING.search(written):
            yield Trait("spacing", _WORD.sub("a", written), written.lstrip(), line)


def repeats_in(runs: Sequence[Run]) -> list[int]:
    """Return an id for the second occurrence of each shape, another for the third, and so on."""
    counts = Counter(each.shape for each in runs)
    return [hash((shape, nth)) for shape, count in counts.items() for nth in range(1, count)]
