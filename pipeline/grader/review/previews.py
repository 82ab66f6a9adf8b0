"""Says how the page may show a student's file. Its content decides, and never its name."""

import re
from typing import Any

from pipeline.grader.programs.sources import LARGEST_PROGRAM
from pipeline.messages.display import printable_lines, shortened
from pipeline.messages.text import Text
from pipeline.messages.translator import Translator
from pipeline.reading.encoding import decoded
from pipeline.reading.filetypes import binary_kind
from pipeline.reading.source import Source

# None of these can hold a script of the page's. HTML and SVG are text, and are shown as text.
_MEDIA_TYPES = {
    rb"%PDF-": "application/pdf",
    rb"\x89PNG": "image/png",
    rb"\xff\xd8\xff": "image/jpeg",
    rb"GIF8[79]a": "image/gif",
    rb"(?s)RIFF....WEBP": "image/webp",
}
_LONGEST_SHOWN = 100_000


def preview_of(content: bytes, say: Translator) -> dict[str, Any]:
    """Return the file's media type; or its text, to edit and to show; or what kind it is."""
    for signature, media_type in _MEDIA_TYPES.items():
        if re.match(signature, content):
            return {"type": media_type}
    if kind := binary_kind(Source(content)):
        return {"remark": say(Text("This is {kind}. Download it to open it.", kind=kind))}
    if len(content) > LARGEST_PROGRAM:
        return {
            "remark": say(Text("This is {kind}. Download it to open it.", kind=Text("a long text")))
        }
    text = decoded(content)
    return {"text": text, "shown": printable_lines(shortened(text, _LONGEST_SHOWN))}
