"""What a message calls a field's items: `draws` holds draw 1, draw 2 and so on.

The built-in problems' words are in the catalogs. A user's own stay as they were written.
"""

import re

from pipeline.messages.text import Text, joined


def field_of(name: str) -> Text:
    return Text(name.replace("_", " "))


def item_of(name: str, number: int) -> Text:
    return joined(" ", Text(_singular(name)), number)


def counted_items(name: str, count: int) -> Text:
    one = _singular(name)
    many = one[:-1] + "ies" if re.search("[^aeiou]y$", one) else one + "s"
    return Text("{count} " + one, "{count} " + many, count=count)


def _singular(name: str) -> str:
    words = name.replace("_", " ")
    return words[:-3] + "y" if words.endswith("ies") else words.removesuffix("s") or words
