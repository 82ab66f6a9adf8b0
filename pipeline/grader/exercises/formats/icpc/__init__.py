"""Loads an ICPC or Kattis package: `problem.yaml`, with tests in `data/sample/`, `data/secret/`."""

from pipeline.archives.tree import Tree
from pipeline.compare.options import Comparison
from pipeline.grader.checking.conventions import Icpc
from pipeline.grader.checking.setups import Setup
from pipeline.grader.exercises.formats import paired
from pipeline.grader.exercises.formats.icpc import domjudge
from pipeline.grader.exercises.formats.icpc import metadata as meta
from pipeline.grader.exercises.formats.icpc.data import (
    DataNode,
    copied_files,
    data_in,
    default_validator,
)
from pipeline.grader.exercises.formats.icpc.scores import full_points_in, most_points_of, scores_of
from pipeline.grader.exercises.formats.icpc.submissions import solutions_in
from pipeline.grader.exercises.formats.root import PackageRoot
from pipeline.grader.exercises.package import CheckerSource, Package, contest_config
from pipeline.grader.exercises.test_cases import TestCase
from pipeline.grader.sandbox.calls import Call
from pipeline.messages.text import Text

_VALIDATORS = ("output_validator", "output_validators")
_UNSUPPORTED = ("static_validator",)


def detects(tree: Tree) -> bool:
    """Return whether the tree is an ICPC package.

    A problem.yaml is not enough: other systems have one too, beside tests that lie elsewhere.
    But such tests must not pass for plain ones if DOMjudge had its own program for them.
    """
    if {"sample", "secret"}.isdisjoint(tree.inside("data").folders):
        if paired.detects(tree):
            return bool(domjudge.special_programs(tree))
        return meta.FILE in tree.files
    is_described = meta.FILE in tree.files or domjudge.FILE in tree.files
    has_solutions = "accepted" in tree.inside("submissions").folders
    return is_described or has_solutions or any(each in tree.folders for each in _VALIDATORS)


def load(root: PackageRoot) -> Package:
    metadata = meta.metadata_in(root)
    root = meta.with_constants(root, metadata)
    if folder := next((each for each in _UNSUPPORTED if each in root.tree.folders), None):
        raise root.unsupported("", f"{folder}/")
    validator = _validator(root, metadata)
    domjudge.check_special_programs(root, validator)
    data = data_in(root)
    scores = scores_of(root, metadata, data)
    full_points = dict(full_points_in(scores)) if "scoring" in metadata.type else {}
    test_cases = [_test_case(root, metadata, each, validator, full_points) for each in data.tests]
    feedback = {root.test_name(each.path): each.settings.full_feedback for each in data.tests}
    included = root.tree.inside("include").folders
    names = {"default": ""} | dict(reversed(meta.LANGUAGES.items()))  # so `cpp` beats `cppgmp`
    return Package(
        test_cases,
        scores,
        contest_config(metadata.title, languages=meta.languages_of(root, metadata)),
        limits=meta.limits_of(root, metadata),
        comparison=Comparison("tokens"),
        checker=validator,
        included={ours: included[code] for code, ours in names.items() if code in included},
        # An interactor's input is never shown, not even a sample's.
        hidden=frozenset(
            name
            for name, is_full in feedback.items()
            if is_full is False or metadata.is_interactive
        ),
        shown=frozenset(name for name, is_full in feedback.items() if is_full),
        solutions=tuple(solutions_in(root, metadata, data)),
    )


def _test_case(
    root: PackageRoot,
    metadata: meta.Metadata,
    test: DataNode,
    validator: CheckerSource | None,
    full_points: dict[str, float],
) -> TestCase:
    files, settings = root.tree.files, test.settings
    answer_names = (f"{test.path}.ans", f"{test.path}.out")
    answer = next((each for each in answer_names if each in files), None)
    if answer is None and not metadata.is_interactive:
        raise root.fault(f"{test.path}.ans", Text("there is no such file"))
    if metadata.is_interactive and settings.full_feedback and test.path.startswith("data/secret/"):
        why = Text(
            "`full_feedback` cannot be honoured, since an interactor's input is never shown, so"
            " nothing was graded. Delete that key, or set it to false"
        )
        raise root.fault(test.origin, why)
    own_flags = [*settings.output_validator_flags, *settings.output_validator_args]
    flags = [*metadata.validator_flags, *own_flags]
    where = test.origin if own_flags else meta.FILE
    hint = root.text(f"{test.path}.hint") if f"{test.path}.hint" in files else settings.hint
    may_write = metadata.is_legacy or metadata.allow_file_writing
    setup = Setup(
        Call(tuple(settings.args), copied_files(root, test), may_write=may_write),
        comparison=None if validator else default_validator(root, where, flags),
        checker_arguments=tuple(flags),
        full_points=full_points.get(root.test_name(test.path)),
        most_points=most_points_of(root, metadata, test),
        hint=hint.strip(),
    )
    return root.test_case(test.path, f"{test.path}.in", answer, setup)


def _validator(root: PackageRoot, metadata: meta.Metadata) -> CheckerSource | None:
    """Return the package's own output validator or interactor, if it has one."""
    name = next((each for each in _VALIDATORS if root.tree.inside(each).files), None)
    is_needed = metadata.is_interactive or "custom" in metadata.validation
    if name is None and is_needed:
        raise root.fault(meta.FILE, Text("it asks for an output validator, but there is none"))
    if name is None:
        return None
    if metadata.is_legacy and meta.FILE in root.tree.files and not is_needed:
        why = Text("it must say `validation: custom`, or else {name}/ must go", name=name)
        raise root.fault(meta.FILE, why)
    tree = root.tree.inside(name)
    if wrapper := tree.wrapper:
        name, tree = f"{name}/{wrapper}", tree.folders[wrapper]
    elif name == "output_validators" and any(each.files for each in tree.folders.values()):
        raise root.unsupported(name, Text("several validators"))
    return CheckerSource(
        name, tree, Icpc(), metadata.is_interactive, metadata.limits.validation_time
    )
