"""Finds the keywords, strings and so on in a source, for the report page to colour."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from pygments.token import Comment, Keyword, Name, Number, String, _TokenType

from pipeline.grader.syntax.lexers import lexer_for
from pipeline.pool.local import Lost, limit_cpu, map_in_batches

_CPU_SECONDS = 2  # a lexer's patterns can take far longer on some texts, which then stay plain
_STYLES = {  # each letter is a class in report.css
    **dict.fromkeys([Comment.Preproc, Comment.PreprocFile], "p"),
    **dict.fromkeys([Name.Function, Name.Class, Name.Builtin], "f"),
    Comment: "c",
    Keyword: "k",
    String: "s",
    Number: "n",
}


class HighlightedCode(NamedTuple):
    """A source to highlight."""

    language: str
    text: str


def styles_of(sources: Sequence[HighlightedCode], workers: int) -> list[str]:
    """Return each source's styles as a string of runs, such as `3k1_4f`.

    A run is a length in characters, followed by a letter for its style, or `_` for none.
    """
    for language in {each.language for each in sources}:
        lexer_for(language)  # load it once, before the workers are forked

    found = dict(map_in_batches(_runs, list(sources), workers))
    return ["" if isinstance(runs := found[each], Lost) else runs for each in sources]


def _runs(source: HighlightedCode) -> str:
    limit_cpu(_CPU_SECONDS)
    lexer = lexer_for(source.language)
    if lexer is None:
        return "0_"  # the page leaves plain whatever the runs do not cover
    runs, style, length = [], "_", 0
    for _, token, text in lexer.get_tokens_unprocessed(source.text + "\n"):
        if _style(token) != style and not text.isspace():
            runs.append(f"{length}{style}")
            style, length = _style(token), 0
        length += len(text)
    return "".join([*runs, f"{length}{style}"])


@cache
def _style(token: _TokenType) -> str:
    return next((_STYLES[kind] for kind in reversed(token.split()) if kind in _STYLES), "_")
