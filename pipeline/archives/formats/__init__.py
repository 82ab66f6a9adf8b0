"""A reader for each kind of archive, with `detects(head)` and `members(path)`."""

from collections.abc import Iterator

from pipeline.archives.formats import others, tars, zips
from pipeline.archives.members import BadArchive, Member
from pipeline.messages.text import Text

_FORMATS = (zips, tars, others)


def members_of(path: str) -> Iterator[Member]:
    """Return an archive's members.

    The content decides the format, since students rename a RAR to .zip.
    """
    with open(path, "rb") as file:
        head = file.read(512)
    for reader in _FORMATS:
        if reader.detects(head):
            members: Iterator[Member] = reader.members(path)
            return members
    raise BadArchive(Text("it is damaged, or is not a zip, tar, 7z or RAR archive"))
