"""Events only wake the daemon; a scan of the inbox decides. So a lost event loses no file."""

import os
from contextlib import suppress

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers.api import BaseObserver
from watchdog.observers.inotify import InotifyEmitter
from watchdog.observers.inotify_c import InotifyConstants, Mask


class _Emitter(InotifyEmitter):
    def get_event_mask_from_filter(self) -> Mask:
        # With IN_MOVED_FROM, each file that we claim would hold later events back for 0.5 s.
        return Mask(
            InotifyConstants.IN_CREATE
            | InotifyConstants.IN_MOVED_TO
            | InotifyConstants.IN_CLOSE_WRITE
            | InotifyConstants.IN_ATTRIB
            | InotifyConstants.IN_DELETE_SELF
        )


class Wakeups(FileSystemEventHandler):
    """An inotify watch on the inbox. The pipe's `read_end` is readable after any event."""

    def __init__(self) -> None:
        self.read_end, self.write_end = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        self._is_pending = False
        self._observer: BaseObserver | None = None

    def dispatch(self, event: FileSystemEvent) -> None:
        if not self._is_pending:
            self._is_pending = True
            with suppress(BlockingIOError):
                os.write(self.write_end, b"\0")

    def drain(self) -> bool:
        """Empty the pipe, and return whether there was a wake-up since the last call."""
        try:
            os.read(self.read_end, 4096)
        except BlockingIOError:
            return False
        self._is_pending = False
        return True

    def is_watching(self) -> bool:
        """Return whether the watch still works.

        The emitters are checked too, since one dies with its folder while the observer stays alive.
        """
        observer = self._observer
        return bool(observer and all(each.is_alive() for each in (observer, *observer.emitters)))

    def watch(self, inbox: str) -> None:
        self.stop()
        observer = BaseObserver(_Emitter)
        observer.schedule(self, os.path.realpath(inbox), recursive=True)  # a link sends no events
        observer.start()
        self._observer = observer

    def stop(self) -> None:
        if self._observer:
            with suppress(OSError):
                self._observer.stop()
        self._observer = None
