"""The language of the terminal. `--help` and a wrong setting need it before the settings load."""

import os
import sys
from contextlib import suppress
from functools import cache
from itertools import pairwise

from pipeline.messages.translator import ENGLISH, Translator, languages


@cache
def translator() -> Translator:
    """From the same sources as the setting, in the same order. A wrong value gives English."""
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
