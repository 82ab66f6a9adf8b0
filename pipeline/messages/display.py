"""Users' text, made safe to show."""

import re


def printable(text: str) -> str:
    """Spell out control characters, invisible ones, and bytes that were not UTF-8."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else _escaped(char) for char in text)


def printable_lines(text: str) -> str:
    """Like `printable`, but line breaks stay and tabs become spaces."""
    return "\n".join(printable(line.expandtabs(4)) for line in text.split("\n"))


def shortened(text: str, limit: int = 40) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def counted(count: int, noun: str) -> str:
    if count != 1:
        noun = noun[:-1] + "ies" if re.search("[^aeiou]y$", noun) else noun + "s"
    return f"{count} {noun}"


def singular(field: str) -> str:
    """What one item of a list is called: `draws` holds a draw."""
    name = field.replace("_", " ")
    return name[:-3] + "y" if name.endswith("ies") else name.removesuffix("s") or name


def byte_size(size: float) -> str:
    for unit in ("bytes", "KiB", "MiB"):
        if size < 1024:
            return f"{size:.4g} {unit}"
        size /= 1024
    return f"{size:.4g} GiB"


def _escaped(char: str) -> str:
    if "\udc80" <= char <= "\udcff":  # how Python holds an undecodable byte of a file name
        return f"\\x{ord(char) - 0xDC00:02x}"
    return char.encode("unicode_escape").decode()
