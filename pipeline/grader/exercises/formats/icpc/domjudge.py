"""Reads what DOMjudge adds to an ICPC package: `domjudge-problem.ini` and `.timelimit`."""

import re

from pipeline.archives.tree import Tree
from pipeline.grader.exercises.formats.root import PackageRoot
from pipeline.grader.exercises.package import CheckerSource
from pipeline.messages.display import shortened
from pipeline.messages.text import Text
from pipeline.reading.encoding import decoded_start
from pipeline.reading.source import open_source

FILE, _TIME_FILE = "domjudge-problem.ini", ".timelimit"
_LARGEST = 256 << 10
_SETTING = re.compile(r"""(?m)^[ \t]*+([\w-]++)[ \t]*+=[ \t]*+["']?([^"';\n]*)""")
_STOCK_PROGRAMS = {"special_run": "run", "special_compare": "compare"}


def time_limit_in(root: PackageRoot) -> float | None:
    """Return the time limit that either file states, or None."""
    alone = root.text(_TIME_FILE).split() if _TIME_FILE in root.tree.files else []
    file, written = (
        (_TIME_FILE, alone[0]) if alone else (FILE, _settings(root.tree).get("timelimit"))
    )
    if not written:
        return None
    if not re.fullmatch(r"[0-9]{1,3}(\.[0-9]+)?", written) or not float(written):
        raise root.fault(file, Text("{said!r} is not a time in seconds", said=written[:40]))
    return float(written)


def special_programs(tree: Tree) -> dict[str, str]:
    """Return the keys that name a program of the DOMjudge server's own, with those names."""
    settings = _settings(tree)
    return {
        key: settings[key]
        for key, stock in _STOCK_PROGRAMS.items()
        if settings.get(key, stock) != stock
    }


def check_special_programs(root: PackageRoot, validator: CheckerSource | None) -> None:
    """Refuse a package that needs a program which only its DOMjudge server has.

    As in DOMjudge, its own validator replaces `special_compare`, and its interactor replaces both.
    """
    named = {key: shortened(name, 40) for key, name in special_programs(root.tree).items()}
    if "special_run" in named and not (validator and validator.is_interactor):
        why = Text(
            "`special_run` names {name!r}, a program that stays on the DOMjudge server, so nothing"
            " was graded. If it is an interactor, put it in output_validators/ and write"
            " `validation: custom interactive` in problem.yaml; to run programs as usual, delete"
            " that line",
            name=named["special_run"],
        )
        raise root.fault(FILE, why)
    if "special_compare" in named and not validator:
        why = Text(
            "`special_compare` names {name!r}, a program that stays on the DOMjudge server, so"
            " nothing was graded. Put it in output_validators/ and write `validation: custom` in"
            " problem.yaml; to use one of our comparisons, delete that line",
            name=named["special_compare"],
        )
        raise root.fault(FILE, why)


def _settings(tree: Tree) -> dict[str, str]:
    """Return the keys that have a value, with their values."""
    if FILE not in tree.files:
        return {}
    with open_source(tree.files[FILE]) as source:
        found = _SETTING.findall(decoded_start(source, _LARGEST))
    return {key: value.strip() for key, value in found if value.strip()}
