"""From the files that a student sent to a program: which to build, and where it starts."""

import os
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from natsort import natsorted

from pipeline.reading.encoding import decoded
from pipeline.sandbox import java
from pipeline.sandbox.languages import Language, language_of

_CODING_LINE = re.compile(r"\A((?:.*\n)?[ \t]*#.*?coding[:=][ \t]*)[-\w.]+")


@dataclass(frozen=True)
class Program:
    language: Language
    files: dict[str, str]  # path: text
    sources: list[str]  # those of the files that are built
    main: str  # the file, or the class, where it starts
    chosen: str  # the student's name for the file where it starts
    passed_over: list[str]  # other programs among the files


def assemble(
    files: Mapping[str, bytes], languages: list[Language], preferred: Collection[str] = ()
) -> Program | None:
    """Of several programs: one that is `preferred`; or else `main`; or else the last by name."""
    texts = {path: _CODING_LINE.sub(r"\1utf-8", decoded(data)) for path, data in files.items()}
    spoken = {path: found for path in natsorted(texts) if (found := language_of(path, languages))}
    if not spoken:
        return None
    used = {
        path: set(re.findall(each.uses or "(?!)", texts[path])) for path, each in spoken.items()
    }

    def is_used(path: str, name: str) -> bool:
        return any(name in names and path != user for user, names in used.items())

    startable = [path for path, each in spoken.items() if re.search(each.entry, texts[path])]
    entries = [
        path
        for path in startable
        if not is_used(path, os.path.basename(path)) and not is_used(path, _stem(path))
    ]
    entries = entries or startable or list(spoken)[-1:]
    chosen = max(
        reversed(entries),
        key=lambda path: (path in preferred, _stem(path).lower().strip("_") == "main"),
    )
    language = spoken[chosen]
    others = [path for path in entries if path != chosen]
    own = [path for path in spoken if spoken[path] is language and path not in others]
    kept = {path: texts[path] for path in own}
    kept |= {
        p: t for p, t in texts.items() if os.path.splitext(p)[1].lower() in language.companions
    }
    # A source that another #includes must not be compiled a second time.
    sources = [path for path in own if not is_used(path, os.path.basename(path))] or [chosen]
    if not language.names_by_class:
        return Program(language, kept, sources, chosen, chosen, others)

    renamed: dict[str, str] = {}
    for path in own:
        name = f"{java.names_in(texts[path])[0] or _stem(path)}{language.extensions[0]}"
        renamed[f"{len(renamed)}/{name}" if name in renamed else name] = texts[path]
    main = java.names_in(texts[chosen])[1] or _stem(chosen)
    return Program(language, renamed, list(renamed), main, chosen, others)


def _stem(path: str) -> str:
    return os.path.splitext(os.path.basename(path))[0]
