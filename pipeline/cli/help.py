"""Translates `--help`, and click's own error messages, into the terminal's language."""

import inspect
from collections.abc import Callable

import click

from pipeline.messages.translator import Translator

# What click may say to a user of these commands, in the versions that are supported.
CLICK_MESSAGES = (
    *("Usage:", "Options", "Commands", "required", "file", "directory", "path"),
    "Show this message and exit.",
    "Error: {message}",
    "Try '{command} {option}' for help.",
    "Invalid value for {param_hint}: {message}",
    *("Missing argument", "Missing option", "Missing command."),
    *("No such option {name!r}.", "No such option: {name}", "No such command {name!r}."),
    "Option {name!r} does not take a value.",
    "{value!r} is not a valid {number_type}.",
    "{name} {filename!r} does not exist.",
    "{name} {filename!r} is a file.",
    "{name} {filename!r} is a directory.",
    "{name} {filename!r} is not readable.",
    ("Got unexpected extra argument ({args})", "Got unexpected extra arguments ({args})"),
    ("Did you mean {possibility}?", "(Did you mean one of: {possibilities}?)"),
    ("{value!r} is not {choice}.", "{value!r} is not one of {choices}."),
    ("Option {name!r} requires an argument.", "Option {name!r} requires {nargs} arguments."),
)


def translate_click(say: Translator) -> None:
    """Make click translate its own messages with our catalog.

    Left alone, it asks gettext, which looks only for compiled catalogs on the system.
    """
    modules = (click.core, click.decorators, click.exceptions, click.formatting, click.types)
    for module in (*modules, click.parser):
        vars(module).update(_=say.catalog.gettext, ngettext=say.catalog.ngettext)


def reword(group: click.Group, change: Callable[[str], str]) -> None:
    """Replace each help text of the group and its commands with what `change` makes of it."""
    group.subcommand_metavar = change(group.subcommand_metavar)
    for command in (group, *group.commands.values()):
        paragraphs = list(map(change, inspect.cleandoc(command.help or "").split("\n\n")))
        command.help = "\n\n".join(paragraphs)
        command.short_help = paragraphs[0]  # otherwise click cuts it to fit a line
        command.options_metavar = change("[OPTIONS]")
        for parameter in command.params:
            if parameter.metavar:
                parameter.metavar = change(parameter.metavar)
            if isinstance(parameter.type, click.Path):  # it was named before the catalog was loaded
                parameter.type.name = change(parameter.type.name)
            if isinstance(parameter, click.Option) and parameter.help:
                parameter.help = change(parameter.help)
