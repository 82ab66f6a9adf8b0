"""Says which name a test looked for in a student's code and did not find, and what is there."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from pipeline.grader.sandbox.program import Program
from pipeline.messages.notes import Note, note
from pipeline.messages.text import as_code, some_of

_MOST_NAMED = 8
_ERROR_PATTERNS = (
    r"NameError: name '(?P<name>\w+)' is not defined",
    r"'(?P<owner>\w+)' (?:object )?has no attribute '(?P<name>\w+)'",
    r"symbol:\s+(?:method|class|variable|static) (?P<name>\w+)",
    r"undefined reference to `(?:[^(']*::)?(?P<name>\w+)",
    r"(?:no member named|unknown type name|declaration of function) \W(?P<name>\w+)",
    r"\W(?P<name>\w+)\W (?:undeclared|was not declared|has not been declared|is not a member)",
)


def missing_name(error: str, program: Program) -> Note | None:
    """Return a note if an error in a test's own code is about a name that the program lacks."""
    found = next(filter(None, (re.search(each, error) for each in _ERROR_PATTERNS)), None)
    if found is None:
        return None
    name, owner = found["name"], found.groupdict().get("owner")
    offered = _offered_by(program)
    is_missing = name not in offered and (not owner or owner in offered)
    return _not_found(name, offered) if is_missing else None


def missing_function(wanted: Sequence[str], program: Program) -> Note | None:
    """Return a note if a program lacks a function, and so a test ran a library's of that name."""
    if not wanted:
        return None
    outlines = program.outlines().values()
    if not all(each.is_clean for each in outlines):
        return None
    imported = {name for each in outlines for line in each.imports for name in line.names}
    lacking = set(wanted).difference(imported, *(each.by_name for each in outlines))
    return _not_found(min(lacking), _offered_by(program)) if lacking else None


def _offered_by(program: Program) -> set[str]:
    names = (name for outline in program.outlines().values() for name in outline.offered)
    return {each for each in names if not each.startswith("__")}


def _not_found(name: str, offered: set[str]) -> Note:
    if not offered:
        return note(
            "name-missing-of-none",
            "the test looks for `{name}`, but the code defines no function or class",
            name=name,
        )

    def unlikeness(other: str) -> float:
        return -SequenceMatcher(None, name.lower(), other.lower()).ratio()

    return note(
        "name-missing",
        "the test looks for `{name}`, which is not there; the code defines {found}",
        name=name,
        found=some_of(
            [as_code(each) for each in sorted(sorted(offered), key=unlikeness)], _MOST_NAMED
        ),
    )
