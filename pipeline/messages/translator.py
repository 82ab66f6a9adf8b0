"""Translates a `Text` into the reader's language, with that language's gettext catalog."""

import io
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

from pipeline.messages.text import Text, Value, english_number

ENGLISH = "en"  # the language of the source, which needs no catalog and no Babel
LOCALES = Path(__file__).with_name("locales")


def languages() -> list[str]:
    """Return the codes of the languages that texts can be shown in."""
    return [ENGLISH, *sorted(each.stem for each in LOCALES.glob("*.po"))]


class Translator:
    """Translates texts into one language, when it is called."""

    def __init__(self, lang: str) -> None:
        self.lang = lang

    def __call__(self, text: str | None) -> str:
        """Translate a `Text`. A plain string is a user's or a compiler's, and stays as it is."""
        if self.lang == ENGLISH or not isinstance(text, Text) or not text:
            return text or ""
        return self.filled(self.form_of(text), text)

    def form_of(self, text: Text) -> str:
        """Return the template of a text in this language."""
        if text.plural:
            return self.catalog.ngettext(text.template, text.plural, int(text.values["count"]))
        return self.catalog.gettext(text.template)

    def filled(self, form: str, text: Text) -> str:
        """Return a template with the text's values in it, each translated in turn."""
        shown = {name: self._shown(value) for name, value in text.values.items()}
        return form.format_map(shown) if shown else form

    def number(self, value: float | None) -> str:
        """Format a number with no mark for thousands, which a spreadsheet could misread."""
        if value is None:
            return ""
        if self.lang == ENGLISH:
            return english_number(value)
        from babel.numbers import format_decimal

        return format_decimal(value, "0.######", locale=self._locale)

    @property
    def catalog(self) -> NullTranslations:
        return NullTranslations() if self.lang == ENGLISH else _catalog(self.lang)

    @property
    def tag(self) -> str:
        """The language's tag as HTML writes it, such as `pt-BR`."""
        return self._locale.replace("_", "-")

    @property
    def _locale(self) -> str:
        return self.catalog.info().get("language", ENGLISH)

    def _shown(self, value: Value) -> Value:
        if isinstance(value, float):
            return self.number(value)
        return self(value) if isinstance(value, str) else value


@cache
def _catalog(lang: str) -> NullTranslations:
    """Compile a language's catalog in memory, so that its `.po` file is all that it needs."""
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = io.BytesIO()
    with (LOCALES / f"{lang}.po").open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return GNUTranslations(compiled)
