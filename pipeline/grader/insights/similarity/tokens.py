"""Reduces a source to tokens that survive a disguise: no comments, layout or chosen names."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cache
from itertools import groupby
from typing import NamedTuple

from pygments.token import Comment, Name, String, _TokenType

from pipeline.grader.programs.lexers import lexer_for

_LAYOUT = {"{", "}", ";", "begin", "end"}  # which a formatter may add or move
_TYPES = {  # types and modifiers, which can be swapped or moved with no effect
    *("int", "long", "short", "float", "double", "char", "bool", "boolean", "void", "unsigned"),
    *("auto", "var", "let", "const", "final", "static", "public", "private"),
}
_SYNONYMS = {"while": "for", "do": "for", ">": "<"}
_IMPORT = re.compile(r"[ \t]*(?:#[ \t]*include|import|from[ \t].*[ \t]import|package|using|uses)\b")
_DECLARING = {"define", "function", "procedure", "struct"}
_WORD = re.compile(r"[^\W\d]\w*")
_PIECE = re.compile(r"\w+(?:\.\d+)?|\S")


class Kind(Enum):
    """What a token is, which decides whether its text counts in a comparison."""

    FIXED = auto()  # a keyword, a sign, a number, or a name from a library
    OWN_NAME = auto()
    STRING = auto()


class Token(NamedTuple):
    kind: Kind
    text: str
    line: int


class _Role(Enum):
    """The lexer's classification of a piece of text."""

    DEFINED_NAME = auto()  # of a function or a class, where it is defined
    NAME = auto()
    STRING = auto()
    MACRO = auto()  # which the lexer does not split
    IGNORED = auto()
    OTHER = auto()


_ROLES = {
    **dict.fromkeys([Name.Function, Name.Class], _Role.DEFINED_NAME),
    **dict.fromkeys([Comment, String.Doc], _Role.IGNORED),
    Name: _Role.NAME,
    String: _Role.STRING,
    Comment.Preproc: _Role.MACRO,
}


class _Lexeme(NamedTuple):
    role: _Role
    text: str
    line: int

    @property
    def is_name(self) -> bool:
        return self.role in (_Role.NAME, _Role.DEFINED_NAME)


class _Place(NamedTuple):
    """A lexeme with its two neighbours."""

    before: _Lexeme
    this: _Lexeme
    after: _Lexeme

    @property
    def is_definition(self) -> bool:
        """Return whether this is the name of a function, type or macro that is being defined."""
        is_declared = self.this.is_name and self.before.text in _DECLARING
        return is_declared or self.this.role is _Role.DEFINED_NAME

    @property
    def is_variable(self) -> bool:
        """Return whether this name is used as a variable.

        A library's names are only ever called, qualified, or used as types.
        """
        before, this, after = self
        if not this.is_name or before.text == ".":
            return this.is_name and after.text == "="
        is_a_type = after.is_name and after.line == this.line
        return after.text not in ("(", ".", ":", "<") and not is_a_type


def tokens_of(text: str, language: str) -> list[Token]:
    """Return a source's tokens, telling the program's own names from the library's."""
    lexemes = list(_lexemes(text, language))
    places = [
        _Place(*each)
        for each in zip(lexemes[:1] + lexemes, lexemes, lexemes[1:] + lexemes[-1:], strict=False)
    ]
    defined = {each.this.text for each in places if each.is_definition}
    own = defined | {each.this.text for each in places if each.is_variable}
    tokens: list[Token] = []
    for before, this, after in places:
        role, word, line = this
        if role is _Role.STRING:
            tokens.append(Token(Kind.STRING, "".join(filter(str.isalnum, word)).lower(), line))
        elif word not in _LAYOUT and word not in _TYPES:
            # A variable named `max` or `in` does not make `Math.max` or `System.in` an own name.
            is_of_library = before.text == "." and len(tokens) > 1 and _is_library(tokens[-2])
            is_own = this.is_name and word in (defined if after.text == "(" else own)
            tokens.append(
                Token(
                    Kind.OWN_NAME if is_own and not is_of_library else Kind.FIXED,
                    _SYNONYMS.get(word, word),
                    line,
                )
            )
    return tokens


def _lexemes(text: str, language: str) -> Iterator[_Lexeme]:
    """Yield a source's lexemes, less imports and comments. A string is always one lexeme."""
    text = "\n".join("" if _is_import(each) else each for each in text.split("\n"))
    lexer = lexer_for(language)
    found = lexer.get_tokens_unprocessed(text + "\n") if lexer else [(0, Comment.Preproc, text)]
    line = 1
    for role, run in groupby(found, key=lambda each: _role_of(each[1])):
        values = [value for _, _, value in run]
        if role is _Role.STRING:
            values = ["".join(values)]
        for value in values:
            if role is _Role.MACRO:
                yield from _pieces(value, line)
            elif role is not _Role.IGNORED and value.strip():
                yield _Lexeme(role, value.strip(), line)
            line += value.count("\n")


@cache
def _role_of(type: _TokenType) -> _Role:
    return next((_ROLES[each] for each in reversed(type.split()) if each in _ROLES), _Role.OTHER)


def _is_library(token: Token) -> bool:
    return token.kind is Kind.FIXED and token.text.isalpha() and token.text not in ("this", "self")


def _is_import(line: str) -> bool:
    """Return whether a line holds only an import, unlike a program joined into one line."""
    return bool(_IMPORT.match(line)) and not line.partition(";")[2].strip()


def _pieces(text: str, first_line: int) -> Iterator[_Lexeme]:
    for line, part in enumerate(text.split("\n"), first_line):
        for piece in _PIECE.findall(part):
            yield _Lexeme(_Role.NAME if _WORD.fullmatch(piece) else _Role.OTHER, piece, line)
