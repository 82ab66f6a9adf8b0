"""Tries each version of a program that may have worked at home, and keeps the best result.

The versions are: with its habits corrected, without what this machine lacks, and as it was written.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from pipeline.grader.judging.evaluations import Evaluation, EvaluationJob, all_fail
from pipeline.grader.judging.running.attempts import Attempt, Evaluator
from pipeline.grader.programs.editing import Correction
from pipeline.grader.programs.habits import corrections_for, forgive
from pipeline.grader.programs.habits.common import advice_on_extension
from pipeline.grader.programs.lacks import lack_in, workarounds
from pipeline.grader.programs.lacks.libraries import is_misspelt
from pipeline.grader.programs.symptoms import FailedProgram
from pipeline.grader.sandbox.program import Program
from pipeline.grader.sandbox.versions import version_of
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text

_MOST_WORKAROUNDS, _MOST_CORRECTIONS = 6, 4


class _Step(NamedTuple):
    """A version that was tried, with the advice on all that was changed to make it."""

    attempt: Attempt
    advice: list[Note]


def best_evaluation(evaluator: Evaluator, program: Program) -> Evaluation:
    """Return the best evaluation, with advice, and with any doubt that a failure is the student's.

    A strict exercise forgives no habit. Otherwise forgiving never costs marks.
    """
    job, uncached = evaluator.job, evaluator.without_cache()
    is_strict = job.exercise.config.strict
    if is_strict and program.misnamed:
        return all_fail(job.tests, "CE", advice_on_extension(program))
    written = job.build_config.completed(program)
    forgiven = Correction(written, []) if is_strict else forgive(written)
    steps = _with_workarounds(uncached, _Step(evaluator.attempt(forgiven.program), forgiven.advice))
    best, advice = steps[-1] if is_strict else _corrected_by_symptoms(uncached, steps[-1])

    plain_versions = [written] if forgiven.program != written else []
    if program.data:  # it may read a file of its own, where there is one, in place of the input
        plain_versions.append(replace(best.program, data={}))
    for version in plain_versions:
        if not best.is_final and (other := uncached.attempt(version)).beats(best):
            best = other

    doubt = None
    if not best.is_final:
        doubt = _doubt_of_machine([*(each.attempt for each in steps), best], job)
        doubt = doubt or _doubt_of_only_functions(program, job)
    return best.evaluation.model_copy(update={"advice": advice, "doubt": doubt})


def _with_workarounds(evaluator: Evaluator, first: _Step) -> list[_Step]:
    """Return `first`, and then the version after each thing that the machine lacks is taken out."""
    steps = [first]
    while not steps[-1].attempt.is_final and len(steps) <= _MOST_WORKAROUNDS:
        last, advice = steps[-1]
        change = _first_new(workarounds(last.program, last.symptoms), advice)
        if change is None:
            break
        attempt = evaluator.attempt(change.program)
        # Of two versions that break alike, the later shows more of the student's own mistake.
        if not (attempt.beats(last) or (last.breaks and not last.beats(attempt))):
            break
        steps.append(_Step(attempt, [*advice, *change.advice]))
    return steps


def _corrected_by_symptoms(evaluator: Evaluator, first: _Step) -> _Step:
    """Correct one habit after another as the symptoms show them, and return the best version.

    Advice that did not help a broken program is left out: that habit was not its mistake.
    """
    best = latest = first
    for _ in range(_MOST_CORRECTIONS):
        options = corrections_for(latest.attempt.program, latest.attempt.symptoms)
        change = _first_new(options, latest.advice)
        if change is None:
            break
        attempt = best.attempt if best.attempt.is_final else evaluator.attempt(change.program)
        latest = _Step(attempt, [*latest.advice, *change.advice])
        if attempt.beats(best.attempt):
            best = latest
        elif not best.attempt.breaks:
            best = best._replace(advice=latest.advice)
    return best


def _first_new(options: Iterable[Correction], given: list[Note]) -> Correction | None:
    """Return the first correction that has not been made, which its advice shows."""
    return next((each for each in options if any(e not in given for e in each.advice)), None)


def _doubt_of_machine(versions: list[Attempt], job: EvaluationJob) -> Note | None:
    """Return a note if the last version may fail only because this machine lacks something."""
    needed = lack_in([FailedProgram(each.program, each.symptoms) for each in versions])
    needed = needed or _unavailable(versions[-1], job)
    if needed is None:
        return None
    if version := version_of(job.program.language):
        needed = Text("{needed}; it has {version}", needed=needed, version=version)
    return note(
        "unavailable",
        "the program needs something that the grading machine lacks: {said}",
        said=needed,
    )


def _unavailable(best: Attempt, job: EvaluationJob) -> str | None:
    """Return what the language's `unavailable` pattern finds, quoting no hidden test."""
    pattern = job.program.language.unavailable
    if pattern is None or is_misspelt(best.program, best.symptoms):
        return None
    unsaid = None
    for test, result in zip(job.tests, best.evaluation.tests, strict=True):
        if result.verdict != "AC" and (found := re.search(pattern, result.stderr)):
            if not test.is_hidden:
                return found[0]
            unsaid = Text("something that only a hidden test calls for")
    return unsaid


def _doubt_of_only_functions(program: Program, job: EvaluationJob) -> Note | None:
    """Return a note if the work defines functions and never starts, where nothing calls them."""
    if job.exercise.has_driver or job.exercise.config.strict or program.has_own_build:
        return None
    outlines = program.used_outlines().values()
    functions = {e.name for outline in outlines for e in outline.definitions if e.is_callable}
    if any(program.language.can_start(each) or not each.is_clean for each in outlines):
        return None
    is_main_misspelt = any(sorted(e.lower()) == sorted("main") for e in functions - {"main"})
    if not functions or is_main_misspelt:
        return None
    return note(
        "only-functions",
        "the work only defines functions, and the exercise has no driver to call them: {names}",
        names=", ".join(sorted(functions)),
    )
