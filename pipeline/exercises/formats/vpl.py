"""Moodle VPL keeps every test in one file. Of a case's several outputs, the first is the key."""

import posixpath
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from pipeline.archives.tree import Tree
from pipeline.exercises.pairs import Loaded, Pair
from pipeline.exercises.roles import mark
from pipeline.reading.encoding import decoded

FILE = "vpl_evaluate.cases"
_STATEMENT = re.compile(
    r"^[ \t]*(case|input|output|grade reduction|fail message|program to run|program arguments"
    r"|expected exit code|time limit|variation)[ \t]*=[ \t]?",
    re.I | re.M,
)
_COMMENT = re.compile(r'(?<=["\n])(\n+#.*)+\Z')  # after a closing quote or a blank line
_PATTERN = re.compile(r"/.*/[im]*", re.S)


def detects(tree: Tree) -> bool:
    return any(map(_is_cases_file, tree.files))


def load(tree: Tree, scratch: Path) -> Loaded:
    files = filter(_is_cases_file, tree.files)
    return Loaded([pair for file in files for pair in _pairs(file, tree.files[file], scratch)], [])


def _is_cases_file(name: str) -> bool:
    return name.rpartition("/")[2] == FILE


def _pairs(file: str, path: str, scratch: Path) -> Iterator[Pair]:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    titles: set[str] = set()
    for number, case in enumerate(_cases(decoded(Path(path).read_bytes())), 1):
        title = case.get("case", "").partition("\n")[0].strip() or str(number)
        if title in titles:
            title = f"{title} ({number})"
        titles.add(title)
        given, key_file = folder / f"{number}.in", folder / f"{number}.out"
        given.write_text(case.get("input", "") + "\n", encoding="utf-8")
        key = _key_of(case)
        key_file.write_text(key or "", encoding="utf-8")
        name = posixpath.join(posixpath.dirname(file), title)
        id = mark(f"{name}.in").pair_id
        yield Pair(name, id, f"{file}: {title}", str(given), None if key is None else str(key_file))


def _cases(text: str) -> list[dict[str, str]]:
    """Each case's statements, by keyword."""
    _, *parts = _STATEMENT.split(text)
    cases: list[dict[str, str]] = []
    for keyword, value in zip(parts[::2], parts[1::2], strict=True):
        if keyword.lower() == "case" or not cases:
            cases.append({})
        cases[-1].setdefault(keyword.lower(), value.strip("\n"))
    return [case for case in cases if "input" in case or "output" in case]


def _key_of(case: dict[str, str]) -> str | None:
    key = _COMMENT.sub("", case.get("output", "")).strip()
    if "output" not in case or _PATTERN.fullmatch(key):
        return None
    is_quoted = len(key) > 1 and key[0] == key[-1] == '"'
    return (key[1:-1] if is_quoted else key).rstrip("\n") + "\n"
