"""Writes the folder of a new exercise, with example files, for `pipeline new`."""

import re
import shutil
from pathlib import Path
from typing import Any

from pipeline.errors import UsageError
from pipeline.grader.sandbox.languages import load_languages
from pipeline.messages.text import Text
from pipeline.problems.catalog import Catalog

_TEMPLATE = Path(__file__).with_name("template")
_NAME = re.compile(r"[^\W_][\w-]{0,99}")


def new_exercise(name: str, language: str, folder: Path, catalog: Catalog[Any]) -> Path:
    """Write a working exercise with a solution in this language, and return its folder."""
    solutions = {each.name: f"solution{each.extensions[0]}" for each in load_languages({})}
    if language not in solutions:
        raise UsageError(
            Text(
                "{language!r} is not one of {names}", language=language, names=", ".join(solutions)
            )
        )
    if not _NAME.fullmatch(name):
        raise UsageError(
            Text("{name!r} cannot name an exercise: use letters, digits, - and _", name=name)
        )
    if (folder / name).exists():
        raise UsageError(Text("{path} already exists", path=folder / name))
    if catalog.is_taken(name):
        raise UsageError(Text("there is already a problem named {name}", name=name))
    shutil.copytree(_TEMPLATE / "common", folder / name, copy_function=shutil.copyfile)
    shutil.copyfile(_TEMPLATE / f"{solutions[language]}.txt", folder / name / solutions[language])
    return folder / name
