"""`Problem`: all that the pipeline knows about one exercise."""

import traceback
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import ValidationError

from pipeline.errors import ProblemError
from pipeline.kit.answer import Answer
from pipeline.kit.case import Case
from pipeline.messages.foreign import broken_rule
from pipeline.messages.text import Text, joined

CaseT = TypeVar("CaseT", bound=Case)


@dataclass(frozen=True)
class OneCase:
    """The input is a single case."""


@dataclass(frozen=True)
class UntilEnd:
    """Cases follow one another to the end of the file."""


@dataclass(frozen=True)
class ClosedBy:
    """Cases follow one another up to a terminator, such as `0 0 0`."""

    terminator: str


@dataclass(frozen=True)
class Counted:
    """The first value says how many cases follow."""

    at_most: int


class Sample(NamedTuple):
    input: str
    output: str


class Problem(ABC, Generic[CaseT]):
    """Subclass it, with the statement as the docstring."""

    name: str
    """The name has only letters. A file with this word in its name belongs to the problem."""
    aliases: Sequence[str] = ()
    schema: type[CaseT]
    cases: OneCase | UntilEnd | ClosedBy | Counted = OneCase()
    samples: Sequence[Sample] = ()
    heading: str = ""
    """A line above each case's answer, in which `{}` is the case's number."""
    blank_line_between_cases: bool = False
    tolerance: float | None = None
    """The absolute or relative error that is allowed in a decimal answer."""
    expected_constructs: Sequence[str] = ()
    """What the statement says to use, such as `recursion`. Feedback remarks where it is missing."""

    @abstractmethod
    def solve(self, case: CaseT) -> object:
        """Return the answer's line, or return or yield its lines. Each is written as by `print`.

        `bytes` are written as they are, line ends included.
        """

    def generate(self, random: Random) -> Iterable[tuple[str, CaseT | Sequence[CaseT]]]:
        """Yield each test's name and its case or cases. The samples are added for you."""
        return ()

    def check(self, case: CaseT, answer: Answer) -> str | None:
        """Read one case's answer, and return why it is wrong, or None if it is right.

        Define this only where several answers are right.
        """
        raise NotImplementedError

    def answer_size(self, case: CaseT) -> int:
        """Return how many bytes `solve` will write. Define this where answers can be huge."""
        raise NotImplementedError


def defines(problem: Problem[Any], method: str) -> bool:
    """Return whether the problem overrides this optional method of `Problem`."""
    return getattr(type(problem), method) is not getattr(Problem, method)


def problem_error(problem_name: str, cause: BaseException) -> ProblemError:
    """Turn an exception from a problem's code into an error that names the author's line."""
    if isinstance(cause, ProblemError):
        return cause
    what = joined(": ", type(cause).__name__, str(cause))
    if isinstance(cause, ValidationError):
        first = cause.errors()[0]
        what = Text(
            "invalid {schema}: {field}: {reason}",
            schema=cause.title,
            field=".".join(map(str, first["loc"])),
            reason=broken_rule(first),
        )
    if isinstance(cause, SyntaxError):
        return ProblemError(f"{cause.filename}:{cause.lineno}: SyntaxError: {cause.msg}")
    frames = traceback.extract_tb(cause.__traceback__)
    authors_files = [frame.filename for frame in frames if not _is_library_file(frame.filename)]
    if not authors_files:
        return ProblemError(Text("problem {name}: {what}", name=problem_name, what=what))
    line = [frame.lineno for frame in frames if frame.filename == authors_files[0]][-1]
    return ProblemError(joined(": ", f"{authors_files[0]}:{line}", what))


def _is_library_file(file: str) -> bool:
    path = Path(file)
    is_in_pipeline = path.is_relative_to(Path(__file__).parents[1])
    return is_in_pipeline or file.startswith("<") or "pydantic" in path.parts
