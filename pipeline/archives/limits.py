"""The limits on how much may be unpacked."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ArchiveLimits:
    """The limits for one owner: a student's archives together, or the teacher's archive."""

    entries: int
    size: int  # bytes actually unpacked, whatever the archive claims
    depth: int  # levels of archives within archives
