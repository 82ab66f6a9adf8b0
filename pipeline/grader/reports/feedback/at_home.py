"""Tells a student how to repeat a failure on their own machine, and gives the files for that."""

import posixpath
import re
import shlex
from collections.abc import Iterator

from pipeline.grader.judging.results import ExerciseSummary, SubmissionResult, TestData
from pipeline.grader.judging.run_results import Build
from pipeline.grader.judging.running.broken_rules import NOT_AS_EXPECTED
from pipeline.grader.reports.blocks import Block, aside, file
from pipeline.messages.text import Text, joined

_PLAIN_IN_POWERSHELL = re.compile(r"-[\w+=-]*|[\w./][\w./+=-]*")
_QUOTES_IN_POWERSHELL = re.compile("['\u2018-\u201b]")
_ON_WINDOWS = {"python3": "python"}


def at_home(
    submission: SubmissionResult, suite: ExerciseSummary, test: TestData | None
) -> Iterator[Block]:
    """Yield the commands that reproduce a test's failure or, given None, the failed build."""
    build = submission.build
    if build is None or (test and suite.compare == "interactor"):
        return
    if test and test.kind != "input":
        yield aside(Text("To repeat it at home, run the test's code after your own."))
        return
    if test:
        yield from _run(build, test, suite)
    else:
        yield from _commands(Text("To repeat it at home"), build.by_hand[:-1] or build.by_hand)
    yield from (file(name, text, is_printed=True) for name, text in build.given.items() if text)
    yield from map(aside, _first_steps(submission, build))


def _run(build: Build, test: TestData, suite: ExerciseSummary) -> Iterator[Block]:
    *building, running = build.by_hand
    commands = [*building, joined(" ", running, shlex.join(test.arguments))]
    name = suite.input_file or Text("input.txt")
    content = test.input.text if test.input.is_whole else test.whole_input
    if content == "" and not suite.input_file:
        yield from _commands(Text("To repeat it at home"), commands)
    else:
        yield from _commands(_title(test, name), commands, None if suite.input_file else name)
        if content is not None:
            yield file(name, content, is_printed=False)
    for other, start in test.files.items():
        if start.is_whole:
            yield file(other, start.text, is_printed=False)
    if test.files:
        yield aside(
            Text("First put these files in the folder: {files}.", files=", ".join(test.files))
        )
    if suite.output_file:
        yield aside(Text("The output must go to {file}.", file=suite.output_file))


def _title(test: TestData, name: str) -> Text:
    if test.input.is_whole:
        return Text("To repeat it at home, save the input as {file}, and run", file=name)
    if test.whole_input:
        return Text(
            "To repeat it at home, save {file} from this feedback's web page, and run", file=name
        )
    return Text(
        "To repeat it at home, ask your teacher for the input as {file}, and run", file=name
    )


def _commands(title: Text, commands: list[str], typed: str | None = None) -> Iterator[Block]:
    """Yield commands for a Unix shell, and any that differ for PowerShell, which has no `<`.

    The last of them is given the file `typed` as its input.
    """
    unix, windows = list(commands), list(map(_in_powershell, commands))
    if typed:
        unix[-1] = joined(" < ", unix[-1], typed)
        windows[-1] = joined(" ", "Get-Content", typed, "|", windows[-1])
    yield Block("listing", title, joined("\n", *unix))
    if windows != unix:
        yield Block("listing", Text("Or, in PowerShell"), joined("\n", *windows))


def _in_powershell(command: str) -> str:
    program, *arguments = shlex.split(command)
    program = _quoted(_ON_WINDOWS.get(program, program))
    return " ".join([f"& {program}" if "'" in program else program, *map(_quoted, arguments)])


def _quoted(word: str) -> str:
    if _PLAIN_IN_POWERSHELL.fullmatch(word):
        return word
    return "'" + _QUOTES_IN_POWERSHELL.sub(r"\g<0>\g<0>", word) + "'"


def _first_steps(submission: SubmissionResult, build: Build) -> Iterator[Text]:
    """Yield the steps that the judge took for the student, who must repeat them by hand."""
    own = posixpath.basename(submission.file or "")
    if build.file and build.file != own:
        template = Text("First save the code of {file} as {name}.")
        if submission.language == "java":
            template = Text("First save {file} as {name}, with its class named to match.")
        yield Text(template.template, file=own, name=build.file)
    if shared := ", ".join(name for name, text in build.given.items() if text):
        yield Text("Save the teacher's {files} in the same folder.", files=shared)
    if withheld := ", ".join(name for name, text in build.given.items() if text is None):
        yield Text("Ask your teacher for {file}.", file=withheld)
    if build.driver:
        yield Text(
            "{file} calls your code, so leave out your own `main`, or whatever reads the input.",
            file=build.driver,
        )
    if any(each.note.id != NOT_AS_EXPECTED for each in submission.advice):
        yield Text("First follow the advice below: the judge did so for you.")
