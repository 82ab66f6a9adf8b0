"""The blocks that an explanation is made of. The feedback and the report each render them."""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from pipeline.compare.verdicts import Excerpt, SourceLine
from pipeline.grader.reports.markup import gutter
from pipeline.messages.display import printable, printable_lines, shortened
from pipeline.messages.text import Text
from pipeline.messages.translator import Translator

_POINTER = "▸"
_VISIBLE = str.maketrans({" ": "·", "\t": "→"})


class Block(NamedTuple):
    """One piece of an explanation. A `pane` may stand beside others; a `listing` is full width.

    A `file` is a download: `rest` is its content, and `text` is what plain text shows instead.
    """

    kind: Literal["heading", "line", "aside", "pane", "listing", "diff", "file"]
    title: str
    text: str = ""
    marked: str = ""  # the first difference; it follows `text`, and `rest` follows it
    rest: str = ""

    def translated(self, say: Translator) -> "Block":
        return self._replace(title=say(self.title), text=say(self.text))


def heading(title: str) -> Block:
    return Block("heading", title)


def line(title: str, text: str) -> Block:
    return Block("line", title, text)


def aside(text: str) -> Block:
    return Block("aside", "", text)


def listing(title: str, text: str) -> Block:
    return Block("listing", title, printable_lines(text.rstrip("\n")))


def quoted(place: SourceLine, sources: Mapping[str, str]) -> Iterator[Block]:
    """Yield a line of one of these sources, if they have it."""
    lines = sources[place.file].split("\n") if place.file in sources else []
    if 1 <= place.line <= len(lines):
        yield listing(line_title(place), shortened(lines[place.line - 1].strip(), 200))


def line_title(place: SourceLine) -> Text:
    return Text("{file}, line {line}", file=printable(place.file), line=place.line)


def file(name: str, content: str, is_printed: bool) -> Block:
    shown = printable_lines(content.rstrip("\n")) if is_printed else ""
    return Block("file", name, shown, rest=content)


def pane(title: str, text: str) -> Block:
    return Block("pane", title, printable_lines(text.removesuffix("\n")) or Text("(empty)"))


def output_pane(
    title: str, excerpt: Excerpt, marks_difference: bool = False, shows_spaces: bool = False
) -> Block:
    """Return a pane that shows an output with numbered lines, and perhaps its first difference."""
    if not marks_difference and not excerpt.before and not excerpt.after:
        return pane(title, "")
    shown = _with_spaces if shows_spaces else printable_lines
    before, after = (shown(each).split("\n") for each in (excerpt.before, excerpt.after))
    width = len(str(excerpt.line + len(before) + len(after)))

    def numbered(lines: list[str], first: int) -> list[str]:
        return [gutter(f"{number:>{width}} │ ") + each for number, each in enumerate(lines, first)]

    if not after[-1] and len(after) > 1:
        after.pop()
    if not marks_difference and after == [""] and not before[-1]:
        before.pop()
    text = "\n".join(numbered(before, excerpt.line))
    rest = "\n".join([after[0], *numbered(after[1:], excerpt.line + len(before))])
    if not marks_difference:
        return Block("pane", title, text + rest)
    differing = after[0][:1] if shows_spaces else after[0].partition(" ")[0]
    return Block("pane", title, text, gutter(_POINTER) + differing, rest[len(differing) :])


def _with_spaces(text: str) -> str:
    return "¶\n".join(printable(each.translate(_VISIBLE)) for each in text.split("\n"))
