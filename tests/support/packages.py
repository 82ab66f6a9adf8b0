"""Packages of our own, loaded or graded."""

from pathlib import Path

from pipeline import grade
from pipeline.grader.judging.run_results import outcome
from pipeline.grader.judging.scoring.submission_scores import score_of
from tests.support.command import write_tree
from tests.support.grading import python, under
from tests.support.matching import matching_of

SUMS = {"1": (2, 3), "2": (10, 4), "3": (9, 1), "4": (2, 2)}
RIGHT = python("a + b")


def wrong_on(*names):
    """A program that fails just those of `SUMS`."""
    return python(f"a + b + ((a, b) in {[SUMS[each] for each in names]})")


def sums(given, key, names=SUMS):
    """`given` and `key` are the patterns of the files' names."""
    files = {}
    for name in names:
        a, b = SUMS[name]
        files |= {given.format(name): f"{a} {b}\n", key.format(name): f"{a + b}\n"}
    return files


def loaded(package, **flags):
    """Nothing is run."""
    matching = matching_of(under("t", package) | {"c/ana/answers.txt": ""}, **flags)
    (exercise,) = matching.assignment.exercises
    return exercise


def score_failing(exercise, *failed, **credits):
    """Tests go by the last part of their names."""
    results = []
    for test_case in exercise.test_cases:
        own = test_case.name.rpartition("/")[2]
        verdict = "WA" if own in failed else "AC"
        results.append(outcome(test_case.name, verdict, credit=credits.get(f"credit_{own}")))
    return round(score_of(results, exercise.scoring), 2)


def graded(package, programs, **options):
    """Each program's result, by its file's name."""
    write_tree(Path.cwd(), under("t", package) | programs)
    results = grade(list(programs), tests="t", **options)
    return {each.name: each for each in results.submissions}


def marks(results):
    return {name: (each.verdict, each.score) for name, each in results.items()}
