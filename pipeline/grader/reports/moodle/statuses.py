"""Reads what a worksheet says of a participant, in English, Portuguese or Spanish."""

import re
from datetime import timedelta

from pipeline.grader.submissions.roster import SubmissionStatus
from pipeline.reading.names import folded

# Moodle's words in its packs en, pt_br, es and es_mx, without accents or letter case.
_WORDS = {
    "nothing": ("no submission", "nenhum envio", "sin entrega", "sin envio", "no entregado"),
    "sent": ("submitted", "draft", "enviad", "rascunho", "borrador"),
    "extension": ("extension", "prorrogacao", "plazo ampliado"),
    "late": ("late", "atrasado", "atrasada", "despues"),
    "no": ("no", "nao"),
}
_ANY = {meaning: f"(?:{'|'.join(words)})" for meaning, words in _WORDS.items()}
_SENT_NOTHING = re.compile(rf"{_ANY['nothing']}(?!.*{_ANY['extension']})|[- ]*$")
_SENT = re.compile(_ANY["sent"])
_LATE = re.compile(rf"(?:^| - )([^-]*) {_ANY['late']}\s*(?:-|$)")
_AMOUNT = re.compile(r"([0-9]{1,6}) *([a-z]+)")
_DAY = 24 * 3600
_SECONDS_BY_UNIT = {"y": 365 * _DAY, "a": 365 * _DAY, "d": _DAY, "h": 3600, "m": 60, "s": 1}


def is_no(text: str) -> bool:
    return folded(text) in _WORDS["no"]


def status_of(text: str) -> SubmissionStatus:
    """Return whether a Status cell says that nothing was sent.

    An empty cell counts as that: a worksheet with no statuses cannot contradict an absence.
    """
    return (
        SubmissionStatus.SENT_NOTHING
        if _SENT_NOTHING.match(folded(text))
        else SubmissionStatus.SENT_OR_MAY_SEND
    )


def delay_in(text: str) -> timedelta | None:
    """Return how late the work was, from a status such as `2 dias 3 horas atrasado`.

    Return None if the status does not say.
    """
    found = _LATE.search(folded(text))
    if found is None:
        return timedelta() if _SENT.match(folded(text)) else None
    amounts = _AMOUNT.findall(found[1])
    seconds = sum(int(count) * _SECONDS_BY_UNIT.get(unit[0], 0) for count, unit in amounts)
    return timedelta(seconds=seconds) or None
