"""Every score and grade is computed here."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from pipeline.grading.results import SubmissionResult, TestResult


@dataclass(frozen=True)
class Scale:
    """What a full score is worth: a number, or the last of some named steps."""

    maximum: float = 100
    steps: tuple[str, ...] = ()  # the worst first

    def grade_for(self, score: float) -> float:
        """With steps, the number of the nearest, from 1."""
        if self.steps:
            return 1 + int(score * (len(self.steps) - 1) / 100 + 0.5)
        return round(score * self.maximum / 100, 2)


def passed(tests: Sequence[TestResult]) -> int:
    return [test.verdict for test in tests].count("AC")


def score_of(tests: Sequence[TestResult]) -> float | None:
    """Out of 100, and not rounded. None if the judge failed."""
    if not tests or any(test.verdict == "JE" for test in tests):
        return None
    return 100 * passed(tests) / len(tests)


def overall_score(submissions: Sequence[SubmissionResult]) -> float | None:
    """The mean over a student's exercises. None while any of them has no score."""
    if any(each.score is None for each in submissions):
        return None
    return fmean(score_of(each.tests) or 0 for each in submissions)


def rounded(score: float | None) -> float | None:
    return None if score is None else round(score, 2)
