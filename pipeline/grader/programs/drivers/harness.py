"""The tests that call a student's code, and that are built together with it."""

import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pipeline.grader.programs.sources import SourceFile
from pipeline.grader.sandbox.program import WORKING_FILES
from pipeline.grader.sandbox.versions import Version

TESTS = "exercise"  # the folder of a build that has the unit tests and their data


@dataclass(frozen=True, eq=False, kw_only=True)
class Harness:
    """The tests of one build, around which the pipeline writes a driver."""

    callers: Sequence[SourceFile]  # all the tests as one source, for each language allowed
    tests: tuple[str, ...] = ()  # their names
    is_hidden: bool = False


@dataclass(frozen=True, eq=False, kw_only=True)
class CodeTests(Harness):
    """Tests whose inputs are statements."""

    statements: Mapping[int, str]  # by the number that selects each


@dataclass(frozen=True)
class CompiledRunner:
    """The class files of our JUnit runner, and the version of Java that compiled them."""

    version: Version | None = None
    files: dict[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True, eq=False, kw_only=True)
class UnitTests(Harness):
    """The teacher's pytest, unittest or JUnit files."""

    files: Mapping[str, str]  # the text of each, and of the sources that they need, by its path
    data: Mapping[str, bytes] = field(default_factory=dict)  # the other files that they need
    runner: CompiledRunner = field(default_factory=CompiledRunner)


def data_files(harness: UnitTests) -> dict[str, bytes]:
    """Return the tests' data by its paths in a build: beside them, and in the working folder."""
    files = {f"{TESTS}/{path}": content for path, content in harness.data.items()}
    starts = ["", *(posixpath.dirname(path) + "/" for path in harness.files)]
    for path, content in harness.data.items():
        if not path.endswith(".jar"):
            files |= {f"{WORKING_FILES}/{path.removeprefix(each)}": content for each in starts}
    return files
