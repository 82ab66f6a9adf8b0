"""Java insists on names that students get wrong. These come from the source instead."""

import re

_NOT_CODE = re.compile(
    r'//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\'', re.S
)
_PACKAGE = re.compile(r"\bpackage\s+([\w.\s]+);")
_STRUCTURE = re.compile(
    r"(?P<public>\bpublic\s+(?:[\w-]+\s+){0,3}?)?(?<![.\w])(?:class|interface|enum|record)\s+"
    r"(?P<type>[\w$]+)|(?P<main>\bvoid\s+main\s*\()|[{}]"
)


def names_in(source: str) -> tuple[str | None, str | None]:
    """The type that the file must be named after, and the full name of the one with `main`."""
    code = _NOT_CODE.sub(" ", source)
    public = main = declared = None
    enclosing: list[str | None] = []
    for found in _STRUCTURE.finditer(code):
        if found["type"]:
            declared = found["type"]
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
    return public, main
