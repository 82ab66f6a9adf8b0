"""Finds the class names in a Java source, since students often misname their files."""

import re
from typing import NamedTuple

_PACKAGE = re.compile(r"\bpackage\s++([\w.\s]{1,500}+);")
_STRUCTURE = re.compile(
    r"(?P<public>\bpublic\s+(?:[\w-]+\s+){0,3}?)?(?<![.\w])(?:class|interface|enum|record)\s+"
    r"(?P<type>[\w$]+)|(?P<main>\bvoid\s+main\s*\()|[{}]"
)


class Names(NamedTuple):
    """The types that one Java file declares."""

    public: str | None  # the type that the file must be named after
    main: str | None  # the full name of the type with `main`
    types: set[str]  # all that the file declares


def names_in(code: str) -> Names:
    """Return the names declared in `code`, a source without its comments and strings."""
    public = main = declared = None
    types = set()
    enclosing: list[str | None] = []
    for found in _STRUCTURE.finditer(code):
        if found["type"]:
            declared = found["type"]
            types.add(declared)
            if found["public"] and not enclosing:
                public = public or declared
        elif found["main"]:
            main = main or "$".join(filter(None, enclosing))
        elif found[0] == "{":
            enclosing.append(declared)
            declared = None
        elif enclosing:
            enclosing.pop()
    if main and (package := _PACKAGE.search(code)):
        main = f"{''.join(package[1].split())}.{main}"
    return Names(public, main, types)
