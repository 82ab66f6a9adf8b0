"""Which setting wins, on plain values."""

import pytest

from pipeline.compare.options import Comparison
from pipeline.grader.exercises.config import ExerciseConfig
from pipeline.grader.exercises.groups import TestGroup
from pipeline.grader.exercises.limits import LanguageLimits, PackageLimits
from pipeline.grader.exercises.merging import merge
from pipeline.grader.exercises.package import Package
from pipeline.grader.sandbox.languages import load_languages

C = next(each for each in load_languages({}) if each.name == "c")
SOURCES = ["defaults", "parent", "package", "own", "flags"]


def merged(package=None, **said):
    config = {name: ExerciseConfig(**said.get(name, {})) for name in SOURCES}
    return merge(config["defaults"], [config["parent"]], package, config["own"], config["flags"])


def package_of(**fields):
    return Package([], TestGroup.pass_fail(["1"]), ExerciseConfig(strict=True), **fields)


@pytest.mark.parametrize("count", range(1, len(SOURCES) + 1))
def test_the_strongest_source_that_speaks_wins(count):
    said = {name: {"time_limit": at} for at, name in enumerate(SOURCES[:count], 1)}
    package = package_of(limits=PackageLimits({"": LanguageLimits(seconds=3)}))
    limits = merged(package if said.pop("package", None) else None, **said).limits
    assert limits.for_run(C).cpu_seconds == count


def test_a_title_is_not_inherited_and_flags_merge_by_language():
    parent = {"title": "Lista", "weight": 2, "flags": {"c": ["-O0"], "cpp": ["-O1"]}}
    config = merged(parent=parent, own={"flags": {"c": ["-O3"]}}).config
    assert (config.title, config.weight) == (None, 2)
    assert config.flags == {"c": ["-O3"], "cpp": ["-O1"]}


def test_only_the_exercises_own_file_overrules_its_package():
    package = package_of(comparison=Comparison("exact"), hidden=frozenset("1"))
    said = {"strict": False, "hidden": [], "compare": "tokens", "groups": []}

    def what_holds(result):
        own = result.package
        return result.config.strict, result.comparison.mode, bool(own.hidden), bool(own.scores)

    assert what_holds(merged(package, parent=said)) == (True, "exact", True, True)
    assert what_holds(merged(package, own=said)) == (False, "tokens", False, False)
