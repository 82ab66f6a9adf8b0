"""Tells what we wrote into a worksheet before from what a person typed.

Our comment ends with a seal, `[auto 7,50 #1a2b3c]`: the grade that we gave, and a hash of our
words. Moodle flattens a comment on the way back, so only its letters and digits are hashed.
"""

import hashlib
import html
import re
from statistics import fmean
from typing import NamedTuple

from pipeline.grader.reports.moodle.grades import GradeFormat

_SEAL = re.compile(r"\[auto\s(?P<grade>[^\[]{0,300}?)\s#(?P<hash>[0-9a-f]{6})\]")
_WORD = re.compile(r"\S+")
_EXPORTED_LINE_BREAK = "   "
_LONGEST_COMMENT = 20_000
# Version 1.0 wrote `Accepted; 25 of 25 tests accepted` with no seal, and ` | ` between exercises.
# These are its exact words, so they must not change when the translations do.
_OLD_VERDICTS = (
    "Accepted|Presentation error|Wrong answer|Nothing handed in|(?:Time|Memory|Output) limit"
    " exceeded|(?:Runtime|Compilation|Judge) error|Aceito|Resposta errada|Nada entregue"
    "|Erro d(?:e apresentação|e execução|e compilação|o corretor)|Tempo limite excedido"
    "|Limite de (?:memória|saída) excedido"
)
_OLD_TALLY = "([0-9]{1,9}) (?:of|de) ([1-9][0-9]{0,8}) (?:tests accepted|testes aceitos)"
_OLD_PART = re.compile(
    rf"(?:^'?| \| )(?:[^:|;]+: )?(?:{_OLD_VERDICTS}); {_OLD_TALLY}(?=$|;| \| |   )"
)


class Comment(NamedTuple):
    """A comment cell, split into what a person wrote and what we did."""

    before: str = ""  # a person's words, before and after ours
    after: str = ""
    has_ours: bool = False
    our_grade: str | None = None

    @property
    def is_personal(self) -> bool:
        """Return whether a person wrote the whole comment."""
        return bool(self.before) and not self.has_ours

    def renewed(self, ours: str, grade: str) -> str:
        """Return the cell with our part replaced by the plain text `ours` and a new seal.

        The text is escaped, since Moodle shows a comment as HTML and may garble a backslash.
        """
        words = _as_html(ours)
        seal = f"[auto {_as_html(grade) or '-'} #{_hash(ours)}]"
        return without_tags(" ".join(filter(None, [self.before, words, seal, self.after])))


def read_comment(cell: str, form: GradeFormat) -> Comment:
    """Split a comment cell into a person's words and our sealed part, with the grade we gave."""
    seals = list(_SEAL.finditer(cell))
    if not seals:
        score = _score_in_unsealed(cell)
        added = cell.partition(_EXPORTED_LINE_BREAK)[2].strip()
        return Comment(cell) if score is None else Comment("", added, True, form.written(score))
    seal = seals[-1]  # an earlier one may be a program's output, quoted
    text, after = cell[: seal.start()], cell[seal.end() :].strip()
    starts = (word.start() for word in _WORD.finditer(text[:_LONGEST_COMMENT]))
    # If our words were edited, they are the teacher's now.
    ours = next((start for start in starts if _has_hash(text[start:], seal["hash"])), len(text))
    return Comment(text[:ours].strip(), after, True, html.unescape(seal["grade"]).strip())


def fingerprint(id: str, comment: str) -> str:
    """Return the key under which the report folder remembers a grade that has no seal beside it."""
    return f"{id}#{_hash(comment)}"


def without_tags(comment: str) -> str:
    """Escape `<` and `>`: Moodle's export unescapes them, and its import takes them for HTML."""
    return comment.replace("<", "&lt;").replace(">", "&gt;")


def _score_in_unsealed(cell: str) -> float | None:
    """Return the score in a comment that version 1.0 wrote, or None if it is not such a comment."""
    if not _OLD_PART.match(cell):
        return None
    return fmean(100 * int(good) / int(total) for good, total in _OLD_PART.findall(cell))


def _as_html(text: str) -> str:
    return html.escape(text, quote=False).replace("\\", "&#92;")


def _has_hash(text: str, hash: str) -> bool:
    """Return whether the text has this hash, as plain text (from Moodle) or as HTML (our file)."""
    return hash in (_hash(text), _hash(html.unescape(text)))


def _hash(text: str) -> str:
    letters = "".join(char for char in text if char.isalnum())
    return hashlib.sha256(letters.encode()).hexdigest()[:6]
