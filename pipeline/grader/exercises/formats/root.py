"""What every loader is given: a package's files, with ways to read them and to report errors."""

import posixpath
from codecs import BOM_UTF8
from dataclasses import dataclass

from pipeline.archives.tree import File, Tree
from pipeline.errors import UsageError
from pipeline.grader.checking.setups import PLAIN, Setup
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.test_cases import TestCase
from pipeline.messages.display import byte_size, printable, shortened
from pipeline.messages.text import Text, joined
from pipeline.reading.encoding import decoded
from pipeline.reading.roles import pair_id_of
from pipeline.reading.source import open_source

_LARGEST_TEXT = 8 << 20


@dataclass(frozen=True)
class PackageRoot:
    """The folder at which a package starts. Its files are named from there."""

    tree: Tree
    folder: str  # within the test set
    label: str  # the name of the test set
    context: GradingContext

    def name_of(self, file: str) -> str:
        """Return a file's path within the test set."""
        return posixpath.join(self.folder, file)

    def test_name(self, name: str) -> str:
        """Return the name by which groups and results refer to one of the package's tests."""
        return printable(self.name_of(name))

    def shown(self, file: str = "") -> str:
        """Return a file's path as messages show it."""
        return printable("/".join(filter(None, [self.label, self.folder, file])))

    def test_case(
        self, name: str, input_file: str, answer_file: str | None, setup: Setup = PLAIN
    ) -> TestCase:
        """Return a test case made of two of the package's files."""
        given = self._as_on_linux(input_file)
        answer = self._as_on_linux(answer_file) if answer_file else None
        id = pair_id_of(f"{self.name_of(name)}.in")
        return TestCase(self.test_name(name), id, self.name_of(input_file), given, answer, setup)

    def data(self, file: str, largest: int = _LARGEST_TEXT) -> bytes:
        if file not in self.tree.files:
            raise self.fault(file, Text("there is no such file"))
        with open(self.tree.files[file], "rb") as stream:
            data = stream.read(largest + 1)
        if len(data) > largest:
            raise self.fault(file, Text("it has more than {size}", size=byte_size(largest)))
        return data

    def text(self, file: str) -> str:
        return decoded(self.data(file))

    def alone(self, file: str, name: str = "") -> Tree:
        """Return a tree of only this file, under `name` or else its own base name."""
        return Tree({name or posixpath.basename(file): File(self.tree.files[file])})

    def fault(self, file: str, why: str) -> UsageError:
        """Return the error to raise for a mistake in one file, or in the package if that is ""."""
        return UsageError(printable(joined(": ", self.shown(file), why)))

    def unsupported(self, file: str, rule: object) -> UsageError:
        """Return the error to raise for a feature of the format that we lack."""
        why = Text(
            "`{rule}` is a rule that is not supported, so nothing was graded",
            rule=shortened(str(rule), 100),
        )
        return self.fault(file, why)

    def _as_on_linux(self, file: str) -> str:
        """Return the path of the file, or of a copy of it without a BOM and CRLF line ends.

        A very large or binary file is left as it is.
        """
        path = self.tree.files[file]
        with open_source(path) as source:
            head = source.read(0, source.block_size)
            if source.size > _LARGEST_TEXT or not (head.startswith(BOM_UTF8) or b"\r\n" in head):
                return path
            text = source.read(0, source.size).removeprefix(BOM_UTF8)
        return path if b"\0" in head else self.context.scratch_file(text.replace(b"\r\n", b"\n"))
