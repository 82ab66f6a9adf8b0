"""Tries a program in the forms in which it may have worked at home. The best result counts.

The forms are: with its habits corrected, without what this machine lacks, and as it was written.
"""

import re
from dataclasses import replace
from typing import NamedTuple

from pipeline.grader.judging.evaluations import Evaluation, EvaluationJob, all_fail
from pipeline.grader.judging.running.attempts import Tried, Trier
from pipeline.grader.programs.editing import Forgiven
from pipeline.grader.programs.habits import forgive, remedies
from pipeline.grader.programs.habits.common import on_misnamed
from pipeline.grader.programs.lacks import lack_in, workarounds
from pipeline.grader.programs.lacks.libraries import is_misspelt
from pipeline.grader.programs.symptoms import Trial
from pipeline.grader.sandbox.program import Program
from pipeline.grader.sandbox.versions import version_of
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text

_MOST_WORKAROUNDS, _MOST_REMEDIES = 6, 4


class _Advised(NamedTuple):
    """A form that was tried, with the advice on all that was changed to make it."""

    tried: Tried
    advice: list[Note]


def best_evaluation(trier: Trier, program: Program) -> Evaluation:
    """Return the best evaluation, with advice, and with any doubt that a failure is the student's.

    A strict exercise forgives no habit. Otherwise forgiving never costs marks.
    """
    job, afresh = trier.job, trier.afresh()
    is_strict = job.exercise.config.strict
    if is_strict and program.misnamed:
        return all_fail(job.tests, "CE", on_misnamed(program))
    written = job.exercise.programs.build_config.completed(program)
    forgiven = Forgiven(written, []) if is_strict else forgive(written)
    steps = _worked_around(afresh, _Advised(trier.tried(forgiven.program), forgiven.advice))
    best, advice = steps[-1] if is_strict else _remedied(afresh, steps[-1])

    plain_forms = [written] if forgiven.program != written else []
    if program.data:  # it may read a file of its own, where there is one, in place of the input
        plain_forms.append(replace(best.program, data={}))
    for form in plain_forms:
        if not best.is_final and (other := afresh.tried(form)).beats(best):
            best = other

    doubt = None
    if not best.is_final:
        doubt = _lack([*(each.tried for each in steps), best], job) or _only_functions(program, job)
    return best.evaluation.model_copy(update={"advice": advice, "doubt": doubt})


def _worked_around(trier: Trier, first: _Advised) -> list[_Advised]:
    """Return `first`, and then the form after each thing that the machine lacks is taken out."""
    steps = [first]
    while not steps[-1].tried.is_final and len(steps) <= _MOST_WORKAROUNDS:
        last, advice = steps[-1]
        options = workarounds(last.program, last.symptoms)
        step = next((each for each in options if _is_new(each, advice)), None)
        if step is None:
            break
        tried = trier.tried(step.program)
        # Of two forms that break alike, the later shows more of the student's own mistake.
        if not (tried.beats(last) or (last.breaks and not last.beats(tried))):
            break
        steps.append(_Advised(tried, [*advice, *step.advice]))
    return steps


def _remedied(trier: Trier, first: _Advised) -> _Advised:
    """Correct one habit after another as the symptoms show them, and return the best form.

    Advice that did not help a broken program is left out: that habit was not its mistake.
    """
    best = latest = first
    for _ in range(_MOST_REMEDIES):
        options = remedies(latest.tried.program, latest.tried.symptoms)
        step = next((each for each in options if _is_new(each, latest.advice)), None)
        if step is None:
            break
        tried = best.tried if best.tried.is_final else trier.tried(step.program)
        latest = _Advised(tried, [*latest.advice, *step.advice])
        if tried.beats(best.tried):
            best = latest
        elif not best.tried.breaks:
            best = best._replace(advice=latest.advice)
    return best


def _is_new(step: Forgiven, given: list[Note]) -> bool:
    return any(each not in given for each in step.advice)


def _lack(forms: list[Tried], job: EvaluationJob) -> Note | None:
    """Return a note if the last form fails for want of what the student's machine may have."""
    needed = lack_in([Trial(each.program, each.symptoms) for each in forms])
    needed = needed or _unavailable(forms[-1], job)
    if needed is None:
        return None
    if version := version_of(job.program.language):
        needed = Text("{needed}; it has {version}", needed=needed, version=version)
    return note(
        "unavailable",
        "the program needs something that the grading machine lacks: {said}",
        said=needed,
    )


def _unavailable(best: Tried, job: EvaluationJob) -> str | None:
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


def _only_functions(program: Program, job: EvaluationJob) -> Note | None:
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
