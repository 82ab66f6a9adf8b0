"""Corrects beginners' habits in Java: a last wait for Enter, `cls`, and several Scanners."""

from collections.abc import Iterator

from pipeline.grader.programs.editing import Correction, Edit, edited
from pipeline.grader.programs.habits import tips
from pipeline.grader.programs.symptoms import Symptoms
from pipeline.grader.sandbox.program import Program
from pipeline.grader.syntax.outline import Outline
from pipeline.grader.syntax.trees import Node
from pipeline.messages.notes import note

_SCANNER_READS = ("next", "nextLine")
_READS = (*_SCANNER_READS, "read", "readLine")
# A console gives one line at a time, so there a new Scanner finds what the last one left.
_LINE_BY_LINE = (
    "new java.io.InputStream() {"
    " public int read() throws java.io.IOException { return System.in.read(); }"
    " public int read(byte[] b$, int at$, int most$) throws java.io.IOException {"
    " int n$ = 0, c$ = 0;"
    " while (n$ < most$ && c$ != 10 && (c$ = read()) >= 0) b$[at$ + n$++] = (byte) c$;"
    " return n$ == 0 && c$ < 0 ? -1 : n$; } }"
)


def last_read(program: Program) -> Correction:
    """Leave out a last read, or an empty loop of reads, that waits for Enter when input is over."""

    def edits_for(outline: Outline) -> Iterator[Edit]:
        for main in outline.functions_named("main"):
            acting = [each for each in main.node["body"].parts if _called_by(each) != "close"]
            if acting and _only_reads(acting[-1]):
                yield Edit.of(acting[-1], ";", tips.last_input())

    return edited(program, edits_for)


def console_commands(program: Program) -> Correction:
    """Run a command that does nothing in place of `cmd /c cls`."""

    def edits_for(outline: Outline) -> Iterator[Edit]:
        for each in outline.calls_of("ProcessBuilder", "exec"):
            if each.arguments and tips.command_in(each.arguments[0].text):
                yield Edit.of(each.arguments[0], '"true"', tips.console_command("cls"))

    return edited(program, edits_for)


def several_scanners(program: Program, symptoms: Symptoms) -> Correction | None:
    """Feed each Scanner one line at a time, if a run ran out of input."""

    def edits_for(outline: Outline) -> Iterator[Edit]:
        for each in outline.calls_of("Scanner"):
            if each.arguments and "".join(each.arguments[0].text.split()) == "System.in":
                advice = note(
                    "habit-several-scanners",
                    "make one Scanner and keep it: each reads ahead, and the next finds nothing",
                )
                yield Edit.of(each.arguments[0], _LINE_BY_LINE, advice)

    return edited(program, edits_for) if "NoSuchElementException" in symptoms.stderr else None


def _called_by(statement: Node) -> str:
    return statement.first["name"].text if statement.type == "expression_statement" else ""


def _only_reads(statement: Node) -> bool:
    if statement.type in ("while_statement", "do_statement") and not statement["body"].parts:
        return any(each["name"].text in _READS for each in statement["condition"].walk())
    return _called_by(statement) in _SCANNER_READS
