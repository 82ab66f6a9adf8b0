"""Reads `problem.yaml`, in the legacy format or in that of 2025-09."""

import re
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from pipeline.archives.tree import File, Tree
from pipeline.grader.checking.external import MEMORY_MB, OUTPUT_MB, USUAL_SECONDS
from pipeline.grader.exercises.formats.documents import DocumentModel, validated, yaml_in
from pipeline.grader.exercises.formats.icpc.domjudge import time_limit_in
from pipeline.grader.exercises.formats.root import PackageRoot
from pipeline.grader.exercises.limits import (
    LanguageLimits,
    Megabytes,
    PackageLimits,
    Seconds,
    TimeLimitRule,
)

FILE = "problem.yaml"
LANGUAGES = {
    **dict.fromkeys(("c", "cgmp"), "c"),
    **dict.fromkeys(("cpp", "cppgmp"), "cpp"),
    **dict.fromkeys(("python3", "python3numpy"), "python"),
    **{each: each for each in ("java", "javascript", "pascal")},
}
_CREDITS = (  # credits, and other keys that do not affect grading
    *("uuid", "version", "author", "credits", "source", "source_url", "license", "rights_owner"),
    *("embargo_until", "keywords"),
)
_WITH_CONSTANTS = re.compile(r"(output_validators?|include|submissions)/.*|data/.*test_group\.yaml")
_USUAL_MEMORY = 2048

as_words = BeforeValidator(
    lambda value: str(value).split() if isinstance(value, str | int | float) else value
)
Words = Annotated[list[str], as_words]
_Factor = Annotated[float, Field(ge=1, le=1000)]
_Type = Literal["pass-fail", "scoring", "interactive", "submit-answer"]
_Validation = Literal["default", "custom", "interactive", "score"]
_Version = Literal["legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09-draft", "2025-09"]


class _MultiplierKeys(DocumentModel):
    ac_to_time_limit: _Factor = 2
    time_limit_to_tle: _Factor = 1.5  # it only guides the setter


class _LimitKeys(DocumentModel):
    time_limit: Seconds | None = None
    time_multiplier: _Factor | None = None
    time_multipliers: _MultiplierKeys = Field(default_factory=_MultiplierKeys)
    time_resolution: Seconds = 1
    time_safety_margin: float = 2  # it only guides the setter
    memory: Megabytes = _USUAL_MEMORY
    output: int | None = Field(default=None, gt=0, le=1024)
    code: int | None = Field(default=None, gt=0)
    compilation_time: Seconds = 60
    compilation_memory: int = Field(default=MEMORY_MB, le=MEMORY_MB)
    validation_time: Seconds = USUAL_SECONDS
    validation_memory: int = Field(default=MEMORY_MB, le=MEMORY_MB)
    validation_output: int = Field(default=OUTPUT_MB, le=OUTPUT_MB)


class _GradingKeys(DocumentModel):
    objective: Literal["max"] = "max"
    show_test_data_groups: bool = False


class Metadata(DocumentModel):
    """The keys of `problem.yaml`."""

    problem_format_version: _Version = "legacy"
    type: Annotated[list[_Type], as_words] = []
    name: str | dict[str, str] = ""
    limits: _LimitKeys = Field(default_factory=_LimitKeys)
    validation: Annotated[list[_Validation], as_words] = []
    validator_flags: Words = []
    grading: _GradingKeys | None = None
    scoring: _GradingKeys | None = None  # a draft's name for `grading`
    languages: Words = ["all"]
    allow_file_writing: bool = False
    constants: dict[str, str | dict[str, str]] = {}

    @property
    def is_legacy(self) -> bool:
        return self.problem_format_version.startswith("legacy")

    @property
    def is_interactive(self) -> bool:
        return "interactive" in (*self.type, *self.validation)

    @property
    def title(self) -> str:
        if isinstance(self.name, str):
            return self.name
        return self.name.get("en") or next(iter(self.name.values()), "")


def metadata_in(root: PackageRoot) -> Metadata:
    values = {key: value for key, value in yaml_in(root, FILE).items() if key not in _CREDITS}
    return validated(Metadata, values, root, FILE)


def languages_of(root: PackageRoot, metadata: Metadata) -> list[str] | None:
    """Return our names for the languages that the package allows, or None if it allows all."""
    if "all" in metadata.languages:
        return None
    if ours := [LANGUAGES[each] for each in metadata.languages if each in LANGUAGES]:
        return list(dict.fromkeys(ours))
    raise root.unsupported(FILE, f"languages: {' '.join(metadata.languages)}")


def limits_of(root: PackageRoot, metadata: Metadata) -> PackageLimits:
    limits = metadata.limits
    seconds = limits.time_limit or time_limit_in(root)
    usual_factor = 5 if metadata.is_legacy else limits.time_multipliers.ac_to_time_limit
    timing = TimeLimitRule(limits.time_multiplier or usual_factor, limits.time_resolution)
    output_bytes = limits.output << 20 if limits.output else None
    return PackageLimits(
        {"": LanguageLimits(seconds, limits.memory, output_bytes)},
        timing=None if seconds else timing,
        source_bytes=limits.code << 10 if limits.code else None,
        build_seconds=limits.compilation_time,
    )


def with_constants(root: PackageRoot, metadata: Metadata) -> PackageRoot:
    """Return the package with each `{{name}}` replaced, in the files where the format says so."""
    values: dict[str, Any] = {}
    for name, constant in metadata.constants.items():
        forms = {"value": constant} if isinstance(constant, str) else constant
        values |= {name: forms.get("value"), **{f"{name}.{k}": v for k, v in forms.items()}}

    def value_of(found: re.Match[bytes]) -> bytes:
        value = values.get(found[1].decode())
        return found[0] if value is None else str(value)[:1000].encode()

    changed = {}
    if values:
        for file in filter(_WITH_CONSTANTS.fullmatch, root.tree.files):
            text, count = re.subn(rb"\{\{([\w.]+)\}\}", value_of, root.data(file), count=10_000)
            if count:
                changed[file] = File(root.context.scratch_file(text))
    return replace(root, tree=root.tree | Tree(changed))
