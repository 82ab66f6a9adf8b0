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

VPL_FILE = "vpl_evaluate.cases"
_VPL_STATEMENT = re.compile(
    r"^[ \t]*(case|input|output|grade reduction|fail message|program to run|program arguments"
    r"|expected exit code|time limit|variation)[ \t]*=[ \t]?",
    re.I | re.M,
)
_VPL_COMMENT = re.compile(r'(?<=["\n])(\n+#.*)+\Z')  # after a closing quote or a blank line


class Pair(NamedTuple):
    name: str
    key: str
    file: str  # the input's name in the set
    input: str  # on disk
    answer: str | None


def find_tests(files: Files, scratch: Path) -> tuple[list[Pair], list[str]]:
    """The tests, and the names of the files that lack a partner."""
    pairs: list[Pair] = []
    unpaired: list[str] = []
    groups: dict[str, dict[Role, list[tuple[str, Marked]]]] = defaultdict(lambda: defaultdict(list))
    for file, path in files.items():
        if os.path.basename(file) == VPL_FILE:
            pairs += _vpl_tests(file, path, scratch)
        elif (marked := mark(file)).role is not Role.UNMARKED or may_be_test(file):
            groups[marked.key][marked.role].append((file, marked))
        elif re.search(r"\d\.\w+$", file):  # numbered like a test, with an unknown extension
            unpaired.append(file)

    has_marked_inputs = bool(pairs) or any(group[Role.INPUT] for group in groups.values())
    for key, group in groups.items():
        plain = group[Role.UNMARKED]
        # Beside 1.sol or 1.ans, 1.out is more likely some program's output than the key.
        answers = sorted((file for file, _ in group[Role.ANSWER]), key=lambda f: f.endswith(".out"))
        # Among marked inputs, a lone caso3.txt is one too, but not notes.txt or BOCA's limits/py3.
        numbered = [each for each in plain if re.search(r"\d[^/]*\.[^/]+$", each[0])]
        inputs = group[Role.INPUT] or (plain if answers or not has_marked_inputs else numbered)
        if not inputs:
            unpaired += [*answers, *(file for file, _ in plain if "." in os.path.basename(file))]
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
        key = _VPL_COMMENT.sub("", case.get("output", "")).strip()
        is_quoted = len(key) > 1 and key[0] == key[-1] == '"'
        answer.write_text((key[1:-1] if is_quoted else key).rstrip("\n") + "\n", encoding="utf-8")
        has_key = "output" in case and not re.fullmatch(r"/.*/[im]*", key, re.S)  # not a pattern
        where = f"{file}: {os.path.basename(name)}"
        yield Pair(
            name, mark(f"{name}.in").key, where, str(given), str(answer) if has_key else None
        )
