"""Solve, check and grade from Python. Nothing here prints, or needs the daemon."""

import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pipeline.compare.options import Mode
from pipeline.jobs.solvers import Solver
from pipeline.kit.problem import Problem
from pipeline.machine import require_linux
from pipeline.problems.loading import instantiate
from pipeline.reading.diagnostics import Diagnostic
from pipeline.reading.source import Source, open_source
from pipeline.settings import load_settings
from pipeline.wiring import Wiring

if TYPE_CHECKING:
    from pipeline.grader.judging.results import Results as Results

_Path = str | os.PathLike[str]


def solve(problem: str | type[Problem[Any]], input: str | bytes | os.PathLike[str]) -> str:
    """Return the answer. A `str` is the input's text, and a `Path` its file.

    Raises `Rejected` if the input is invalid, and `ProblemError` if the solver fails.
    """
    with _source(input) as source:
        blocks, _ = _solver(problem).solve(source)
        return b"".join(blocks).decode()


def check(
    problem: str | type[Problem[Any]],
    input: str | bytes | os.PathLike[str],
    *,
    strict: bool = False,
) -> list[Diagnostic]:
    """Return the input's errors and warnings. It is valid if none has the severity "error"."""
    with _source(input) as source:
        return _solver(problem).diagnose(source, strict)


def grade(
    submissions: Sequence[_Path] = (),
    *,
    tests: _Path | None = None,
    class_: _Path | Sequence[_Path] | None = None,
    problem: str | type[Problem[Any]] | None = None,
    out: _Path | None = None,
    worksheet: _Path | None = None,
    compare: Mode | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    workers: int | None = None,
    lang: str | None = None,
    sandbox: bool = True,
    cluster: str | None = None,
    overwrite_grades: bool = False,
    max_grade: float | None = None,
    late: float | None = None,
    adjust: _Path | Sequence[_Path] | None = None,
    dropped: bool = False,
    deadline: str | None = None,
    probe: bool = False,
    similarity: bool = False,
    since: str | None = None,
    gradebook: _Path | None = None,
    column: str | None = None,
    grace: float | None = None,
    similarity_with: _Path | Sequence[_Path] | None = None,
) -> "Results":
    """Grade as `pipeline grade` does. The reports are written only if `out` is given."""
    require_linux("pipeline.grade")
    from pipeline.grader.judging.executors import Observer
    from pipeline.grader.judging.policy import PolicyOptions
    from pipeline.grader.service.lab.lab import Lab
    from pipeline.grader.service.on_request import grade_request
    from pipeline.grader.service.request import GradingRequest

    settings = load_settings(
        compare=compare,
        time_limit=time_limit,
        memory_limit=memory_limit,
        workers=workers,
        lang=lang,
        cluster=cluster,
    )
    wiring = Wiring(settings)
    if isinstance(problem, type):
        wiring.registry.override(instantiate(problem))
        problem = problem.name
    request = GradingRequest(
        submissions=_paths(submissions),
        tests=_path(tests),
        classes=_paths(class_),
        problem=problem,
        out=_path(out),
        worksheet=_path(worksheet),
        lang=settings.lang,
        overwrite_grades=overwrite_grades,
        terms=PolicyOptions(max_grade, late, grace),
        adjust=_paths(adjust),
        lab=Lab.asked_for(dropped, settings.inbox, settings.outbox, deadline, since),
        probe=probe,
        similarity=similarity,
        gradebook=_path(gradebook),
        column=column,
        similarity_with=_paths(similarity_with),
    )
    context = wiring.grading_context(wiring.catalog(), sandbox)
    return grade_request(request, context, Observer(warn=_warn))


def _warn(message: str) -> None:
    warnings.warn(str.__str__(message), stacklevel=2)  # a plain string, which any tool can pass on


def _solver(problem: str | type[Problem[Any]]) -> Solver:
    wiring = Wiring(load_settings())
    if isinstance(problem, str):
        return wiring.solvers().named(wiring.catalog(), problem)
    return wiring.solvers().of_problem(instantiate(problem))


def _path(path: _Path | None) -> Path | None:
    return None if path is None else Path(path)


def _paths(paths: _Path | Iterable[_Path] | None) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths or ()))


@contextmanager
def _source(input: str | bytes | os.PathLike[str]) -> Iterator[Source]:
    if isinstance(input, os.PathLike):
        with open_source(input) as source:
            yield source
    else:
        yield Source(input.encode() if isinstance(input, str) else input)
