"""What is left out of a tree unread: clutter, and what a build left behind."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from pipeline.reading.strays import is_clutter

_BUILD_FOLDER = re.compile(r"build|bin|obj|target|dist|debug|release|x64", re.IGNORECASE)


@dataclass(frozen=True)
class Pruning:
    is_work: Callable[[str], bool] = lambda name: True  # which files a build folder keeps

    def cut_at(self, parts: list[str], may_hold_work: bool = False) -> str | None:
        """The name under which this entry is left out, if it is. A whole folder has one name.

        `may_hold_work` is for a folder whose files are yet to be seen.
        """
        for depth, part in enumerate(parts, 1):
            if is_clutter(part):
                return "/".join(parts[:depth])
        for depth, part in enumerate(parts[:-1], 1):
            if _BUILD_FOLDER.fullmatch(part) and not may_hold_work:
                return None if self.is_work("/".join(parts)) else "/".join([*parts[:depth], "…"])
        return None
