"""Grades a class on exercise folders."""

from pathlib import Path

from pipeline import grade
from tests.support.command import write_tree
from tests.support.grading import python, under

ADDS, MULTIPLIES = python("a + b"), python("a * b")


def graded(folder, students, **options):
    """`folder` is the files of `t/`, and `students` each one's files by their name."""
    write_tree(Path.cwd(), under("t", folder))
    for name, files in students.items():
        write_tree(Path("c", name), files)
    return grade(class_="c", tests="t", **options)


def by_name(results):
    return {each.name: each for each in results.submissions}


def sums(*names):
    """A test of a + b under each name. The first is `1 1`, the second `2 1`, and so on."""
    files = {}
    for a, name in enumerate(names, 1):
        files |= {f"{name}.in": f"{a} 1\n", f"{name}.out": f"{a + 1}\n"}
    return files


def outcomes(results):
    """Each student's verdicts, as one string."""
    return {each.name: " ".join(t.verdict for t in each.tests) for each in results.submissions}


def public_text(report_folder):
    """All that students may be shown of a report folder."""
    folder = Path(report_folder)
    files = [*folder.glob("feedback/*"), folder / "grades.csv", folder / "junit.xml"]
    return "".join(each.read_text() for each in files)
