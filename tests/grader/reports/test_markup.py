"""Our own backticks become code on a page, and a user's text cannot become anything."""

import pytest

from pipeline.grader.reports.markup import PageTranslator, as_html, as_plain, gutter
from pipeline.messages.display import printable
from pipeline.messages.text import Text, joined


@pytest.mark.parametrize("lang", ["en", "pt"])
def test_only_our_own_backticks_mark_code(lang):
    own = joined(": ", "`<b>`", Text("`//` drops the decimals: divide with `/`"))
    said = PageTranslator(lang)(own)
    assert as_html(said).startswith("`&lt;b&gt;`: <code>//</code> d")
    assert as_plain(said).startswith("`<b>`: `//` d")


def test_a_user_cannot_write_a_delimiter():
    assert "<span" in as_html(gutter("x")) and "<span" not in as_html(printable(gutter("x")))
