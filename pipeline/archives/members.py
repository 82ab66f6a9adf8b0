"""The members that the reader of each archive format yields, and the errors that it raises."""

from collections.abc import Callable, Iterator
from typing import IO, NamedTuple

from pipeline.archives.tree import Folder, Link, Omitted
from pipeline.errors import UsageError
from pipeline.messages.text import Text

BLOCK_SIZE = 1 << 16
Content = Callable[[], Iterator[bytes]]  # must be read before the next member is asked for


class BadArchive(UsageError):
    """An archive is damaged, encrypted, in an unknown format or over a limit."""


class Damaged(BadArchive):
    """An archive, or one of its members, cannot be read to its end."""


class Member(NamedTuple):
    """One entry of an archive: a file with the means to read it, or any other node."""

    name: str
    content: Content | Folder | Link | Omitted


def blocks_of(stream: IO[bytes]) -> Iterator[bytes]:
    with stream:
        while block := stream.read(BLOCK_SIZE):
            yield block


def damaged(cause: object) -> Damaged:
    return Damaged(Text("it is damaged ({cause})", cause=cause))


def past_limit(rule: Text, setting: str) -> BadArchive:
    """Return the error for an exceeded limit, naming the setting that raises it."""
    return BadArchive(Text("{rule} (the setting {setting})", rule=rule, setting=setting))


def encrypted() -> BadArchive:
    return BadArchive(Text("it is encrypted; pack it again with no password"))
