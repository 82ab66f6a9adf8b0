"""Works out whether each name that a program uses is its own, or a library's."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from pipeline.grader.syntax.outline import (
    SELF,
    UNKNOWN,
    Definition,
    Import,
    Kind,
    Mention,
    Outline,
    QualifiedName,
)

_MOST_MEANINGS = 20  # of one name, so that a source which repeats itself is still read quickly


class Meaning(NamedTuple):
    """The student's definitions and the library's names that a mention may refer to.

    If it has both, which one is meant cannot be told.
    """

    own: list[Definition]
    library: list[QualifiedName]  # its full name, in each way in which that can be read


class NameResolver:
    """Looks up the names of one file, by its imports and the definitions in all the files."""

    def __init__(self, outline: Outline, files: Mapping[str, Outline]) -> None:
        self._dialect, self._files = outline.dialect, files
        in_scope = defaultdict(list)
        for each in outline.definitions:
            in_scope[each.name, each.scope].append(each)
        self._in_scope = {key: _distinct(own) for key, own in in_scope.items()}
        self._named = cache(self._definitions_of)
        self._imported = {
            name: (e, path) for e in outline.imports for name, path in e.names.items()
        }
        opened = {each.opens: each for each in outline.imports if each.opens}
        self._opened = list(opened.values())[:_MOST_MEANINGS]
        self._modules = {posixpath.splitext(part)[0] for path in files for part in path.split("/")}
        self._packages = {each.package for each in files.values()} - {""}
        self._with_defaults = {name for each in files.values() for name in each.with_defaults}

    def is_own(self, imported: Import) -> bool:
        """Return whether an import is of one of the student's files."""
        if self._dialect.has_modules:
            return imported.is_local or (imported.path or ("",))[0] in self._modules
        if self._packages & {imported.module, ".".join(imported.path[:-1])}:
            return True
        stem = posixpath.splitext(posixpath.basename(imported.module))[0]
        return imported.is_local and stem in self._modules

    def meaning_of(self, mention: Mention) -> Meaning:
        if mention.qualifiers:
            return self._of_member(mention)
        if own := self._matching_call(self._visible(mention.name, mention), mention):
            return Meaning(own, [])
        if found := self._imported.get(mention.name):
            imported, path = found
            if self.is_own(imported):
                return Meaning(self._named(path[-1]), [])
            return Meaning([], [path])
        if own := self._matching_call(self._from_elsewhere(mention), mention):
            return Meaning(own, [])
        return Meaning([], self._full_names(mention.path))

    def _of_member(self, mention: Mention) -> Meaning:
        """Return the meaning of `receiver.name`, by what the receiver is known to be."""
        name, head, receiver = mention.name, mention.qualifiers[0], mention.qualifiers[-1]
        named = self._matching_call(self._named(name), mention)
        members = [each for each in named if each.is_member]
        if receiver == SELF:
            return self._of_own_type({_type_around(mention.scope)}, members, name)
        heads = self._visible(head, mention)
        if not heads and (found := self._imported.get(head)):
            imported, path = found
            if not self.is_own(imported):
                return Meaning([], [(*path, *mention.path[1:])])
            if len(mention.qualifiers) == 1:
                return Meaning(named, [])
        holders = heads if heads and receiver == head else self._named(receiver)
        if self._is_type(receiver) and all(each.kind is not Kind.VARIABLE for each in holders):
            return self._of_own_type({receiver}, members or named, name)
        if types := self._types_of(holders):
            if any(map(self._is_type, types)):
                return self._of_own_type(types, members, name)
            return Meaning([], [e for each in types for e in self._full_names((each, name))])
        if head not in (SELF, UNKNOWN) and not heads and not self._named(head):
            return Meaning([], self._full_names(mention.path))
        return self._of_unknown_receiver(mention, members)

    def _of_unknown_receiver(self, mention: Mention, members: list[Definition]) -> Meaning:
        name, known = mention.name, self._dialect.library_methods
        is_no_method = known is not None and name not in known
        if members and (is_no_method or not mention.call):
            return Meaning(members, [])
        if is_no_method and not mention.call:  # a field, as of a named tuple
            return Meaning([], [])
        return Meaning(members, [(name,), *((each, name) for each in (known or {}).get(name, []))])

    def _of_own_type(self, types: set[str], members: list[Definition], name: str) -> Meaning:
        """Return the meaning of a member of the student's own types, which may be inherited."""
        exact = [each for each in members if _type_around(each.scope) in types]
        return Meaning(exact or members, [] if members else [(name,)])

    def _types_of(self, holders: list[Definition]) -> set[str]:
        """Return the types that these variables or functions are known to give."""
        written = {each.type for each in holders} - {"", "auto", "var"}
        return {each for each in written if self._is_type(each) or self._is_library_type(each)}

    def _is_library_type(self, name: str) -> bool:
        """Return whether a name is surely a library's type: `x = pop()` may give one's own."""
        known = self._dialect.library_types
        return not self._named(name) if known is None else name in known

    def _is_type(self, name: str) -> bool:
        return any(each.kind is Kind.TYPE for each in self._named(name))

    def _definitions_of(self, name: str) -> list[Definition]:
        return _distinct(e for file in self._files.values() for e in file.by_name.get(name, []))

    def _visible(self, name: str, mention: Mention) -> list[Definition]:
        """Return a name's definitions in the nearest scope around a mention that has any."""
        scope = mention.scope
        while True:
            found = self._in_scope.get((name, scope), [])
            if self._dialect.has_modules:
                found = [each for each in found if _is_bound_for(each, mention)]
            if found or scope is None:
                return found
            scope = scope.scope

    def _from_elsewhere(self, mention: Mention) -> list[Definition]:
        """Return what a bare name may be in the student's other files, or in their classes."""
        named = self._named(mention.name)
        if self._dialect.has_modules:
            is_opened = any(map(self.is_own, self._opened))
            return [e for e in named if is_opened and e.scope is None and not e.is_member]
        is_in_class = mention.scope is not None and mention.scope.kind is not Kind.FUNCTION
        shared = (e for e in named if e.scope is None or e.scope.kind is Kind.TYPE)
        return [each for each in shared if is_in_class or each.kind is not Kind.METHOD]

    def _matching_call(
        self, definitions: Iterable[Definition], mention: Mention
    ) -> list[Definition]:
        """Return the definitions that a call can mean: no field, and no other overload."""
        if not mention.call:
            return list(definitions)
        count = len(mention.arguments)

        def takes_them(function: Definition) -> bool:
            if function.arity is None or count in function.arity:
                return True
            return function.name in self._with_defaults and count < function.arity.stop

        return [each for each in definitions if each.kind is not Kind.FIELD and takes_them(each)]

    def _full_names(self, path: QualifiedName) -> list[QualifiedName]:
        """Return the full names that a library's name may have, given the file's imports."""
        if found := self._imported.get(path[0]):
            return [(*found[1], *path[1:])]
        return [path, *((*each.opens, *path) for each in self._opened if each.opens)]


def _distinct(definitions: Iterable[Definition]) -> list[Definition]:
    """Return the functions and types first, and one of each kind of variable."""
    firsts: dict[object, Definition] = {}
    for each in definitions:
        owner = _type_around(each.scope) if each.is_member else each.scope is None
        key = (each.kind, each.type, each.node.type, owner) if each.is_data else each
        firsts.setdefault(key, each)
    by_kind = sorted(firsts.values(), key=lambda each: each.kind is Kind.VARIABLE)
    return by_kind[:_MOST_MEANINGS]


def _is_bound_for(definition: Definition, mention: Mention) -> bool:
    """Return whether a script's name has this meaning here. In `sum = sum(v)`, it has not yet."""
    if definition.is_member:
        scope = mention.scope
        return scope is not None and scope is definition.scope and scope.kind is Kind.TYPE
    if definition.kind is not Kind.VARIABLE:
        return True
    statement, name = definition.node, mention.node
    if statement.type == "for_in_clause":  # its variable is used before it, and is not called
        return not mention.call
    is_early = name.start < statement.end and (bool(mention.call) or statement.holds(name))
    return definition.scope is not mention.scope or not is_early


def _type_around(scope: Definition | None) -> str:
    while scope and scope.kind is not Kind.TYPE:
        scope = scope.scope
    return scope.name if scope else ""
