"""Suggests what a misspelt name may have meant."""

from collections.abc import Iterable

from pipeline.messages.text import Text

_CLOSE = 0.8  # `lotria` is that close to `loteria`; `teste` is not to `tenta`


def suggestion(written: Iterable[str], names: Iterable[str], prefix: str = "") -> Text | None:
    """Return a hint with the name closest to any of those written, or None if none is close.

    The `prefix`, which all of them have, is shown but not compared.
    """
    from difflib import SequenceMatcher

    words = [word.casefold() for word in written]

    def likeness(name: str) -> float:
        ratios = (SequenceMatcher(None, word, name.casefold()).ratio() for word in words)
        return max(ratios, default=0)

    closest = max(names, key=likeness, default="")
    if likeness(closest) < _CLOSE:
        return None
    return Text("the closest is {name}", name=prefix + closest)


def close_or_all(written: str, names: list[str]) -> Text:
    """Return a hint with the closest name, or with all the names if none is close."""
    return suggestion([written], names) or Text("there are {names}", names=", ".join(names))
