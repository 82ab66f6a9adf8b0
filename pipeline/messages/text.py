"""`Text`: English that remembers its template and values, so that it can be translated later."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Self

Value = str | int | float


class Text(str):
    """`Text("{name} is empty", name=path)` is that sentence, in English.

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
        """So `str(fault)` of an exception that was raised with a `Text` is that `Text`."""
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Text, self.template, self.plural, **self.values), ()

    def with_strings(self, change: Callable[[str], str]) -> "Text":
        """With a change to each plain string among its values, however deep."""

        def changed(value: Value) -> Value:
            if isinstance(value, Text):
                return value.with_strings(change)
            return change(value) if isinstance(value, str) else value

        return Text(self.template, self.plural, **{k: changed(v) for k, v in self.values.items()})


def plural(one: str, many: str, /, count: int, **values: object) -> Text:
    return Text(one, many, count=count, **values)


def joined(separator: str, *parts: object) -> Text:
    """Like `separator.join`, but each part can still be translated. Empty parts are left out."""
    values = {f"p{at}": part for at, part in enumerate(parts) if part not in (None, "")}
    template = "{separator}".join(f"{{{name}}}" for name in values)
    return Text(template, separator=separator, **values)


def all_of(*names: object) -> Text:
    return joined(Text(" and "), *names)


def any_of(*names: object) -> Text:
    return joined(Text(" or "), *names)


def some_of(names: Sequence[object], most: int) -> Text:
    """The first few, and how many more there are."""
    rest = names[most:]
    return joined(", ", *names[:most], Text("and {count} more", count=len(rest)) if rest else None)


def english_number(value: float) -> str:
    return f"{value:f}".rstrip("0").rstrip(".")
