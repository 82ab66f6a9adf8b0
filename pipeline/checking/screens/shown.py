"""An output as a terminal shows it."""

from pipeline.reading.source import Source

LARGEST = 256 << 10


def shown_in(output: Source) -> bytes:
    """With no carriage returns. They end its lines only if nothing else does."""
    text = output.read(max(0, output.size - LARGEST), LARGEST)
    return text.replace(b"\r", b"" if b"\n" in text else b"\n")


def as_text(pieces: list[bytes]) -> str:
    return b" ".join(pieces).decode(errors="replace")
