"""Finds every text that is marked for translation. `make translations` updates the catalogs."""

import ast
import io
import re
import sys
from pathlib import Path

from babel import Locale
from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po
from jinja2 import Environment
from jinja2.ext import extract_from_ast

import pipeline
from pipeline.cli.commands import pipeline as commands
from pipeline.cli.help import CLICK_MESSAGES, reword
from pipeline.kit.describing import statement
from pipeline.kit.naming import counted_items, field_of, item_of
from pipeline.kit.shapes import shapes_of
from pipeline.messages.translator import LOCALES
from pipeline.problems.registry import Registry

PACKAGE = Path(pipeline.__file__).parent
MARKERS = {"Text": slice(0, 1), "plural": slice(0, 2), "note": slice(1, 2)}  # and their arguments


def marked_in(call):
    """The nodes of its templates, if it marks any."""
    where = isinstance(call, ast.Call) and MARKERS.get(getattr(call.func, "id", None))
    nodes = call.args[where] if where else []
    return nodes if all(isinstance(each, ast.Constant) for each in nodes) else []


def marked_texts():
    """Each template, or pair of them for a plural, with its file."""
    for path in sorted(PACKAGE.rglob("*.py")):
        calls = sorted(
            filter(marked_in, ast.walk(ast.parse(path.read_text()))), key=lambda n: n.lineno
        )
        for call in calls:
            one, *many = (each.value for each in marked_in(call))
            yield (one, *many) if many else one, path
    for path in sorted(PACKAGE.rglob("*.html")):
        for _, _, text in extract_from_ast(Environment().parse(path.read_text()), ["_"]):
            yield text, path
    helps = list(CLICK_MESSAGES)
    reword(commands, lambda text: helps.append(text) or text)
    yield from ((text, PACKAGE / "cli/help.py") for text in helps)
    for problem in Registry().problems:
        path = Path(sys.modules[problem.__module__].__file__)
        yield from ((text.template, path) for text in statement(problem))
        for name in (name for name, shape in shapes_of(problem.schema).items() if shape.depth):
            counted = counted_items(name, 2)
            words = (
                field_of(name),
                item_of(name, 1).values["p0"],
                (counted.template, counted.plural),
            )
            yield from ((each, path) for each in words)


def template():
    catalog = Catalog()
    for text, path in marked_texts():
        catalog.add(text, locations=[(str(path.relative_to(PACKAGE)), None)])
    return catalog


def read(path):
    with path.open("rb") as file:
        return read_po(file, abort_invalid=True)


def update(path, locale):
    catalog = (
        read(path)
        if path.exists()
        else Catalog(locale, project="contest-pipeline", header_comment="", fuzzy=False)
    )
    catalog.update(template(), no_fuzzy_matching=True, update_creation_date=False)
    write(path, catalog)


def write(path, catalog):
    """Less the header's dates and blanks, which git's history makes needless."""
    text = io.BytesIO()
    write_po(text, catalog, width=100, ignore_obsolete=True, include_lineno=False)
    needless = rb'(?m)^"(Report-Msgid|POT-|PO-|Last-Translator|Language-Team|Generated-By).*\n'
    path.write_bytes(re.sub(needless, b"", text.getvalue()).rstrip() + b"\n")


if __name__ == "__main__":
    for locale in map(Locale.parse, sys.argv[1:]):
        update(LOCALES / f"{locale.language}.po", locale)
    for each in LOCALES.glob("*.po"):
        update(each, None)
