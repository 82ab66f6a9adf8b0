from pathlib import Path

import pytest

from pipeline import UsageError
from pipeline.grader.sandbox.languages import load_languages
from tests.support.command import pipeline, write_tree
from tests.support.grading import c_program, results_in, under, zipped
from tests.support.packages import RIGHT, graded, loaded, marks, score_failing, sums, wrong_on

PYTHON = next(each for each in load_languages({}) if each.name == "python")
NEW = "problem_format_version: 2025-09\n"
TESTS = {
    **sums("data/sample/{}.in", "data/sample/{}.ans", "1"),
    **sums("data/secret/a/{}.in", "data/secret/a/{}.ans", "23"),
    **sums("data/secret/b/{}.in", "data/secret/b/{}.ans", "4"),
}
TIMED = TESTS | {".timelimit": "2"}
INI = "domjudge-problem.ini"
VALIDATED = {"problem.yaml": "validation: custom", "output_validators/v.py": "exit(42)"}
INTERACTIVE = VALIDATED | {"problem.yaml": "validation: custom interactive"}


def groups(file, **texts):
    folders = {"data": "data", "secret": "data/secret", "a": "data/secret/a", "b": "data/secret/b"}
    return {f"{folders[name]}/{file}": text for name, text in texts.items()}


def test_limits_are_the_same_for_every_language_until_the_teacher_says_otherwise():
    package = TESTS | {"problem.yaml": f"{NEW}limits: {{time_limit: 1.5, memory: 64, output: 1}}"}
    limits = loaded(package).limits.for_run(PYTHON)
    assert (limits.cpu_seconds, limits.memory_kb, limits.output_bytes) == (1.5, 64 << 10, 1 << 20)
    limits = loaded(package | {"exercise.toml": "memory_limit = 99"}, time_limit=1).limits.for_run(
        PYTHON
    )
    assert (limits.cpu_seconds, limits.memory_kb) == (3, 99 << 10)


@pytest.mark.parametrize(
    "file", [{".timelimit": "0.5\n"}, {"domjudge-problem.ini": "name=x\ntimelimit='0.5'\n"}]
)
def test_domjudges_time_limit(file):
    assert loaded(TESTS | {"problem.yaml": ""} | file).limits.for_run(PYTHON).cpu_seconds == 0.5


def test_a_pass_fail_problem_is_strict_all_or_nothing_and_hides_its_secret_tests():
    others = {"data/invalid_input/1.in": "x", "problem.yaml": "name: Soma\nlicense: cc0"}
    exercise = loaded(TESTS | others)
    assert (exercise.config.strict, exercise.config.title, len(exercise.test_cases)) == (
        True,
        "Soma",
        4,
    )
    assert exercise.hidden == {"data/secret/a/2", "data/secret/a/3", "data/secret/b/4"}
    assert (score_failing(exercise), score_failing(exercise, "1")) == (100, 0)


SUBTASKS = {
    "data": "grader_flags: ignore_sample\non_reject: continue",
    "secret": "grader_flags: accept_if_any_accepted",
    "a": "grader_flags: min\naccept_score: 30",
    "b": "grader_flags: min\naccept_score: 70",
}


@pytest.mark.parametrize(
    ("said", "failed", "score"),
    [
        (SUBTASKS, "1", 100),
        (SUBTASKS, "3", 70),
        (SUBTASKS, "4", 30),
        (SUBTASKS | {"secret": "grader_flags: sum"}, "4", 0),
        (SUBTASKS | {"secret": "grader_flags: always_accept\non_reject: break"}, "2", 0),
        (SUBTASKS | {"a": "grader_flags: avg\naccept_score: 30\nreject_score: 10"}, "2", 90),
        (SUBTASKS | {"a": "grader_flags: max\naccept_score: 30"}, "2", 100),
        ({"data": "grader_flags: always_accept"}, "2", 50),
        ({"data": "grader_flags: always_accept\non_reject: continue"}, "2", 75),
    ],
)
def test_legacy_scores(said, failed, score):
    package = TESTS | {"problem.yaml": "type: scoring"} | groups("testdata.yaml", **said)
    assert score_failing(loaded(package), *failed) == score


@pytest.mark.parametrize(
    ("said", "failed", "score"),
    [
        ({}, "12", 66.67),
        ({"a": "max_score: 30", "b": "max_score: 70"}, "2", 70),
        ({"a": "max_score: 30\nscore_aggregation: sum", "b": "max_score: 70"}, "2", 85),
        ({"a": "max_score: 30", "b": "max_score: 70\nrequire_pass: secret/a"}, "2", 0),
        ({"secret": "require_pass: [sample]"}, "1", 0),
        ({"secret": "max_score: 10", "a": "max_score: 4", "b": "max_score: 6"}, "4", 40),
    ],
)
def test_scores_of_2025(said, failed, score):
    package = TESTS | {"problem.yaml": f"{NEW}type: [scoring]"} | groups("test_group.yaml", **said)
    assert score_failing(loaded(package), *failed) == score


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"problem.yaml": f"{NEW}type: [scoring, multi-pass]"}, "type: multi-pass"),
        ({"problem.yaml": "problem_format_version: 2031-01"}, "2031-01"),
        ({"problem.yaml": "type: scoring\ngrading: {objective: min}"}, "grading.objective: min"),
        ({"problem.yaml": "limits: {gpus: 1}"}, "limits.gpus"),
        ({"problem.yaml": "limits: {memory: lots}"}, "limits.memory is 'lots'"),
        ({"problem.yaml": "validator_flags: any_order"}, "any_order"),
        ({"problem.yaml": "validation: custom"}, "there is none"),
        ({"problem.yaml": "", "output_validators/a.py": ""}, "must say `validation: custom`"),
        ({"problem.yaml": 'name: !!int ""'}, "not plain YAML"),
        ({"problem.yaml": f"{NEW}languages: [rust]"}, "languages: rust"),
        ({"problem.yaml": "", "data/testdata.yaml": "grading: custom"}, "grading: custom"),
        ({"problem.yaml": NEW, "static_validator/a.py": ""}, "static_validator"),
        ({"problem.yaml": "", "data/secret/5.in": ""}, "5.ans: there is no such file"),
        (
            {"problem.yaml": f"{NEW}type: scoring", "data/secret/a/test_group.yaml": ""},
            "it has groups, and also",
        ),
        (
            {"problem.yaml": f"{NEW}type: scoring"}
            | groups("test_group.yaml", secret="max_score: unbounded"),
            "unbounded",
        ),
        (
            {"problem.yaml": f"{NEW}type: scoring"}
            | groups("test_group.yaml", a="max_score: 60", b="max_score: 60"),
            "worth 120 points, which is above its max_score of 100",
        ),
        ({INI: "special_compare = float"}, "`special_compare` names 'float'"),
        ({INI: "special_run='wrap'\r\n"}, "`special_run` names 'wrap'"),
        ({INI: 'special_run = "wrap"'} | VALIDATED, "`special_run` names 'wrap'"),
        (INTERACTIVE | groups("test_group.yaml", a="full_feedback: true"), "`full_feedback`"),
        ({"problem.yaml": "name: !!python/object/apply:os.mkdir [made]"}, "not plain YAML"),
        ({"problem.yaml": "name: [" * 5000}, "not plain YAML"),
        ({"problem.yaml": BOMB}, "expands to more than"),
        ({"problem.yaml": "#" * 300_000}, "it has more than"),
    ],
)
def test_what_is_not_supported_is_refused_by_name(files, named):
    with pytest.raises(UsageError, match=named):
        loaded(TESTS | files)
    assert not Path("made").exists()


@pytest.mark.parametrize(
    "files",
    [
        {INI: "special_compare = compare\nspecial_run = run"},
        {INI: "special_compare=''\nspecial_run=\nname=x\n; special_run = old"},
        {INI: "special_compare = soma_cmp"} | VALIDATED,
        {INI: "special_compare = soma_cmp\nspecial_run = soma_run"} | INTERACTIVE,
    ],
)
@pytest.mark.needs("sandbox")
def test_domjudges_special_programs_may_be_its_stock_ones_or_the_packages_own(files):
    assert len(loaded(TIMED | files).test_cases) == 4


def test_loose_tests_are_plain_unless_domjudge_had_a_special_program_for_them():
    loose = sums("{}.in", "{}.out")
    assert not loaded(loose | {INI: "name = x"}).package
    with pytest.raises(UsageError, match="special_compare"):
        loaded(loose | {INI: "special_compare = float"})


def test_full_feedback_says_which_tests_are_shown():
    said = {
        "data/sample/test_group.yaml": "full_feedback: false",
        "data/secret/a/test_group.yaml": "full_feedback: true",
        "data/secret/a/3.yaml": "full_feedback: false",
    }
    package = TESTS | {"problem.yaml": NEW} | said
    assert loaded(package).hidden == {"data/sample/1", "data/secret/a/3", "data/secret/b/4"}
    assert "data/secret/a/2" in loaded(package | {"exercise.toml": 'hidden = ["*"]'}).hidden


@pytest.mark.needs("sandbox")
def test_flags_of_the_default_validator_go_by_group():
    flags = groups("test_group.yaml", b="output_validator_args: [float_tolerance, 0.1]")
    (result,) = graded(
        TIMED | {"problem.yaml": NEW} | flags, {"a.py": RIGHT.replace("+ b", "+ b + 0.01")}
    ).values()
    assert [each.verdict for each in result.tests] == ["WA", "WA", "WA", "AC"]


HALVES = """import sys
key, got = int(open(sys.argv[2]).read()), int(input())
if abs(key - got) > int(sys.argv[4]):
    open(sys.argv[3] + "teammessage.txt", "w").write("too far")
    sys.exit(43)
open(sys.argv[3] + "%s", "w").write(str(%s / (1 + abs(key - got))))
sys.exit(42)
"""


@pytest.mark.needs("sandbox")
@pytest.mark.parametrize(
    "files",
    [
        {
            "problem.yaml": "type: scoring\nvalidation: custom score\nvalidator_flags: 1",
            "output_validators/near/main.py": HALVES % ("score.txt", 10),
            **groups("testdata.yaml", data="grader_flags: ignore_sample", secret="range: 0 30"),
        },
        {
            "problem.yaml": f"{NEW}type: scoring\nconstants: {{full: 1}}",
            "output_validator/build": "#!/bin/sh\n(echo '#!/usr/bin/python3'; cat v.txt) > run",
            "output_validator/v.txt": HALVES % ("score_multiplier.txt", "{{full}}"),
            "data/test_group.yaml": "output_validator_args: ['1']",
        },
    ],
    ids=["legacy", "2025"],
)
def test_a_validator_gives_scores_and_messages(files):
    results = graded(TIMED | files, {"a.py": RIGHT, "b.py": wrong_on("2"), "c.py": "print(99)"})
    assert marks(results) == {"a.py": ("AC", 100), "b.py": ("AC", 83.33), "c.py": ("WA", 0)}
    assert results["c.py"].tests[0].message == "the checker says: too far"


@pytest.mark.needs("sandbox")
@pytest.mark.parametrize(
    "files",
    [
        {
            "problem.yaml": "type: scoring\nvalidation: custom score\nvalidator_flags: 1",
            **groups("testdata.yaml", data="grader_flags: ignore_sample", secret="range: 0 30"),
        },
        {
            "problem.yaml": f"{NEW}type: scoring",
            "data/test_group.yaml": "output_validator_args: ['1']",
        },
    ],
    ids=["legacy", "2025"],
)
def test_a_score_above_the_maximum_leaves_the_grade_blank(files):
    validator = {"output_validators/v.py": HALVES % ("score.txt", 50)}
    assert marks(graded(TIMED | files | validator, {"a.py": RIGHT})) == {"a.py": ("JE", None)}


@pytest.mark.needs("sandbox", "gcc")
def test_included_files_arguments_and_a_tests_own_files():
    package = {
        "problem.yaml": f"{NEW}limits: {{time_limit: 2, code: 1}}",
        "include/default/n.txt": "1",
        "files/k.txt": "0",
        "include/c/n.h": "#define N 1\n",
        "data/secret/1.in": "",
        "data/secret/1.ans": "6",
        "data/secret/1.yaml": "args: ['2']",
        "data/secret/1.files/m.txt": "3",
        "data/secret/2.in": "",
        "data/secret/2.out": "\ufeff1\r\n",
    }
    adds = "print(sum(int(open(f).read()) for f in glob.glob('*.txt')) + sum(map(int, argv[1:])))"
    programs = {
        "a.py": f"import glob\nfrom sys import argv\nopen('k.txt')\n{adds}",
        "b.c": '#include "n.h"\n' + c_program('printf("%d", fopen("m.txt", "r") ? 6 : N);'),
        "writes.py": "open('x', 'w')",
        "long.py": "print(1)" + " " * 1024,
    }
    verdicts = {name: each.verdict for name, each in graded(package, programs).items()}
    assert verdicts == {"a.py": "AC", "b.c": "AC", "writes.py": "RE", "long.py": "CE"}


@pytest.mark.needs("sandbox")
def test_a_packages_own_solutions_are_run_and_set_its_time_limit(tmp_path):
    busy = "import time\nwhile time.process_time() < 0.3: pass\n"
    solutions = {
        "accepted/slow.py": f"{RIGHT}if a == 9:\n exec({busy!r})",
        "accepted/two/main.py": "import lib\nlib.go()",
        "accepted/two/lib.py": "def go(): print(sum(map(int, input().split())))",
        "accepted/old.py": "#!/usr/bin/python2\nprint 1",
        "accepted/other.rs": "fn main() {}",
        "wrong_answer/one.py": wrong_on("3"),
        "run_time_error/zero.py": "1 / 0",
        "submissions.yaml": "'wrong_answer/{one,two}.py':\n  secret/b: {permitted: [AC]}",
    }
    limits = "limits: {time_resolution: 2, time_multipliers: {ac_to_time_limit: 7}}"
    package = TESTS | {"problem.yaml": NEW + limits} | under("submissions", solutions)
    write_tree(tmp_path, {"p.zip": zipped(package)})
    run = pipeline("grade", "--tests", "p.zip", "-o", "o")
    assert "4 of 4 solutions are as declared" in run.stdout
    results = results_in(tmp_path / "o")
    assert (results["limits"][0]["cpu_seconds"], len(results["skipped"])) == (4, 2)

    changed = {"submissions/wrong_answer/one.py": wrong_on("4"), "submissions/rejected/a.py": RIGHT}
    write_tree(tmp_path, {"p.zip": zipped(package | changed)})
    run = pipeline("grade", "--tests", "p.zip", "--time-limit", "1", "-o", "o", status=1)
    assert "rejected/a.py: declared rejected, but its tests gave only AC" in run.stdout
    assert "one.py: declared wrong_answer, but it got WA on test data/secret/b/4" in run.stdout
