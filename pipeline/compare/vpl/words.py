"""The `words` comparison, which requires the output to end with the expected words.

It ignores punctuation and the case of ASCII letters.
"""

import re

from pipeline.compare.options import Comparison
from pipeline.compare.verdicts import Mismatch
from pipeline.compare.vpl.terminal import joined_text, terminal_text
from pipeline.messages.notes import note
from pipeline.reading.source import Source

_WORD = re.compile(rb"[0-9A-Za-z\x80-\xff]+")
_WORDS_SHOWN = 4


def compare(given: Source, expected: Source, got: Source, how: Comparison) -> Mismatch | None:
    wanted, found = (_WORD.findall(terminal_text(each)) for each in (expected, got))
    while wanted and found and wanted[-1].lower() == found[-1].lower():
        del wanted[-1], found[-1]
    if not wanted:
        return None
    return Mismatch(
        "WA",
        note(
            "last-words-differ",
            "the output must end with the expected words; read from the end, it has '{got}' in"
            " place of '{expected}'",
            expected=joined_text(wanted[-_WORDS_SHOWN:]),
            got=joined_text(found[-min(len(wanted), _WORDS_SHOWN) :]),
        ),
    )


def normalized(given: Source, expected: Source, got: Source, how: Comparison) -> list[bytes]:
    """Return the output's last words in lower case, as many as are expected."""
    wanted, found = (_WORD.findall(terminal_text(each).lower()) for each in (expected, got))
    return found[max(0, len(found) - len(wanted)) :]
