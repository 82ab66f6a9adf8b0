"""The commands: arguments in, text out. Each imports what is heavy only when it runs."""

import gc
import os
import signal
import sys
from typing import NoReturn

import click

from pipeline.cli import (
    check,
    doctor,
    generate,
    grade,
    new,
    problems,
    service,
    solve,
    status,
    watch,
)
from pipeline.cli.output import complain
from pipeline.errors import PipelineError, UsageError
from pipeline.version import __version__


@click.group(
    commands=[
        watch.watch,
        watch.run,
        solve.solve,
        check.check,
        generate.generate,
        grade.grade,
        problems.problems,
        new.new,
        status.status,
        service.service,
        doctor.doctor,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="pipeline %(version)s")
def pipeline() -> None:
    """A drop-folder judge and batch grader for programming problems.

    \b
    Exit status: 0 all well; 1 an input was rejected or an answer not accepted;
    2 wrong usage or settings; 3 the pipeline itself failed.
    """


def main() -> NoReturn:
    # Start-up is most of a small job: no BLAS threads, no search for plugins, few collections.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    gc.set_threshold(20_000)
    status = _status_of_command()
    gc.freeze()
    sys.exit(status)


def _status_of_command() -> int:
    try:
        try:
            with pipeline.make_context("pipeline", sys.argv[1:]) as context:
                return int(pipeline.invoke(context) or 0)
        finally:
            sys.stdout.flush()
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as fault:
        fault.show()
        return 2
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except PipelineError as fault:
        complain(str(fault))
        return 2 if isinstance(fault, UsageError) else 3
    except OSError as fault:
        # Or Python would try once more, at exit, to write what stdout could not take.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        if isinstance(fault, BrokenPipeError):
            return 128 + signal.SIGPIPE
        complain(str(fault))
        return 3
    except Exception as fault:
        import traceback

        where = traceback.extract_tb(fault.__traceback__)[-1]
        complain(f"internal error at {where.filename}:{where.lineno}: {fault!r}")
        return 3
