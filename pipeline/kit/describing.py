"""Describes a problem for `pipeline problems NAME`. The bounds come from the schema itself."""

import inspect
from collections.abc import Iterator, Sequence
from textwrap import indent
from typing import Any, Literal, get_args, get_origin, get_type_hints

from pipeline.kit.case import Case
from pipeline.kit.naming import field_of
from pipeline.kit.problem import Problem
from pipeline.kit.rules import RELATIONS
from pipeline.kit.shapes import shapes_of
from pipeline.messages.text import Text, joined

_LENGTHS = {
    "min_length": Text("length at least"),
    "max_length": Text("length at most"),
    "pattern": Text("matching"),
}


def statement(problem: Problem[Any]) -> list[Text]:
    """Return the statement's first line and the rest of it, as two texts.

    The statements of the built-in problems are translated in the message catalogs.
    """
    first, _, rest = inspect.cleandoc(type(problem).__doc__ or problem.name).partition("\n")
    return [Text(first), Text(rest.strip("\n"))]


def summary(problem: Problem[Any]) -> Text:
    """Return the statement's first line, followed by the problem's aliases."""
    return with_aliases(statement(problem)[0], problem.aliases)


def with_aliases(title: str, aliases: Sequence[str]) -> Text:
    return joined(" ", title, Text("Also: {names}.", names=", ".join(aliases)) if aliases else "")


def describe(problem: Problem[Any]) -> Text:
    """Return the problem's statement, names, bounds and samples."""
    names = Text("Names: {names}", names=", ".join((problem.name, *problem.aliases)))
    bounds = joined("\n", Text("Bounds:"), *_bounds(problem.schema, "  "))
    samples = (part for sample in problem.samples for part in sample_of(*sample))
    return joined("\n\n", *statement(problem), names, bounds, *samples)


def sample_of(given: str, answer: str | None) -> Iterator[Text]:
    """Yield a sample's input and its answer, if it has one, each under a title."""
    for title, text in ((Text("Sample input:"), given), (Text("Sample answer:"), answer)):
        if text is not None:
            yield joined("\n", title, indent(text.rstrip(), "  "))


def _bounds(schema: type[Case], margin: str) -> Iterator[str]:
    for name, field in schema.model_fields.items():
        title = f" ({field.title})" if field.title else ""
        label = joined("", margin, field_of(name), title, ":")
        if nested := shapes_of(schema)[name].nested:
            yield from (label, *_bounds(nested, margin + "  "))
        else:
            yield joined(" ", label, _listed([field.annotation, *field.metadata]))


def _listed(annotations: list[Any]) -> Text:
    return joined(", ", *_rules(annotations)) or Text("any")


def _rules(annotations: list[Any]) -> Iterator[str]:
    phrases = {key: relation.phrase for key, relation in RELATIONS.items()} | _LENGTHS
    for each in annotations:
        if hasattr(each, "_fields"):
            for name, hint in get_type_hints(each, include_extras=True).items():
                yield joined("", name, " (", _listed([hint]), ")")
        elif get_origin(each) is Literal:
            yield Text("one of {names}", names=" ".join(map(str, get_args(each))))
        elif inner := get_args(each) or getattr(each, "metadata", None):
            yield from _rules(list(inner))
        else:
            found = {words: getattr(each, key, None) for key, words in phrases.items()}
            yield from (
                joined(" ", words, str(bound))
                for words, bound in found.items()
                if bound is not None
            )
            if getattr(each, "distinct", False):
                yield Text("no repeats")
