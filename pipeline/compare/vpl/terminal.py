"""Reads an output as a terminal shows it."""

from pipeline.compare.views import composed
from pipeline.reading.source import Source

LARGEST = 256 << 10  # bytes


def terminal_text(output: Source) -> bytes:
    """Return the last `LARGEST` bytes of an output, composed and without carriage returns."""
    return composed(without_returns(output.read(max(0, output.size - LARGEST), LARGEST)))


def without_returns(text: bytes) -> bytes:
    """Remove the carriage returns, or turn them into line feeds if the text has none."""
    return text.replace(b"\r", b"" if b"\n" in text else b"\n")


def joined_text(pieces: list[bytes]) -> str:
    """Return tokens as one string, for a message."""
    return b" ".join(pieces).decode(errors="replace")
