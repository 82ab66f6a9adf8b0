"""`Text`: English that remembers its template and values, so that it can be translated later."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Self

Value = str | int | float


class Text(str):
    """An English string that can be translated, such as `Text("{name} is empty", name=path)`.

    A value may be another `Text`. An f-string or `+` would give plain English: use `joined`.
    """

    template: str
    plural: str | None  # the template for when `count` is not one
    values: Mapping[str, Value]

    def __new__(cls, template: str, plural: str | None = None, /, **values: object) -> Self:
        kept = {k: v if isinstance(v, str | int | float) else str(v) for k, v in values.items()}
        form = plural if plural and kept["count"] != 1 else template
        shown = {k: english_number(v) if isinstance(v, float) else v for k, v in kept.items()}
        text = super().__new__(cls, form.format_map(shown) if shown else form)
        text.template, text.plural, text.values = template, plural, kept
        return text

    def __str__(self) -> str:
        """Return this `Text`, so that `str(fault)` of an exception raised with it keeps it."""
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Text, self.template, self.plural, **self.values), ()

    def with_strings(self, change: Callable[[str], str]) -> "Text":
        """Return a copy with `change` applied to each plain string value, however deep."""

        def changed(value: Value) -> Value:
            if isinstance(value, Text):
                return value.with_strings(change)
            return change(value) if isinstance(value, str) else value

        return Text(self.template, self.plural, **{k: changed(v) for k, v in self.values.items()})


def plural(one: str, many: str, /, count: int, **values: object) -> Text:
    """Return the text `one` if `count` is 1, and otherwise `many`."""
    return Text(one, many, count=count, **values)


def joined(separator: str, *parts: object) -> Text:
    """Join the parts so that each can still be translated. Empty parts are left out."""
    values = {f"p{at}": part for at, part in enumerate(parts) if part not in (None, "")}
    template = "{separator}".join(f"{{{name}}}" for name in values)
    return Text(template, separator=separator, **values)


def as_code(name: str) -> Text:
    """Return a name between backticks, which a page then shows as code."""
    return Text("`{name}`", name=name)


def all_of(*names: object) -> Text:
    """Join the names with "and"."""
    return joined(Text(" and "), *names)


def any_of(*names: object) -> Text:
    """Join the names with "or"."""
    return joined(Text(" or "), *names)


def some_of(names: Sequence[object], most: int) -> Text:
    """List the first `most` names, and say how many more there are."""
    rest = names[most:]
    return joined(", ", *names[:most], Text("and {count} more", count=len(rest)) if rest else None)


def english_number(value: float) -> str:
    """Format a number with up to six decimals and no trailing zeros."""
    return f"{value:f}".rstrip("0").rstrip(".")
