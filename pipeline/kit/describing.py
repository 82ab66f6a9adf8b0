"""A problem as `pipeline problems NAME` shows it. The bounds come from the schema itself."""

import inspect
from collections.abc import Iterator
from textwrap import indent
from typing import Any, Literal, get_args, get_origin, get_type_hints

from pipeline.kit.case import Case
from pipeline.kit.problem import Problem
from pipeline.kit.rules import RELATIONS
from pipeline.kit.shapes import shapes_of

_LENGTHS = {"min_length": "length at least", "max_length": "length at most", "pattern": "matching"}


def statement(problem: Problem[Any]) -> str:
    return inspect.cleandoc(type(problem).__doc__ or problem.name)


def describe(problem: Problem[Any]) -> str:
    parts = [statement(problem), f"Names: {', '.join((problem.name, *problem.aliases))}"]
    parts.append("Bounds:\n" + indent("\n".join(_bounds(problem.schema)), "  "))
    for sample in problem.samples:
        parts.append(f"Sample input:\n{indent(sample.input.rstrip(), '  ')}")
        parts.append(f"Sample answer:\n{indent(sample.output.rstrip(), '  ')}")
    return "\n\n".join(parts)


def _bounds(schema: type[Case]) -> Iterator[str]:
    for name, field in schema.model_fields.items():
        label = f"{name} ({field.title})" if field.title else name
        if nested := shapes_of(schema)[name].nested:
            yield f"{label}:\n" + indent("\n".join(_bounds(nested)), "  ")
        else:
            yield f"{label}: {', '.join(_rules([field.annotation, *field.metadata])) or 'any'}"


def _rules(annotations: list[Any]) -> Iterator[str]:
    phrases = {key: words for key, (_, words) in RELATIONS.items()} | _LENGTHS
    for each in annotations:
        if hasattr(each, "_fields"):
            for name, hint in get_type_hints(each, include_extras=True).items():
                yield f"{name} ({', '.join(_rules([hint])) or 'any'})"
        elif get_origin(each) is Literal:
            yield f"one of {' '.join(map(str, get_args(each)))}"
        elif inner := get_args(each) or getattr(each, "metadata", None):
            yield from _rules(list(inner))
        else:
            found = {words: getattr(each, key, None) for key, words in phrases.items()}
            yield from (f"{words} {bound}" for words, bound in found.items() if bound is not None)
            if getattr(each, "distinct", False):
                yield "no repeats"
