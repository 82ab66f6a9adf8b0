"""The daemon's main loop, for both `watch` and `run`: when to scan, pause, reload and stop."""

import os
import signal
import time
from collections.abc import Callable
from math import inf

from structlog.typing import FilteringBoundLogger

from pipeline.daemon.causes import explain
from pipeline.daemon.config import DaemonConfig
from pipeline.daemon.dispatcher import Dispatcher
from pipeline.daemon.folders import Folders
from pipeline.daemon.notify import Notifier
from pipeline.daemon.pause import Pause
from pipeline.daemon.summary import Activity, RunSummary
from pipeline.daemon.wakeups import Wakeups
from pipeline.errors import PipelineError
from pipeline.messages.display import printable
from pipeline.messages.foreign import cause_of
from pipeline.version import __version__

_RESCAN_SECONDS, _POLL_SECONDS = 2.0, 0.5
# The most of the time that scans may take, however full the inbox is: when woken, and when not.
_BUSY_SCAN_SHARE, _IDLE_SCAN_SHARE = 1 / 8, 1 / 250
_LOOK_SECONDS = 30e-6  # what it costs to look at a held file again
_GRACE = 5  # seconds for running jobs to finish before a stop or a reload; longer ones resume


class Daemon:
    """The process that empties the inbox. On SIGHUP it calls `reload` for new settings."""

    def __init__(
        self,
        config: DaemonConfig,
        reload: Callable[[], DaemonConfig],
        log: FilteringBoundLogger,
        show: Callable[[Activity], None] | None,
    ) -> None:
        self._config, self._reload, self._log, self._show = config, reload, log, show
        self._folders = Folders(config.context.inbox, config.context.outbox, log)
        self._wakeups = Wakeups()
        self._notifier = Notifier()
        self._pause = Pause(log, lambda: self._folders.is_outbox_replaced)
        self._summary = RunSummary()
        self._dispatcher = Dispatcher(config, log, self._pause, self._summary)
        self._has_started = self._has_scan_failed = self._must_reload = False
        self._polls = config.poll
        self._was_woken = True
        self._scanned_at = self._scan_cost = 0.0
        self._stop_at = self._reload_at = inf
        self._next_config = config

    def run(self) -> RunSummary:
        """Work until a signal comes or, with `once`, until the inbox is empty."""
        signal.set_wakeup_fd(self._wakeups.write_end, warn_on_full_buffer=False)
        for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(each, self._on_signal)
        try:
            self._attempt(self._scan)
            self._notifier.send("READY=1")
            while not self._is_done():
                self._turn()
        finally:
            self._dispatcher.close()
        self._wakeups.stop()
        arrivals = self._dispatcher.arrivals
        if self._config.once and not self._summary.was_interrupted:
            self._dispatcher.tidier.at_exit()
        self._summary.trouble = self._pause.reason
        self._summary.stuck = arrivals.stuck
        self._summary.unfinished = arrivals.not_ready() - arrivals.stuck.keys()
        self._log.info("stopped", **self._summary.statuses)
        return self._summary

    def _turn(self) -> None:
        """Scan if that is due, start and commit tasks, and then wait for something to happen."""
        self._follow_changes()
        takes_work = min(self._stop_at, self._reload_at) == inf
        if not self._pause.is_paused:
            if takes_work and time.monotonic() >= self._next_scan():
                self._attempt(self._scan)
            if takes_work and self._dispatcher.has_recovered and not self._pause.is_paused:
                self._attempt(self._dispatcher.start_tasks)
            if self._dispatcher.has_recovered:
                self._attempt(self._dispatcher.commit)
        self._report()
        if self._is_done() or self._is_time_to_reload():
            return
        wake_at = max(self._pause.paused_until, self._next_scan() if takes_work else inf)
        timeout = min(wake_at - time.monotonic(), self._notifier.interval)
        has_ended = self._dispatcher.collect(timeout, self._wakeups.read_end)
        self._was_woken |= self._wakeups.drain()
        self._was_woken |= has_ended and self._config.once  # `run` has no events to wake it

    def _is_done(self) -> bool:
        dispatcher = self._dispatcher
        if self._folders.is_outbox_replaced:
            return False
        if self._stop_at < inf:
            return dispatcher.is_idle or time.monotonic() >= self._stop_at
        has_work = dispatcher.has_work or dispatcher.arrivals.next_scan_at < inf or self._was_woken
        return self._config.once and dispatcher.is_idle and not has_work

    def _report(self) -> None:
        """Tell `status`, systemd and the terminal what the daemon is doing."""
        done, waiting = self._summary.statuses.total(), self._dispatcher.waiting
        self._folders.heartbeat(self._pause.reason, self._summary.statuses)
        self._notifier.heartbeat(self._pause.reason or f"{waiting} waiting, {done} done")
        if self._show:
            self._show(Activity(done, waiting, self._dispatcher.long_jobs()))

    def _follow_changes(self) -> None:
        """Start a new dispatcher if the outbox was replaced, or there are new settings."""
        if self._folders.is_outbox_replaced:
            self._replace_dispatcher()
            self._folders.abandon_outbox()
            if self._notifier.is_supervised:
                raise self._folders.restart_needed()
            self._attempt(self._scan)
        if self._must_reload:
            self._must_reload = False
            self._read_settings()
        if self._is_time_to_reload():
            self._config, self._reload_at = self._next_config, inf
            self._polls = self._config.poll
            self._wakeups.stop()
            self._replace_dispatcher()
            self._log.info("reloaded")
            self._log_faults()

    def _replace_dispatcher(self) -> None:
        self._dispatcher.close()
        self._dispatcher = Dispatcher(self._config, self._log, self._pause, self._summary)
        self._was_woken = True

    def _is_time_to_reload(self) -> bool:
        is_asked = self._reload_at < inf
        return is_asked and (self._dispatcher.is_idle or time.monotonic() >= self._reload_at)

    def _read_settings(self) -> None:
        try:
            config = self._reload()
        except (PipelineError, OSError) as fault:
            reason = printable(cause_of(fault))
            self._log.error("not reloaded", reason=reason, hint="the old settings stay")
        else:
            self._next_config = config
            self._reload_at = min(self._reload_at, time.monotonic() + _GRACE)

    def _next_scan(self) -> float:
        """Return when the next scan is due, on the monotonic clock."""
        interval = _POLL_SECONDS if self._polls else _RESCAN_SECONDS
        periodic = self._scanned_at + max(interval, self._scan_cost / _IDLE_SCAN_SHARE)
        soonest = self._scanned_at + self._scan_cost / _BUSY_SCAN_SHARE
        return max(
            soonest, 0 if self._was_woken else min(periodic, self._dispatcher.arrivals.next_scan_at)
        )

    def _scan(self) -> None:
        dispatcher, had_failed = self._dispatcher, self._has_scan_failed
        self._has_scan_failed = True  # until it has got to the end
        self._lock_folders()
        began = time.thread_time()
        self._was_woken = False
        held_cost = dispatcher.arrivals.held * _LOOK_SECONDS
        dispatcher.scan()
        self._scanned_at, self._scan_cost = time.monotonic(), time.thread_time() - began + held_cost
        self._has_scan_failed = False
        if not self._config.once and (had_failed or not dispatcher.waiting):
            self._pause.note_success(is_over=not dispatcher.has_failed_writes)

    def _lock_folders(self) -> None:
        """Lock both folders and watch the inbox. Do so again if one is deleted or replaced."""
        if self._notifier.is_supervised and self._folders.is_inbox_replaced:
            raise self._folders.restart_needed()
        if self._folders.lock_inbox():
            self._wakeups.stop()
        self._folders.lock_outbox()
        if not (self._polls or self._config.once or self._wakeups.is_watching()):
            try:
                self._wakeups.watch(self._config.context.inbox)
            except FileNotFoundError:
                raise
            except (OSError, RecursionError) as fault:
                self._polls = True
                self._log.warning("polling", reason=f"the inbox cannot be watched: {fault}")
        if not self._dispatcher.has_recovered:
            self._dispatcher.recover()
            self._pause.note_success(is_over=True)
        if not self._has_started:
            self._has_started = True
            self._log_start()

    def _log_start(self) -> None:
        context = self._config.context
        self._log.info(
            "started",
            version=__version__,
            inbox=printable(context.inbox),
            outbox=printable(context.outbox),
            pid=os.getpid(),
            recovered=self._dispatcher.waiting,
        )
        self._log_faults()

    def _log_faults(self) -> None:
        for fault in self._config.broken_problems:
            self._log.error("broken problem", reason=printable(fault))
        for remark in self._config.unknown_settings:
            self._log.warning("unknown setting", reason=printable(remark))

    def _attempt(self, step: Callable[[], None]) -> None:
        """Run a step. If the machine refuses something, pause; or, with `once`, raise an error."""
        try:
            step()
        except OSError as fault:
            reason = explain(fault, self._config.context)
            if self._config.once and not self._folders.is_outbox_replaced:
                raise PipelineError(reason) from None
            self._pause.note_failure(reason)

    def _on_signal(self, number: int, _: object) -> None:
        if number == signal.SIGHUP:
            self._must_reload = True
            return
        if self._stop_at < inf and number == signal.SIGINT:
            os._exit(128 + number)  # the workers die with us, and a restart recovers their jobs
        self._stop_at = min(self._stop_at, time.monotonic() + _GRACE)
        self._summary.was_interrupted = True
        self._notifier.send("STOPPING=1")
