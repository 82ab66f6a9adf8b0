"""Fills in a language's build and run commands for one program."""

from collections.abc import Sequence
from typing import NamedTuple

from pipeline.grader.sandbox.program import Program


class Variant(NamedTuple):
    """One way to try building a program: a language standard and a set of sources."""

    standard: list[str]  # flags from the language's `fallbacks`; none, at first
    sources: list[str]


def variants_of(program: Program) -> list[Variant]:
    """Return the ways to build a program, in the order in which they are tried."""
    standards = [[], *program.language.fallbacks]
    return [Variant(standard, sources) for standard in standards for sources in program.builds]


def build_command(program: Program, variant: Variant, folder: str, memory_mb: int) -> list[str]:
    language = program.language
    template = [*language.build, *language.warnings, *variant.standard, *program.flags]
    return filled(template, program, folder, memory_mb, variant.sources)


def filled(
    template: Sequence[str], program: Program, folder: str, memory_mb: int, sources: list[str]
) -> list[str]:
    """Replace `{sources}`, `{folder}`, `{memory}` and `{main}` in a command.

    Each path starts with `folder`, so no file's name can be taken for an option.
    """
    main = program.main if program.language.names_by_class else f"{folder}/{program.main}"
    command = []
    for word in template:
        if word == "{sources}":
            command += [f"{folder}/{path}" for path in sources]
        else:
            word = word.replace("{folder}", folder).replace("{memory}", str(memory_mb))
            command.append(word.replace("{main}", main))
    return command
