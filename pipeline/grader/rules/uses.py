"""Finds where a student's code uses a library's name, or a construct."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import NamedTuple

from pipeline.grader.rules.code import Reference, StudentCode
from pipeline.grader.rules.config import ConstructName, parts_of
from pipeline.grader.syntax.outline import Definition, Import, Kind, QualifiedName
from pipeline.messages.text import Text

_KINDS = {"loop": ("for", "while")}
_QUEUE_WORDS = re.compile("(?i)heap|prio|sift|^pq|fila|queue")
_ALL_HEADERS = "bits/stdc++.h"
_CPP_HEADERS = ("algorithm", "numeric", "cmath", "cstring", "cstdlib", "cstdio", "cctype")
_NUMERIC_LIMITS = frozenset({"numeric_limits", "float_info"})  # a rule on `max` is not about theirs
_ARGUMENT_LISTS = ("argument_list", "arguments")


class Use(NamedTuple):
    """A place that has, or may have, what a rule is about."""

    file: str
    line: int
    scope: Definition | None
    doubt: Text | None = None  # why this may not be such a use


def uses_of_name(name: str, code: StudentCode) -> Iterator[Use]:
    """Yield each place where the code uses the library function, module or header so named."""
    wanted = parts_of(name.lower() if code.dialect.ignores_case else name)
    for file, outline in code.files.items():
        for module in outline.imports:
            members = {name for name, path in module.names.items() if len(path) > 1}
            if code.is_driven and module.names and code.wanted.isdisjoint(members):
                continue  # it may serve only the student's own trials
            if not code.resolvers[file].is_own(module) and _has_words(_paths_of(module), wanted):
                yield Use(file, module.node.line, module.scope)
            elif module.module == _ALL_HEADERS and (name.endswith(".h") or name in _CPP_HEADERS):
                doubt = Text("{header} includes every header", header=_ALL_HEADERS)
                yield Use(file, module.node.line, module.scope, doubt)
    found = [each for each in code.references if _has_words(each.meaning.library, wanted)]
    is_misread = any(each.mention.node.parent.type == "ERROR" for each in found)
    for each in found:
        is_unsure = bool(each.meaning.own) or is_misread
        doubt = Text("`{name}` may be the student's own, or the library's", name=each.mention.name)
        yield _use(each, doubt if is_unsure else None)


def uses_of_construct(construct: ConstructName, code: StudentCode) -> Iterator[Use]:
    """Yield each place where the code has, or may have, this construct."""
    if construct == "priority_queue":
        yield from _priority_queues(code)
    elif construct == "recursion":
        yield from _recursions(code)
    yield from _constructs(_KINDS.get(construct, (construct,)), code)


def uses_of_eval(code: StudentCode) -> Iterator[Use]:
    """Yield the uses of `eval` and its like, which can run code that the source does not show."""
    for each in code.references:
        if name := _library_name_among(each, code.dialect.evaluators):
            yield _use(each, Text("`{name}` can run any code", name=name))


def _constructs(
    kinds: Collection[str], code: StudentCode, doubt: Text | None = None
) -> Iterator[Use]:
    for file, outline in code.files.items():
        shown = (each for each in outline.constructs if each.kind in kinds)
        yield from (Use(file, each.node.line, each.scope, doubt) for each in shown)


def _priority_queues(code: StudentCode) -> Iterator[Use]:
    """Yield the uses of a library's queue, and whatever suggests that the student made one."""
    maybe_own = Text("it may be a priority queue of the student's own making")
    for each in code.references:
        if _library_name_among(each, code.dialect.priority_queues):
            yield _use(each, maybe_own if each.meaning.own else None)
        elif _library_name_among(each, code.dialect.ordered_collections):
            yield _use(each, maybe_own)
    yield from _constructs(("doubling",), code, maybe_own)
    for file, outline in code.files.items():
        for named in filter(_is_named_like_a_queue, outline.definitions):
            yield Use(file, named.node.line, named.scope, maybe_own)


def _is_named_like_a_queue(definition: Definition) -> bool:
    """Return whether a name suggests a priority queue. A list named `heap` may just be scanned."""
    if definition.is_data or definition.kind is Kind.MACRO:
        return "prior" in definition.name.lower()
    return bool(_QUEUE_WORDS.search(definition.name))


def _recursions(code: StudentCode) -> Iterator[Use]:
    """Yield a call by which functions come back to themselves, the surest first."""
    calls = [each for each in code.references if each.mention.scope and _is_call(each)]
    calls = [each for each in calls if code.counts(each.file, each.mention.scope)]
    sure = [e for e in calls if len(_callees(e)) == 1 and not e.meaning.library]
    sure = [each for each in sure if each.mention.name not in code.dialect.overloaded]
    reached = [each for each in sure if each.scope in code.reached]
    if found := _cycle_in(reached) or _cycle_in(sure):
        yield _use(found, None)
    if found := _cycle_in(calls):
        name = found.mention.name
        yield _use(found, Text("`{name}` may be this function, or another of that name", name=name))


def _is_call(reference: Reference) -> bool:
    """Return whether a name is called, or is a function that is passed on, as to `map`."""
    mention = reference.mention
    is_passed = mention.node.parent.type in (*_ARGUMENT_LISTS, "method_reference")
    return bool(mention.call) or (is_passed and all(e.is_callable for e in reference.meaning.own))


def _callees(call: Reference) -> list[Definition]:
    """Return the functions that a call may reach. A macro is not expanded within itself."""
    callables = (each for each in call.meaning.own if each.is_callable)
    return [each for each in callables if each.kind is not Kind.MACRO or each is not call.scope]


def _cycle_in(calls: list[Reference]) -> Reference | None:
    """Return the earliest call of some cycle among these calls, or None."""
    graph: dict[object, dict[object, Reference]] = defaultdict(dict)
    for call in calls:
        for callee in _callees(call):
            graph[call.scope].setdefault(callee, call)
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as cycle:
        steps = (graph[caller][callee] for callee, caller in pairwise(cycle.args[1]))
        return min(steps, key=lambda each: each.mention.node.line)
    return None


def _use(reference: Reference, doubt: Text | None) -> Use:
    return Use(reference.file, reference.mention.node.line, reference.mention.scope, doubt)


def _library_name_among(reference: Reference, names: Collection[str]) -> str | None:
    """Return the one of these library names that a reference has in its full name."""
    return next((e for path in reference.meaning.library for e in path if e in names), None)


def _paths_of(imported: Import) -> list[QualifiedName]:
    """Return the names by which a rule can mean an import. <cmath> is also `math.h`."""
    paths = [imported.path, *imported.names.values()]
    if imported.module in _CPP_HEADERS and imported.module.startswith("c"):
        paths.append((imported.module[1:], "h"))
    return paths


def _has_words(paths: list[QualifiedName], wanted: QualifiedName) -> bool:
    """Return whether some path has the wanted words, one after another."""
    paths = [each for each in paths if _NUMERIC_LIMITS.intersection(each) <= set(wanted)]
    return any(e[at : at + len(wanted)] == wanted for e in paths for at in range(len(e)))
