"""Every known problem, and which one a file belongs to."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout, suppress
from functools import partial
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from pipeline.errors import ProblemError, UsageError
from pipeline.kit.problem import Problem, failure_of
from pipeline.kit.solving import validate
from pipeline.messages.suggestions import suggestion
from pipeline.messages.text import Text, all_of, joined
from pipeline.problems import figurinhas, loteria, terraformacao
from pipeline.problems.loading import file_of, load_file, problems_in
from pipeline.reading.diagnostics import Rejected, error
from pipeline.reading.names import folded, words_of
from pipeline.reading.source import Source

ENTRY_POINT_GROUP = "contest_pipeline.problems"
_DECLARED_NAME = re.compile(r"""^\s+name = ["'](\w+)["']""", re.M)  # in a file that does not load
_GUESS_CONTENT_UP_TO = 4 << 20


class Registry:
    """A file that is broken, or takes a name that is in use, costs only its own problem."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        self.problems: list[Problem[Any]] = []
        self.faults: list[str] = []
        self.files: dict[str, Path] = {}  # of the problems that came from the folder
        self._by_word: dict[str, Problem[Any] | ProblemError] = {}
        for module in (loteria, terraformacao, figurinhas):
            self._add(module.__name__, partial(problems_in, module))
        self._built_in = list(self.problems)
        # `figurinha` counts only where no name is given exactly: a user's problem may have it.
        self._by_singular = {each.name.removesuffix("s"): each for each in self._built_in}
        for entry in entry_points(group=ENTRY_POINT_GROUP):
            self._add(entry.name, lambda entry=entry: problems_in(entry.load()))  # type: ignore[misc]
        for path in sorted(folder.glob("[!_.]*.py")) if folder else ():
            added = self._add(path.stem, partial(load_file, path))
            for word in () if added else _DECLARED_NAME.findall(_text_of(path)):
                self._by_word.setdefault(folded(word), ProblemError(self.faults[-1]))
            self.files.update({problem.name: path for problem in added})

    def override(self, problem: Problem[Any]) -> None:
        """A problem that a script defined takes its name from any other."""
        self.files.pop(problem.name, None)
        self._by_word[folded(problem.name)] = problem

    @property
    def words(self) -> list[str]:
        """All that can name a problem, a broken one too."""
        return list(self._by_word | self._by_singular)

    def is_taken(self, name: str) -> bool:
        return folded(name) in self._by_word

    def get(self, name: str) -> Problem[Any] | None:
        found = self._by_word.get(folded(name))
        return found if isinstance(found, Problem) else None

    def is_built_in(self, problem: Problem[Any]) -> bool:
        return any(problem is each for each in self._built_in)

    def named(self, name: str) -> Problem[Any]:
        found = self._by_word.get(folded(name)) or self._by_singular.get(folded(name))
        if found is None:
            said = Text("no problem is named {name!r}", name=name)
            raise UsageError(joined("; ", said, self._advice([folded(name)])))
        if isinstance(found, ProblemError):
            raise UsageError(str(found))
        return found

    def mentioned_in(self, path: str) -> list[Problem[Any]]:
        """The problems in the file's name, or else in the nearest folder that names any."""
        for names in (self._by_word, self._by_singular):
            for part in reversed(path.split("/")):
                found = [names[word] for word in words_of(part) if word in names]
                for each in found:
                    if isinstance(each, ProblemError):
                        raise each
                if found:
                    return list(
                        {id(each): each for each in found if isinstance(each, Problem)}.values()
                    )
        return []

    def of_file(self, path: str, source: Source) -> Problem[Any]:
        """Never a guess: a name with no problem, or with two, is rejected."""
        found = self.mentioned_in(path)
        if len(found) == 1:
            return found[0]
        fitting, content = list(self._fitting(source)), None
        if len(fitting) == 1:
            content = Text("the content is valid for {name}", name=fitting[0])
        if found:
            raise two_problems([each.name for each in found], content)
        advice = self._advice(words_of("/".join(path.split("/")[-2:])))
        message = joined("; ", Text("no problem has this name"), advice, content)
        hint = Text("put the problem's name in the name of the file, or of a folder above it")
        raise Rejected([error("unknown-problem", message, hint=hint)])

    def _add(self, origin: str, load: Callable[[], list[Problem[Any]]]) -> list[Problem[Any]]:
        try:
            with redirect_stdout(sys.stderr):  # a stray print() is not part of an answer
                problems = load()
        except (Exception, SystemExit) as cause:
            fault = failure_of(origin, cause)
            self.faults.append(str(fault))
            self._by_word.setdefault(
                folded(origin),
                ProblemError(Text("{origin} is broken: {fault}", origin=origin, fault=fault)),
            )
            return []
        for problem in problems:
            self.problems.append(problem)
            for word in dict.fromkeys(map(folded, (problem.name, *problem.aliases))):
                self._claim(word, problem)
        return problems

    def _claim(self, word: str, problem: Problem[Any]) -> None:
        rivals = [p for p in self.problems if word in map(folded, (p.name, *p.aliases))]
        self._by_word[word] = problem
        if len(rivals) > 1:
            clash = Text(
                "two problems are named {word}: {names}",
                word=word,
                names=all_of(*map(file_of, rivals)),
            )
            self.faults.append(clash)
            self._by_word[word] = ProblemError(clash)

    def _advice(self, words: list[str]) -> Text:
        names = ", ".join(sorted({each.name for each in self.problems}))
        return suggestion(words, self._by_word) or Text("the problems are {names}", names=names)

    def _fitting(self, source: Source) -> Iterator[str]:
        for problem in self.problems if source.size <= _GUESS_CONTENT_UP_TO else ():
            with suppress(Rejected, ProblemError):
                validate(problem, source)
                yield problem.name


def two_problems(names: list[str], more: str | None = None) -> Rejected:
    message = joined("; ", Text("the name mentions {names}", names=all_of(*names)), more)
    return Rejected([error("two-problems", message, hint=Text("keep one of them in the name"))])


def _text_of(path: Path) -> str:
    with suppress(OSError):
        return path.read_bytes().decode(errors="replace")
    return ""
