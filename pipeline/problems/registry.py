"""Loads the problems that are written in Python: built in, installed, or in the problems folder."""

import re
import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from functools import partial
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

from pipeline.errors import ProblemError
from pipeline.kit.problem import Problem, problem_error
from pipeline.messages.text import Text, all_of
from pipeline.problems import figurinhas, loteria, terraformacao
from pipeline.problems.loading import file_of, load_file, load_problems
from pipeline.reading.encoding import decoded
from pipeline.reading.names import folded

_ENTRY_POINT_GROUP = "contest_pipeline.problems"
_DECLARED_NAME = re.compile(r"""^\s+name = ["'](\w+)["']""", re.M)  # in a file that does not load


class Registry:
    """The Python problems, loaded once.

    A file that is broken, or takes a name that is in use, costs only its own problem: `by_word`
    then holds the fault under that name.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        self.problems: list[Problem[Any]] = []
        self.faults: list[str] = []
        self.files: dict[str, Path] = {}  # of the problems that came from the folder
        self.by_word: dict[str, Problem[Any] | ProblemError] = {}  # by folded name or alias
        for module in (loteria, terraformacao, figurinhas):
            self._add(module.__name__, partial(load_problems, module))
        self.built_in = list(self.problems)
        for entry in entry_points(group=_ENTRY_POINT_GROUP):
            self._add(entry.name, partial(_load_entry_point, entry))
        if folder:
            for path in sorted(folder.glob("[!_.]*.py")):
                self._add_file(path)

    def override(self, problem: Problem[Any]) -> None:
        """Register a problem that a script defined, in place of any other of its name."""
        self.files.pop(problem.name, None)
        self.by_word[folded(problem.name)] = problem

    def get(self, name: str) -> Problem[Any] | None:
        """Return the working problem that has exactly this name or alias."""
        found = self.by_word.get(folded(name))
        return found if isinstance(found, Problem) else None

    def is_built_in(self, problem: Problem[Any]) -> bool:
        return any(problem is each for each in self.built_in)

    def _add_file(self, path: Path) -> None:
        added = self._add(path.stem, partial(load_file, path))
        self.files.update({problem.name: path for problem in added})
        if not added:
            with suppress(OSError):
                for word in _DECLARED_NAME.findall(decoded(path.read_bytes())):
                    self.by_word.setdefault(folded(word), ProblemError(self.faults[-1]))

    def _add(self, origin: str, load: Callable[[], list[Problem[Any]]]) -> list[Problem[Any]]:
        try:
            with redirect_stdout(sys.stderr):  # a stray print() is not part of an answer
                problems = load()
        except (Exception, SystemExit) as cause:
            fault = problem_error(origin, cause)
            self.faults.append(str(fault))
            self.by_word.setdefault(
                folded(origin),
                ProblemError(Text("{origin} is broken: {fault}", origin=origin, fault=fault)),
            )
            return []
        for problem in problems:
            self.problems.append(problem)
            for word in dict.fromkeys(map(folded, (problem.name, *problem.aliases))):
                self._register(word, problem)
        return problems

    def _register(self, word: str, problem: Problem[Any]) -> None:
        rivals = [p for p in self.problems if word in map(folded, (p.name, *p.aliases))]
        self.by_word[word] = problem
        if len(rivals) > 1:
            clash = Text(
                "two problems are named {word}: {names}",
                word=word,
                names=all_of(*map(file_of, rivals)),
            )
            self.faults.append(clash)
            self.by_word[word] = ProblemError(clash)


def _load_entry_point(entry: EntryPoint) -> list[Problem[Any]]:
    return load_problems(entry.load())
