"""What the reader of each archive format yields, and raises."""

from collections.abc import Callable, Iterator
from typing import IO, NamedTuple

from pipeline.archives.tree import Folder, Link, Omitted
from pipeline.errors import UsageError

BLOCK_SIZE = 1 << 16
Content = Callable[[], Iterator[bytes]]  # to be called before the next member is asked for


class BadArchive(UsageError):
    """An archive is damaged, encrypted, in an unknown format or over a limit."""


class Member(NamedTuple):
    name: str
    content: Content | Folder | Link | Omitted


def blocks_of(stream: IO[bytes]) -> Iterator[bytes]:
    with stream:
        while block := stream.read(BLOCK_SIZE):
            yield block


def damaged(cause: object) -> BadArchive:
    return BadArchive(f"it is damaged ({cause})")


def encrypted() -> BadArchive:
    return BadArchive("it is encrypted; pack it again with no password")
