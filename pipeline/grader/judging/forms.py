"""Tries a program in the forms in which it may have worked at home. The best result counts.

The forms are: with its habits corrected, without what this machine lacks, and as it was written.
"""

import re
from dataclasses import replace
from typing import NamedTuple

from pipeline.grader.judging.evaluations import Evaluation, EvaluationJob, all_fail
from pipeline.grader.judging.trying import Tried, Trier
from pipeline.grader.programs.editing import Forgiven
from pipeline.grader.programs.habits import forgive, remedies
from pipeline.grader.programs.habits.common import on_misnamed
from pipeline.grader.programs.lacks import lack_in, workarounds
from pipeline.grader.programs.lacks.libraries import is_misspelt, is_slip
from pipeline.grader.programs.symptoms import Trial
from pipeline.grader.sandbox.program import Program
from pipeline.grader.sandbox.versions import version_of
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text

_MOST_WORKAROUNDS, _MOST_REMEDIES = 6, 4


class _Best(NamedTuple):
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
    first = trier.tried(forgiven.program)
    if first.evaluation.is_accepted and is_strict:
        return first.evaluation
    trials, best = _worked_around(afresh, _Best(first, forgiven.advice))
    if not is_strict:
        best = _remedied(afresh, best)
    tried = best.tried
    plain_forms = [written] if forgiven.program != written else []
    if program.data:  # it may read a file of its own, where there is one, in place of the input
        plain_forms.append(replace(tried.program, data={}))
    for form in plain_forms:
        if not tried.is_final and (other := afresh.tried(form)).beats(tried):
            tried = other
    doubt = None
    if not tried.is_final:
        trials.append(Trial(tried.program, tried.symptoms))
        doubt = _lack(trials, tried, job) or _only_functions(program, job)
    return tried.evaluation.model_copy(update={"advice": best.advice, "doubt": doubt})


def _worked_around(trier: Trier, best: _Best) -> tuple[list[Trial], _Best]:
    """Take out what the machine lacks, a thing at a time. Return every trial, and the best."""
    trials = [Trial(best.tried.program, best.tried.symptoms)]
    while not best.tried.is_final and len(trials) <= _MOST_WORKAROUNDS:
        step = next((e for e in workarounds(*trials[-1]) if _is_new(e, best.advice)), None)
        if step is None:
            break
        tried = trier.tried(step.program)
        # Of two failures to run, the later is nearer to the student's own mistake.
        has_run = best.tried.evaluation.verdicts.isdisjoint({"CE", "RE"})
        if best.tried.beats(tried) or (has_run and not tried.beats(best.tried)):
            break
        best = _Best(tried, [*best.advice, *step.advice])
        trials.append(Trial(tried.program, tried.symptoms))
    return trials, best


def _remedied(trier: Trier, best: _Best) -> _Best:
    """Correct the habits that each form's symptoms show, and advise on those that mattered."""
    latest, pending = best.tried, list[Note]()
    for _ in range(_MOST_REMEDIES):
        steps = remedies(latest.program, latest.symptoms)
        step = next((each for each in steps if _is_new(each, [*best.advice, *pending])), None)
        if step is None:
            break
        pending += step.advice
        if not best.tried.is_final:
            latest = trier.tried(step.program)
        if latest.beats(best.tried):
            best, pending = _Best(latest, [*best.advice, *pending]), []
        elif best.tried.evaluation.verdicts.isdisjoint({"CE", "RE"}):  # else it was not the cause
            best, pending = best._replace(advice=[*best.advice, *pending]), []
    return best


def _is_new(step: Forgiven, given: list[Note]) -> bool:
    return any(each not in given for each in step.advice)


def _lack(trials: list[Trial], best: Tried, job: EvaluationJob) -> Note | None:
    """Return a note if the program fails for want of what the student's own machine may have."""
    language = job.program.language
    needed = _unavailable(best, job, among_hidden=False) or lack_in(trials)
    if needed is None and _unavailable(best, job, among_hidden=True):
        needed = "…"
    if needed is None:
        return None
    version = version_of(language)
    return note(
        "unavailable",
        "the program needs something that the grading machine lacks: {said}",
        said=Text("{needed}; it has {version}", needed=needed, version=version)
        if version
        else needed,
    )


def _unavailable(best: Tried, job: EvaluationJob, among_hidden: bool) -> str | None:
    """Return what the language's `unavailable` pattern finds in the failed tests of one kind."""
    pattern = job.program.language.unavailable
    if pattern is None or is_misspelt(best.program, best.symptoms):
        return None
    results = zip(job.tests, best.evaluation.tests, strict=True)
    failed = (
        own for test, own in results if test.is_hidden is among_hidden and own.verdict != "AC"
    )
    found = re.search(pattern, "\n".join(each.stderr for each in failed))
    return found[0] if found else None


def _only_functions(program: Program, job: EvaluationJob) -> Note | None:
    """Return a note if the work defines functions and never starts, where nothing calls them."""
    if job.exercise.has_driver or job.exercise.config.strict or program.has_own_build:
        return None
    outlines = program.used_outlines().values()
    functions = {e.name for outline in outlines for e in outline.definitions if e.is_callable}
    if any(program.language.can_start(each) or not each.is_clean for each in outlines):
        return None
    if not functions or any(is_slip(each, ["main"]) for each in functions):
        return None
    return note(
        "only-functions",
        "the work only defines functions, and the exercise has no driver to call them: {names}",
        names=", ".join(sorted(functions)),
    )
