"""Remembers how each program did on each test, so that grading again runs only what changed."""

import hashlib
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from pipeline.compare.options import Vocabulary
from pipeline.grader.judging.evaluations import Evaluation, EvaluationJob
from pipeline.kit.problem import Problem
from pipeline.messages.notes import KEEP_TEXTS
from pipeline.problems.loading import file_of
from pipeline.version import __version__


class _Stored(BaseModel):
    format: Literal[3]  # an entry of another format is passed over, and its program run again
    digests: list[str]
    evaluation: Evaluation


class Cache:
    """With no folder, it remembers nothing."""

    def __init__(self, folder: Path | None, problems: list[Problem[Any]]) -> None:
        files = [Path(file_of(problem)) for problem in problems]
        # A problem from a notebook has no file, so a change in it could not be noticed.
        self._folder = folder if all(map(Path.is_file, files)) else None
        self._salt = __version__.encode() + b"".join(f.read_bytes() for f in files if f.is_file())

    def recall(self, job: EvaluationJob) -> Evaluation | EvaluationJob:
        """The whole result, or else the trial with the tests that need no new run."""
        stored = self._stored(job)
        if stored is None:
            return job
        evaluation = stored.evaluation
        names, digests = [t.name for t in job.tests], [t.digest for t in job.tests]
        is_same = (
            stored.digests == digests and [result.name for result in evaluation.tests] == names
        )
        if is_same and "JE" not in evaluation.verdicts and not any(t.fault for t in job.tests):
            return evaluation
        if evaluation.advice:  # another form of the program may do best on the new tests
            return job
        results = zip(stored.digests, evaluation.tests, strict=False)
        known = {digest: result for digest, result in results if result.verdict not in ("JE", "CE")}
        return replace(job, known=known)

    def store(self, job: EvaluationJob, evaluation: Evaluation) -> None:
        if self._folder:
            self._folder.mkdir(parents=True, exist_ok=True)
            stored = _Stored(
                format=3, digests=[test.digest for test in job.tests], evaluation=evaluation
            )
            path = self._path(self._folder, job)
            partial = path.with_suffix(f".{os.getpid()}")
            text = stored.model_dump_json(exclude_defaults=True, context=KEEP_TEXTS)
            partial.write_text(text, encoding="utf-8")
            partial.replace(path)

    def _stored(self, job: EvaluationJob) -> _Stored | None:
        if self._folder:
            with suppress(OSError, ValidationError):
                return _Stored.model_validate_json(self._path(self._folder, job).read_bytes())
        return None

    def _path(self, folder: Path, job: EvaluationJob) -> Path:
        conditions = job.conditions
        comparison = conditions.comparison
        if comparison.mode != "relaxed":  # or a new test's words would void every result
            comparison = replace(comparison, vocabulary=Vocabulary())
        rules = (conditions.problem, conditions.terms, comparison, conditions.equipment.digest)
        hidden = [test.name for test in conditions.tests if test.is_hidden]
        manner = (conditions.shrink_time, conditions.is_sandboxed, hidden)
        identity = repr((job.program.digest, rules, manner)).encode()
        return folder / f"{hashlib.sha256(self._salt + identity).hexdigest()}.json"
