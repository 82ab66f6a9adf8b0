"""An output as a terminal shows it."""

from pipeline.reading.source import Source

LARGEST = 256 << 10


def shown_in(output: Source) -> bytes:
    return without_returns(output.read(max(0, output.size - LARGEST), LARGEST))


def without_returns(text: bytes) -> bytes:
    """Carriage returns end its lines only if nothing else does."""
    return text.replace(b"\r", b"" if b"\n" in text else b"\n")


def as_text(pieces: list[bytes]) -> str:
    return b" ".join(pieces).decode(errors="replace")
