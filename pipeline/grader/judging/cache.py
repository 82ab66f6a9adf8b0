"""Remembers how each program did on each test, so that grading again runs only what changed."""

import hashlib
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from pipeline.compare.options import Vocabulary
from pipeline.grader.digests import digest_of_values
from pipeline.grader.judging.evaluations import Evaluation, EvaluationJob
from pipeline.grader.judging.running.broken_rules import NOT_AS_EXPECTED
from pipeline.grader.sandbox.versions import version_of
from pipeline.messages.notes import KEEP_TEXTS
from pipeline.problems.loading import file_of
from pipeline.version import __version__


class _Cached(BaseModel):
    format: Literal[7]  # an entry of another format is passed over, and its program run again
    digests: list[str]  # of the tests
    evaluation: Evaluation


class Cache:
    """A folder with a file for each program and exercise."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._problem_digests: dict[Path, bytes] = {}  # of the Python problems' files

    def recall(self, job: EvaluationJob) -> Evaluation | EvaluationJob:
        """Return the whole evaluation, or else the job with the results that need no new run."""
        entry = self._read(job)
        if entry is None:
            return job
        evaluation = entry.evaluation
        names, digests = [t.name for t in job.tests], [t.digest for t in job.tests]
        is_same = entry.digests == digests and [each.name for each in evaluation.tests] == names
        if is_same and "JE" not in evaluation.verdicts and not any(t.fault for t in job.tests):
            return evaluation
        # Its results may be of a corrected version, and another may do better on the new tests.
        if job.program.data or any(each.id != NOT_AS_EXPECTED for each in evaluation.advice):
            return job
        results = zip(entry.digests, evaluation.tests, strict=False)
        known = {digest: result for digest, result in results if result.verdict not in ("JE", "CE")}
        return replace(job, known=known)

    def store(self, job: EvaluationJob, evaluation: Evaluation) -> None:
        if path := self._path(job):
            self._folder.mkdir(parents=True, exist_ok=True)
            entry = _Cached(format=7, digests=[t.digest for t in job.tests], evaluation=evaluation)
            unfinished = path.with_suffix(f".{os.getpid()}")
            text = entry.model_dump_json(exclude_defaults=True, context=KEEP_TEXTS)
            unfinished.write_text(text, encoding="utf-8")
            unfinished.replace(path)

    def _read(self, job: EvaluationJob) -> _Cached | None:
        if path := self._path(job):
            with suppress(OSError, ValidationError):
                return _Cached.model_validate_json(path.read_bytes())
        return None

    def _path(self, job: EvaluationJob) -> Path | None:
        """Return the path of a job's entry, or None if the job cannot be cached.

        That is so for a problem with no file, as in a notebook, since a change to it would go
        unnoticed.
        """
        digest = b""
        if problem := job.exercise.problem:
            file = Path(file_of(problem))
            if file not in self._problem_digests and file.is_file():
                self._problem_digests[file] = hashlib.sha256(file.read_bytes()).digest()
            digest = self._problem_digests.get(file, b"")
            if not digest:
                return None
        return self._folder / f"{_key_of(job, digest)}.json"


def _key_of(job: EvaluationJob, problem_digest: bytes) -> str:
    """Return a digest of all that a result depends on, but for the tests themselves."""
    exercise, comparison = job.exercise, job.exercise.comparison
    if comparison.mode != "relaxed":  # otherwise a new test's words would void every result
        comparison = replace(comparison, vocabulary=Vocabulary())
    return digest_of_values(
        __version__,
        job.program.digest,
        version_of(job.program.language),
        exercise.problem.name if exercise.problem else None,
        problem_digest,
        exercise.programs.digest,
        exercise.limits,
        comparison,
        [test.name for test in job.tests if test.is_hidden],
        job.shrink_time,
        job.is_sandboxed,
    )
