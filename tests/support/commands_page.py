"""Makes the manual's page of commands from their `--help`. `make commands` writes it."""

import subprocess

from pipeline.cli.commands import pipeline
from tests.support.command import PIPELINE, ROOT, environment

PAGE = ROOT / "docs/reference/commands.md"
_OPENING = """# Commands

This page is generated from each command's `--help`. `make commands` writes it again.
"""


def commands_page():
    """Return the text that the page should have."""
    sections = [f"## {name}\n\n{_help_of(name)}" for name in pipeline.commands]
    return "\n".join([_OPENING, _help_of(), *sections])


def _help_of(*command):
    """Return the help in a fenced block: in English, and as wide on every terminal."""
    variables = environment(lang="en") | {"COLUMNS": "100"}
    text = subprocess.check_output([PIPELINE, *command, "--help"], env=variables, text=True)
    return f"```text\n{text}```\n"


if __name__ == "__main__":
    PAGE.write_text(commands_page())
