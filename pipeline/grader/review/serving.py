"""Starts the marking page's server on the loopback interface, and stops it cleanly."""

import gc
import logging
import re
import secrets
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from waitress.server import create_server

from pipeline.errors import UsageError
from pipeline.grader.reports.marks import marks_files
from pipeline.grader.reports.markup import PageTranslator
from pipeline.grader.review.app import ReportDataCache, app_for
from pipeline.grader.review.folder import MarkedFolder
from pipeline.grader.review.forked import ForkedObject
from pipeline.grader.review.guard import guard
from pipeline.grader.review.marker import Marker
from pipeline.grader.review.mending import Mender
from pipeline.grader.review.regrading import ContextFor, Regrader
from pipeline.grader.review.rewriting import ReportRewriter
from pipeline.messages.text import Text

_HOST = "127.0.0.1"
_NAME = re.compile(r"\w[\w -]{0,59}")


class ReviewOptions(NamedTuple):
    """The options of `pipeline review`."""

    folder: Path
    port: int  # 0 for any that is free
    assistant: str | None
    tests: Path | None  # where the tests are, if they moved since the grading
    lang: str | None  # of the page, if not the reports' own


def serve(options: ReviewOptions, context_for: ContextFor, announce: Callable[[str], None]) -> None:
    """Serve until an interrupt, and then finish the reports. `announce` is given the address."""
    if options.assistant is not None and not _NAME.fullmatch(options.assistant):
        raise UsageError(Text("--as takes a short name of letters, digits, spaces, - and _"))
    path = options.folder.absolute()
    folder, marker = MarkedFolder(path), Marker(path, options.assistant)
    say = PageTranslator(options.lang or folder.grading.kept.lang)
    regrader = Regrader(path, options.tests, context_for)
    report, mender = ReportDataCache(say), Mender(regrader)
    report.of(folder, context_for(None).workers)
    gc.freeze()  # or each collection would walk the whole class's results again
    for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(each, signal.default_int_handler)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns of every short wait
    with (
        ForkedObject(mender, mender.close) as runner,
        ForkedObject(regrader) as grader,
        ForkedObject(path) as writer,
        ReportRewriter(writer) as rewriter,
    ):
        app = app_for(path, marker, report, rewriter, runner, grader, say)
        token = secrets.token_urlsafe(24)
        guard(app, token)
        try:
            server = create_server(app, host=_HOST, port=options.port)
        except OSError as fault:
            said = Text(
                "port {port} cannot be used: {cause}", port=options.port, cause=fault.strerror
            )
            raise UsageError(said) from None
        threading.Thread(target=_prepare_early, args=[runner], daemon=True).start()
        if marks_files(path) or folder.decisions:  # a kill may have left the reports stale
            rewriter.request_rewrite()
        with suppress(KeyboardInterrupt):
            announce(f"http://{_HOST}:{server.effective_port}/?token={token}")  # type: ignore[union-attr]
            server.run()
    if fault_of_reports := rewriter.state.fault:
        raise UsageError(fault_of_reports)


def _prepare_early(runner: ForkedObject[Mender]) -> None:
    with suppress(UsageError):  # the first run will show the error
        runner.call(Mender.prepare)
