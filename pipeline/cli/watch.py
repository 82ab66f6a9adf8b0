import signal
import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

import click

from pipeline.cli import options
from pipeline.cli.language import translator
from pipeline.cli.output import show, totals_of
from pipeline.errors import PipelineError, UsageError
from pipeline.messages.display import printable
from pipeline.messages.text import Text, joined, plural

if TYPE_CHECKING:
    from pipeline.daemon.config import DaemonConfig
    from pipeline.daemon.summary import RunSummary
    from pipeline.settings import Settings


@click.command()
@options.daemon
def watch(**flags: Any) -> int:
    """Solve or grade each file that is dropped in the inbox, until stopped."""
    _run_daemon(flags, once=False)
    return 0


@click.command()
@options.daemon
def run(**flags: Any) -> int:
    """Empty the inbox once, print a summary, and exit."""
    from pipeline.spool.record import STATUSES

    summary = _run_daemon(flags, once=True)
    counts = {status: summary.statuses[status] for status in STATUSES}
    files = plural("{count} file", "{count} files", summary.statuses.total())
    show(joined(": ", files, totals_of(counts, summary.not_accepted)))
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
    if counts["failed"]:
        return 3
    return 1 if counts["rejected"] or summary.not_accepted or summary.stuck else 0


def _run_daemon(flags: dict[str, Any], once: bool) -> "RunSummary":
    """Run the daemon with its log, and on a terminal with its screen."""
    from pipeline.cli.logs import make_logger
    from pipeline.daemon.loop import Daemon
    from pipeline.settings import load_settings
    from pipeline.spool.journal import Journal

    settings = load_settings(**flags)
    config = _config_of(settings, once)
    journal = Journal(config.context.outbox, settings.log_size, settings.log_backups)

    def reload() -> "DaemonConfig":
        fresh = load_settings(**flags)
        renewed = _config_of(fresh, once)
        old, new = config.context, renewed.context
        if (new.inbox, new.outbox) != (old.inbox, old.outbox):
            raise UsageError(Text("another inbox or outbox needs a restart"))
        journal.size, journal.backups = fresh.log_size, fresh.log_backups
        translator.cache_clear()
        return renewed

    if not sys.stderr.isatty():
        return Daemon(config, reload, make_logger(journal, None), None).run()
    from pipeline.cli.screen import Screen

    title = Text("Emptying the inbox") if once else Text("Watching the inbox (Ctrl-C stops)")
    screen = Screen(title, str(settings.outbox))
    try:
        log = make_logger(journal, screen.show_event)
        return Daemon(config, reload, log, screen.show_activity).run()
    finally:
        screen.erase()


def _config_of(settings: "Settings", once: bool) -> "DaemonConfig":
    """Build the daemon's parts. Raise `PipelineError` if it could not work with these settings."""
    from pipeline.daemon.config import DaemonConfig
    from pipeline.settings import unknown_variables
    from pipeline.wiring import Wiring

    wiring = Wiring(settings, may_run=settings.run_programs)
    config = DaemonConfig(
        context=wiring.job_context(),
        workers=settings.workers,
        extra_workers=settings.extra_workers,
        once=once,
        poll=settings.poll,
        answer_wait=0 if once else settings.answer_wait,
        tidy_after=settings.tidy_after,
        result_days=settings.result_days,
        archive_days=settings.archive_days,
        broken_problems=wiring.registry.faults,
        unknown_settings=list(unknown_variables(only_mistyped=True)),
    )
    import_module("pipeline.reading.bulk")  # once, and not in each worker's first job
    for handler in config.context.handlers:
        handler.start()
    return config
