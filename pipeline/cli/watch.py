import signal
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any

import click

from pipeline.cli import options
from pipeline.cli.output import progress_bar, show
from pipeline.errors import PipelineError
from pipeline.messages.display import printable
from pipeline.messages.text import Text, joined, plural

if TYPE_CHECKING:
    from pipeline.daemon.loop import RunSummary


@click.command()
@options.daemon
def watch(**flags: Any) -> int:
    """Solve or grade each file that is dropped in the inbox, until stopped."""
    _run_daemon(flags, once=False, progress=lambda done, total: None)
    return 0


@click.command()
@options.daemon
def run(**flags: Any) -> int:
    """Empty the inbox once, print a summary, and exit."""
    with progress_bar(Text("Emptying the inbox")) as progress:
        summary = _run_daemon(flags, once=True, progress=progress)
    counts = summary.statuses
    show(_totals(summary))
    if summary.was_interrupted:
        return 128 + signal.SIGINT
    unfinished = dict.fromkeys(
        summary.unfinished, Text("it is still being written, or waits for its input")
    )
    for name, reason in sorted((unfinished | summary.stuck).items()):
        show(Text("left in the inbox: {name}: {reason}", name=printable(name), reason=reason))
    if summary.trouble:
        raise PipelineError(
            Text("{trouble}. Nothing is lost: mend it, and run again", trouble=summary.trouble)
        )
    if counts["failed"] or summary.judge_errors:
        return 3
    return 1 if counts["rejected"] or summary.not_accepted or summary.stuck else 0


def _totals(summary: "RunSummary") -> Text:
    counts, refused = summary.statuses, summary.not_accepted
    graded = plural("{count} graded", "{count} graded", counts["graded"])
    if refused:
        graded = joined(
            " ", graded, plural("({count} not accepted)", "({count} not accepted)", refused)
        )
    parts = (
        plural("{count} solved", "{count} solved", counts["solved"]),
        graded,
        plural("{count} rejected", "{count} rejected", counts["rejected"]),
        plural("{count} failed", "{count} failed", counts["failed"]),
    )
    return joined(
        ": ", plural("{count} file", "{count} files", counts.total()), joined(", ", *parts)
    )


def _run_daemon(
    flags: dict[str, Any], once: bool, progress: Callable[[int, int], None]
) -> "RunSummary":
    from pipeline.cli.logs import make_logger
    from pipeline.daemon.config import Config
    from pipeline.daemon.loop import Daemon
    from pipeline.settings import load_settings
    from pipeline.spool.journal import Journal
    from pipeline.wiring import Wiring

    settings = load_settings(**flags)
    wiring = Wiring(settings, may_run=settings.run_programs)
    config = Config(
        context=wiring.job_context(),
        workers=settings.workers,
        once=once,
        poll=settings.poll,
        answer_wait=0 if once else settings.answer_wait,
        tidy_after=settings.tidy_after,
        archive_days=settings.archive_days,
        faults=wiring.registry.faults,
    )
    import_module("pipeline.reading.bulk")  # once, and not in each worker's first job
    for handler in config.context.handlers:
        handler.start()
    journal = Journal(config.context.outbox, settings.log_size, settings.log_backups)
    return Daemon(config, make_logger(journal, is_brief=once), journal, progress).run()
