"""Judges one trial. It runs in a worker, here or on a cluster."""

import re
import shutil
import tempfile
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from pipeline.errors import PipelineError
from pipeline.grading.counterexamples import counterexample
from pipeline.grading.running import Runner
from pipeline.grading.scores import passed
from pipeline.grading.trials import Judged, Trial, all_fail
from pipeline.kit.problem import Problem
from pipeline.messages.display import shortened
from pipeline.messages.notes import Note, note
from pipeline.problems.registry import Registry
from pipeline.sandbox.bubblewrap import NoSandbox
from pipeline.sandbox.building import BuildFailed, build, require_sandbox, self_test
from pipeline.sandbox.languages import Language
from pipeline.sandbox.program import Program
from pipeline.submissions.habits import forgive, remedy

_BUILD_FACTOR = 15  # of the time limit, where that gives more than the usual 30 s
_CANNOT_EXECUTE = (126, 127)  # as a shell reports it


class _Tried(NamedTuple):
    judged: Judged
    complaints: str  # the compiler's, and what failed runs wrote to stderr


def judge_program(
    folder: Path, trial: Trial, registry: Registry | None = None, cores: int = 1
) -> Judged:
    """On a cluster there is no `registry`, and the user's problems have come in `folder`."""
    if missing := _missing_tool(trial.program.language):
        return all_fail(trial.tests, "JE", missing)
    try:
        registry = registry or _problems_in(folder)
        judge = _Judge(
            folder, trial, registry.named(trial.problem) if trial.problem else None, cores
        )
        judged = judge.tried(trial.program).judged if trial.is_strict else judge.leniently()
        fault = _toolchain_fault(trial, judged)
    except (PipelineError, OSError) as failure:
        fault = str(failure)
    return all_fail(trial.tests, "JE", note("judge-error", reason=fault)) if fault else judged


def shortcoming(languages: list[Language], is_sandboxed: bool, installed: list[str]) -> str | None:
    """Why this machine cannot judge these programs. `installed` names problems from packages."""
    if missing := next(filter(None, map(_missing_tool, languages)), None):
        return str(missing)
    if absent := set(installed) - {problem.name for problem in Registry().problems}:
        return f"the package with the problem {min(absent)} is not installed"
    try:
        if is_sandboxed:
            require_sandbox()
    except NoSandbox as fault:
        return str(fault)
    return None


@dataclass(frozen=True)
class _Judge:
    folder: Path
    trial: Trial
    problem: Problem[Any] | None
    cores: int

    def leniently(self) -> Judged:
        """With its habits forgiven; and, so that this never costs marks, as written too."""
        written = self.trial.program
        program, advice = forgive(written)
        best, complaints = self.tried(program)
        afresh = replace(self, trial=replace(self.trial, known={}))
        if remedied := remedy(program, complaints):
            second = best if _is_final(best) else afresh.tried(remedied.program).judged
            is_better = _merit(second) > _merit(best)
            if is_better or best.verdicts.isdisjoint({"CE", "RE"}):  # or else it was not the cause
                advice = [*advice, *remedied.advice]
            best = second if is_better else best
        if program != written and not _is_final(best):
            best = max(best, afresh.tried(written).judged, key=_merit)
        return best.model_copy(update={"advice": advice, "doubt": _lacking(written.language, best)})

    def tried(self, program: Program) -> _Tried:
        options = self.trial.options
        try:
            with build(program, options.is_sandboxed, _BUILD_FACTOR * options.time_limit) as built:
                runner = Runner(self.folder, self.trial, self.problem, built)
                results = runner.results(self.cores)
                judged = Judged(tests=results, counterexample=counterexample(runner, results))
                return _Tried(judged, "\n".join([built.warnings, *(r.stderr for r in results)]))
        except BuildFailed as failure:
            if "No space left on device" in failure.output and not _has_room():
                raise PipelineError("the disk is full") from None
            reason = note("build-limit" if failure.passed_limit else "build-failed")
            judged = all_fail(self.trial.tests, "CE", reason)
            judged.compiler_output = shortened("\n".join(failure.output.splitlines()[:20]), 3000)
            return _Tried(judged, failure.output)


def _is_final(judged: Judged) -> bool:
    return judged.is_accepted or "JE" in judged.verdicts


def _lacking(language: Language, judged: Judged) -> Note | None:
    """A package or a screen that the program wants on every test, and the student may have."""
    found = [re.search(language.unavailable or "(?!)", test.stderr) for test in judged.tests]
    return note("unavailable", said=found[0][0]) if found and found[0] and all(found) else None


def _merit(judged: Judged) -> tuple[int, bool]:
    return passed(judged.tests), "CE" not in judged.verdicts


def _missing_tool(language: Language) -> Note | None:
    tool = language.missing_tool()
    return note("missing-tool", tool=tool, package=language.package or tool) if tool else None


def _toolchain_fault(trial: Trial, judged: Judged) -> str | None:
    """Where nothing ran, the fault may be the machine's: an interpreter that cannot start."""
    language = trial.program.language
    if judged.verdicts not in ({"CE"}, {"RE"}):
        return None
    if language.self_test is not None:
        fault = _self_test(language.model_dump_json(), trial.options.is_sandboxed)
        return fault and f"{language.name} does not work here: {fault}"
    first = judged.tests[0]
    if first.note and first.note.values.get("status") in _CANNOT_EXECUTE:
        return f"{language.name} could not be started: {first.stderr}"
    return None


@lru_cache
def _self_test(language_json: str, is_sandboxed: bool) -> str | None:
    return self_test(Language.model_validate_json(language_json), is_sandboxed)


@lru_cache(maxsize=1)
def _problems_in(folder: Path) -> Registry:
    return Registry(folder / "problems")


def _has_room() -> bool:
    return shutil.disk_usage(tempfile.gettempdir()).free > 64 << 20
