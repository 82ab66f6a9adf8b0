"""Remembers how each program did on each test, so that grading again runs only what changed."""

import hashlib
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from pipeline.compare.options import Vocabulary
from pipeline.grader.judging.evaluations import Judged, Trial
from pipeline.kit.problem import Problem
from pipeline.messages.notes import KEEP_TEXTS
from pipeline.problems.loading import file_of
from pipeline.version import __version__


class _Stored(BaseModel):
    format: Literal[3]  # an entry of another format is passed over, and its program run again
    digests: list[str]
    judged: Judged


class Cache:
    """With no folder, it remembers nothing."""

    def __init__(self, folder: Path | None, problems: list[Problem[Any]]) -> None:
        files = [Path(file_of(problem)) for problem in problems]
        # A problem from a notebook has no file, so a change in it could not be noticed.
        self._folder = folder if all(map(Path.is_file, files)) else None
        self._salt = __version__.encode() + b"".join(f.read_bytes() for f in files if f.is_file())

    def recall(self, trial: Trial) -> Judged | Trial:
        """The whole result, or else the trial with the tests that need no new run."""
        stored = self._stored(trial)
        if stored is None:
            return trial
        judged = stored.judged
        names, digests = [t.name for t in trial.tests], [t.digest for t in trial.tests]
        is_same = stored.digests == digests and [result.name for result in judged.tests] == names
        if is_same and "JE" not in judged.verdicts and not any(t.fault for t in trial.tests):
            return judged
        if judged.advice:  # another form of the program may do best on the new tests
            return trial
        results = zip(stored.digests, judged.tests, strict=False)
        known = {digest: result for digest, result in results if result.verdict not in ("JE", "CE")}
        return replace(trial, known=known)

    def store(self, trial: Trial, judged: Judged) -> None:
        if self._folder:
            self._folder.mkdir(parents=True, exist_ok=True)
            stored = _Stored(format=3, digests=[test.digest for test in trial.tests], judged=judged)
            path = self._path(self._folder, trial)
            partial = path.with_suffix(f".{os.getpid()}")
            text = stored.model_dump_json(exclude_defaults=True, context=KEEP_TEXTS)
            partial.write_text(text, encoding="utf-8")
            partial.replace(path)

    def _stored(self, trial: Trial) -> _Stored | None:
        if self._folder:
            with suppress(OSError, ValidationError):
                return _Stored.model_validate_json(self._path(self._folder, trial).read_bytes())
        return None

    def _path(self, folder: Path, trial: Trial) -> Path:
        conditions = trial.conditions
        comparison = conditions.comparison
        if comparison.mode != "relaxed":  # or a new test's words would void every result
            comparison = replace(comparison, vocabulary=Vocabulary())
        rules = (conditions.problem, conditions.terms, comparison, conditions.equipment.digest)
        hidden = [test.name for test in conditions.tests if test.is_hidden]
        manner = (conditions.shrink_time, conditions.is_sandboxed, hidden)
        identity = repr((trial.program.digest, rules, manner)).encode()
        return folder / f"{hashlib.sha256(self._salt + identity).hexdigest()}.json"
