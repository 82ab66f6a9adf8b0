"""What holds of a package's rules, once the teacher has had the last word.

A flag and the exercise's own `exercise.toml` beat the package, which beats the folders above it.
"""

from dataclasses import dataclass, replace

from pipeline.archives.tree import Tree
from pipeline.compare.options import Comparison
from pipeline.grader.exercises.config import Rulebook
from pipeline.grader.exercises.groups import TestGroup
from pipeline.grader.exercises.limits import Layer, Limits
from pipeline.grader.exercises.package import CheckerSource, Package
from pipeline.grader.exercises.test_cases import TestCase
from pipeline.messages.notes import Note, note


@dataclass(frozen=True)
class Overruling:
    package: Package | None
    book: Rulebook
    flags: Layer
    has_solver: bool  # a known problem's, whose answers are the keys

    def terms(self, usual: Limits) -> Limits:
        terms = usual
        for file in self.book.above:
            terms = terms.under(file.rules)
        if self.package:
            comparison = None if self.has_solver else self.package.comparison
            terms = replace(
                terms, stated=self.package.limits, comparison=comparison or terms.comparison
            )
        for layer in self._last_words:
            terms = terms.under(layer)
        return terms

    def test_case(self, given: TestCase) -> TestCase:
        if not self.package:
            return given
        if self.has_solver:
            return given._replace(setup=replace(given.setup, comparison=None, accepted=None))
        setup = given.setup.compared(self._chosen)
        if self._names_a_comparison:  # which is of the standard output alone
            setup = replace(setup, call=replace(setup.call, is_on_terminal=False))
        return given._replace(setup=setup)

    def included(self, own: Tree) -> dict[str, Tree]:
        """By language. `own` is the folder's files/."""
        if self.package is None:
            return {"": own}
        own = Tree() if self.package.has_other_files else own
        return {"": own} | {key: tree | own for key, tree in self.package.included.items()}

    @property
    def checker(self) -> CheckerSource | None:
        code = self.package and self.package.checker
        is_replaced = self.has_solver or self._names_a_comparison
        return code if code and (code.is_interactor or not is_replaced) else None

    @property
    def groups(self) -> TestGroup | None:
        return self.package.scores if self.package and not self._says("groups") else None

    @property
    def hidden(self) -> frozenset[str]:
        """The teacher's patterns add to them, and an empty list shows them."""
        is_lifted = self._says("hidden") and not self.book.rules.hidden
        return self.package.hidden if self.package and not is_lifted else frozenset()

    def inferences(self, origin: str) -> list[Note]:
        package = self.package
        if package is None or (package.is_guess and self._says("groups")):
            return []
        notes = list(package.inferences)
        if package.checker and not self.checker:
            notes.append(
                note(
                    "checker-not-used",
                    "{file} was not used, since the comparison or the problem that you named comes"
                    " first",
                    file=f"{origin}/{package.checker.name}",
                )
            )
        has_own_way = self.checker or any(each.setup.accepted for each in package.test_cases)
        has_options = any(each.over(None) for each in self._last_words)
        if has_own_way and has_options and not self._names_a_comparison:
            notes.append(
                note(
                    "options-not-used",
                    "{folder} has its own way to compare, so the options for case, spaces and"
                    " floats were not used; to use them, add --compare tokens",
                    folder=origin,
                )
            )
        return notes

    @property
    def _names_a_comparison(self) -> bool:
        return any(each.compare for each in self._last_words)

    @property
    def _last_words(self) -> list[Layer]:
        return [self.book.own.rules, self.flags] if self.book.own else [self.flags]

    def _chosen(self, comparison: Comparison) -> Comparison:
        for layer in self._last_words:
            if self._names_a_comparison or comparison.mode == "tokens":
                comparison = layer.over(comparison) or comparison
        return comparison

    def _says(self, key: str) -> bool:
        return self.book.own is not None and key in self.book.own.rules.model_fields_set
