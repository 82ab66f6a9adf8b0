"""Loads a CMS task: `task.yaml`, `input/inputN.txt`, `output/outputN.txt` and `gen/GEN`."""

import posixpath
import re
from typing import Annotated, Literal, NamedTuple

from pydantic import AliasChoices, ConfigDict, Field

from pipeline.archives.tree import Tree
from pipeline.compare.options import Comparison
from pipeline.grader.checking.conventions import Cms
from pipeline.grader.checking.setups import Setup
from pipeline.grader.exercises.formats.documents import (
    DocumentModel,
    FileName,
    Points,
    validated,
    yaml_in,
)
from pipeline.grader.exercises.formats.root import PackageRoot
from pipeline.grader.exercises.groups import Combination, TestGroup, Worth
from pipeline.grader.exercises.limits import LanguageLimits, Megabytes, PackageLimits, Seconds
from pipeline.grader.exercises.package import CheckerSource, Package, contest_config
from pipeline.grader.exercises.solutions import Solution
from pipeline.grader.sandbox.calls import Call
from pipeline.grader.sandbox.languages import language_of
from pipeline.messages.text import Text

_TASK, _GEN = "task.yaml", "gen/GEN"
_CHECKERS, _MANAGERS = ("check/checker", "cor/correttore"), ("check/manager", "cor/manager")
_UNSUPPORTED = ("output_only_testcases", "output_optional_testcases", "num_processes", "user_io")
_HEADERS = (".h", ".hpp", "lib.pas")
# A plain tuple, since pydantic would also take a mapping for a named one.
_WrittenSubtask = tuple[Points, Annotated[int, Field(gt=0)] | str]


class _Subtask(NamedTuple):
    points: float
    tests: int | str  # how many come next; or a pattern of their names


class _Subtasks(NamedTuple):
    """A task's subtasks, and its number of tests."""

    subtasks: list[_Subtask]  # none, where the tests count equally
    test_count: int


class _Task(DocumentModel):
    model_config = ConfigDict(extra="ignore")  # as CMS does; its other keys are about a contest

    name: str = Field("", validation_alias=AliasChoices("name", "nome_breve"))
    title: str = Field("", validation_alias=AliasChoices("title", "nome"))
    seconds: Seconds | None = Field(None, validation_alias=AliasChoices("time_limit", "timeout"))
    memory: Megabytes | None = Field(
        None, validation_alias=AliasChoices("memory_limit", "memlimit")
    )
    public: str = Field("", validation_alias=AliasChoices("public_testcases", "risultati"))
    n_input: int | None = Field(None, gt=0, le=100_000)
    infile: FileName = "input.txt"
    outfile: FileName = "output.txt"
    output_only: bool = False
    total_value: float = Field(100, gt=0)
    score_type: Literal["Sum", "GroupMin", "GroupMul"] | None = None
    score_type_parameters: list[_WrittenSubtask] | Points | None = None


def detects(tree: Tree) -> bool:
    if _TASK not in tree.files:
        return _GEN in tree.files and "input/input0.txt" in tree.files
    return not {"input", "gen", "sol"}.isdisjoint(tree.folders)


def load(root: PackageRoot) -> Package:
    if _TASK not in root.tree.files:
        why = Text("there is no such file; if the task's YAML lies beside its folder, move it here")
        raise root.fault(_TASK, why)
    document = yaml_in(root, _TASK)
    if not document:
        raise root.fault(_TASK, Text("{key} is missing", key="name"))
    # An empty value means a standard stream, and not the default file.
    blanks = {key: "" for key in ("infile", "outfile") if key in document and document[key] is None}
    task = validated(_Task, document | blanks, root, _TASK)
    if rule := next((key for key in _UNSUPPORTED if document.get(key)), None):
        raise root.unsupported(_TASK, rule)
    if manager := next((f for f in root.tree.files if _stem(f) in _MANAGERS), None):
        raise root.unsupported(manager, "Communication")
    subtasks, count = _subtasks_of(root, task)
    call = Call() if task.output_only else Call(input_file=task.infile, output_file=task.outfile)
    test_cases = []
    for number in range(count):
        files = f"input/input{number}.txt", f"output/output{number}.txt"
        if missing := next((each for each in files if each not in root.tree.files), None):
            raise root.fault(missing, Text("there is no such file; `cmsMake` writes the tests"))
        test_cases.append(root.test_case(str(number), *files, Setup(call)))
    names = [each.name for each in test_cases]
    public = {root.name_of(each) for each in re.findall(r"0*([0-9]+)", task.public)}
    return Package(
        test_cases,
        _scores(root, task, subtasks, names),
        contest_config(task.title, task.name),
        limits=PackageLimits({"": LanguageLimits(task.seconds, task.memory)}),
        comparison=Comparison("spaced"),
        checker=_checker(root),
        included={"": _graders(root.tree.inside("sol"))},
        hidden=frozenset(() if task.public == "all" else set(names) - public),
        solutions=tuple(
            Solution(file, root.alone(file), "solution")
            for file in root.tree.files
            if _stem(file) in ("sol/solution", "sol/soluzione")
        ),
    )


def _subtasks_of(root: PackageRoot, task: _Task) -> _Subtasks:
    """Return the subtasks and the number of tests, from `task.yaml` or else from `gen/GEN`."""
    parameters = task.score_type_parameters
    if (task.score_type is None) != (parameters is None):
        raise root.fault(_TASK, Text("score_type and score_type_parameters go together"))
    if task.score_type and (task.score_type != "Sum") != isinstance(parameters, list):
        raise root.unsupported(_TASK, f"score_type_parameters: {parameters}")
    written = parameters if isinstance(parameters, list) else []
    subtasks, count = [_Subtask(*each) for each in written], task.n_input
    if _GEN in root.tree.files and not (task.score_type and count):
        listed, count = _subtasks_in_gen(root)
        subtasks = subtasks if task.score_type else listed
        if task.n_input not in (None, count):
            raise root.fault(_GEN, Text("it has {count} tests, unlike n_input", count=count))
    if not count:
        raise root.fault(_TASK, Text("{key} is missing", key="n_input"))
    return _Subtasks(subtasks, count)


def _subtasks_in_gen(root: PackageRoot) -> _Subtasks:
    """Read `gen/GEN`, where each command or `#COPY:` is a test, and `#ST:` opens a subtask."""
    points: list[float] = []
    counts = [0]  # the first is of the tests before any subtask
    for line in root.text(_GEN).splitlines():
        test, _, comment = (each.strip() for each in line.partition("#"))
        if test or comment.startswith("COPY:"):
            counts[-1] += 1
        elif comment.startswith("ST:"):
            if counts[0] or not re.fullmatch(r"[0-9]{1,6}", comment[3:].strip()):
                raise root.fault(_GEN, Text("`{line}` cannot open a subtask", line=line[:60]))
            points.append(int(comment[3:]))
            counts.append(0)
    subtasks = [_Subtask(*each) for each in zip(points, counts[1:], strict=True)]
    return _Subtasks(subtasks, sum(counts))


def _scores(
    root: PackageRoot, task: _Task, subtasks: list[_Subtask], names: list[str]
) -> TestGroup:
    if not subtasks:
        return TestGroup("", tuple(Worth(each, task.total_value / len(names)) for each in names))
    combination = Combination.PRODUCT if task.score_type == "GroupMul" else Combination.LOWEST
    groups, left = [], names
    for number, (points, which) in enumerate(subtasks, 1):
        if isinstance(which, int):
            tests, left = left[:which], left[which:]
        else:
            tests = _matching(root, which, names)
        name = Text("Subtask {number}", number=number)
        if not tests:
            raise root.fault(_TASK, Text("{name} has no test", name=name))
        groups.append(TestGroup.of_tests(name, tests, points, combination))
    return TestGroup("", tuple(groups))


def _matching(root: PackageRoot, pattern: str, names: list[str]) -> list[str]:
    """Return the tests that match a subtask's pattern, under CMS's names: 000, 001 and so on."""
    try:
        return [name for at, name in enumerate(names) if re.match(pattern, f"{at:03}")]
    except (re.error, OverflowError, RecursionError) as error:
        raise root.fault(_TASK, Text("not a regular expression: {error}", error=error)) from None


def _checker(root: PackageRoot) -> CheckerSource | None:
    """Return the checker, preferring its source: an executable may be for another machine."""
    files = [each for each in root.tree.files if _stem(each) in _CHECKERS]
    source = next((each for each in files if language_of(each, root.context.languages)), None)
    if source:
        beside = root.tree.folders[posixpath.dirname(source)]
        headers = beside.where(lambda name: name.endswith(_HEADERS))
        return CheckerSource(source, root.alone(source) | headers, Cms())
    if executable := next((each for each in files if each in _CHECKERS), None):
        return CheckerSource(executable, root.alone(executable, "run"), Cms())
    # A source in an unknown language is refused when it is built.
    return CheckerSource(files[0], root.alone(files[0]), Cms()) if files else None


def _graders(folder: Tree) -> Tree:
    """Return the `grader.*` files, which are CMS's drivers, with their headers."""
    if not any(_stem(name) == "grader" for name in folder.files):
        return Tree()
    return folder.loose.where(lambda name: _stem(name) == "grader" or name.endswith(_HEADERS))


def _stem(file: str) -> str:
    return posixpath.splitext(file)[0]
