"""Applies to a grading's results the teacher's decisions on the tests that a probe suggested.

Dismissing a test withdraws its findings at once. An accepted one counts from the next grading.
"""

from collections.abc import Sequence

from pipeline.grader.exercises.suggested import AcceptedTest
from pipeline.grader.judging.insight_results import Decision, Probe
from pipeline.grader.judging.results import Results, SubmissionResult
from pipeline.grader.judging.student_records import StudentName, name_in


def accepted_in(decisions: Sequence[Decision]) -> list[AcceptedTest]:
    return [
        AcceptedTest(each.problem, each.test.name, each.test.input, each.test.key, each.group)
        for each in decisions
        if each.outcome == "accepted"
    ]


def with_decisions(computed: Results, decisions: Sequence[Decision]) -> Results:
    """Return the results under these decisions. `computed` has those that it was graded with."""
    if not decisions and not computed.decisions:
        return computed
    own = [each for each in decisions if each.problem in computed.weights]
    dismissed = [each for each in own if each.outcome == "dismissed"]
    probes = [
        _without_tests(probe, {e.test.name for e in dismissed if e.problem == probe.problem})
        for probe in computed.probes
    ]
    pending = set(accepted_in(own)) ^ set(accepted_in(computed.decisions))
    return computed.model_copy(
        update={
            "probes": probes,
            "submissions": [_revised(each, probes, dismissed) for each in computed.submissions],
            "decisions": own,
            "pending_decisions": len({(each.exercise, each.name) for each in pending}),
        }
    )


def _without_tests(probe: Probe, names: set[str]) -> Probe:
    """Return a probe less these tests, and less the students whom no other test exposes."""
    kept = [each for each in probe.suggested if each.name not in names]
    cleared = {at for each in probe.suggested for at in each.exposed}
    cleared -= {at for each in kept for at in each.exposed}
    left = [at for at in range(len(probe.names)) if at not in cleared]
    return probe.model_copy(
        update={
            "names": [probe.names[at] for at in left],
            "student_ids": [probe.student_ids[at] for at in left],
            "suggested": [
                each.model_copy(update={"exposed": list(map(left.index, each.exposed))})
                for each in kept
            ],
            "dismissed": len(probe.suggested) - len(kept),
        }
    )


def _revised(
    submission: SubmissionResult, probes: list[Probe], dismissed: list[Decision]
) -> SubmissionResult:
    """Return a result without a probe's counterexample that no longer stands."""
    example = submission.counterexample
    if example is None or not example.is_from_probe:
        return submission
    probe = next(each for each in probes if each.problem == submission.problem)
    is_exposed = name_in(submission) in map(StudentName, probe.names, probe.student_ids)
    inputs = [e.test.input.split() for e in dismissed if e.problem == submission.problem]
    if is_exposed and example.input.split() not in inputs:
        return submission
    return submission.model_copy(update={"counterexample": None})
