"""The code inside a notebook or a web page."""

import json
import re
from html.parser import HTMLParser

_WRITE_FILE = re.compile(r"\s*%%(?:write)?file\s+(?:-a\s+)?(\S+)[^\n]*\n")
_MAGIC = re.compile(r"(?m)^([ \t]*)(?:%[A-Za-z]|![^=]).*$")
_BREAKING_TAGS = {"p", "div", "pre", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote"}
_UNSEEN_TAGS = {"head", "script", "style"}


def notebook_files(text: str, name: str) -> dict[str, str]:
    """The code cells in order, as the file `name`; and each file that a cell writes.

    A notebook that cannot be read has none.
    """
    try:
        cells = [each for each in json.loads(text)["cells"] if each["cell_type"] == "code"]
        sources = ["".join(cell["source"]) for cell in cells]
    except (ValueError, LookupError, TypeError, RecursionError):
        return {}
    files, code = {}, []
    for source in (each.encode(errors="replace").decode() for each in sources):
        if found := _WRITE_FILE.match(source):
            files[found[1].rpartition("/")[2]] = source[found.end() :]
        elif not source.lstrip().startswith("%%") and _MAGIC.sub("", source).strip():
            code.append(_MAGIC.sub(r"\1pass", source))
    return {name: "\n".join(code) + "\n", **files} if code else files


def page_text(page: str) -> str:
    """What a browser would show, with the spaces that were typed."""
    reader = _PageReader()
    try:
        reader.feed(page)
        reader.close()
    except AssertionError:  # how HTMLParser refuses a broken declaration
        return ""
    return reader.text.replace("\xa0", " ").replace("\u200b", "").strip("\n") + "\n"


class _PageReader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self._pieces: list[str] = []
        self._open: set[str] = set()

    @property
    def text(self) -> str:
        return "".join(self._pieces)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._open.add(tag)
        if tag == "br":
            self._pieces.append("\n")
        elif tag in _BREAKING_TAGS:
            self._end_line()

    def handle_endtag(self, tag: str) -> None:
        self._open.discard(tag)
        if tag in _BREAKING_TAGS:
            self._end_line()

    def handle_data(self, data: str) -> None:
        if self._open & _UNSEEN_TAGS:
            return
        if "pre" not in self._open and self._is_at_line_start():
            data = data.removeprefix("\n")  # editors write one after each <br> and </p>
        if data:
            self._pieces.append(data)

    def _end_line(self) -> None:
        if not self._is_at_line_start():
            self._pieces.append("\n")

    def _is_at_line_start(self) -> bool:
        return not self._pieces or self._pieces[-1].endswith("\n")
