"""The results as a table. Cells are `Text`, so that rich reads no markup in a student's name."""

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from pipeline.grading.results import Results
from pipeline.grading.scores import passed
from pipeline.messages.wording import Wording
from pipeline.reports.findings import Finding, findings
from pipeline.reports.gradebook import conditions, remark_on, standings_of
from pipeline.reports.hiding import for_students

_COLOURS = {"AC": "green", "PE": "yellow", "JE": "yellow", "NO": "dim"}
_MOST_FINDINGS = 10


def print_results(results: Results, say: Wording) -> None:
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = 1000
    results = for_students(results)  # a terminal's text often ends in a log
    found = findings(results, say)
    for finding in (each for each in found if each.is_urgent):
        _print_finding(console, finding, say)
        console.print()
    _print_table(console, results, say)
    for finding in (each for each in found if not each.is_urgent):
        console.print()
        _print_finding(console, finding, say)
    if limits := conditions(results, say):
        console.print(Text("\n" + "\n".join(limits), "dim"), soft_wrap=True)


def _print_finding(console: Console, finding: Finding, say: Wording) -> None:
    shown, rest = finding.lines[:_MOST_FINDINGS], finding.lines[_MOST_FINDINGS:]
    shown += [say("more-tests", count=len(rest))] if rest else []
    console.print(Text(f"{finding.heading}:", "bold yellow"), soft_wrap=True)
    console.print(Text("\n".join(f"  {line}" for line in shown)), soft_wrap=True)


def _print_table(console: Console, results: Results, say: Wording) -> None:
    is_named = any(suite.problem for suite in results.problems)
    table = Table(
        Column(say("name"), overflow="fold"),
        *([Column(say("problem"), no_wrap=True)] if is_named else []),
        Column(say("verdict"), no_wrap=True),
        Column(say("score"), justify="right", no_wrap=True),
        Column(say("tests"), justify="right", no_wrap=True),
        Column(say("remark"), overflow="fold"),
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
    )
    for row in standings_of(results):
        for each in row.submissions:
            table.add_row(
                Text(row.label),
                *([Text(each.problem or say("exercise"))] if is_named else []),
                Text(each.verdict, _COLOURS.get(each.verdict, "red")),
                say("review-short") if each.review else say.number(each.score),
                f"{passed(each.tests)}/{len(each.tests)}",
                Text(remark_on(each, say)),
            )
    with console.capture() as drawn:
        console.print(table)
    console.file.write("".join(line.rstrip() + "\n" for line in drawn.get().splitlines()))
