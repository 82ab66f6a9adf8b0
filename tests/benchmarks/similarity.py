"""Comparing a large class, over comparing a small one. Nothing is built or run."""

import time
from random import Random

from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.spec import ExerciseSpec
from pipeline.grader.insights.similarity import find_similar
from pipeline.grader.judging.results import SubmissionResult
from tests.benchmarks.measuring import Figure
from tests.support.matching import grading_context

STATEMENTS = (
    "{a} = {b} {op} {n};",
    "if ({a} {op} {b} < {n}) {a}++;",
    "for (i = 0; i < {a}; i++) v[i] {op}= {b};",
    'printf("%d\\n", f({a}, {b} {op} {n}));',
    "while ({a} != {n}) {a} = v[{b} {op} {a}];",
)


def program(random):
    def statement():
        a, b = random.sample("abcdxy", 2)
        return random.choice(STATEMENTS).format(
            a=a, b=b, op=random.choice("+-*/%"), n=random.randrange(20)
        )

    return "int main(void) {\n" + "\n".join(statement() for _ in range(60)) + "\n}\n"


def similarity(folder, programs):
    random, options = Random(1), grading_context(workers=None)
    graded = {"problem": None, "verdict": "AC", "score": 100, "tests": [], "language": "c"}
    everyone = [
        SubmissionResult(name=str(n), sources={"a.c": program(random)}, **graded)
        for n in range(1000)
    ]
    seconds = {}
    for count in (2, 100, 1000):  # the first loads the lexer
        began = time.perf_counter()
        find_similar(Exercise(ExerciseSpec(None)), everyone[:count], options)
        seconds[count] = time.perf_counter() - began
    detail = f"{seconds[1000]:.1f} s over {seconds[100]:.1f} s"
    yield Figure("similarity, 1,000 programs over 100", seconds[1000] / seconds[100], 20, detail)


ALL = [similarity]
