"""Recognises files that are not text, so that a refusal can say what they are."""

from typing import NamedTuple

from pipeline.messages.text import Text
from pipeline.reading.encoding import evident_encoding
from pipeline.reading.source import Source


class _Container(NamedTuple):
    kinds: dict[bytes, Text]  # by the name of a part that it holds
    default: Text


COMPILED, UNKNOWN_BINARY = Text("a compiled program"), Text("a binary file")
PDF, PNG = Text("a PDF document"), Text("a PNG image")
JPEG, GIF = Text("a JPEG image"), Text("a GIF image")
_SAMPLE = 64 * 1024
_SIGNATURES = {
    b"%PDF-": PDF,
    b"{\\rtf": Text("an RTF document"),
    b"\x89PNG": PNG,
    b"\xff\xd8\xff": JPEG,
    b"GIF87a": GIF,
    b"GIF89a": GIF,
    b"\x1f\x8b": Text("a gzip archive"),
    b"Rar!\x1a": Text("a RAR archive"),
    b"7z\xbc\xaf": Text("a 7-Zip archive"),
    b"\x7fELF": COMPILED,
}
_ZIP_PARTS = {
    b"word/document": Text("a Word document"),
    b"xl/workbook": Text("an Excel workbook"),
    b"opendocument.text": Text("an OpenDocument text"),
    b"opendocument.spreadsheet": Text("an OpenDocument spreadsheet"),
}
_OLE_STREAMS = {
    "WordDocument".encode("utf-16-le"): Text("a Word document"),
    "Workbook".encode("utf-16-le"): Text("an Excel workbook"),
}
_CONTAINERS = {
    b"PK\x03\x04": _Container(_ZIP_PARTS, Text("a zip archive")),
    b"\xd0\xcf\x11\xe0": _Container(_OLE_STREAMS, Text("a Word or Excel file")),
}


def binary_kind(source: Source) -> str | None:
    """Return what kind of file this is, such as "a PDF document", or None if it is text."""
    head = source.read(0, 4096)
    for signature, kind in _SIGNATURES.items():
        if head.startswith(signature):
            return kind
    if container := _CONTAINERS.get(head[:4]):
        ends = source.read(0, _SAMPLE) + source.read(max(0, source.size - _SAMPLE), _SAMPLE)
        kinds = (kind for part, kind in container.kinds.items() if part in ends)
        return next(kinds, container.default)
    if b"\0" not in head:
        return None
    encoding = evident_encoding(source)
    return None if encoding and encoding.is_wide else UNKNOWN_BINARY
