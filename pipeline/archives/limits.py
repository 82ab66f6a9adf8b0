"""How much may be unpacked."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ArchiveLimits:
    """For one owner: a student's archives together, or the teacher's archive."""

    entries: int
    size: int  # of what is really read, whatever the archive claims
    depth: int  # of archives within archives
