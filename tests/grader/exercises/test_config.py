"""exercise.toml. Where answer files will do, nothing is run."""

import pytest

from pipeline import UsageError, grade
from tests.support.folders import ADDS, by_name, graded, sums
from tests.support.grading import c_program, under
from tests.support.matching import matching_of

TESTS = sums("p/1", "p/2", "g/3", "g/4")
GROUPS = '[[groups]]\ntests = ["p"]\npoints = 1\n[[groups]]\ntests = ["g/*.in"]\npoints = 3\n'
KEYS = {name: text for name, text in TESTS.items() if name.endswith(".out")}


@pytest.mark.parametrize(
    ("rules", "changes", "score"),
    [
        ("", {"g/4.out": "0"}, 75),
        (GROUPS, {"g/4.out": "0"}, 62.5),
        (GROUPS + "all_or_nothing = true", {"g/4.out": "0"}, 25),
        ("", {"g/4.out": " 5"}, 75),
        ("presentation_credit = 0.5", {"g/4.out": " 5"}, 87.5),
        ("presentation_credit = 0.5\n" + GROUPS + "all_or_nothing = true", {"g/4.out": " 5"}, 62.5),
        ('compare = "tokens"\nfloat_tolerance = 0.1', {"g/4.out": " 5.01"}, 100),
        ('compare = "relaxed"', {"g/4.out": "Soma de 4 e 1: 5"}, 100),
    ],
)
def test_what_tests_are_worth(rules, changes, score):
    results = graded(
        TESTS | {"exercise.toml": "list = false\n" + rules}, {"ana": KEYS | changes, "bia": KEYS}
    )
    assert [each.score for each in results.students] == [score, 100]


def test_a_list_is_a_weighted_mean_and_feedback_shows_the_points(tmp_path):
    rules = {
        "ex1/exercise.toml": 'title = "Soma"\nweight = 3\n' + GROUPS,
        "ex3/exercise.toml": "weight = 0",
    }
    tests = under("ex1", TESTS) | under("ex2", TESTS) | under("ex3", TESTS) | rules
    work = under("ex1", KEYS | {"g/4.out": ""}) | {"ex3.pdf": "%PDF-"}
    assert graded(tests, {"ana": work, "bia": {"a": ""}}, out="out").students[0].score == 46.88
    feedback = (tmp_path / "out/feedback/ana.txt").read_text()
    assert "ex1: Soma (weight 3)" in feedback and "\ng/*.in: 1.5 / 3" in feedback


def test_a_flag_beats_the_exercise_which_beats_the_list_which_beats_the_settings(tmp_path):
    files = {
        "pipeline.toml": 'time_limit = 9\nmemory_limit = 90\ncompare = "exact"',
        "t/exercise.toml": "time_limit = 5\nmemory_limit = 50",
        "t/ex2/exercise.toml": "time_limit = 3",
        "c/ana/a.py": ADDS,
    }
    files |= under("t/ex1", sums("1")) | under("t/ex2", sums("1"))

    def terms(**options):
        exercises = matching_of(files, **options).assignment.exercises
        return [(e.limits.time_limit, e.limits.memory_limit, e.comparison.mode) for e in exercises]

    assert terms() == [(5, 50, "exact"), (3, 50, "exact")]
    assert terms(tests="t/ex2") == [(3, 50, "exact")]
    assert terms(time_limit=2, compare="lines") == [(2, 50, "lines")] * 2


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        ("time_limt = 1", "time_limt is not a key; the closest is time_limit"),
        ('memory_errors = "falha"', "memory_errors is 'falha': Input should be 'report'"),
        ("presentation_credit = 50", "presentation_credit is 50"),
        (
            'languages = ["C++"]',
            "languages has 'C\\+\\+', which is no language; the closest is cpp",
        ),
        ('flags = { phyton = ["-x"] }', "flags has 'phyton'.* the closest is python"),
        ('hidden = ["x/*"]', r"hidden has the pattern 'x/\*', which matches no test"),
        (
            GROUPS.replace("points = 3", "pontos = 3"),
            "groups.2.pontos is not a key; the closest is points",
        ),
        (GROUPS + "weight = 2", "weight is not a key of a group: put it above"),
        (GROUPS.replace('"p"', '"p/1"'), "the test p/2 is in no group"),
        (GROUPS.replace('"p"', '"*"'), "the test g/3 is in two groups"),
        (GROUPS.replace('"p"', '"p", "q"'), "groups has the pattern 'q'"),
        ('compare = "exact"\ncase_sensitive = true', 'the options .* need compare = "tokens"'),
        ("weight = 0", "no exercise has any weight"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_names_the_file_and_the_key(rules, said):
    with pytest.raises(UsageError, match=f"t/exercise.toml: {said}"):
        graded(TESTS | {"exercise.toml": rules}, {"ana": KEYS, "bia": KEYS})


def test_a_lists_pattern_must_fit_some_exercise(tmp_path):
    tests = under("ex1", TESTS) | under("ex2", sums("1"))
    results = graded(tests | {"exercise.toml": 'hidden = ["g/*"]'}, {"ana": {"a": ""}})
    assert [each.hidden for each in results.problems] == [["ex1/g/3", "ex1/g/4"], []]
    with pytest.raises(UsageError, match="matches no test"):
        graded({"exercise.toml": 'hidden = ["x/*"]'}, {})


@pytest.mark.needs("sandbox", "gcc")
def test_languages_and_flags(tmp_path):
    rules = 'languages = ["c"]\nflags = { c = ["-std=c89", "-DSUM=2"] }'
    students = {
        "c89": {"a.c": c_program('printf("%d", SUM);'), "b.py": "print(0)"},
        "c99": {"a.c": c_program("for (int i = 2; i < 3; i++) putchar(48 + i);")},
        "keys": {"1.out": "2"},
        "python": {"a.py": ADDS},
    }
    found = by_name(graded(sums("1") | {"exercise.toml": rules}, students))
    assert [(each.verdict, each.score) for each in found.values()] == [
        *(("AC", 100), ("CE", 0), ("NO", None), ("NO", None))
    ]
    assert found["python"].review == "a.py is in python, but the exercise takes only c"


@pytest.mark.needs("sandbox")
def test_the_report_says_how_many_relaxed_would_accept(tmp_path):
    talks = "a, b = map(int, input('Digite: ').split())\nprint('Soma:', %s)"
    students = {
        "ana": {"a.py": talks % "a + b"},
        "bia": {"a.py": talks % "a"},
        "caio": {"a.py": ADDS},
    }
    graded(sums("1", "2"), students, out="out")
    assert "would accept 1 of the 2 programs" in (tmp_path / "out/report.html").read_text()
    results = grade(class_="c", tests="t", compare="relaxed", out="out")
    assert [each.score for each in results.submissions] == [100, 0, 100]
    assert "would accept 1" not in (tmp_path / "out/report.html").read_text()
