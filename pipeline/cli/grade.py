import shutil
import sys
from pathlib import Path
from typing import Any, get_args

import click

from pipeline.cli import options
from pipeline.cli.language import translator
from pipeline.cli.output import progress_bar, show, warn
from pipeline.compare.options import Mode
from pipeline.messages.display import printable
from pipeline.messages.text import Text
from pipeline.messages.translator import languages


@click.command()
@click.argument("submissions", nargs=-1, metavar="[SUBMISSION]...", type=options.EXISTING)
@click.option("--tests", type=options.EXISTING, help="A folder or archive. [default: generated]")
@click.option(
    "--class",
    "classes",
    type=options.EXISTING,
    multiple=True,
    help="A zip or folder of submissions. May be repeated.",
)
@options.problem
@click.option(
    "-o", "--out", type=options.FOLDER, metavar="DIR", required=True, help="For the reports."
)
@click.option("--compare", type=click.Choice(get_args(Mode)), help="[default: lines]")
@options.switch("--case-sensitive", "With tokens: letter case matters.")
@options.switch("--space-change-sensitive", "With tokens: whitespace matters.")
@click.option(
    "--float-tolerance", type=float, metavar="E", help="With tokens or relaxed: both of these."
)
@click.option("--float-absolute-tolerance", type=float, metavar="E")
@click.option("--float-relative-tolerance", type=float, metavar="E")
@click.option(
    "--time-limit", type=float, metavar="SECONDS", help="CPU; Java x2, Python x3. [default: 2]"
)
@click.option("--memory-limit", type=int, metavar="MB", help="[default: 256]")
@options.workers
@click.option(
    "--lang", type=click.Choice(languages()), help="Of all that is written. [default: en]"
)
@click.option(
    "--worksheet", type=options.EXISTING_FILE, metavar="CSV", help="Moodle's, to fill in."
)
@click.option(
    "--gradebook",
    type=options.EXISTING_FILE,
    metavar="CSV",
    help="Any system's export, to fill in.",
)
@click.option("--column", metavar="TITLE", help="The gradebook's column to fill in.")
@click.option("--no-sandbox", is_flag=True, help="Only for code of your own.")
@options.cluster
@click.option("--overwrite-grades", is_flag=True, help="Also those typed into the worksheet.")
@click.option("--max-grade", type=float, metavar="N", help="[default: the sheet's own, or 100]")
@click.option("--late", type=float, metavar="PERCENT", help="Taken off for each day begun.")
@click.option("--grace", type=float, metavar="MINUTES", help="Lateness that costs nothing.")
@click.option(
    "--adjust",
    type=options.EXISTING_FILE,
    metavar="CSV",
    multiple=True,
    help="Your last word on grades. May be repeated.",
)
@click.option("--dropped", is_flag=True, help="The class is what students dropped in the inbox.")
@click.option("--deadline", metavar="TIME", help="With --dropped: 10:30, or '2027-03-08 10:30'.")
@click.option("--since", metavar="TIME", help="With --dropped: earlier drops do not count.")
@options.inbox
@options.outbox
@click.option("--probe", is_flag=True, help="Look for inputs that accepted programs get wrong.")
@click.option("--similarity", is_flag=True, help="List the programs that are alike.")
@click.option(
    "--similarity-with",
    type=options.EXISTING,
    multiple=True,
    help="Also compare with this earlier work, which is not graded. May be repeated.",
)
def grade(
    out: Path,
    no_sandbox: bool,
    max_grade: float | None,
    late: float | None,
    grace: float | None,
    dropped: bool,
    deadline: str | None,
    since: str | None,
    **given: Any,
) -> int:
    """Grade programs or folders of answers; with --tests alone, audit the keys."""
    from pipeline.grader.judging.executors import Observer
    from pipeline.grader.judging.policy import PolicyOptions
    from pipeline.grader.service.lab.lab import Lab
    from pipeline.grader.service.on_request import exit_status, grade_request
    from pipeline.grader.service.request import GradingRequest
    from pipeline.settings import Settings
    from pipeline.wiring import Wiring

    # Each other option is named for a setting, or else for a field of the request.
    flags = {name: given.pop(name) for name in given.keys() & Settings.model_fields}
    settings = options.settings_for(**flags)
    request = GradingRequest(
        out=out,
        lang=settings.lang,
        terms=PolicyOptions(max_grade, late, grace),
        lab=Lab.asked_for(dropped, settings.inbox, settings.outbox, deadline, since),
        **given,
    )
    wiring = Wiring(settings)
    context = wiring.grading_context(wiring.catalog(), is_sandboxed=not no_sandbox)
    with progress_bar(Text("Grading")) as progress:
        results = grade_request(request, context, Observer(progress, warn))
    from pipeline.grader.reports.terminal import screen_of  # the grading has loaded its parts

    size = shutil.get_terminal_size() if sys.stdout.isatty() else None
    print(screen_of(results, translator(), size), flush=True)
    show(Text("Report: {path}", path=printable(str(out / "report.html"))), sys.stderr)
    return exit_status(results)
