"""How an exercise builds programs, both the students' and the teacher's solution."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from pipeline.grader.programs.drivers import overlaid
from pipeline.grader.programs.drivers.harness import Harness
from pipeline.grader.programs.drivers.java import with_class_renamed
from pipeline.grader.programs.drivers.teacher import STUDENT, TeacherSources
from pipeline.grader.programs.harnesses import harnessed, with_stubs
from pipeline.grader.programs.stand_ins import Overlap
from pipeline.grader.sandbox.building import Executable, build
from pipeline.grader.sandbox.compile_sandboxes import CompileSandboxes
from pipeline.grader.sandbox.compiler_output import without_messages_on
from pipeline.grader.sandbox.compiling import BuildFailed
from pipeline.grader.sandbox.languages import Language
from pipeline.grader.sandbox.program import Program

_STRICTNESS_FLAGS = ("-std", "-ansi", "-pedantic", "-W")
_MOST_BUILDS = 12  # of one program, each with more of its tests replaced by stubs
_WARNING = re.compile(r"-W[\w-]+")  # not -Wl,… for the linker


@dataclass(frozen=True)
class TeacherFiles:
    """The teacher's files that are added to a program."""

    given: TeacherSources = field(default_factory=TeacherSources)
    data: str | None = None  # the folder that holds their copy, within the prepared files


@dataclass(frozen=True)
class BuildConfig:
    """The teacher's files, compiler flags and sandbox settings for one exercise's builds."""

    # By language, with "" for any other.
    included: Mapping[str, TeacherFiles] = field(default_factory=dict)
    flags: Mapping[str, Sequence[str]] = field(default_factory=dict)  # by language
    is_sandboxed: bool = True
    build_seconds: float = 0

    @property
    def driver_languages(self) -> set[str]:
        return {name for each in self.included.values() for name in each.given.driver_languages}

    @property
    def harness(self) -> Harness | None:
        return self.included.get("", TeacherFiles()).given.harness

    def with_harness(self, harness: Harness | None) -> "BuildConfig":
        """Return the config that builds programs with this harness, or with none."""
        included = {
            language: replace(each, given=replace(each.given, harness=harness))
            for language, each in {"": TeacherFiles(), **self.included}.items()
        }
        return replace(self, included=included)

    def given_for(self, language: Language) -> TeacherSources:
        """Return all the teacher's sources for programs in a language."""
        return self._included_for(language).given

    def left_out_of(self, program: Program) -> tuple[str, ...]:
        """Return the paths of the teacher's files that a program is built without."""
        stand_ins = [] if program.has_own_build else self.overlap_with(program).stand_ins
        return (*program.left_out, *stand_ins)

    def overlap_with(self, program: Program) -> Overlap:
        return Overlap(program, self.given_for(program.language))

    def completed(self, program: Program) -> Program:
        """Return the program with the teacher's files and flags added.

        A program with a Makefile has the files already, and gets only the flags.
        """
        if not program.has_own_build:
            left_out = self.left_out_of(program)
            given = self.given_for(program.language).without(left_out)
            overlay = harnessed if given.harness else overlaid
            program = overlay(replace(program, left_out=left_out), given)
        flags = self.flags.get(program.language.name, ())
        language = _under_flags(program.language, flags)
        return replace(program, language=language, flags=(*program.flags, *flags))

    @contextmanager
    def built(
        self,
        program: Program,
        prepared: Path,
        compile_sandboxes: CompileSandboxes | None = None,
        may_skip_check: bool = False,
    ) -> Iterator[Executable]:
        """Build a program that `completed` returned and yield it, or raise `BuildFailed`.

        If a Java driver cannot find the class that it calls, try again with the student's class
        renamed. If some tests do not compile, try again with stubs in their place.
        """
        included = self._included_for(program.language)
        data = prepared / included.data if included.data else None
        with ExitStack() as stack:
            builds_left, built = _MOST_BUILDS, None
            while built is None:
                building = build(
                    program,
                    self.is_sandboxed,
                    self.build_seconds,
                    data,
                    compile_sandboxes,
                    may_skip_check,
                )
                try:
                    built = stack.enter_context(building)
                except BuildFailed as failure:
                    builds_left -= 1
                    program = _next_to_build(program, included.given, failure, builds_left)
            yield built

    def _included_for(self, language: Language) -> TeacherFiles:
        return self.included.get(language.name) or self.included.get("", TeacherFiles())


def _next_to_build(
    program: Program, given: TeacherSources, failure: BuildFailed, builds_left: int
) -> Program:
    """Return the program to build next; or raise the failure, with no message about the tests."""
    renamed = with_class_renamed(program, given, failure.output)
    changed = renamed or with_stubs(program, failure.output)
    if changed is None or failure.passed_limit or not builds_left:
        failure.output = without_messages_on(program.harness, failure.output)
        raise failure
    return changed


def _under_flags(language: Language, flags: Sequence[str]) -> Language:
    """Return the language set so that the teacher's flags mean what they do at home.

    With -Werror, a warning of ours would become a rule that the teacher did not make. So would one
    that only our optimisation brings out, such as -Wmaybe-uninitialized.
    """
    if not any(flag.startswith(_STRICTNESS_FLAGS) for flag in flags):
        return language
    build, fallbacks = language.build, []
    if any(flag.startswith("-Werror") for flag in flags):
        build = [word for word in build if not _WARNING.fullmatch(word)]
        fallbacks = [["-O0"]] if "-O2" in build else []
    return language.model_copy(update={"build": build, "fallbacks": fallbacks, "warnings": []})


def as_the_student_knows_them(text: str) -> str:
    """Remove our folder for the student's files from the paths in a compiler or crash message."""
    return text.replace(f"{STUDENT}/", "")
