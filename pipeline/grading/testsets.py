"""Finds the tests among the files of a test set, whatever its layout."""

import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from pipeline.grading.files import Files
from pipeline.grading.roles import Marked, Role, mark, may_be_test
from pipeline.reading.encoding import decoded

_VPL_FILE = "vpl_evaluate.cases"
_VPL_STATEMENT = re.compile(
    r"^[ \t]*(case|input|output|grade reduction|fail message|program to run|program arguments"
    r"|expected exit code|time limit|variation)[ \t]*=[ \t]?",
    re.I | re.M,
)


class Pair(NamedTuple):
    name: str
    key: str
    file: str  # the input's name in the set
    input: str  # on disk
    answer: str | None


def find_tests(files: Files, scratch: Path) -> tuple[list[Pair], list[str]]:
    """The tests, and the names of the files that lack a partner."""
    pairs: list[Pair] = []
    groups: dict[str, dict[Role, list[tuple[str, Marked]]]] = defaultdict(lambda: defaultdict(list))
    for file, path in files.items():
        if os.path.basename(file) == _VPL_FILE:
            pairs += _vpl_tests(file, path, scratch)
        elif (marked := mark(file)).role is not Role.UNMARKED or may_be_test(file):
            groups[marked.key][marked.role].append((file, marked))

    has_marked_inputs = bool(pairs) or any(group[Role.INPUT] for group in groups.values())
    unpaired: list[str] = []
    for key, group in groups.items():
        plain = group[Role.UNMARKED]
        answers = [file for file, _ in group[Role.ANSWER]]
        is_test = answers or not has_marked_inputs or re.search(r"\d[^/]*$", key)  # not notes.txt
        inputs = group[Role.INPUT] or (plain if is_test else [])
        if not inputs:
            unpaired += [*answers, *(file for file, _ in plain)]
            continue
        (file, marked), *twins = inputs
        name = file if twins else marked.name or file
        pairs.append(Pair(name, key, file, files[file], files[answers[0]] if answers else None))
        pairs += [Pair(twin, twin, twin, files[twin], None) for twin, _ in twins]
        unpaired += answers[1:]
    return pairs, unpaired


def _vpl_tests(file: str, path: str, scratch: Path) -> Iterator[Pair]:
    """Moodle VPL keeps every test in one file. Of several outputs, the first is the key."""
    _, *parts = _VPL_STATEMENT.split(decoded(Path(path).read_bytes()))
    cases: list[dict[str, str]] = []
    for keyword, value in zip(parts[::2], parts[1::2], strict=True):
        if keyword.lower() == "case" or not cases:
            cases.append({})
        cases[-1].setdefault(keyword.lower(), value.strip("\n"))
    folder = Path(tempfile.mkdtemp(dir=scratch))
    names: set[str] = set()
    for number, case in enumerate((c for c in cases if "input" in c or "output" in c), 1):
        name = case.get("case", "").partition("\n")[0].strip() or str(number)
        name = os.path.join(os.path.dirname(file), f"{name} ({number})" if name in names else name)
        names.add(os.path.basename(name))
        given, answer = folder / f"{number}.in", folder / f"{number}.out"
        given.write_text(case.get("input", "") + "\n", encoding="utf-8")
        key = case.get("output", "").strip()
        is_quoted = len(key) > 1 and key[0] == key[-1] == '"'
        answer.write_text((key[1:-1] if is_quoted else key).rstrip("\n") + "\n", encoding="utf-8")
        has_key = "output" in case and not re.fullmatch(r"/.*/[im]*", key, re.S)  # not a pattern
        yield Pair(name, mark(f"{name}.in").key, file, str(given), str(answer) if has_key else None)
