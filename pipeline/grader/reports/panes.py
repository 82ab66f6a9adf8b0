"""Shows what a test is made of: its input and its files, or its code and what that checked."""

from collections.abc import Iterator

from pipeline.grader.judging.results import FileStart, TestData
from pipeline.grader.judging.run_results import TestResult
from pipeline.grader.reports.blocks import Block, listing, output_pane, pane
from pipeline.messages.display import byte_size, printable_lines
from pipeline.messages.text import Text

_LINES_OF_A_START = 20


def input_panes(data: TestData) -> Iterator[Block]:
    """Yield the panes that show what a test gives a program: its input, and its files."""
    title = Text("The test's code") if data.kind == "code" else Text("Input")
    if data.input.size or not (data.arguments or data.files):
        yield start_pane(title, data.input)
    for name, start in data.files.items():
        yield start_pane(Text("The file {file}", file=name), start)


def unit_test_blocks(test: TestResult, data: TestData) -> Iterator[Block]:
    """Yield a unit test's code, and what it checked if it failed."""
    yield start_pane(Text("The test's code"), data.input)._replace(kind="listing")
    if assertion := test.assertion:
        if assertion.call:
            yield listing(Text("Call"), assertion.call)
        if assertion.expected is not None and assertion.actual is not None:
            yield Block("pane", Text("Expected"), _printable(assertion.expected))
            yield pane(Text("Actual"), assertion.actual)
        if assertion.message and assertion.message not in test.message:
            yield listing(Text("The test says"), assertion.message)
    if test.got:
        yield output_pane(Text("What it printed"), test.got)._replace(kind="listing")


def _printable(text: str) -> str:
    return text.with_strings(printable_lines) if isinstance(text, Text) else printable_lines(text)


def start_pane(title: Text, start: FileStart) -> Block:
    if start.is_whole:
        return pane(title, start.text)
    title = Text("{title} (the start of {size})", title=title, size=byte_size(start.size))
    return pane(title, first_lines(start))


def first_lines(start: FileStart) -> str:
    lines = start.text.splitlines(keepends=True)
    shown = "".join(lines[:_LINES_OF_A_START])
    return shown if start.is_whole and len(lines) <= _LINES_OF_A_START else shown[:800] + "…"
