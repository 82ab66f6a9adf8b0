"""The command line. Each command imports its heavy dependencies only when it runs."""

import gc
import os
import signal
import sys
from typing import NoReturn

from pipeline.cli.interrupts import ending_at_ctrl_c
from pipeline.cli.output import show_error
from pipeline.errors import PipelineError, exit_status_of, name_in_errors
from pipeline.messages.foreign import cause_of
from pipeline.messages.text import Text

_BROKEN_PIPE = 141  # as a shell reports SIGPIPE, which Windows lacks


def main() -> NoReturn:
    """Run the `pipeline` command, and exit with its status."""
    if sys.getfilesystemencoding() != "utf-8":  # a student's name may not fit the locale
        os.environ.setdefault("PYTHONIOENCODING", f"{sys.stdout.encoding}:backslashreplace")
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # Start-up is most of a small job: no BLAS threads, no search for plugins, few collections.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    gc.set_threshold(100_000)
    status = _status_of_command()
    gc.freeze()
    sys.exit(status)


def _status_of_command() -> int:
    """Run the command and return its exit status. Any error is reported in one line."""
    try:
        with ending_at_ctrl_c():
            from pipeline.cli.commands import run_command

            status = run_command(sys.argv[1:])
        with name_in_errors("stdout"):
            sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except PipelineError as fault:
        show_error(str(fault))
        return exit_status_of(fault)
    except OSError as fault:
        # Otherwise Python would try again, at exit, to write what stdout could not take.
        os.close(1)  # first, since no other descriptor may be free
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if isinstance(fault, BrokenPipeError):
            return _BROKEN_PIPE
        show_error(cause_of(fault))
        return 3
    except Exception as fault:
        import traceback

        where = traceback.extract_tb(fault.__traceback__)[-1]
        place = f"{where.filename}:{where.lineno}"
        show_error(Text("internal error at {place}: {fault}", place=place, fault=repr(fault)))
        return 3
