"""With the exercises declared, a classmate's files never change a student's result."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline import grade
from pipeline.grader.submissions.submission import AnswerFiles
from tests.support.command import write_tree
from tests.support.grading import exercise, python, zipped
from tests.support.matching import matching_of

DECLARED = [
    exercise("a + b", "t/ex1") | exercise("a * b", "t/ex2"),
    exercise("a + b", "t/soma") | exercise("a * b", "t/vezes") | {"t/soma/exercise.toml": ""},
    exercise("a + b", "t/soma") | exercise("b + a", "t/vezes") | {"t/exercise.toml": ""},
]
STEMS = ["main", "ex1", "ex2", "q2", "ex3", "soma", "vezes", "loteria", "tenta2", "1", "ana_ex1"]
CONTENTS = {
    ".py": [python("a + b"), python("a * b"), python("a")],
    ".out": ["5\n"],
    ".txt": [python("a + b"), "oi"],
    ".pdf": ["%PDF-"],
    ".toml": ["strict = true"],
    ".zip": ["PK", zipped({"ex2.py": python("a * b")}), zipped({"a": bytes(60_000)})],
}


@st.composite
def a_file(draw):
    suffix = draw(st.sampled_from([".py", *CONTENTS]))
    stems = draw(st.lists(st.sampled_from(STEMS), min_size=1, max_size=2))
    return "/".join(stems) + suffix, draw(st.sampled_from(CONTENTS[suffix]))


WORK = st.lists(a_file(), max_size=3).map(dict)
CLASSMATES = st.lists(WORK, min_size=1, max_size=3)
CASES = (st.sampled_from(DECLARED), WORK, CLASSMATES, CLASSMATES, st.booleans())


@pytest.fixture(autouse=True)
def small_archives(monkeypatch, in_an_empty_folder):
    monkeypatch.setenv("PIPELINE_MAX_ARCHIVE_SIZE", "100KB")


def write_class(tests, own, classmates, is_moodle):
    for folder in ("t", "c"):
        shutil.rmtree(folder, ignore_errors=True)
    write_tree(Path.cwd(), tests)
    for name, work in zip(["ana", "bia", "caio", "davi"], [own, *classmates], strict=False):
        folder = Path("c", f"{name}_7_assignsubmission_file" if is_moodle else name)
        folder.mkdir(parents=True)
        write_tree(folder, work)


def matches_of_ana(*class_):
    """Return her name, and her submissions as text. Where answer files lie is left out."""
    write_class(*class_)
    student, submissions = matching_of({}).matched[0]
    told = {}
    for each, submission in submissions.items():
        if isinstance(submission, AnswerFiles):
            submission = sorted(submission.by_test), submission.doubt
        told[each.name] = repr(submission)
    return student.name, told


@settings(max_examples=25)
@given(*CASES)
def test_classmates_change_nothing_of_what_is_run(tests, own, before, after, is_moodle):
    name, first = matches_of_ana(tests, own, before, is_moodle)
    assert name == "ana" and first
    assert matches_of_ana(tests, own, after, is_moodle) == (name, first)


def result_of_ana(*class_):
    write_class(*class_)
    results = grade(class_="c", tests="t")
    unmeasured = {"tests": {"__all__": {"cpu_ms", "memory_kb"}}}
    own = [
        each.model_dump(exclude=unmeasured) for each in results.submissions if each.name == "ana"
    ]
    return results.students[0], own


@pytest.mark.needs("sandbox")
@pytest.mark.parametrize(
    "own",
    [
        {"main.py": python("a * b"), "q1.py": python("a")},
        {"ex1.pdf": "%PDF-", "ex2/1.out": "6\n"},
    ],
    ids=["programs", "no program"],
)
def test_classmates_change_nothing_of_a_result(own):
    same = {"ex1.py": python("a"), "ex2.py": python("a * b"), "exercise.toml": "strict = true"}
    first = result_of_ana(DECLARED[0], own, [{}], False)
    assert first[0].name == "ana" and len(first[1]) == 2
    assert result_of_ana(DECLARED[0], own, [same, same, {"ex1.zip": "PK"}], False) == first
