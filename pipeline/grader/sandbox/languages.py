"""Loads the languages, which are data: `languages.toml`, plus what the user's settings add."""

import glob
import os
import re
import shutil
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from pipeline.errors import UsageError
from pipeline.grader.syntax import Grammar, outline_of
from pipeline.grader.syntax.outline import Outline
from pipeline.messages.foreign import broken_rule
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text

_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
_NOTHING = "(?!)"
_GOING_WITH = {  # built-in keys that no longer hold once the user replaces a command
    "build": ("fallbacks", "warnings", "head_start", "linker", "run_checks_syntax", "by_hand"),
    "run": ("run_checks_syntax", "by_hand"),
}


def _pattern(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise ValueError(Text("not a regular expression: {error}", error=error)) from None
    return text


def _with_its_groups(pattern: str) -> str:
    missing = {"file", "line", "message"} - re.compile(pattern).groupindex.keys()
    if missing and pattern != _NOTHING:
        raise ValueError(Text("it needs the groups file, line and message"))
    return pattern


_Pattern = Annotated[str, AfterValidator(_pattern)]


class HeadStart(BaseModel):
    """Something built once for a class to speed up each build, such as a precompiled header."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    opening: _Pattern = ""  # a program gets the head start only if each source begins like this
    source: str
    build: list[str] = Field(min_length=1)  # builds `source`
    flags: list[str]  # added to a program's build; `{ready}` is the folder of what was built


class Linker(BaseModel):
    """A linker that is quicker than the compiler's own, and the flags that choose it."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    tool: str
    flags: list[str]


class Language(BaseModel):
    """How to recognize, build and run one language. Each field is a key of its TOML table.

    In a command, `{main}` is where the program starts, `{sources}` is all its source files,
    `{folder}` is their folder (writable only while building), and `{memory}` is the limit in MB.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    name: str
    extensions: list[Annotated[str, Field(pattern=r"^\.[^A-Z]+$")]] = Field(min_length=1)
    run: list[str] = Field(min_length=1)
    build: list[str] = []  # compiles it, or only checks its syntax
    fallbacks: list[list[str]] = []  # sets of flags, each added in turn to a build that failed
    warnings: list[str] = []  # flags that turn warnings on; an exercise's -W or -std drops them
    # The warnings that feedback shows, as a pattern with the groups file, line and message.
    likely_bug: Annotated[_Pattern, AfterValidator(_with_its_groups)] = _NOTHING
    # The commands that feedback gives a student; by default, `build` and `run`.
    by_hand: list[Annotated[list[str], Field(min_length=1)]] = []
    sanitize: list[str] = []  # flags for the build that finds memory errors
    head_start: HeadStart | None = None
    linker: Linker | None = None  # used where it is installed
    run_checks_syntax: bool = False  # so `build` can wait until a run fails or writes to stderr
    is_optional: bool = False  # if its tool is missing, work is left for review, and is not JE
    package: str = ""  # what to install if its tool is missing
    time_factor: float = Field(default=1, gt=0)  # multiplies the time limit
    memory_overhead: int = Field(default=0, ge=0)  # MB added to the memory limit, for its runtime
    stack_limit: int | None = Field(default=None, gt=0)  # MB, where each thread reserves a stack
    companions: list[str] = []  # extensions of the files that go with sources, such as headers
    mistaken_for: list[str] = []  # other languages' extensions under which `signs` is looked for
    folders: list[str] = []  # shown read-only in the sandbox; tools are looked for there first
    version: list[str] = []  # a command that prints the tool's version
    grammar: Grammar | None = None  # with none, a teacher's rules leave its programs for review
    entry: _Pattern | None = None  # is found in a file that can start a program; beats `grammar`
    uses: _Pattern | None = None  # finds the name of another file that it needs; beats `grammar`
    signs: _Pattern | None = None  # shows that a text is in this language
    comments: _Pattern = _NOTHING  # `entry` and `uses` do not look in comments and strings
    strings: _Pattern = _NOTHING
    out_of_memory: _Pattern | None = None  # in stderr, it turns RE into MLE
    unavailable: _Pattern | None = None  # in stderr, it turns RE into a review
    names_by_class: bool = False  # as in Java, files and `{main}` are named after classes
    self_test: str | None = None  # a program that reads 41 and prints 42
    test_runner: str = ""  # the name of what runs its unit tests
    test_package: str = ""  # what to install if that runner is missing
    test_check: list[str] = []  # a command that fails if that runner is missing
    test_libraries: list[str] = []  # patterns for JUnit's jars; the first must be there

    def outline_of(self, text: str) -> Outline:
        """Return what a source in this language holds, as far as its grammar tells."""
        return outline_of(text, self.grammar or ("java" if self.names_by_class else None))

    def code_of(self, text: str, keeps_strings: bool = False) -> str:
        """Return the text with comments and strings blanked out, and all else in its place."""

        def blanked(found: re.Match[str]) -> str:
            is_kept = keeps_strings and found["comment"] is None
            return found[0] if is_kept else re.sub(r"[^\n]", " ", found[0])

        if self.comments == self.strings == _NOTHING:
            return self.outline_of(text).code(keeps_strings)
        return re.sub(f"(?P<comment>{self.comments})|{self.strings}", blanked, text)

    def can_start(self, outline: Outline) -> bool:
        """Return whether a source has an entry point. The `entry` pattern beats the grammar."""
        if self.entry is None:
            return outline.can_start or self.grammar is None
        return bool(re.search(self.entry, self.code_of(outline.text)))

    def resident_limit_kb(self, limit_kb: int) -> int:
        """Return the memory limit plus the overhead of the language's own runtime."""
        return limit_kb + (self.memory_overhead << 10)

    def toolchain(self) -> list[str]:
        """Return the folders, beyond the system's own, that the sandbox must show."""
        patterns = [os.path.abspath(os.path.expanduser(each)) for each in self.folders]
        found = [folder for pattern in patterns for folder in sorted(glob.glob(pattern))]
        return [*found, *filter(None, map(_base_python_of, found))]

    def search_path(self) -> str:
        """Return the `PATH` in which the language's tools are looked for."""
        own = [each for folder in self.toolchain() for each in (f"{folder}/bin", folder)]
        return os.pathsep.join([*own, *_SYSTEM_PATH])

    def linker_flags(self) -> list[str]:
        """Return the flags that choose the quicker `linker`, if it is installed."""
        if self.linker and shutil.which(self.linker.tool, path=self.search_path()):
            return self.linker.flags
        return []

    def installed_test_libraries(self) -> list[str]:
        """Return the files that unit tests are built and run with."""
        return [path for pattern in self.test_libraries for path in sorted(glob.glob(pattern))]

    def shortage(self) -> Note | None:
        """Return a note that names a tool that is not installed, or None if all are."""
        tools = (command[0] for command in (self.build, self.run) if command)
        for tool in tools:
            if "{" not in tool and not shutil.which(tool, path=self.search_path()):
                return note(
                    "missing-tool",
                    "{tool} is not installed; install the package {package}",
                    tool=tool,
                    package=self.package or tool,
                )
        return None


def load_languages(overrides: Mapping[str, Mapping[str, Any]]) -> list[Language]:
    """Return the built-in languages, merged with the user's `[languages]` tables.

    The user's come first, so that they can take over an extension.
    """
    built_in = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    languages = []
    for name in dict.fromkeys([*overrides, *built_in]):
        ours, theirs = dict(built_in.get(name, {})), overrides.get(name, {})
        ours = built_in.get(ours.pop("like", None), {}) | ours
        if ours.get("is_optional") and {"extensions", "run"} <= theirs.keys():
            ours = {}  # the user defines a whole language, which only shares the name
        dropped = {key for command in theirs for key in _GOING_WITH.get(command, ())}
        table = {"name": name, **{key: ours[key] for key in ours.keys() - dropped}, **theirs}
        try:
            language = Language.model_validate(table)
        except ValidationError as invalid:
            fault = invalid.errors()[0]
            key = ".".join(map(str, ("languages", name, *fault["loc"])))
            raise UsageError(
                Text("the setting {key}: {fault}", key=key, fault=broken_rule(fault))
            ) from None
        languages.append(language if "version" in theirs else _asking_own_tool(language, ours))
    return languages


def _asking_own_tool(language: Language, built_in: Mapping[str, Any]) -> Language:
    """Make `version` ask the user's own tool, where they replaced one: clang for gcc, say."""
    for key, command in {"run": language.run, "build": language.build}.items():
        if command and language.version and built_in.get(key, [""])[0] == language.version[0]:
            return language.model_copy(update={"version": [command[0], *language.version[1:]]})
    return language


class Languages(NamedTuple):
    installed: list[Language]  # with those that are not optional, whose absence is a `JE`
    missing: list[Language]  # optional ones whose tools are not here


def languages_here(overrides: Mapping[str, Mapping[str, Any]]) -> Languages:
    """Return the languages, divided by whether this machine is to grade work in them."""
    known = load_languages(overrides)
    missing = [each for each in known if each.is_optional and each.shortage()]
    return Languages([each for each in known if each not in missing], missing)


def _base_python_of(folder: str) -> str | None:
    """Return the Python installation behind a virtual environment, unless it is the system's."""
    with suppress(OSError):
        found = re.search(r"(?m)^home = (.+)/bin$", Path(folder, "pyvenv.cfg").read_text("utf-8"))
        return found[1] if found and found[1] not in ("/usr", "/usr/local") else None
    return None


def language_of(file: str, languages: list[Language]) -> Language | None:
    """Return the first language that has the file's extension, or None."""
    extension = os.path.splitext(file)[1].lower()
    return next((each for each in languages if extension in each.extensions), None)


SHELL = Language(name="sh", extensions=[".sh"], run=["sh", "{main}"], self_test="echo 42")
"""The one language that every machine has, for the judge's own trials."""
