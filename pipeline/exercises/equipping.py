"""Builds what lies in an exercise's folder beside its tests."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from pipeline.archives.tree import Tree
from pipeline.errors import PipelineError, UsageError
from pipeline.exercises.contents import DATA, PROBLEM, TOOLS, tool_file
from pipeline.exercises.equipment import Equipment, Tool
from pipeline.exercises.rules import Rulebook
from pipeline.exercises.workshop import Workshop
from pipeline.messages.display import byte_size, printable
from pipeline.messages.suggestions import close_or_all
from pipeline.messages.text import Text, joined
from pipeline.programs.assembling import candidates_among
from pipeline.programs.drivers.given import Given
from pipeline.programs.habits import forgive
from pipeline.programs.recipe import Recipe, as_the_student_knows_them
from pipeline.programs.sources import SourceFile, TooLarge, sources_in
from pipeline.reading.source import open_source
from pipeline.sandbox.bubblewrap import SCRATCH_BYTES, NoSandbox
from pipeline.sandbox.building import BuildFailed
from pipeline.sandbox.languages import language_of, load_languages

_LARGEST_DATA = SCRATCH_BYTES // 2  # it is copied to each run's scratch space


@dataclass(frozen=True)
class Equipper:
    tree: Tree  # the exercise's folder
    origin: str  # its name, for messages
    book: Rulebook
    shop: Workshop

    def equipment(self, roles: Collection[str], tests: Collection[str] = ()) -> Equipment:
        """Only the tools in `roles` are built. `tests` are the paths of its inputs and keys."""
        self._check_language_names()
        home = Path(tempfile.mkdtemp(prefix="exercise-", dir=self.shop.suites))
        data = self.tree.folders.get(DATA, Tree())
        files = {name: path for name, path in data.files.items() if path not in tests}
        recipe = replace(
            self.shop.recipe(self.shop.terms_for(self.book)),
            given=Given(self._sources(data)),
            data=self._copied_data(files, home),
            flags=self.book.rules.flags,
        )
        problem_file = None
        if PROBLEM in self.tree.files:
            problem_file = f"{home.name}/{PROBLEM}"
            shutil.copyfile(self.tree.files[PROBLEM], self.shop.suites / problem_file)
        bare = Equipment(None, None, None, recipe, files, problem_file, self._digest(tests))
        try:
            solution, checker, generator = (
                self._tool(role, recipe, home) if role in roles else None for role in TOOLS
            )
        except (UsageError, NoSandbox):
            raise
        except PipelineError as fault:
            return replace(bare, fault=str(fault))
        return replace(bare, solution=solution, checker=checker, generator=generator)

    def _tool(self, role: str, recipe: Recipe, home: Path) -> Tool | None:
        languages = self.shop.languages
        files = [name for name in self.tree.loose.files if tool_file(name) == role]
        if not files:
            return None
        file = next((name for name in files if language_of(name, languages)), files[0])
        path = f"{self.origin}/{file}"
        if not language_of(file, languages):
            raise PipelineError(Text("{path} is in no language that is set up", path=path))
        rivals = {name for name in self.tree.loose.files if tool_file(name) and name != file}
        sources = self._sources(self.tree.loose.without(rivals | {PROBLEM}))
        own = (each for each in candidates_among(sources, languages) if each.file == file)
        candidate = next(own, None)
        if candidate is None:
            raise PipelineError(Text("{path} is not a program", path=path))
        program = candidate.program
        if shortage := program.language.shortage():
            raise PipelineError(joined(": ", path, shortage))
        if role == "solution":  # it is built as the students' programs are
            program = recipe.completed(program)
            program = program if self.book.rules.strict else forgive(program).program
        try:
            with recipe.built(program, self.shop.suites) as built:
                shutil.copytree(built.folder, home / role, symlinks=True)
        except BuildFailed as failure:
            said = as_the_student_knows_them(failure.output).splitlines()
            first = next((line for line in said if "rror" in line), "".join(said[:1]))
            raise PipelineError(
                Text("{path} does not compile: {error}", path=path, error=first)
            ) from None
        return Tool(printable(file), built.program, f"{home.name}/{role}", recipe.is_sandboxed)

    def _sources(self, tree: Tree) -> list[SourceFile]:
        try:
            return [
                each for each in sources_in(tree, self.shop.languages) if each.file == each.path
            ]
        except TooLarge:
            raise UsageError(
                Text("{origin} has more source code than a program may", origin=self.origin)
            ) from None

    def _copied_data(self, files: dict[str, str], home: Path) -> str | None:
        if sum(map(os.path.getsize, files.values())) > _LARGEST_DATA:
            raise UsageError(
                Text(
                    "{path} holds more than {size}",
                    path=f"{self.origin}/{DATA}",
                    size=byte_size(_LARGEST_DATA),
                )
            )
        for name, path in files.items():
            (home / DATA / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, home / DATA / name)
        return f"{home.name}/{DATA}" if files else None

    def _digest(self, tests: Collection[str]) -> str:
        digest = hashlib.sha256(repr([file.rules for file in self.book.files]).encode())
        for name, path in sorted(self.tree.files.items()):
            if path not in tests:
                with open_source(path) as source:
                    digest.update(repr((name, source.sha256())).encode())
        return digest.hexdigest()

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
