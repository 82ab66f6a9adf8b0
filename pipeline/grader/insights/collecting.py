"""Adds shared mistakes, doubtful answers, probes and similar programs to a class's results."""

from collections.abc import Sequence
from dataclasses import replace

from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.insights.mistakes import doubtful_keys, mistakes_in
from pipeline.grader.judging.cohort_evaluation import Evaluations, Pairing
from pipeline.grader.judging.executors import Executor
from pipeline.grader.judging.policy import Policy
from pipeline.grader.judging.results import Results
from pipeline.grader.judging.scoring.summary import GradedStudent
from pipeline.grader.judging.selection.ranking import Selected
from pipeline.grader.sandbox.program import Program
from pipeline.grader.submissions.cohort import Cohort


def with_insights(
    graded: Results,
    exercises: Sequence[Exercise],
    students: Sequence[GradedStudent],
    evaluations: Evaluations,
    policy: Policy,
    executor: Executor,
) -> Results:
    """Add the shared mistakes; and a probe and the similar programs, if the policy asks."""
    results = graded.model_copy(update={"submissions": list(graded.submissions)})
    count, registry = len(exercises), executor.context.catalog.registry
    for at, (exercise, summary) in enumerate(zip(exercises, graded.problems, strict=True)):
        own, problem = graded.submissions[at::count], exercise.problem
        if not graded.is_audit:
            results.mistakes = [*results.mistakes, *mistakes_in(summary, own)]
        if not graded.is_audit and not (problem and registry.is_built_in(problem)):
            results.doubtful_keys = [*results.doubtful_keys, *doubtful_keys(summary, own)]
        if policy.probe:
            from pipeline.grader.insights.probing import Prober

            prober = Prober(exercise, replace(executor, cache=None))
            accepted = _accepted_programs(exercise, students, evaluations)
            probe, results.submissions[at::count] = prober.probe(own, accepted)
            results.probes = [*results.probes, probe]
    results.mistakes = sorted(results.mistakes, key=lambda each: -len(each.names))
    if policy.similarity:
        return _with_similar(results, exercises, policy.earlier, executor.context)
    return results


def _with_similar(
    results: Results,
    exercises: Sequence[Exercise],
    earlier: Sequence[Cohort],
    context: GradingContext,
) -> Results:
    from pipeline.grader.insights.earlier import programs_by_exercise
    from pipeline.grader.insights.similarity import compare  # it loads numpy and the lexers

    programs = programs_by_exercise(earlier, exercises, context) if earlier else {}
    found = [
        compare(each, results.submissions[at :: len(exercises)], context, programs.get(each))
        for at, each in enumerate(exercises)
    ]
    checks, pairs = [each.check for each in found], [pair for e in found for pair in e.pairs]
    return results.model_copy(update={"similarity_checks": checks, "similar": pairs})


def _accepted_programs(
    exercise: Exercise, students: Sequence[GradedStudent], evaluations: Evaluations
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
