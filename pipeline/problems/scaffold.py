"""Writes the Python file of a new problem, as an example to edit, for `pipeline new`."""

from pathlib import Path
from string import Template
from typing import Any

from pipeline.errors import UsageError
from pipeline.messages.text import Text
from pipeline.problems.catalog import Catalog
from pipeline.reading.names import folded


def new_problem(name: str, folder: Path, catalog: Catalog[Any]) -> Path:
    """Write a working problem from the template, and return its file."""
    word = folded(name)
    if not word.isalpha():
        raise UsageError(Text("{name!r} cannot name a problem: use letters only", name=name))
    path = folder / f"{word}.py"
    if path.exists():
        raise UsageError(Text("{path} already exists", path=path))
    if catalog.is_taken(word):
        raise UsageError(Text("there is already a problem named {name}", name=word))
    template = Template(Path(__file__).with_name("template.txt").read_text(encoding="utf-8"))
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text(template.substitute(name=word, Name=f"{word.title()}Problem"), encoding="utf-8")
    return path
