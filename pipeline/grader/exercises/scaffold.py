"""Writes the folder of a new exercise, with example files, for `pipeline new`."""

import re
import shutil
from pathlib import Path
from typing import Any

from pipeline.errors import UsageError
from pipeline.grader.sandbox.languages import load_languages
from pipeline.messages.text import Text
from pipeline.problems.catalog import Catalog

_TEMPLATES = Path(__file__).with_name("template")  # KIND/common, and KIND/LANGUAGE
_SOURCE_AS_TEXT = re.compile(r"(?<=\.)(\w+)\.txt$")  # so that no tool takes it for our own code
_NAME = re.compile(r"[^\W_][\w-]{0,99}")


def new_exercise(name: str, kind: str, language: str, folder: Path, catalog: Catalog[Any]) -> Path:
    """Write a working exercise with this kind of test, in this language, and return its folder."""
    template = _TEMPLATES / kind
    languages = [each.name for each in load_languages({}) if (template / each.name).is_dir()]
    if language not in languages:
        raise UsageError(
            Text(
                "--kind {kind} has examples in {names}, and none in {language!r}",
                kind=kind,
                language=language,
                names=", ".join(languages),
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
    for part in (template / "common", template / language):
        for file in (each for each in part.rglob("*") if each.is_file()):
            copy = folder / name / _SOURCE_AS_TEXT.sub(r"\1", str(file.relative_to(part)))
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    return folder / name
