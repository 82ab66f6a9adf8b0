"""Extracts the code from a Jupyter notebook or a web page."""

import html
import json
import re

_WRITE_FILE = re.compile(r"\s*%%(?:write)?file\s+(?:-a\s+)?(\S++)[^\n]*+\n")
_TIMED = re.compile(r"\A\s*%%(?:time|capture)\b")
_MAGIC = re.compile(r"(?m)^([ \t]*)(?:%[A-Za-z]|![^=]).*$")
_TAG = re.compile(r"<(?:(/?)([A-Za-z][A-Za-z0-9]*+)|!)[^<>]*+>")
_HUGE_ENTITY = re.compile(r"&(?=#[0-9]{9})")
_BREAKING_TAGS = {"p", "div", "pre", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote"}
_UNSEEN_TAGS = {"head", "script", "style"}


def notebook_files(text: str, name: str) -> dict[str, str]:
    """Return a notebook's code cells, joined as the file `name`, and each file that a cell writes.

    Return no files if the notebook cannot be read.
    """
    try:
        cells = [each for each in json.loads(text)["cells"] if each["cell_type"] == "code"]
        sources = ["".join(cell["source"]) for cell in cells]
    except (ValueError, LookupError, TypeError, RecursionError):
        return {}
    files, code = {}, []
    for cell in sources:
        source = _TIMED.sub("#", cell.encode(errors="replace").decode())
        if found := _WRITE_FILE.match(source):
            files[found[1].rpartition("/")[2]] = source[found.end() :]
        elif not source.lstrip().startswith("%%") and _MAGIC.sub("", source).strip():
            code.append(_MAGIC.sub(r"\1pass", source))
    return {name: "\n".join(code) + "\n", **files} if code else files


def page_text(page: str) -> str:
    """Return the text that a browser would show, keeping the spaces that were typed.

    A pattern is enough for the regular HTML that an editor writes, whereas `html.parser` takes
    quadratic time on some malformed HTML.
    """
    pieces, position = ["\n"], 0
    open_tags: set[str] = set()
    for tag in _TAG.finditer(page + "<p>"):
        text, position = page[position : tag.start()], tag.end()
        if "pre" not in open_tags and pieces[-1].endswith("\n"):
            text = text.removeprefix("\n")  # editors write one after each <br> and </p>
        if text and not open_tags & _UNSEEN_TAGS:
            pieces.append(html.unescape(_HUGE_ENTITY.sub("&amp;", text)) or " ")
        name, is_closing = (tag[2] or "").lower(), bool(tag[1])
        if name == "br" or (name in _BREAKING_TAGS and not pieces[-1].endswith("\n")):
            pieces.append("\n")
        if is_closing:
            open_tags.discard(name)
        else:
            open_tags.add(name)
    return "".join(pieces).replace("\xa0", " ").replace("\u200b", "").strip("\n") + "\n"
