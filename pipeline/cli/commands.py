"""The `pipeline` command, which gathers the subcommands."""

import click

from pipeline.cli import (
    check,
    doctor,
    generate,
    grade,
    new,
    problems,
    review,
    service,
    solve,
    status,
    watch,
)
from pipeline.cli.help import reword, translate_click
from pipeline.cli.language import translator
from pipeline.cli.output import warn
from pipeline.machine import require_linux
from pipeline.messages.display import printable
from pipeline.messages.text import Text
from pipeline.version import __version__

_PORTABLE = ("solve", "check", "generate")  # the commands that work off Linux


@click.group(
    commands=[
        watch.watch,
        watch.run,
        solve.solve,
        check.check,
        generate.generate,
        grade.grade,
        review.review,
        problems.problems,
        new.new,
        status.status,
        service.service,
        doctor.doctor,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, message="pipeline %(version)s")
@click.pass_context
def pipeline(context: click.Context) -> None:
    """A drop-folder judge and batch grader for programming problems.

    Exit status: 0 all well; 1 an input was rejected or an answer not accepted; 2
    wrong usage or settings; 3 the pipeline itself failed.
    """
    if context.invoked_subcommand not in _PORTABLE:
        require_linux(f"pipeline {context.invoked_subcommand}")


def run_command(arguments: list[str]) -> int:
    """Run the command that the arguments name, and return its exit status."""
    say = translator()
    translate_click(say)
    reword(pipeline, say.catalog.gettext)
    _warn_of_repeats(arguments)
    try:
        with pipeline.make_context("pipeline", arguments) as context:
            return int(pipeline.invoke(context) or 0)
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as fault:
        fault.show()
        return 2


def _warn_of_repeats(arguments: list[str]) -> None:
    """Point out each option that is given twice and takes one value: click keeps only the last."""
    command = pipeline.commands.get(arguments[0]) if arguments else None
    if command is None:
        return
    parser = command.make_parser(click.Context(command, resilient_parsing=True))
    values, _, given = parser.parse_args(arguments[1:])
    for option in dict.fromkeys(given):
        takes_one = isinstance(option, click.Option) and not (option.multiple or option.is_flag)
        if takes_one and given.count(option) > 1:
            said = Text(
                "{option} was given more than once, and only the last counts: {value}",
                option=max(option.opts, key=len),
                value=values[option.name or ""],
            )
            warn(printable(said))
