"""Delimits the parts of a text that a page styles: code, line numbers and links.

A delimiter is a private-use character before and after its part. `printable` escapes those in
users' text, so no user can write one. `script/elements.js` reads the same delimiters.
"""

import re

from markupsafe import Markup, escape

from pipeline.messages.text import Text
from pipeline.messages.translator import Translator

_CODE, _GUTTER, _LINK = "\ue000", "\ue001", "\ue002"
_ELEMENTS = {_CODE: r"<code>\1</code>", _GUTTER: r'<span class="gutter">\1</span>'}
_PLAIN = {ord(_CODE): "`", ord(_GUTTER): None}


class PageTranslator(Translator):
    """A translator that delimits as code what our own messages have between backticks."""

    def __call__(self, text: str | None) -> str:
        if isinstance(text, Text) and "`" in text:
            return self.filled(self.form_of(text).replace("`", _CODE), text)
        return super().__call__(text)


def gutter(text: str) -> str:
    """Delimit a line's number or a pointer, which is left out when an output is copied."""
    return f"{_GUTTER}{text}{_GUTTER}"


def link(label: str, student: int, exercise: int) -> str:
    """Delimit a name as a link to the result with these indexes."""
    return f"{_LINK}{student} {exercise} {label}{_LINK}"


def as_html(text: str) -> Markup:
    html = str(escape(text))
    for delimiter, element in _ELEMENTS.items():
        html = re.sub(f"{delimiter}([^{delimiter}]*){delimiter}", element, html)
    return Markup(html)


def as_plain(text: str) -> str:
    return text.translate(_PLAIN)
