"""Decides what is left out of a tree unread: clutter, and what a build left behind."""

from collections.abc import Callable
from dataclasses import dataclass

from pipeline.reading.strays import is_clutter

BUILD_FOLDERS = {"build", "bin", "obj", "target", "dist", "debug", "release", "x64"}
_READ_THOUGH_HIDDEN = ".timelimit"  # part of an ICPC package


@dataclass(frozen=True)
class Pruning:
    """The rule for what is left out of a tree: clutter, and some files of build folders."""

    keeps_in_build: Callable[[str], bool] = lambda name: True  # given such a file's name

    def cut_at(self, parts: list[str], may_hold_work: bool = False) -> str | None:
        """Return the name under which this entry is left out, or None if it is kept.

        All the entries of a folder that is left out share one name. Set `may_hold_work` for a
        folder whose files are yet to be seen, so that it is not left out as the output of a build.
        """
        for depth, part in enumerate(parts, 1):
            if is_clutter(part) and part != _READ_THOUGH_HIDDEN:
                return "/".join(parts[:depth])
        for depth, part in enumerate(parts[:-1], 1):
            if part.lower() in BUILD_FOLDERS and not may_hold_work:
                if self.keeps_in_build("/".join(parts)):
                    return None
                return "/".join([*parts[:depth], "…"])
        return None
