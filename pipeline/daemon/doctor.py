"""Checks the drop folder and the problems, and says how to fix what fails."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from pipeline.daemon.causes import disk_trouble, temporary_trouble
from pipeline.daemon.status import DaemonStatus
from pipeline.jobs.context import JobContext
from pipeline.messages.foreign import system_reason
from pipeline.messages.text import Text, joined, plural
from pipeline.problems.registry import Registry
from pipeline.spool.access import set_reader
from pipeline.spool.writers import Writer, is_network_share, writer_of


class Check(NamedTuple):
    """One finding. A `note` is a limitation; a `fail` prevents what the settings ask for."""

    level: Literal["ok", "note", "fail"]
    subject: str
    text: str


def check_drop_folder(context: JobContext, registry: Registry) -> Iterator[Check]:
    """Yield the findings on the folders, on the daemon and on the Python problems."""
    inbox, outbox = (_nearest(Path(each)) for each in (context.inbox, context.outbox))
    yield _check_folder("inbox", context.inbox, inbox)
    yield _check_folder("outbox", context.outbox, outbox)
    yield _check_temporary_folder()
    health = DaemonStatus(context.outbox, context.inbox, context.inbox).health
    if health.state in ("paused", "stuck"):
        yield Check("fail", Text("daemon"), str(health.cause))
    if inbox.stat().st_dev != outbox.stat().st_dev:
        yield Check(
            "note", Text("folders"), Text("they are on two filesystems, so each file is copied")
        )
    if os.access(inbox, os.W_OK) and inbox.is_dir():
        yield _check_leases(inbox)
    if context.has_private_folders and os.access(outbox, os.W_OK) and outbox.is_dir():
        yield _check_acls(outbox)

    yield Check(
        "ok",
        Text("problems"),
        plural("{count} problem loaded", "{count} problems loaded", len(registry.problems)),
    )
    yield from (Check("fail", Text("problems"), fault) for fault in registry.faults)


def _nearest(path: Path) -> Path:
    """Return the path if it exists, or else the nearest folder above it that does."""
    return next(each for each in (path, *path.parents) if os.path.exists(each))


def _check_folder(subject: str, path: str, nearest: Path) -> Check:
    if not nearest.is_dir():
        return Check(
            "fail",
            subject,
            Text("{nearest} is not a folder: move it, or set another", nearest=nearest),
        )
    if trouble := disk_trouble(str(nearest)):
        return Check("fail", subject, joined(": ", path, trouble))
    if not os.access(nearest, os.R_OK | os.W_OK | os.X_OK):
        return Check(
            "fail",
            subject,
            Text("this user cannot write in {nearest}: check owner and mode", nearest=nearest),
        )
    return Check(
        "ok", subject, path if str(nearest) == path else Text("{path} will be created", path=path)
    )


def _check_temporary_folder() -> Check:
    """Check the folder that TMPDIR names. Python would pass over a bad one in silence."""
    folder = os.environ.get("TMPDIR") or tempfile.gettempdir()
    try:
        with tempfile.TemporaryFile(dir=folder):
            trouble = disk_trouble(folder)
    except OSError as fault:
        trouble = system_reason(fault)
    if not trouble:
        return Check("ok", Text("temporary"), folder)
    return Check("fail", Text("temporary"), temporary_trouble(folder, trouble))


def _check_leases(inbox: Path) -> Check:
    """Check whether the inbox's filesystem can tell that a file is open for writing."""
    if is_network_share(inbox.stat().st_dev):
        advice = Text(
            "they cannot be seen on a network share: use --poll, and a --settle longer than any"
            " pause of a copy"
        )
        return Check("note", Text("writers"), advice)
    with (
        tempfile.NamedTemporaryFile(dir=inbox, prefix=".doctor-") as written,
        open(written.name, "rb") as read,
    ):
        is_seen = writer_of(read.fileno()) is Writer.OPEN
    if not is_seen:
        return Check(
            "note", Text("writers"), Text("this filesystem has no leases: files wait for --settle")
        )
    return Check(
        "ok", Text("writers"), Text("they are seen; for other users' files that takes CAP_LEASE")
    )


def _check_acls(outbox: Path) -> Check:
    """Check whether the outbox takes the ACLs that let students read their own results."""
    try:
        with tempfile.NamedTemporaryFile(dir=outbox, prefix=".doctor-") as file:
            set_reader(file.name, os.geteuid())
    except OSError as fault:
        said = Text(
            "the outbox takes no ACL, so a student outside the group cannot read results: {reason}",
            reason=system_reason(fault),
        )
        return Check("note", Text("privacy"), said)
    return Check("ok", Text("privacy"), Text("each student can be given their own results"))
