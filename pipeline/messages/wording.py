"""The words of the reports, in the reader's language."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

from pipeline.messages.english import ENGLISH
from pipeline.messages.notes import Note

Lang = Literal["en", "pt"]


class Wording:
    def __init__(self, lang: Lang) -> None:
        catalog = _catalog(lang)
        self.lang = lang
        self.labels = catalog["labels"]
        self.verdicts = catalog["verdicts"]
        self._notes = catalog.get("notes", ENGLISH)
        self._faults = catalog.get("faults", {})

    def __call__(self, label: str, **values: object) -> str:
        return self.labels[label].format_map({k: self._shown(v) for k, v in values.items()})

    def note(self, note: Note | None) -> str:
        if note is None:
            return ""
        return self._notes[note.id].format_map({k: self._shown(v) for k, v in note.values.items()})

    def fault(self, code: str, message: str, line: int | None) -> str:
        """A diagnostic. Its message is in English, so another language puts its kind in front."""
        where = self("at-line", line=line) if line else ""
        kind = self._faults.get(code)
        return where + (f"{kind} ({message})" if kind else message)

    def number(self, value: float | None) -> str:
        if value is None:
            return ""
        return f"{round(value, 3):g}".replace(".", self.labels["decimal-mark"])

    def _shown(self, value: object) -> object:
        return self.number(value) if isinstance(value, float) else value


@cache
def _catalog(lang: Lang) -> dict[str, dict[str, str]]:
    path = Path(__file__).parent / "translations" / f"{lang}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))
