"""Exercises and students, made from real folders and matched, with no student's program run."""

from pathlib import Path
from typing import NamedTuple

from pipeline.grader.exercises.discovery.choosing import choose_exercises
from pipeline.grader.exercises.discovery.opening import open_tests
from pipeline.grader.exercises.exercise import Assignment
from pipeline.grader.exercises.preparation.answers import Purpose
from pipeline.grader.exercises.preparation.prepare import prepare_all
from pipeline.grader.submissions.cohort import Cohort
from pipeline.grader.submissions.intake import read_class
from pipeline.grader.submissions.matching import Matcher
from pipeline.grader.submissions.student import StudentSubmissions
from pipeline.settings import load_settings
from pipeline.wiring import Wiring
from tests.support.command import write_tree


class Matching(NamedTuple):
    assignment: Assignment
    cohort: Cohort
    matched: list[StudentSubmissions]

    @property
    def skipped(self):
        own = (line for each in self.cohort.students for line in each.tree.skipped(each.name))
        return [*self.cohort.skipped, *own]


def grading_context(**flags):
    wiring = Wiring(load_settings(**{"workers": 1} | flags))
    return wiring.grading_context(wiring.catalog())


def matching_of(files, tests="t", class_="c", problem=None, **flags):
    write_tree(Path.cwd(), files)
    with grading_context(**flags).with_scratch() as context:
        test_set = open_tests(Path(tests), [], context) if tests else None
        cohort = read_class([Path(class_)], [], test_set, problem, context)
        spec = choose_exercises(test_set, problem, cohort.voters(), context.catalog)
        assignment = prepare_all(spec, context, Purpose.ANSWER_FILES)
        matcher = Matcher(assignment.exercises, context.catalog)
        matched = [StudentSubmissions(s, matcher.submissions_of(s)) for s in cohort.in_order()]
        return Matching(assignment, cohort, matched)


def files_by_student(matching):
    return {each.student.name: sorted(each.student.tree.files) for each in matching.matched}
