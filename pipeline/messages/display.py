"""Makes users' text safe and short enough to show."""

import textwrap

from pipeline.messages.text import Text


def printable(text: str) -> str:
    """Spell out control characters, invisible ones, and bytes that were not UTF-8."""
    if text.isprintable():
        return text
    if isinstance(text, Text):
        return text.with_strings(printable)
    return "".join(char if char.isprintable() else _escaped(char) for char in text)


def printable_lines(text: str) -> str:
    """Escape text as `printable` does, but keep line breaks and turn tabs into spaces."""
    return "\n".join(printable(line.expandtabs(4)) for line in text.split("\n"))


def shortened(text: str, limit: int = 40) -> str:
    """Return the text cut to `limit` characters, with an ellipsis if it was cut."""
    return text if len(text) <= limit else text[: limit - 1] + "…"


def wrapped(line: str, width: int, hang: int = 2) -> list[str]:
    """Wrap a line, only between words, indenting the later lines by `hang` more spaces."""
    if len(line) <= width:
        return [line]
    margin = " " * (len(line) - len(line.lstrip(" ")) + hang)
    return textwrap.wrap(
        line, width, subsequent_indent=margin, break_long_words=False, break_on_hyphens=False
    )


def byte_size(size: float) -> Text:
    """Return a number of bytes in a readable unit, such as "1.5 MiB"."""
    for unit in ("bytes", "KiB", "MiB", "GiB"):
        if size < 1024 or unit == "GiB":
            break
        size /= 1024
    return Text("{size} {unit}", size=float(f"{size:.4g}"), unit=unit)


def _escaped(char: str) -> str:
    if "\udc80" <= char <= "\udcff":  # how Python holds an undecodable byte of a file name
        return f"\\x{ord(char) - 0xDC00:02x}"
    return char.encode("unicode_escape").decode()
