"""Decides, for each rule, whether a program keeps it, breaks it, or leaves that in doubt."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pipeline.grader.rules.code import StudentCode
from pipeline.grader.rules.config import ConstructName, RuleConfig, Subjects
from pipeline.grader.rules.uses import Use, uses_of_construct, uses_of_eval, uses_of_name
from pipeline.messages.display import printable
from pipeline.messages.text import Text, as_code

CONSTRUCTS: dict[ConstructName, Text] = {
    "loop": Text("a loop"),
    "for": Text("a `for` loop"),
    "while": Text("a `while` loop"),
    "recursion": Text("recursion"),
    "goto": as_code("goto"),
    "global": Text("a global variable"),
    "class": Text("a `class`"),
    "priority_queue": Text("a priority queue"),
}

_UNREAD = Text("the judge cannot read all of that source as code")


class Breach(NamedTuple):
    """A rule that a program breaks or, if there is a `doubt`, may break."""

    rule: RuleConfig
    demand: Text  # the part of the rule in question
    file: str
    line: int | None  # None for what is missing
    doubt: Text | None = None


class _Subject(NamedTuple):
    name: str  # as a message shows it
    uses: list[Use]


def breaches_of(rules: Sequence[RuleConfig], code: StudentCode) -> list[Breach]:
    """Return one breach for each rule that is or may be broken, preferring a certain one."""
    if not rules:
        return []
    breaches: list[Breach] = []
    evals = _counted(uses_of_eval(code), code)
    for rule in rules:
        found = [*_forbidden(rule, code, evals), *_missing(rule, code, evals)]
        breaches += sorted(found, key=lambda each: each.doubt is not None)[:1]
    return breaches


def _forbidden(rule: RuleConfig, code: StudentCode, evals: list[Use]) -> Iterator[Breach]:
    for name, uses in _subjects(rule.forbid, code):
        demand = Text("the program may not use {subject}", subject=name)
        for use in [*uses, *evals]:
            yield Breach(rule, demand, use.file, use.line, use.doubt)
        for file in (path for path, each in code.reached_files.items() if not each.root):
            yield Breach(rule, demand, file, None, _UNREAD)


def _missing(rule: RuleConfig, code: StudentCode, evals: list[Use]) -> Iterator[Breach]:
    for name, uses in _subjects(rule.require, code):
        if any(not each.doubt and (each.scope or each.file) in code.reached for each in uses):
            continue
        demand = Text("the program must use {subject}", subject=name)
        unread = [path for path, each in code.reached_files.items() if not each.is_readable]
        if use := next(iter([*uses, *evals]), None):
            doubt = use.doubt or Text("nothing seems to call that code")
            yield Breach(rule, demand, use.file, use.line, doubt)
        elif unread:
            yield Breach(rule, demand, unread[0], None, _UNREAD)
        else:
            yield Breach(rule, demand, code.entry, None)


def _subjects(subjects: Subjects | None, code: StudentCode) -> Iterator[_Subject]:
    if subjects is None:
        return
    for name in subjects.names:
        yield _Subject(as_code(printable(name)), _counted(uses_of_name(name, code), code))
    for each in subjects.constructs:
        yield _Subject(CONSTRUCTS[each], _counted(uses_of_construct(each, code), code))


def _counted(uses: Iterable[Use], code: StudentCode) -> list[Use]:
    return [each for each in uses if code.counts(each.file, each.scope)]
