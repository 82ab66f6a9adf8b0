"""`Case`, the schema of one test case, and `Reader`, with which it states its layout."""

from abc import ABC, abstractmethod
from typing import Any

from pydantic import BaseModel, ConfigDict

Count = int | str
"""A number, or the name of a field that was already read."""


class Reader(ABC):
    """The calls with which a case's `read` method states the layout of its input.

    Each call names fields of the case and stands for lines of the statement. The same calls parse
    an input, write a generated test and shrink a counterexample, so a `read` method should do
    nothing else.
    """

    @abstractmethod
    def values(self, *names: str, same_line: bool = False) -> Any:
        """Read a line of single values. Return the value, or a tuple if there are several."""

    @abstractmethod
    def row(self, name: str, count: Count | None = None, *, same_line: bool = False) -> None:
        """Read a line of `count` values into a list. With no count, read all that the line has."""

    @abstractmethod
    def rows(self, name: str, count: Count | None = None, width: Count | None = None) -> None:
        """Read `count` lines into a list. With no count, read to the end of the file.

        An item is a single value, a tuple, a list of `width` values, or another `Case`.
        """

    @abstractmethod
    def line(self, name: str, *, same_line: bool = False, keep_blank: bool = False) -> str:
        """Read and return a whole line of text. Blank lines are skipped, unless `keep_blank`."""

    @abstractmethod
    def lines(self, name: str, count: Count | None = None, *, keep_blank: bool = False) -> None:
        """Read `count` whole lines of text into a list; with no count, to the end of the file."""


class Case(BaseModel):
    """One test case. Its fields hold every bound and rule, in the order of the input."""

    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)

    @classmethod
    def read(cls, reader: Reader) -> None:
        """State how the case is laid out. By default, all of its fields are on one line."""
        reader.values(*cls.model_fields)
