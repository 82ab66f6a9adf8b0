"""Tells which segments of a text are prompts.

A prompt is a clause that ends in `:` or `?`, or a request: one that opens with a verb such as
`digite`. A request may also end in `>`, or be open, with nothing to mark where it ends.
"""

import re
from collections.abc import Container, Iterator
from typing import NamedTuple

from pipeline.reading.names import folded, unaccented

WORD = re.compile(r"[^\W\d_]+")
_VERB = (
    r"[^\S\n]*+(?i:(?:(?:please|now|por favor|agora),? ++)?"
    r"(?:digite|informe|entre com|insira|introduza|escreva|enter|type))\b"
)
_REQUEST = re.compile(_VERB)
_CLAUSE = re.compile(
    # The `>` of `Digite n > 0:` does not end the request.
    rf"{_VERB}(?:[^\n:?.!>]++|[.!](?!\s))*>++(?!=? *+[0-9][^\n>:]*+:)"
    # Any other clause ends at a line's end, at a sentence's, or at a colon that is not in a time.
    r"|(?:[^\n:?.!]++|[.!](?!\s)|(?<=[0-9]):(?=[0-9][0-9]\b(?!\s*[^\W\d])))*[\s\S]?"
)
# A range or a choice that a request offers, as in `from 1 to 10` or `odd or even`, is no answer.
_OFFER = re.compile(
    r"\b(?:de -?\d+ (?:a|ate)|entre -?\d+ e|from -?\d+ to|between -?\d+ and) -?\d+"
    r"|\(\d+ ?(?:-|a|to) ?\d+\)|(?:\b(?:ou|or) (?:nao |not )?|(?<=[a-z])/)[a-z]+",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"\b(?:[A-Z][a-z]|[AO] [a-z])|(?<!\S)-?[0-9][0-9.,]*+ (?:is|eh?) [a-z]")
_WHETHER = ("se", "if", "whether")
_COLOUR = re.compile(r"\x1b\[[0-9;:]*+m")
_SCREEN_COMMAND = re.compile(r"\x1b(?:\[[0-?]*+[@-~]|c)")


class Segment(NamedTuple):
    """A stretch of a text that is either a prompt or not."""

    text: str
    is_prompt: bool


def uncoloured(text: str) -> str:
    """Return a text without a terminal's colours."""
    return _COLOUR.sub("", text)


def segments_of(text: str) -> Iterator[Segment]:
    """Yield a text in segments, without accents. An open request takes all its clause's words."""
    for clause in _clauses_of(text):
        if _is_open_request(clause):
            end = max(each.end() for kind in (WORD, _OFFER) for each in kind.finditer(clause))
            yield Segment(clause[:end], is_prompt=True)
            yield Segment(clause[end:], is_prompt=False)
        elif _is_closed(clause) and (word := WORD.search(clause)):
            yield Segment(clause[: word.start()], is_prompt=False)
            yield Segment(clause[word.start() :], is_prompt=True)
        else:
            yield Segment(clause, is_prompt=False)


def phrase_of(text: str) -> str:
    """Return a text without case or accents and with single spaces, to compare it with others."""
    return " ".join(folded(text).split())


def is_closed_request(clause: str) -> bool:
    return bool(_REQUEST.match(clause)) and _is_closed(clause)


def with_requests_closed(
    text: str, answers: Container[str] = (), known: Container[str] = ()
) -> str:
    """Return a text with a colon wherever an answer seems to follow an open request on its line.

    `answers` are the words that an answer may have. A `known` phrase is left whole.
    """
    clauses = []
    for clause in _clauses_of(text):
        may_hold_answer = _is_open_request(clause) and phrase_of(clause) not in known
        if may_hold_answer and (start := _start_of_answer(clause, answers)):
            clause = f"{clause[:start]}: {clause[start:]}"
        clauses.append(clause)
    return "".join(clauses)


def _clauses_of(text: str) -> list[str]:
    return _CLAUSE.findall(unaccented(_SCREEN_COMMAND.sub("\n", uncoloured(text))))


def _is_closed(clause: str) -> bool:
    return clause.endswith((":", "?", ">") if _REQUEST.match(clause) else (":", "?"))


def _is_open_request(clause: str) -> bool:
    return bool(_REQUEST.match(clause)) and not _is_closed(clause)


def _start_of_answer(request: str, answers: Container[str]) -> int | None:
    """Return where a new sentence or an answer's word follows what is asked for, or None."""
    words = list(WORD.finditer(_REQUEST.sub(_blanked, request, count=1)))
    if not words:
        return None
    asked = [words[0], *_OFFER.finditer(request)]
    candidates = [each for each in words if each[0].casefold() in answers]
    # In `Digite n para saber se e primo`, the first such word is still the question's.
    if whether := next((each for each in words if each[0].casefold() in _WHETHER), None):
        asked += [each for each in candidates if each.start() > whether.start()][:1]
    end = max(each.end() for each in asked)
    starts = [each.start() for each in candidates if each.start() >= end]
    if sentence := _SENTENCE.search(request, end):
        return min([sentence.start(), *starts])
    return starts[0] if starts and words[-1] is candidates[-1] else None


def _blanked(found: re.Match[str]) -> str:
    return " " * len(found[0])
