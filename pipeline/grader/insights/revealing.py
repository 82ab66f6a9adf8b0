"""Adds to a class's results what the class reveals."""

from typing import NamedTuple

from pipeline.grader.insights.mistakes import doubtful_keys, mistakes_in
from pipeline.grader.judging.judging import Observer
from pipeline.grader.judging.plan import Plan
from pipeline.grader.judging.results import Results
from pipeline.grader.judging.workspace import Workspace


class Wanted(NamedTuple):
    """What is looked for only on request."""

    probe: bool = False
    similarity: bool = False


def reveal(
    graded: Results, plan: Plan, space: Workspace, wanted: Wanted, observer: Observer
) -> Results:
    results = graded.model_copy(update={"submissions": list(graded.submissions)})
    count = len(plan.suites)
    for at, (suite, summary) in enumerate(zip(plan.suites.values(), graded.problems, strict=True)):
        own, problem = graded.submissions[at::count], suite.exercise.problem
        if not graded.is_audit:
            results.mistakes = [*results.mistakes, *mistakes_in(summary, own)]
        if not graded.is_audit and not (problem and space.registry.is_built_in(problem)):
            results.doubtful_keys = [*results.doubtful_keys, *doubtful_keys(summary, own)]
        if wanted.probe:
            from pipeline.grader.insights.probing import Prober

            probe, results.submissions[at::count] = Prober(suite, plan, space, observer).probe(own)
            results.probes = [*results.probes, probe]
        if wanted.similarity:
            from pipeline.grader.insights.similarity import compare  # it loads numpy and the lexers

            check, pairs = compare(suite.exercise, own, space.options)
            results.similarity_checks = [*results.similarity_checks, check]
            results.similar = [*results.similar, *pairs]
    results.mistakes = sorted(results.mistakes, key=lambda each: -len(each.names))
    return results
