import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pipeline.cli import options
from pipeline.cli.output import show
from pipeline.messages.text import Text
from pipeline.messages.translator import languages

if TYPE_CHECKING:
    from pipeline.grader.exercises.context import GradingContext


@click.command()
@click.argument(
    "folder", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="[default: any that is free]",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--as", "assistant", metavar="NAME", help="Save to marks-NAME.csv, as an assistant.")
@click.option("--tests", type=options.EXISTING, help="Where they are now, if they have moved.")
@click.option("--lang", type=click.Choice(languages()), help="Of the page. [default: the reports']")
def review(
    folder: Path,
    port: int,
    no_browser: bool,
    assistant: str | None,
    tests: Path | None,
    lang: str | None,
) -> None:
    """Mark a folder of reports by hand, in a browser."""
    import threading
    import webbrowser

    from pipeline.grader.review.serving import ReviewOptions, serve
    from pipeline.wiring import Wiring

    def context_for(problems: Path | None) -> "GradingContext":
        wiring = Wiring(options.settings_for(problems=problems))
        return wiring.grading_context(wiring.catalog())

    def announce(address: str) -> None:
        print(address, flush=True)
        show(Text("Marks are saved at once. Press Ctrl+C to stop."), sys.stderr)
        if not no_browser:  # one that runs in the terminal would not return
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    serve(ReviewOptions(folder, port, assistant, tests, lang), context_for, announce)
