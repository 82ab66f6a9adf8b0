"""Builds the test groups of a scoring problem, by the legacy rules or by those of 2025-09."""

from collections.abc import Iterator
from dataclasses import replace
from math import inf, isfinite

from pipeline.grader.exercises.formats.icpc.data import DataNode
from pipeline.grader.exercises.formats.icpc.metadata import FILE, Metadata
from pipeline.grader.exercises.formats.root import PackageRoot
from pipeline.grader.exercises.groups import Acceptance, Combination, Dependency, TestGroup, Worth
from pipeline.messages.display import printable
from pipeline.messages.text import Text

_LEGACY_KEYS = {"on_reject", "grader_flags", "accept_score", "reject_score", "range"}
_COMBINATIONS = {
    "sum": Combination.SUM,
    "avg": Combination.MEAN,
    "min": Combination.LOWEST,
    "max": Combination.HIGHEST,
}
_VERDICT_MODES = ("worst_error", "first_error", "always_accept")


def scores_of(root: PackageRoot, metadata: Metadata, data: DataNode) -> TestGroup:
    """Return the package's tree of test groups: one pass-fail group, unless its type is scoring."""
    if "scoring" not in metadata.type:
        return TestGroup.pass_fail(_names(root, data))
    # The drafts between the two versions kept the legacy keys for a while.
    if metadata.is_legacy or any(_LEGACY_KEYS & e.settings.model_fields_set for e in data.tests):
        whole = _legacy_group(root, data, "score" in metadata.validation)
        if "score" in metadata.validation and not _is_bounded(whole):
            raise root.unsupported(FILE, Text("a validator's scores with no upper `range`"))
        return replace(whole, must_be_accepted=True)
    secret = data.part("secret")
    if secret is None:
        raise root.fault("data/secret", Text("{name} has no test", name="secret"))
    return _current_group(root, secret, data)


def full_points_in(group: TestGroup) -> Iterator[tuple[str, float]]:
    """Yield each test's name with the points that a validator's score for it is out of."""
    for part in group.parts:
        if isinstance(part, TestGroup):
            yield from full_points_in(part)
        elif not group.must_be_accepted or group.combination is not Combination.LOWEST:
            yield part.test, part.points


def most_points_of(root: PackageRoot, metadata: Metadata, test: DataNode) -> float | None:
    """Return the top of a test's `range`, if that alone bounds a validator's score for it."""
    if "scoring" not in metadata.type or "score" not in metadata.validation:
        return None
    return _upper_bound(root, test) or inf  # a test that can earn nothing may be given any score


def _legacy_group(root: PackageRoot, node: DataNode, has_own_scores: bool) -> TestGroup:
    """Return a folder's group by the legacy rules. With `has_own_scores`, the validator scores."""
    settings, flags = node.settings, node.settings.grader_flags
    parts: list[Worth | TestGroup] = []
    for each in node.parts:
        if each.path == "data/sample" and "ignore_sample" in flags:
            continue
        points = 1 if has_own_scores else each.settings.accept_score
        test = Worth(root.test_name(each.path), points, each.settings.reject_score)
        parts.append(_legacy_group(root, each, has_own_scores) if each.parts else test)
    acceptance = Acceptance.IF_ANY if "accept_if_any_accepted" in flags else Acceptance.IF_ALL
    if next((each for each in reversed(flags) if each in _VERDICT_MODES), "") == "always_accept":
        acceptance = Acceptance.ALWAYS
    most = _upper_bound(root, node)
    group = TestGroup(
        "",
        tuple(parts),
        _COMBINATIONS[next((each for each in reversed(flags) if each in _COMBINATIONS), "sum")],
        most if has_own_scores and isfinite(most) else None,
        acceptance=acceptance,
        stops_at_failure=settings.on_reject == "break",
    )
    is_shown = node.path != "data" and (not has_own_scores or _is_bounded(group))
    return replace(group, name=_title(node)) if is_shown else group


def _upper_bound(root: PackageRoot, node: DataNode) -> float:
    try:
        _, most = map(float, node.settings.range)
    except ValueError:
        why = Text("its range must be two numbers")
        raise root.fault(node.origin, why) from None
    return most if most >= 0 else inf


def _is_bounded(group: TestGroup) -> bool:
    """Return whether a group's points have a top, its own or that of each of its subgroups."""
    below = (isinstance(each, TestGroup) and _is_bounded(each) for each in group.parts)
    return group.points is not None or all(below)


def _current_group(root: PackageRoot, node: DataNode, data: DataNode) -> TestGroup:
    """Return the group for `secret`, or for one of its subgroups, by the rules of 2025-09."""
    settings, file, is_secret = node.settings, node.origin, node.path == "data/secret"
    aggregation = settings.score_aggregation or settings.scoring.aggregation
    aggregation = aggregation or ("sum" if is_secret else "pass-fail")
    if settings.scoring.score is not None and aggregation == "sum":  # drafts disagree on it
        raise root.unsupported(file, "scoring.score, with scoring.aggregation: sum")
    by_priority = (settings.max_score, settings.scoring.score, 100 if is_secret else "unbounded")
    points = next(each for each in by_priority if each is not None)
    if isinstance(points, str):
        raise root.unsupported(file, "max_score: unbounded")
    groups = [each for each in node.parts if is_secret and each.parts and each.file]
    if groups and len(groups) < len(node.parts):
        raise root.fault(node.path, Text("it has groups, and also tests that are in none"))
    tests = _names(root, node)
    parts: tuple[Worth | TestGroup, ...] = tuple(
        _current_group(root, each, data) for each in groups
    )
    if aggregation == "sum" and (total := sum(each.points or 0 for each in parts)) > points + 1e-6:
        why = Text(
            "its groups are worth {total} points, which is above its max_score of {most}",
            total=total,
            most=points,
        )
        raise root.fault(file, why)
    if not groups or aggregation == "pass-fail":
        each_worth = points / len(tests) if aggregation == "sum" else points
        parts = tuple(Worth(each, each_worth) for each in tests)
    return TestGroup(
        _title(node),
        parts,
        Combination.SUM if aggregation == "sum" else Combination.LOWEST,
        points,
        needs=tuple(_need(root, file, name, data) for name in settings.require_pass),
        must_be_accepted=aggregation == "pass-fail",
    )


def _need(root: PackageRoot, file: str, name: str, data: DataNode) -> Dependency:
    prefix = f"data/{name}/"
    tests = frozenset(
        root.test_name(each.path) for each in data.tests if each.path.startswith(prefix)
    )
    if not tests and name != "sample":
        raise root.fault(file, Text("require_pass names {name}, which is no group", name=name))
    return Dependency(printable(name), tests)


def _title(node: DataNode) -> str:
    return printable(node.path.removeprefix("data/"))


def _names(root: PackageRoot, node: DataNode) -> list[str]:
    return [root.test_name(each.path) for each in node.tests]
