"""Names a field's items in messages: `draws` holds draw 1, draw 2 and so on.

The built-in problems' words are translated in the message catalogs. A user's own stay as they were
written.
"""

import re

from pipeline.messages.text import Text, joined


def field_of(name: str) -> Text:
    """Return a field's name as words."""
    return Text(name.replace("_", " "))


def item_of(name: str, number: int) -> Text:
    """Return the name of one item of a field, such as "draw 2"."""
    return joined(" ", Text(_singular(name)), number)


def counted_items(name: str, count: int) -> Text:
    """Return a count of a field's items, such as "3 draws"."""
    one = _singular(name)
    many = one[:-1] + "ies" if re.search("[^aeiou]y$", one) else one + "s"
    return Text("{count} " + one, "{count} " + many, count=count)


def size_rule(count: int | str | None, size: int) -> Text:
    """Return the reason why `size` items are expected, such as "N is 3"."""
    if isinstance(count, str):
        return Text("{subject} is {value}", subject=count, value=size)
    return Text("there must be {size}", size=size)


def _singular(name: str) -> str:
    words = name.replace("_", " ")
    return words[:-3] + "y" if words.endswith("ies") else words.removesuffix("s") or words
