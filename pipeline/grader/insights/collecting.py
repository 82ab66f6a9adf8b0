"""Adds shared mistakes, doubtful answers, probes and similar programs to a class's results."""

from collections.abc import Sequence
from dataclasses import replace

from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.insights.mistakes import doubtful_keys, mistakes_in
from pipeline.grader.judging.cohort_evaluation import CohortEvaluations, Pairing
from pipeline.grader.judging.executors import Executor
from pipeline.grader.judging.insight_results import DoubtfulKey, Mistake
from pipeline.grader.judging.policy import Policy
from pipeline.grader.judging.results import Results, submissions_for
from pipeline.grader.judging.scoring.summary import GradedStudent
from pipeline.grader.judging.selection.ranking import Selected
from pipeline.grader.sandbox.program import Program
from pipeline.grader.submissions.cohort import Cohort


def with_insights(
    graded: Results,
    exercises: Sequence[Exercise],
    students: Sequence[GradedStudent],
    evaluations: CohortEvaluations,
    policy: Policy,
    executor: Executor,
) -> Results:
    """Add the shared mistakes; and a probe and the similar programs, if the policy asks."""
    results = graded if graded.is_audit else _with_mistakes(graded, exercises, executor.context)
    if policy.probe:
        results = _with_probes(results, exercises, students, evaluations, executor)
    if policy.similarity:
        results = _with_similar(results, exercises, policy.earlier, executor.context)
    return results


def _with_mistakes(
    results: Results, exercises: Sequence[Exercise], context: GradingContext
) -> Results:
    mistakes: list[Mistake] = []
    doubts: list[DoubtfulKey] = []
    for at, (exercise, suite) in enumerate(zip(exercises, results.problems, strict=True)):
        own = submissions_for(results, at)
        mistakes += mistakes_in(suite, own)
        if not (exercise.problem and context.catalog.registry.is_built_in(exercise.problem)):
            doubts += doubtful_keys(suite, own)
    mistakes.sort(key=lambda each: -len(each.names))
    return results.model_copy(update={"mistakes": mistakes, "doubtful_keys": doubts})


def _with_probes(
    results: Results,
    exercises: Sequence[Exercise],
    students: Sequence[GradedStudent],
    evaluations: CohortEvaluations,
    executor: Executor,
) -> Results:
    from pipeline.grader.insights.probing import Prober

    submissions, probes = list(results.submissions), []
    for at, exercise in enumerate(exercises):
        own = slice(at, None, len(exercises))
        prober = Prober(exercise, replace(executor, cache=None))
        accepted = _accepted_programs(exercise, students, evaluations)
        probe, submissions[own] = prober.probe(submissions[own], accepted)
        probes.append(probe)
    return results.model_copy(update={"submissions": submissions, "probes": probes})


def _with_similar(
    results: Results,
    exercises: Sequence[Exercise],
    earlier: Sequence[Cohort],
    context: GradingContext,
) -> Results:
    from pipeline.grader.insights.earlier import programs_by_exercise
    from pipeline.grader.insights.similarity import find_similar  # it loads numpy and the lexers

    programs = programs_by_exercise(earlier, exercises, context) if earlier else {}
    found = [
        find_similar(each, submissions_for(results, at), context, programs.get(each))
        for at, each in enumerate(exercises)
    ]
    checks, pairs = [each.check for each in found], [pair for e in found for pair in e.pairs]
    return results.model_copy(update={"similarity_checks": checks, "similar": pairs})


def _accepted_programs(
    exercise: Exercise, students: Sequence[GradedStudent], evaluations: CohortEvaluations
) -> dict[int, Program]:
    """Return each accepted program, by its student's place in the class."""
    programs = {}
    for at, student in enumerate(students):
        selection = student.selections[exercise]
        if (
            isinstance(selection, Selected)
            and selection.candidate
            and selection.evaluation.is_accepted
        ):
            programs[at] = evaluations.programs[Pairing(exercise, selection.candidate)]
    return programs
