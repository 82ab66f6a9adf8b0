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
from pipeline.grader.review.app import ReportData, app_for
from pipeline.grader.review.folder import MarkedFolder
from pipeline.grader.review.following import Follower
from pipeline.grader.review.guard import guard
from pipeline.grader.review.helper import Helper
from pipeline.grader.review.marker import Marker
from pipeline.grader.review.mending import Mender
from pipeline.grader.review.origin import ContextFor, Origin
from pipeline.messages.text import Text

_HOST = "127.0.0.1"
_NAME = re.compile(r"\w[\w -]{0,59}")


class Review(NamedTuple):
    """The options of `pipeline review`."""

    folder: Path
    port: int  # 0 for any that is free
    assistant: str | None
    tests: Path | None  # where they are, if not where they were at the grading
    lang: str | None  # of the page, if not the reports' own


def serve(review: Review, context_for: ContextFor, announce: Callable[[str], None]) -> None:
    """Serve until an interrupt, and then finish the reports. `announce` is given the address."""
    if review.assistant is not None and not _NAME.fullmatch(review.assistant):
        raise UsageError(Text("--as takes a short name of letters, digits, spaces, - and _"))
    path = review.folder.absolute()
    folder, marker = MarkedFolder(path), Marker(path, review.assistant)
    say = PageTranslator(review.lang or folder.grading.kept.lang)
    origin = Origin(path, review.tests, context_for)
    report, mender = ReportData(say), Mender(origin)
    report.of(folder, context_for(None).workers)
    gc.freeze()  # or each collection would walk the whole class's results again
    for each in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(each, signal.default_int_handler)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a short wait is no news
    with (
        Helper(mender, mender.close) as runner,
        Helper(origin) as grader,
        Helper(path) as writer,
        Follower(writer) as follower,
    ):
        app = app_for(path, marker, report, follower, runner, grader, say)
        token = secrets.token_urlsafe(24)
        guard(app, token)
        try:
            server = create_server(app, host=_HOST, port=review.port)
        except OSError as fault:
            said = Text(
                "port {port} cannot be used: {cause}", port=review.port, cause=fault.strerror
            )
            raise UsageError(said) from None
        threading.Thread(target=_get_ready, args=[runner], daemon=True).start()
        if marks_files(path) or folder.decisions:  # a kill may have left the reports behind them
            follower.marks_changed()
        with suppress(KeyboardInterrupt):
            announce(f"http://{_HOST}:{server.effective_port}/?token={token}")  # type: ignore[union-attr]
            server.run()
    if fault_of_reports := follower.state.fault:
        raise UsageError(fault_of_reports)


def _get_ready(runner: Helper[Mender]) -> None:
    with suppress(UsageError):  # the first run will say it
        runner.call(Mender.prepare)
