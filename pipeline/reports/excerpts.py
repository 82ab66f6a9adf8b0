"""Outputs with their whitespace made visible, for the page and for the feedback."""

from pipeline.checking.verdicts import Excerpt
from pipeline.messages.display import printable

POINTER = "▸"
_VISIBLE = str.maketrans({" ": "·", "\t": "→"})


def visible(text: str) -> str:
    return "¶\n".join(printable(line.translate(_VISIBLE)) for line in text.split("\n"))


def numbered(excerpt: Excerpt) -> tuple[str, str]:
    """The text before the first difference and the text from it on, with line numbers."""
    before, after = visible(excerpt.before).split("\n"), visible(excerpt.after).split("\n")
    if len(after) > 1 and not after[-1]:
        after.pop()
    width = len(str(excerpt.line + len(before) + len(after)))

    def with_numbers(lines: list[str], first: int) -> list[str]:
        return [f"{number:>{width}} │ {line}" for number, line in enumerate(lines, first)]

    below = with_numbers(after[1:], excerpt.line + len(before))
    return "\n".join(with_numbers(before, excerpt.line)), "\n".join([after[0], *below])
