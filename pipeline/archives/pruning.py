"""What is left out of a tree unread: clutter, and what a build left behind."""

from collections.abc import Callable
from dataclasses import dataclass

from pipeline.reading.strays import is_clutter

BUILD_FOLDERS = {"build", "bin", "obj", "target", "dist", "debug", "release", "x64"}
_READ_THOUGH_HIDDEN = ".timelimit"  # of an ICPC package


@dataclass(frozen=True)
class Pruning:
    keeps_in_build: Callable[[str], bool] = lambda name: True  # is asked about each file there

    def cut_at(self, parts: list[str], may_hold_work: bool = False) -> str | None:
        """The name under which this entry is left out, if it is. A whole folder has one name.

        `may_hold_work` is for a folder whose files are yet to be seen.
        """
        for depth, part in enumerate(parts, 1):
            if is_clutter(part) and part != _READ_THOUGH_HIDDEN:
                return "/".join(parts[:depth])
        for depth, part in enumerate(parts[:-1], 1):
            if part.lower() in BUILD_FOLDERS and not may_hold_work:
                return (
                    None
                    if self.keeps_in_build("/".join(parts))
                    else "/".join([*parts[:depth], "…"])
                )
        return None
