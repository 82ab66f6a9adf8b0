"""The tokens that programs are compared by, and those of a source that has no syntax tree."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from pygments.token import Comment, Name, String, is_token_subtype

from pipeline.grader.syntax.lexers import lexer_for

_PIECE = re.compile(r"\w+|\S")
_PUNCTUATION = frozenset("(){}[],;")


class TokenKind(Enum):
    """What a token is, which decides whether its text is a part of the program's structure."""

    FIXED = auto()  # a keyword, a sign, a number, or a name from a library
    OWN_NAME = auto()
    STRING = auto()
    COMMENT = auto()


class Token(NamedTuple):
    kind: TokenKind
    text: str
    line: int


def lexed(text: str, language: str) -> Iterator[Token]:
    """Yield a source's tokens as Pygments reads them. With no lexer, every word is a name."""
    lexer = lexer_for(language)
    line = 1
    for _, type, value in lexer.get_tokens_unprocessed(f"{text}\n") if lexer else [(0, Name, text)]:
        if is_token_subtype(type, String):
            yield Token(TokenKind.STRING, value, line)
        elif is_token_subtype(type, Comment) and type is not Comment.Preproc:
            yield Token(TokenKind.COMMENT, value, line)
        else:
            is_name = is_token_subtype(type, Name) and type is not Name.Builtin
            yield from _pieces(value, line, has_own_names=is_name)
        line += value.count("\n")


def _pieces(text: str, first_line: int, has_own_names: bool) -> Iterator[Token]:
    for line, part in enumerate(text.split("\n"), first_line):
        for piece in _PIECE.findall(part):
            if piece not in _PUNCTUATION:
                is_own = has_own_names and piece.isidentifier()
                yield Token(TokenKind.OWN_NAME if is_own else TokenKind.FIXED, piece, line)
