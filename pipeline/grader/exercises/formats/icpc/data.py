"""Reads the tree of tests under `data/`, with the settings in the YAML files among them."""

import posixpath
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from pipeline.archives.tree import Tree
from pipeline.compare.options import Comparison
from pipeline.grader.exercises.compiling import copied_data
from pipeline.grader.exercises.formats.documents import DocumentModel, Points, validated, yaml_in
from pipeline.grader.exercises.formats.icpc.metadata import Words, as_words
from pipeline.grader.exercises.formats.root import PackageRoot
from pipeline.messages.text import Text

_GROUP_FILES = ("test_group.yaml", "testdata.yaml")
_FOR_THE_SETTER = (  # keys that change no verdict
    *("input_validator_flags", "input_validator_args", "input_visualizer_args", "description"),
    *("output_visualizer_args", "static_validator_args"),
)
_NOT_INHERITED = ("max_score", "score_aggregation", "require_pass", "scoring")
_DEEPEST = 32
_Aggregation = Literal["pass-fail", "sum", "min"]
_GraderFlag = Literal[
    "sum", "avg", "min", "max",
    "worst_error", "first_error", "always_accept", "ignore_sample", "accept_if_any_accepted",
]  # fmt: skip


class _DraftScoring(DocumentModel):
    score: Points | None = None
    aggregation: _Aggregation | None = None


class TestdataConfig(DocumentModel):
    """The settings that the YAML files give to one folder of tests, or to one test."""

    args: Words = []
    output_validator_flags: Words = []
    output_validator_args: Words = []
    hint: str = ""
    full_feedback: bool | None = None

    on_reject: Literal["break", "continue"] = "break"
    grading: Literal["default"] = "default"
    grader_flags: Annotated[list[_GraderFlag], as_words] = []
    accept_score: Points = 1
    reject_score: Points = 0
    range: Words = ["-inf", "inf"]

    max_score: Points | Literal["unbounded"] | None = None
    score_aggregation: _Aggregation | None = None
    require_pass: Words = []
    scoring: _DraftScoring = Field(default_factory=_DraftScoring)


@dataclass(frozen=True)
class DataNode:
    """A folder of tests or, if it has no parts, a single test."""

    path: str  # a test's has no extension
    settings: TestdataConfig
    file: str | None  # its own YAML file
    parts: "tuple[DataNode, ...]" = ()

    @property
    def origin(self) -> str:
        """What a message names for a mistake in its settings."""
        return self.file or self.path

    @property
    def tests(self) -> "list[DataNode]":
        return [test for each in self.parts for test in each.tests] if self.parts else [self]

    def part(self, name: str) -> "DataNode | None":
        return next((each for each in self.parts if each.path == f"{self.path}/{name}"), None)


def data_in(root: PackageRoot) -> DataNode:
    """Return the tree of tests under `data/`. Raise `UsageError` if there is no test."""
    tree = root.tree.inside("data").only({"sample", "secret", *_GROUP_FILES})
    if data := _folder(root, "data", tree, {}):
        return data
    raise root.fault("", Text("it has no test: data/sample/ and data/secret/ hold no .in file"))


def default_validator(root: PackageRoot, file: str, flags: list[str]) -> Comparison:
    """Return the comparison that ICPC's default output validator makes under these flags."""
    options: dict[str, Any] = {}
    words = iter(flags)
    for flag in words:
        if flag in ("case_sensitive", "space_change_sensitive"):
            options[flag] = True
        elif flag in ("float_tolerance", "float_absolute_tolerance", "float_relative_tolerance"):
            value = validated(_Tolerance, {"float_tolerance": next(words, "")}, root, file)
            kinds = ("absolute", "relative") if flag == "float_tolerance" else [flag.split("_")[1]]
            options |= {f"{kind}_tolerance": value.float_tolerance for kind in kinds}
        else:
            raise root.unsupported(file, flag)
    return Comparison("tokens", **options)


def copied_files(root: PackageRoot, test: DataNode) -> str:
    """Copy a test's `X.files/` for its runs; return the copy's folder, or "" if it has none."""
    folder = f"{test.path}.files"
    return copied_data(root.tree.inside(folder).files, root.shown(f"{folder}/"), root.context) or ""


class _Tolerance(DocumentModel):
    float_tolerance: float = Field(ge=0)


def _folder(root: PackageRoot, path: str, tree: Tree, inherited: dict[str, Any]) -> DataNode | None:
    """Read a folder of tests, with the settings it inherits. Return None if it holds no test."""
    if path.count("/") > _DEEPEST:
        raise root.fault(path, Text("it is more than {deepest} folders deep", deepest=_DEEPEST))
    file = next((f"{path}/{each}" for each in _GROUP_FILES if each in tree.files), None)
    values = inherited | _values_in(root, file)
    settings = validated(TestdataConfig, values, root, file or path)
    passed_on = {key: value for key, value in values.items() if key not in _NOT_INHERITED}
    parts = [
        _folder(root, f"{path}/{name}", inside, passed_on)
        for name, inside in tree.folders.items()
        if not name.endswith(".files")
    ]
    for stem, extension in map(posixpath.splitext, tree.loose.files):
        if extension == ".in":
            own = f"{path}/{stem}.yaml" if f"{stem}.yaml" in tree.files else None
            own_settings = validated(
                TestdataConfig, passed_on | _values_in(root, own), root, own or path
            )
            parts.append(DataNode(f"{path}/{stem}", own_settings, own))
    found = sorted(filter(None, parts), key=lambda each: each.path)
    return DataNode(path, settings, file, tuple(found)) if found else None


def _values_in(root: PackageRoot, file: str | None) -> dict[str, Any]:
    values = yaml_in(root, file) if file else {}
    return {key: value for key, value in values.items() if key not in _FOR_THE_SETTER}
