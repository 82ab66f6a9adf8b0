"""The results of release 1.1 that were wrong, and have been corrected on purpose."""

import re
from typing import NamedTuple


class Intended(NamedTuple):
    """One corrected result. `path` is a printed path or its start, and `*` stands for any text."""

    scenario: str
    path: str
    reason: str

    def covers(self, difference):
        """Return whether the difference lies at this entry's path or below it."""
        pattern = ".*".join(map(re.escape, self.path.split("*")))
        return re.match(rf"{pattern}($|[.\[])", difference.path) is not None


# An entry reads: Intended("class_in_folders", "graded.results.students[Ana]", "Why it changed.")
INTENDED: list[Intended] = []
