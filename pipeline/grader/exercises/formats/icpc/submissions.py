"""Reads the solutions under `submissions/`, and the results that each is expected to get."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any, Literal

from pipeline.archives.tree import Tree, folders_above
from pipeline.grader.exercises.formats.documents import DocumentModel, validated, yaml_in
from pipeline.grader.exercises.formats.icpc.data import DataNode
from pipeline.grader.exercises.formats.icpc.metadata import LANGUAGES, Metadata
from pipeline.grader.exercises.formats.root import PackageRoot
from pipeline.grader.exercises.solutions import Expectation, Solution, Verdicts
from pipeline.messages.text import Text

_FILE = "submissions/submissions.yaml"
_Verdict = Literal["AC", "WA", "TLE", "RTE"]
_VERDICTS: dict[_Verdict, Verdicts] = {
    "AC": frozenset({"AC"}),
    "WA": frozenset({"WA", "PE", "OLE"}),
    "TLE": frozenset({"TLE"}),
    "RTE": frozenset({"RE", "MLE", "OLE"}),
}
_BY_FOLDER: dict[str, dict[str, Any]] = {
    "accepted": {"permitted": ["AC"]},
    "partially_accepted": {},
    "rejected": {"required": ["RTE", "TLE", "WA"]},
    "wrong_answer": {"permitted": ["AC", "WA"], "required": ["WA"]},
    "time_limit_exceeded": {"permitted": ["AC", "TLE"], "required": ["TLE"]},
    "run_time_error": {"permitted": ["AC", "RTE"], "required": ["RTE"]},
    "brute_force": {"permitted": ["AC", "RTE", "TLE"], "required": ["RTE", "TLE"]},
}
_BY_LEGACY_FOLDER = _BY_FOLDER | {
    "time_limit_exceeded": {"permitted": ["AC", "WA", "TLE"], "required": ["TLE"]},
    "run_time_error": {"required": ["RTE"]},
}
_IGNORED_KEYS = ("authors", "model_solution", "entrypoint", "message")
_MOST_FORMS = 1000


class _SolutionConfig(DocumentModel):
    permitted: list[_Verdict] = list(_VERDICTS)
    required: list[_Verdict] = list(_VERDICTS)
    score: tuple[float, float] | float | None = None
    language: str | None = None
    use_for_time_limit: bool | str = True


def solutions_in(root: PackageRoot, metadata: Metadata, data: DataNode) -> Iterator[Solution]:
    """Yield each solution, with the expectations from its folder and from `submissions.yaml`."""
    listed = yaml_in(root, _FILE)
    for pattern, values in listed.items():
        if not isinstance(values, dict | None):
            raise root.fault(_FILE, Text("{key} must hold keys and their values", key=pattern))
    usual = _BY_LEGACY_FOLDER if metadata.is_legacy else _BY_FOLDER
    rules = usual | {key: usual.get(key, {}) | (values or {}) for key, values in listed.items()}
    for folder, inside in root.tree.inside("submissions").folders.items():
        programs = {name: inside.only({name}) for name in inside.loose.files} | inside.folders
        for name, tree in programs.items():
            path = f"{folder}/{name}"
            own = [values for pattern, values in rules.items() if _matches(pattern, path)]
            configs = [_config_in(root, each) for each in own]
            expectations = [each for values in own for each in _expectations(root, values, data)]
            if folder == "partially_accepted":
                expectations.append(Expectation(is_partial=True))
            is_ours = all(each.language in (None, *LANGUAGES) for each in configs)
            sets_time = folder == "accepted" and all(each.use_for_time_limit for each in configs)
            yield Solution(
                f"submissions/{path}",
                tree if is_ours else Tree(),
                folder,
                tuple(expectations),
                sets_time,
            )


def _config_in(root: PackageRoot, values: dict[str, Any]) -> _SolutionConfig:
    """Validate the keys of one entry, apart from those that are patterns of tests."""
    keys = {k: v for k, v in values.items() if k not in _IGNORED_KEYS and not isinstance(v, dict)}
    return validated(_SolutionConfig, keys, root, _FILE)


def _expectations(
    root: PackageRoot, values: dict[str, Any], data: DataNode
) -> Iterator[Expectation]:
    """Yield the expectation for all tests, and then one for each pattern of tests.

    A key whose value is a mapping is such a pattern, and the mapping applies to the tests that it
    matches.
    """
    yield _expectation(_config_in(root, values), None)
    for pattern, own in values.items():
        if isinstance(own, dict) and pattern not in _IGNORED_KEYS:
            paths = (each.path for each in data.tests)
            tests = (p for p in paths if _matches(str(pattern), p.removeprefix("data/")))
            names = frozenset(root.test_name(each) for each in tests)
            yield _expectation(_config_in(root, own), names)


def _expectation(config: _SolutionConfig, tests: frozenset[str] | None) -> Expectation:
    permitted, required = (
        frozenset(verdict for each in theirs for verdict in _VERDICTS[each])
        for theirs in (config.permitted, config.required)
    )
    expectation = Expectation(permitted, required, tests)
    if config.score is None:
        return expectation
    least, most = config.score if isinstance(config.score, tuple) else (config.score, config.score)
    return expectation._replace(least=least, most=most)


def _matches(pattern: str, path: str) -> bool:
    """Return whether a glob matches the path, or a folder above it.

    `*` stays within one name, and `{a,b}` matches either.
    """
    forms = [pattern.rstrip("/")]
    for form in forms:
        found = re.search(r"\{([^{}]*)\}", form)
        if found and len(forms) < _MOST_FORMS:
            forms += [form.replace(found[0], each, 1) for each in found[1].split(",")]
    return any(
        form.count("/") == each.count("/") and fnmatchcase(each, form)
        for form in forms
        for each in (path, *folders_above(path))
    )
