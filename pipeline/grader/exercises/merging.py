"""Merges an exercise's settings from all the places that may state them.

From the weakest to the strongest: the pipeline's settings, the `exercise.toml` of each folder
above, the package, the exercise's own `exercise.toml`, and the command's flags.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from pipeline.compare.options import Comparison
from pipeline.grader.checking.setups import Setup
from pipeline.grader.exercises.config import ExerciseConfig
from pipeline.grader.exercises.limits import Limits, PackageLimits
from pipeline.grader.exercises.package import Package
from pipeline.messages.notes import Note, note

_NOT_INHERITED = {"title", "aliases", "is_list"}


class MergedSettings(NamedTuple):
    """The settings that hold for one exercise."""

    config: ExerciseConfig
    limits: Limits
    comparison: Comparison | None  # None where nothing says, and the problem decides
    package: Package | None  # without what the teacher's settings overrule


def merge(
    defaults: ExerciseConfig,
    parents: Sequence[ExerciseConfig],
    package: Package | None,
    own: ExerciseConfig,
    flags: ExerciseConfig,
    has_solver: bool = False,
) -> MergedSettings:
    """Merge the sources. A known problem's solver takes the place of a package's checking."""
    weak, strong = [defaults, *parents], [own, flags]
    values: dict[str, Any] = {}
    for source in weak:
        values = _overlaid(values, source, source.model_fields_set - _NOT_INHERITED)
    for source in [package.config, *strong] if package else strong:
        values = _overlaid(values, source, source.model_fields_set)
    config = ExerciseConfig.model_construct(**values)

    stated = package.limits if package else PackageLimits()
    if any(each.time_limit for each in strong):
        stated = stated.with_seconds(None)
    if any(each.memory_limit for each in strong):
        stated = stated.without_memory()
    usual = Limits()
    seconds = float(config.time_limit or usual.time_limit)
    limits = Limits(seconds, config.memory_limit or usual.memory_limit, stated)

    comparison = _with_options(None, weak)
    if package and package.comparison and not has_solver:
        comparison = package.comparison
    overruled = _overruled(package, own, flags, has_solver) if package else None
    return MergedSettings(config, limits, _with_options(comparison, strong), overruled)


def _overlaid(values: dict[str, Any], source: ExerciseConfig, keys: set[str]) -> dict[str, Any]:
    """Return the values with these `keys` of a stronger source laid over them.

    Compiler flags merge language by language. Rules add up, unless the source has `rules = []`.
    """
    merged = {"flags": values.get("flags", {}) | source.flags}
    if source.rules:
        merged["rules"] = [*values.get("rules", []), *source.rules]
    return values | {key: getattr(source, key) for key in keys} | merged


def _with_options(
    comparison: Comparison | None, sources: list[ExerciseConfig]
) -> Comparison | None:
    """Return the comparison as each source in turn changes it."""
    for source in sources:
        comparison = source.over(comparison)
    return comparison


def _overruled(
    package: Package, own: ExerciseConfig, flags: ExerciseConfig, has_solver: bool
) -> Package:
    """Return the package without what the teacher's settings overrule.

    An empty `hidden` in the teacher's file shows the package's hidden tests.
    """
    strong = [own, flags]
    has_groups = "groups" in own.model_fields_set
    names_a_comparison = any(each.compare for each in strong)
    checker = package.checker
    if checker and not checker.is_interactor and (has_solver or names_a_comparison):
        checker = None

    def chosen(comparison: Comparison) -> Comparison:
        if names_a_comparison or comparison.mode == "tokens":
            return _with_options(comparison, strong) or comparison
        return comparison

    def overruled(setup: Setup) -> Setup:
        if has_solver:
            return replace(setup, comparison=None, accepted=None)
        if names_a_comparison:  # that comparison is of the standard output alone
            setup = replace(setup, call=replace(setup.call, is_on_terminal=False))
        return setup.compared(chosen)

    inferences = [] if package.is_guess and has_groups else list(package.inferences)
    if package.checker and not checker:
        inferences.append(_checker_not_used(f"{package.origin}/{package.checker.name}"))
    has_own_comparison = checker or any(each.setup.accepted for each in package.test_cases)
    if has_own_comparison and not names_a_comparison and _with_options(None, strong):
        inferences.append(_options_not_used(package.origin))
    shows_all = "hidden" in own.model_fields_set and not own.hidden
    return replace(
        package,
        test_cases=[each._replace(setup=overruled(each.setup)) for each in package.test_cases],
        scores=None if has_groups else package.scores,
        checker=checker,
        hidden=frozenset() if shows_all else package.hidden,
        inferences=inferences,
    )


def _checker_not_used(file: str) -> Note:
    return note(
        "checker-not-used",
        "{file} was not used, since the comparison or the problem that you named comes first",
        file=file,
    )


def _options_not_used(folder: str) -> Note:
    return note(
        "options-not-used",
        "{folder} has its own way to compare, so the options for case, spaces and"
        " floats were not used; to use them, add --compare tokens",
        folder=folder,
    )
