"""Compares a student's name in a download with the name in a gradebook's row."""

import re

from pipeline.reading.names import folded, words_of

_PART = re.compile(r"[^\W_]+")


def squeezed(name: str) -> str:
    """Return a name's letters and digits, without accents or letter case."""
    return "".join(_PART.findall(folded(name)))


def spellings_of(name: str) -> set[str]:
    """Return a name's letters in each rotation of its words: `analima` and `limaana`."""
    parts = _PART.findall(folded(name))
    return {"".join(parts[at:] + parts[:at]) for at in range(len(parts))}


def may_be_one_person(name: str, in_row: str) -> bool:
    """Return whether one name may be a shorter form of the other, or either is missing.

    A surname in common is not enough: `Bia Lima` is not `Ana Lima`, but `alima` may be.
    """
    left, missing = "".join(words_of(name)), []
    for word in sorted(words_of(in_row), key=len, reverse=True):
        if word in left:
            left = left.replace(word, " ", 1)
        else:
            missing.append(word)
    initials = {word[0] for word in missing}
    return not missing or set(left) <= {" ", *initials}
