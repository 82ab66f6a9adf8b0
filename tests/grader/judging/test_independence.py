"""With the exercises declared, a classmate's files never change a student's result."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline import grade
from tests.support.command import write_tree
from tests.support.grading import exercise, python, under, zipped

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


def result_of_ana(tests, own, classmates, folder_of):
    for folder in ("t", "c"):
        shutil.rmtree(folder, ignore_errors=True)
    files = dict(tests)
    for name, work in zip(["ana", "bia", "caio", "davi"], [own, *classmates], strict=False):
        Path("c", folder_of(name)).mkdir(parents=True)
        files |= under(f"c/{folder_of(name)}", work)
    write_tree(Path.cwd(), files)
    results = grade(class_="c", tests="t", out="out")
    unmeasured = {"tests": {"__all__": {"cpu_ms", "memory_kb"}}}
    own = [
        each.model_dump(exclude=unmeasured) for each in results.submissions if each.name == "ana"
    ]
    return results.students[0], own


@pytest.mark.needs("sandbox")
@settings(max_examples=20)
@given(st.sampled_from(DECLARED), WORK, CLASSMATES, CLASSMATES, st.booleans())
def test_classmates_change_nothing(monkeypatch, tests, own, before, after, is_moodle):
    monkeypatch.setenv("PIPELINE_MAX_ARCHIVE_SIZE", "100KB")
    folder_of = "{}_7_assignsubmission_file".format if is_moodle else str
    first = result_of_ana(tests, own, before, folder_of)
    assert first[0].name == "ana" and first[1]
    assert result_of_ana(tests, own, after, folder_of) == first
