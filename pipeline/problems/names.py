"""Reads what a name says about exercises, ignoring case, accents, separators and leading zeros."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import NamedTuple

from pipeline.reading.names import folded, without_copy_number

_SURE_EXERCISE_WORD = re.compile(
    r"ex|exe|exer|exerc|exercicios?|exercises?|ejercicio|q|qst|quest|questao|question"
    r"|prob|problema?|atv|ativ|atividade|desafio"
)
# The words added here may instead number the groups of one exercise's tests.
_EXERCISE_WORD = re.compile(rf"{_SURE_EXERCISE_WORD.pattern}|e|p|pb|tarefa|task|item")
# A number after one of these counts lists or copies, not exercises.
_LIST_WORD = re.compile(
    r"l|listas?|list|lab|laboratorio|aula|semana|week|trabalho|trab|tp|prova|unidade|turma"
)
_VERSION_NOUN = re.compile(r"v|ver|versao|version|tentativa|try|rev")
_OTHER_NOUN = re.compile(rf"{_LIST_WORD.pattern}|{_VERSION_NOUN.pattern}|copia|copy")
_LATER_WORD = re.compile(r"final|nov[oa]|corrigid[oa]|new|ok")
_EARLIER_WORD = re.compile(r"antig[oa]|velh[oa]|old|backup|rascunho|draft")
_VERSION_WORD = re.compile(rf"{_LATER_WORD.pattern}|{_EARLIER_WORD.pattern}|copia|copy")
_WORD = re.compile(r"\d+|[^\W\d_]+")
_CAMEL_HUMP = re.compile(r"(?<=[^\W\dA-ZÀ-Þ_])(?=[A-ZÀ-Þ])")

Position = tuple[str, ...]
"""An exercise's place in its list: ("2",) for `questao2`, ("1", "a") for `ex1a`, ("b",) for `B`."""


class Word(NamedTuple):
    """A run of letters or of digits in a name, with its offsets there."""

    text: str  # folded; a number has no leading zeros
    start: int
    end: int

    @property
    def is_short(self) -> bool:
        """Whether it is a number or a single letter, which says little by itself."""
        return self.text.isdigit() or len(self.text) == 1


@dataclass(frozen=True)
class Name:
    """A file's stem, a folder's name or an exercise's. Make one with `name_of`."""

    written: str

    @cached_property
    def words(self) -> list[Word]:
        return list(_words_in(self.written))

    @cached_property
    def plain(self) -> str:
        """The name in a form that is equal for all of its spellings."""
        return _joined(self.words)

    @cached_property
    def is_only_a_position(self) -> bool:
        """Whether it has only numbers and single letters, as `2`, `B` and `1a` do."""
        return bool(self.words) and all(word.is_short for word in self.words)

    @cached_property
    def exercise_numbers(self) -> list[Position]:
        """The positions that follow a word such as `ex`."""
        return [tuple(word.text for word in run[1:]) for run in self._numbered_by(_EXERCISE_WORD)]

    @cached_property
    def positions(self) -> list[Position]:
        """Its exercise numbers, or the whole name if it is only a position."""
        found = self.exercise_numbers
        if not found and self.is_only_a_position and not any(self._numbered_by(_OTHER_NOUN)):
            return [tuple(word.text for word in self.words)]
        return found

    @cached_property
    def loose_numbers(self) -> list[str]:
        """The numbers and letters that no word explains, as in `main2` and `2_soma`."""
        counted = {word for run in self.numberings() for word in run}
        return [word.text for word in self.words if word.is_short and word not in counted]

    @property
    def is_like_an_exercise(self) -> bool:
        """Whether it looks like an exercise's name, as `ex1`, `questao2` and `A` do.

        A bare number or `sub_task_1` does not, since it more often names a group of tests.
        """
        starts_numbered = any(run[0] == self.words[0] for run in self.numberings())
        is_numbered = starts_numbered and any(self._numbered_by(_EXERCISE_WORD))
        return is_numbered or bool(re.fullmatch("[A-Z]", self.written))

    @property
    def is_plainly_an_exercise(self) -> bool:
        """Whether it is like `ex1`, and not like `p1` or `A`, which may be groups of tests."""
        return self.is_like_an_exercise and any(self._numbered_by(_SURE_EXERCISE_WORD))

    @property
    def is_like_a_list(self) -> bool:
        """Whether it opens with a word for a list of exercises, as `lista1` and `prova` do."""
        return bool(self.words and _LIST_WORD.fullmatch(self.words[0].text))

    @property
    def says_later(self) -> bool:
        """Whether it marks a later version of a file, as `ex1_final` and `ex1_v2` do."""
        numbers = [run[1].text for run in self._numbered_by(_VERSION_NOUN)]
        has_word = any(_LATER_WORD.fullmatch(word.text) for word in self.words)
        return has_word or any(each not in ("0", "1") for each in numbers)

    @property
    def says_earlier(self) -> bool:
        """Whether it marks a version that was left behind, as `ex1_antigo` does."""
        return any(_EARLIER_WORD.fullmatch(word.text) for word in self.words)

    @property
    def lists(self) -> list["Name"]:
        """The numbered lists that it mentions: `lista 2` for `ICC-Lista 2-3051`."""
        return [
            self._part(run[:2]) for run in self._numbered_by(_LIST_WORD) if run[0].text != "turma"
        ]

    @property
    def exercises(self) -> list["Name"]:
        """The numbered exercises that it mentions: `Atividade 2` for `ICC-Atividade 2-3051`."""
        return [self._part(run[:2]) for run in self._numbered_by(_EXERCISE_WORD)]

    @property
    def is_a_version(self) -> bool:
        """Whether it marks one of a file's versions, as `ex1_v1` and `ex1 - Copia` do."""
        return bool(self.version_words()) or any(self._numbered_by(_VERSION_NOUN))

    def mentions(self, other: "Name") -> bool:
        """Return whether it holds the other name. `A` and `2` count only at its start."""
        if not other.words:
            return False
        runs = self.runs_of(other)
        return any(not other.is_only_a_position or run[0] == self.words[0] for run in runs)

    def is_same_as(self, other: "Name") -> bool:
        """Return whether this is the other name, or that of a copy such as `ex1 (2)`."""
        return other.plain in (self.plain, name_of(without_copy_number(self.written)).plain)

    def runs_of(self, other: "Name") -> Iterator[list[Word]]:
        """Yield each run of its words that spells the other name."""
        for first in range(len(self.words)):
            for last in range(first, len(self.words)):
                spelt = _joined(run := self.words[first : last + 1])
                if spelt == other.plain:
                    yield run
                if not other.plain.startswith(spelt):
                    break

    def version_words(self) -> list[Word]:
        """Return the words, such as `final` or `old`, that mark a version of a file."""
        return [word for word in self.words if _VERSION_WORD.fullmatch(word.text)]

    def numberings(self) -> list[list[Word]]:
        """Return each run of words that numbers something: `ex 1 a`, `lista 2` or `v 3`."""
        return [
            *self._numbered_by(_EXERCISE_WORD),
            *(run[:2] for run in self._numbered_by(_OTHER_NOUN)),
        ]

    def _part(self, words: list[Word]) -> "Name":
        return name_of(self.written[words[0].start : words[-1].end])

    def _numbered_by(self, noun: re.Pattern[str]) -> Iterator[list[Word]]:
        """Yield each word that matches `noun`, with the numbers and letters that follow it."""
        for at, word in enumerate(self.words):
            if noun.fullmatch(word.text):
                count = list(takewhile(lambda each: each.is_short, self.words[at + 1 :]))
                # A letter counts only after a real word: `ex a`, but not `Ana P. S`.
                if count and (count[0].text.isdigit() or not word.is_short):
                    yield [word, *count]


@lru_cache(maxsize=4096)
def name_of(written: str) -> Name:
    """Return the `Name` of a string. It is cached, and so is all that is worked out from it."""
    return Name(written)


def _words_in(text: str) -> Iterator[Word]:
    for found in _WORD.finditer(text):
        start = found.start()
        for piece in _CAMEL_HUMP.split(found[0]):
            plain = re.sub(r"^0+(?=\d)", "", folded(piece))
            yield Word(plain, start, start + len(piece))
            start += len(piece)


def _joined(words: list[Word]) -> str:
    """Join words into one string. Numbers stay apart, so that `ex1_1` is not `ex11`."""
    return "".join(f"<{word.text}>" if word.text.isdigit() else word.text for word in words)
