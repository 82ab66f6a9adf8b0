"""Reads file names as words, whatever their case, accents or Unicode form."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import takewhile

_LETTERS = re.compile(r"[^\W\d_]+")
BRACKETED_NUMBER = re.compile(r"\(\d+\)")
_COPY_NUMBER = re.compile(rf"(-\d+| ?{BRACKETED_NUMBER.pattern})$")  # main-1, main (2)


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


def folded(text: str) -> str:
    """Return `text` without accents or letter case, for comparing."""
    return unaccented(text).casefold()


def words_of(name: str) -> list[str]:
    """Return the runs of letters in `name`, without accents or letter case."""
    return _LETTERS.findall(folded(name))


def without_copy_number(stem: str) -> str:
    """Remove the number that marks a second copy, as in `main-1` or `main (2)`."""
    return _COPY_NUMBER.sub("", stem)


def common_start(sequences: Iterable[Sequence[str]]) -> list[str]:
    """Return the items, such as letters or parts of a name, with which all the sequences begin."""
    columns = zip(*sequences, strict=False)
    return [each[0] for each in takewhile(lambda column: len(set(column)) == 1, columns)]


def common_folders(paths: Iterable[str]) -> list[str]:
    """Return the folders, from the top, that hold all of these files."""
    return common_start(path.split("/")[:-1] for path in paths)
