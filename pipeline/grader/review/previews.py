"""Says how the page may show a student's file. Its content decides, and never its name."""

import re
from typing import Any

from pipeline.grader.programs.sources import LARGEST_PROGRAM
from pipeline.messages.display import printable_lines, shortened
from pipeline.messages.text import Text
from pipeline.messages.translator import Translator
from pipeline.reading.encoding import decoded
from pipeline.reading.filetypes import GIF, JPEG, PDF, PNG, binary_kind
from pipeline.reading.source import Source

# None of these can run a script in the page. HTML and SVG can, so they are shown as text.
_MEDIA_TYPES: dict[str | None, str] = {
    PDF: "application/pdf",
    PNG: "image/png",
    JPEG: "image/jpeg",
    GIF: "image/gif",
}
_WEBP = re.compile(rb"(?s)RIFF....WEBP")  # `binary_kind` has no name for it
_LONGEST_SHOWN = 100_000


def preview_of(content: bytes, say: Translator) -> dict[str, Any]:
    """Return the file's media type; or its text, to edit and to show; or what kind it is."""
    kind = binary_kind(Source(content))
    if media_type := "image/webp" if _WEBP.match(content) else _MEDIA_TYPES.get(kind):
        return {"type": media_type}
    if kind or len(content) > LARGEST_PROGRAM:
        kind = kind or Text("a long text")
        return {"remark": say(Text("This is {kind}. Download it to open it.", kind=kind))}
    text = decoded(content)
    return {"text": text, "shown": printable_lines(shortened(text, _LONGEST_SHOWN))}
