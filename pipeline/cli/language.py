"""Finds the terminal's language, which `--help` and errors need before the settings are loaded."""

import os
import sys
from contextlib import suppress
from functools import cache
from itertools import pairwise

from pipeline.messages.translator import ENGLISH, Translator, languages


@cache
def translator() -> Translator:
    """Return the translator for the terminal.

    The language comes from the same sources as the `lang` setting, in the same order. An unknown
    one gives English.
    """
    lang = _from_flag() or os.environ.get("PIPELINE_LANG") or _from_file()
    return Translator(lang if lang and lang in languages() else ENGLISH)


def _from_flag() -> str | None:
    words = [part for word in sys.argv[1:] for part in word.split("=", 1)]
    return dict(pairwise(words)).get("--lang")


def _from_file() -> str | None:
    with suppress(OSError, ValueError), open("pipeline.toml", "rb") as file:
        import tomllib

        from pipeline.reading.encoding import decoded

        return str(tomllib.loads(decoded(file.read())).get("lang"))
    return None
