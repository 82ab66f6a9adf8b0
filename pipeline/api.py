"""Solve, check and grade from Python. Nothing here prints, or needs the daemon."""

import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pipeline.compare.options import Mode
from pipeline.jobs.solvers import ProblemSolver, Solver
from pipeline.kit.problem import Problem
from pipeline.problems.loading import instantiate
from pipeline.reading.diagnostics import Diagnostic
from pipeline.reading.source import Source, open_source
from pipeline.settings import Settings, load_settings

if TYPE_CHECKING:
    from pipeline.grader.judging.results import Results

_Path = str | os.PathLike[str]


def solve(problem: str | type[Problem[Any]], input: str | bytes | os.PathLike[str]) -> str:
    """The answer. A `str` is the input's text, and a `Path` its file.

    Raises `Rejected` if the input is invalid, and `ProblemError` if the solver fails.
    """
    settings = load_settings()
    with _source(input) as source:
        blocks, _ = _solver(problem, settings).solve(source)
        return b"".join(blocks).decode()


def check(
    problem: str | type[Problem[Any]],
    input: str | bytes | os.PathLike[str],
    *,
    strict: bool = False,
) -> list[Diagnostic]:
    """The input's errors and warnings. It is valid if none has the severity "error"."""
    with _source(input) as source:
        return _solver(problem, load_settings()).diagnose(source, strict)


def grade(
    submissions: Sequence[_Path] = (),
    *,
    tests: _Path | None = None,
    class_: _Path | None = None,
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
    adjust: _Path | None = None,
    dropped: bool = False,
    deadline: str | None = None,
    probe: bool = False,
    similarity: bool = False,
) -> "Results":
    """As `pipeline grade`. The reports are written only if `out` is given."""
    from pipeline.grader.insights.revealing import Wanted
    from pipeline.grader.judging.judging import Observer
    from pipeline.grader.service.grading import Request, grade_request

    if isinstance(submissions, str | os.PathLike):
        submissions = [submissions]
    settings = load_settings(
        compare=compare,
        time_limit=time_limit,
        memory_limit=memory_limit,
        workers=workers,
        lang=lang,
        cluster=cluster,
    )
    registry = settings.registry()
    if isinstance(problem, type):
        registry.override(instantiate(problem))
        problem = problem.name
    request = Request(
        submissions=[Path(each) for each in submissions],
        tests=_path(tests),
        class_=_path(class_),
        problem=problem,
        out=_path(out),
        worksheet=_path(worksheet),
        lang=settings.lang,
        overwrite_grades=overwrite_grades,
        max_grade=max_grade,
        late=late,
        adjust=_path(adjust),
        lab=settings.lab(dropped, deadline),
        wanted=Wanted(probe, similarity),
    )
    options = settings.grading_options(sandbox)
    return grade_request(request, registry, options, Observer(warn=warnings.warn))


def _solver(problem: str | type[Problem[Any]], settings: Settings) -> Solver:
    if isinstance(problem, str):
        return settings.catalog().named(problem)
    return ProblemSolver(instantiate(problem), settings.max_answer_size, settings.grading_options)


def _path(path: _Path | None) -> Path | None:
    return None if path is None else Path(path)


@contextmanager
def _source(input: str | bytes | os.PathLike[str]) -> Iterator[Source]:
    if isinstance(input, os.PathLike):
        with open_source(input) as source:
            yield source
    else:
        yield Source(input.encode() if isinstance(input, str) else input)
