"""The results as a table. Cells are `Text`, so that rich reads no markup in a student's name."""

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from pipeline.grading.results import Results
from pipeline.messages.wording import Wording
from pipeline.reports.gradebook import conditions, findings, passed, remark_on, rows_of

_COLOURS = {"AC": "green", "PE": "yellow", "JE": "yellow", "NO": "dim"}
_MOST_FINDINGS = 10


def print_results(results: Results, say: Wording) -> None:
    console = Console(highlight=False)
    if not console.is_terminal:
        console.width = 1000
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
    for row in rows_of(results):
        for each in row.submissions:
            table.add_row(
                Text(row.label),
                *([Text(each.problem or say("exercise"))] if is_named else []),
                Text(each.verdict, _COLOURS.get(each.verdict, "red")),
                say.number(each.score),
                f"{passed(each)}/{len(each.tests)}",
                Text(remark_on(each, say)),
            )
    with console.capture() as drawn:
        console.print(table)
    console.file.write("".join(line.rstrip() + "\n" for line in drawn.get().splitlines()))
    for heading, lines in findings(results, say).items():
        rest = len(lines) - _MOST_FINDINGS
        shown = lines[:_MOST_FINDINGS] + ([say("more-tests", count=rest)] if rest > 0 else [])
        console.print(Text(f"\n{heading}:", "bold yellow"), soft_wrap=True)
        console.print(Text("\n".join(f"  {line}" for line in shown)), soft_wrap=True)
    if limits := conditions(results, say):
        console.print(Text("\n" + "\n".join(limits), "dim"), soft_wrap=True)
