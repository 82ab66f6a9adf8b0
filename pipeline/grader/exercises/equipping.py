"""Builds what lies in an exercise's folder beside its tests."""

import hashlib
import shutil
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from pipeline.archives.tree import Tree
from pipeline.errors import PipelineError, UsageError
from pipeline.grader.exercises import tools
from pipeline.grader.exercises.config import Rulebook
from pipeline.grader.exercises.contents import DATA, PROBLEM, TOOLS, tool_file
from pipeline.grader.exercises.limits import Limits
from pipeline.grader.exercises.package import CheckerSource
from pipeline.grader.exercises.programs import Programs, SavedProgram
from pipeline.grader.exercises.workshop import Workshop
from pipeline.grader.programs.assembling import candidates_among
from pipeline.grader.programs.build_config import BuildConfig, Included
from pipeline.grader.programs.drivers.given import Given
from pipeline.grader.programs.habits import forgive
from pipeline.grader.sandbox.bubblewrap import NoSandbox
from pipeline.grader.sandbox.languages import language_of, load_languages
from pipeline.messages.suggestions import close_or_all
from pipeline.messages.text import Text, joined


@dataclass(frozen=True)
class Equipper:
    tree: Tree  # the exercise's folder
    origin: str  # its name, for messages
    book: Rulebook
    terms: Limits
    included: Mapping[str, Tree]  # what is laid over a program, by language; "" for any other
    checker: CheckerSource | None  # a package's, which serves unless the folder has its own
    shop: Workshop

    def equipment(self, roles: Collection[str], tests: Collection[str] = ()) -> Programs:
        """Only the tools in `roles` are built. `tests` are the paths of its inputs and keys."""
        self._check_language_names()
        build_config = replace(
            self.shop.build_config(self.terms),
            included={key: self._included(tree, tests) for key, tree in self.included.items()},
            flags=self.book.rules.flags,
        )
        problem_file = None
        if PROBLEM in self.tree.files:
            problem_file = f"{tools.new_folder(self.shop).name}/{PROBLEM}"
            shutil.copyfile(self.tree.files[PROBLEM], self.shop.suites / problem_file)
        files = _without(self.included.get("", Tree()), tests)
        bare = Programs(None, None, None, build_config, files, problem_file, self._digest(tests))
        try:
            built = {role: self._tool(role, build_config) for role in TOOLS if role in roles}
            checker = self._ruler(built.get("checker"), built.get("interactor"))
        except (UsageError, NoSandbox):
            raise
        except PipelineError as fault:
            return replace(bare, fault=str(fault))
        return replace(
            bare, solution=built.get("solution"), checker=checker, generator=built.get("generator")
        )

    def _included(self, tree: Tree, tests: Collection[str]) -> Included:
        data = tools.copied_data(_without(tree, tests), f"{self.origin}/{DATA}", self.shop)
        return Included(Given(tools.sources_among(tree, self.origin, self.shop)), data)

    def _ruler(
        self, checker: SavedProgram | None, interactor: SavedProgram | None
    ) -> SavedProgram | None:
        """The one that rules on each output."""
        if checker and interactor:
            said = Text("an interactor gives the verdict itself, so it takes no checker")
            raise UsageError(joined(": ", self.origin, said))
        if interactor:
            return replace(interactor, is_interactor=True)
        if checker or (code := self.checker) is None:
            return checker
        tool = tools.tool_of_package(code.tree, code.name, f"{self.origin}/{code.name}", self.shop)
        return replace(
            tool, convention=code.convention, is_interactor=code.is_interactor, seconds=code.seconds
        )

    def _tool(self, role: str, build_config: BuildConfig) -> SavedProgram | None:
        languages = self.shop.languages
        files = [name for name in self.tree.loose.files if tool_file(name) == role]
        if not files:
            return None
        file = next((name for name in files if language_of(name, languages)), files[0])
        path = f"{self.origin}/{file}"
        if not language_of(file, languages):
            raise PipelineError(Text("{path} is in no language that is set up", path=path))
        rivals = {name for name in self.tree.loose.files if tool_file(name) and name != file}
        beside = self.tree.loose.without(rivals | {PROBLEM})
        sources = tools.sources_among(beside, self.origin, self.shop)
        own = (each for each in candidates_among(sources, languages) if each.file == file)
        candidate = next(own, None)
        if candidate is None:
            raise PipelineError(Text("{path} is not a program", path=path))
        program = candidate.program
        if role == "solution":  # it is built as the students' programs are
            program = build_config.completed(program)
            program = program if self.book.rules.strict else forgive(program).program
        return tools.built_tool(file, path, program, build_config, self.shop)

    def _digest(self, tests: Collection[str]) -> str:
        rules = [file.rules for file in self.book.files]
        files = tools.digest_of_files(_without(self.tree, tests))
        return hashlib.sha256(repr((rules, self.checker is None, files)).encode()).hexdigest()

    def _check_language_names(self) -> None:
        for file in self.book.files:
            for key, names in (("languages", file.rules.languages), ("flags", file.rules.flags)):
                for name in names or ():
                    if name not in self._language_names:
                        said = Text("{key} has {name!r}, which is no language", key=key, name=name)
                        advice = close_or_all(name.replace("+", "p"), self._language_names)
                        raise UsageError(joined(": ", file.name, joined("; ", said, advice)))

    @cached_property
    def _language_names(self) -> list[str]:
        """Those whose tools are missing too."""
        return sorted({each.name for each in (*self.shop.languages, *load_languages({}))})


def _without(tree: Tree, tests: Collection[str]) -> dict[str, str]:
    return {name: path for name, path in tree.files.items() if path not in tests}
