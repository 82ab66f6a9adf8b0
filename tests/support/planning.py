"""Plans, made from real folders, with nothing run."""

from pathlib import Path

from pipeline.grader.judging.intake import Intake, read_class, read_tests
from pipeline.grader.judging.plan import make_plan
from pipeline.grader.judging.workspace import workspace
from pipeline.settings import load_settings
from tests.support.command import write_tree


def plan_of(files, tests="t", class_="c", problem=None, **flags):
    write_tree(Path.cwd(), files)
    settings = load_settings(workers=1, **flags)
    with workspace(settings.registry(), settings.grading_options()) as space:
        survey = read_tests(Path(tests), [], space) if tests else None
        students = read_class(Path(class_), [], survey, space)
        return make_plan(Intake(survey, students), problem, space)


def files_by_student(plan):
    return {each.student.name: sorted(each.student.tree.files) for each in plan.portfolios}
