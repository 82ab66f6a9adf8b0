"""Results that are made of plain values, with nothing run."""

from datetime import datetime

from pipeline.grader.judging.results import (
    ExerciseSummary,
    Results,
    StudentResult,
    SubmissionResult,
)
from pipeline.grader.judging.run_results import outcome


def results_of(work):
    """Return results on one test. `work` has a verdict and any other fields, by student."""
    return Results(
        created_at=datetime.now(),
        problems=[ExerciseSummary(problem="ex1", is_generated=False, compare="lines", tests=["1"])],
        students=[StudentResult(name=name, score=0, grade=0) for name in work],
        submissions=[
            SubmissionResult(
                name=name,
                problem="ex1",
                verdict=verdict,
                **{"score": 0, "tests": [outcome("1", verdict)]} | own,
            )
            for name, (verdict, own) in work.items()
        ],
    )
