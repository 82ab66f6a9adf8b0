"""The words of the reports, in the reader's language."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Literal

from pipeline.grading.messages import ENGLISH, Note
from pipeline.reading.diagnostics import Diagnostic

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

    def fault(self, diagnostic: Diagnostic) -> str:
        """Diagnostics are in English; another language puts the kind of fault in front."""
        where = self("at-line", line=diagnostic.line) if diagnostic.line else ""
        kind = self._faults.get(diagnostic.code)
        return where + (f"{kind} ({diagnostic.message})" if kind else diagnostic.message)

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
