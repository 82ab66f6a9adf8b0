"""Recognises files that are not text, so that a refusal can say what they are."""

from pipeline.reading.encoding import wide_encoding
from pipeline.reading.source import Source

_SAMPLE = 64 * 1024
_SIGNATURES = {
    b"%PDF-": "a PDF document",
    b"{\\rtf": "an RTF document",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF87a": "a GIF image",
    b"GIF89a": "a GIF image",
    b"\x1f\x8b": "a gzip archive",
    b"Rar!\x1a": "a RAR archive",
    b"7z\xbc\xaf": "a 7-Zip archive",
    b"\x7fELF": "a compiled program",
}
_ZIP_PARTS = {
    b"word/document": "a Word document",
    b"xl/workbook": "an Excel workbook",
    b"opendocument.text": "an OpenDocument text",
    b"opendocument.spreadsheet": "an OpenDocument spreadsheet",
}
_OLE_STREAMS = {
    "WordDocument".encode("utf-16-le"): "a Word document",
    "Workbook".encode("utf-16-le"): "an Excel workbook",
}
_CONTAINERS = {
    b"PK\x03\x04": (_ZIP_PARTS, "a zip archive"),
    b"\xd0\xcf\x11\xe0": (_OLE_STREAMS, "a Word or Excel file"),
}


def binary_kind(source: Source) -> str | None:
    """What the file is, as in "a PDF document", or None if it is text."""
    head = source.read(0, 4096)
    for signature, kind in _SIGNATURES.items():
        if head.startswith(signature):
            return kind
    if container := _CONTAINERS.get(head[:4]):
        parts, otherwise = container
        ends = source.read(0, _SAMPLE) + source.read(max(0, source.size - _SAMPLE), _SAMPLE)
        return next((kind for part, kind in parts.items() if part in ends), otherwise)
    if b"\0" in head and not wide_encoding(head):
        return "a binary file"
    return None
