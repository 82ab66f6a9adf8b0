"""BOCA, Polygon, CMS and OBI; and what holds for any package."""

from pathlib import Path

import pytest

from pipeline import UsageError, grade
from pipeline.grader.sandbox.languages import load_languages
from tests.support.command import LOTERIA, LOTERIA_ANSWER, pipeline, write_tree
from tests.support.grading import SUM, c_program, under
from tests.support.matching import matching_of
from tests.support.packages import RIGHT, graded, loaded, marks, score_failing, sums, wrong_on

LANGUAGES = {each.name: each for each in load_languages({})}
BOCA = sums("input/{}", "output/{}") | {
    "description/problem.info": 'basename=soma\nfullname="A soma"\n',
    "limits/c": "#!/bin/bash\n# seconds\necho 4\necho 10\necho 64\necho 8\nexit 0\n",
    "limits/py3": "echo 3\necho 1\necho 128\necho 1024",
}
COMPARE = """#!/bin/bash
cmp -s "$1" "$2" && exit 4
diff -b "$1" "$2" && exit 5
echo "not the sum of $(cat "$3")"; exit 6
"""


def test_bocas_limits_go_by_language_and_it_gives_no_partial_score():
    exercise = loaded(BOCA)
    in_c, in_python = (exercise.limits.for_run(LANGUAGES[each]) for each in ("c", "python"))
    assert (in_c.cpu_seconds, in_c.memory_kb, in_c.output_bytes) == (0.4, 64 << 10, 8 << 10)
    assert (in_python.cpu_seconds, exercise.config.languages) == (3, ["c", "python"])
    assert (exercise.config.title, score_failing(exercise, "4")) == ("A soma", 0)


@pytest.mark.needs("sandbox", "gcc")
def test_bocas_scripts_run_in_the_sandbox(tmp_path):
    limits = f"touch {tmp_path}/made; for n in 2 1 64 8; do echo $n; done"
    from_windows = {"compare/c": COMPARE.replace("\n", "\r\n"), "output/2": "14\r\n"}
    package = BOCA | from_windows | {"limits/c": limits}
    adds = 'int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b);'
    programs = {
        "status.c": c_program(f"{adds} return 1;"),
        "habit.c": "#include <conio.h>\n" + c_program(adds),
        "status.py": f"{RIGHT}exit(1)",
        "space.py": RIGHT.replace("b)", "b, '')"),
        "wrong.py": wrong_on("1"),
    }
    results = graded(package, programs)
    assert [results[each].verdict for each in programs] == ["AC", "CE", "RE", "PE", "WA"]
    assert results["wrong.py"].tests[0].message == "the checker says: not the sum of 2 3"
    assert not (tmp_path / "made").exists()
    lenient = grade(["space.py"], tests="t", compare="tokens")
    assert (lenient.students[0].score, lenient.inferences[0].note.id) == (100, "checker-not-used")


def polygon(tests="", groups="", assets="", judging=""):
    xml = f"""<problem short-name="soma"><judging {judging}><testset name="tests">
      <time-limit>1500</time-limit><memory-limit>67108864</memory-limit><test-count>4</test-count>
      <input-path-pattern>tests/%02d</input-path-pattern>
      <answer-path-pattern>tests/%02d.a</answer-path-pattern>
      <tests>{tests}</tests><groups>{groups}</groups></testset></judging>
      <assets>{assets}</assets></problem>"""
    return sums("tests/0{}", "tests/0{}.a") | {"problem.xml": xml}


def test_polygons_groups_and_their_dependencies():
    tests = """<test sample="true" group="0"/><test group="1" points="10"/>
      <test group="1" points="20"/><test group="2" points="70"/>"""
    groups = """<group name="0" points-policy="complete-group"/>
      <group name="1" points-policy="each-test"><dependencies><dependency group="0"/>
      </dependencies></group><group name="2" points="70" points-policy="complete-group">
      <dependencies><dependency group="1"/></dependencies></group>"""
    exercise = loaded(polygon(tests, groups))
    scores = [score_failing(exercise, each) for each in ("", "01", "02", "04")]
    assert (scores, len(exercise.hidden)) == ([100, 0, 20, 30], 3)
    assert exercise.limits.for_run(LANGUAGES["java"]).cpu_seconds == 1.5
    assert len(loaded(polygon(tests, groups) | {"exercise.toml": 'hidden = ["01"]'}).hidden) == 4
    assert not loaded(polygon() | {"exercise.toml": "hidden = []"}).hidden
    assert score_failing(loaded(polygon()), "02") == 0


TESTLIB_CHECKER = r"""#include "testlib.h"
int main(int, char **files) {
  int got, key;
  if (fscanf(fopen(files[2], "r"), "%d", &got) != 1) return quit(2, "wrong output format");
  fscanf(fopen(files[3], "r"), "%d", &key);
  if (got == key + 1) return quit(7, "points 5 nearly");
  if (got == 0) return quit(3, "FAIL");
  return got == key ? quit(0, "ok") : quit(1, "wrong answer");
}"""
OUR_TESTLIB = "#include <stdio.h>\nint quit(int s, const char *m) { fputs(m, stderr); return s; }"


@pytest.mark.needs("sandbox", "g++")
def test_a_testlib_checker_and_polygons_solutions():
    assets = """<checker type="testlib"><source path="files/check.cpp"/></checker><solutions>
      <solution tag="main"><source path="solutions/a.py"/></solution>
      <solution tag="wrong-answer"><source path="solutions/b.py"/></solution></solutions>"""
    package = polygon('<test points="10"/>' * 4, assets=assets) | {
        "files/check.cpp": TESTLIB_CHECKER,
        "files/testlib.h": OUR_TESTLIB,
        "files/gen.cpp": "int main() {}",
        "solutions/a.py": RIGHT,
        "solutions/b.py": "print('x')",
    }
    results = graded(package, {"near.py": wrong_on("2"), "far.py": "print(99)", "0.py": "print(0)"})
    assert marks(results) == {"near.py": ("WA", 87.5), "far.py": ("WA", 0), "0.py": ("JE", None)}
    unmet = [each.declared.unmet for each in grade(tests="t").submissions]
    assert unmet == [None, "it got PE on test tests/01"]


def cms(task="", gen=None):
    files = {"task.yaml": f"name: soma\ntime_limit: 2\n{task}"}
    for number in range(4):
        files |= sums(f"input/input{number}.txt", f"output/output{number}.txt", str(number + 1))
    return files | ({"gen/GEN": gen} if gen else {})


SUBTASKS = "# a comment\n#ST: 30\n1\n#COPY: x\n\n# ST: 70\n3 # small\n4"


@pytest.mark.parametrize(
    ("package", "score"),
    [
        (cms("n_input: 4\ntotal_value: 200"), 75),
        (cms(gen=SUBTASKS), 65),
        (cms("score_type: GroupMul\nscore_type_parameters: [[30, 2], [70, 2]]", SUBTASKS), 47.5),
        (
            cms(
                "n_input: 4\nscore_type: GroupMin\nscore_type_parameters: [[1, '00[01]'], [3, '.']]"
            ),
            62.5,
        ),
    ],
)
def test_cms_scores(package, score):
    assert score_failing(loaded(package), credit_2=0.5, credit_3=0.5) == score


@pytest.mark.needs("sandbox")
def test_cms_reads_and_writes_files_unless_told_otherwise():
    by_files = (
        "print(sum(map(int, open('input.txt').read().split())), file=open('output.txt', 'w'))"
    )
    programs = {
        "files.py": f"print('debug')\n{by_files}",
        "streams.py": f"print(end='  ')\n{RIGHT}",
    }
    usual = marks(graded(cms("n_input: 4"), programs))
    assert usual == {"files.py": ("AC", 100), "streams.py": ("RE", 0)}
    streams = marks(graded(cms("n_input: 4\ninfile: ''\noutfile:"), programs))
    assert streams == {"files.py": ("RE", 0), "streams.py": ("AC", 100)}


@pytest.mark.needs("sandbox", "gcc", "fpc")
def test_a_cms_checker_and_graders():
    checker = "#!/bin/sh\ncmp -s $2 $3 && echo 1.0 || { echo 0.5; echo close >&2; }"
    package = cms("infile: ''\noutfile: ''\npublic_testcases: 000, 001", SUBTASKS) | {
        "check/checker": checker,
        "sol/soma.h": "int soma(int, int);",
        "sol/grader.c": '#include "soma.h"\n'
        + c_program('int a, b; scanf("%d %d", &a, &b); printf("%d\\n", soma(a, b));'),
        "sol/grader.pas": "uses soma; var a, b: longint; begin read(a, b); writeln(f(a, b)) end.",
    }
    function = "function f(a, b: longint): longint;"
    programs = {
        "a.c": "int soma(int a, int b) { return a + b + (a == 9); }",
        "b.pas": f"unit Soma; interface {function} implementation {function}"
        " begin f := a + b end; end.",
    }
    results = graded(package, programs)
    assert marks(results) == {"a.c": ("WA", 65), "b.pas": ("AC", 100)}
    assert [each.hidden for each in results["a.c"].tests] == [False, False, True, True]


def test_an_xml_entity_reads_no_file(tmp_path):
    private = write_tree(tmp_path, {"private": "top secret"}) / "private"
    xml = f'<!DOCTYPE p [<!ENTITY e SYSTEM "{private.as_uri()}">]><problem>&e;</problem>'
    with pytest.raises(UsageError, match="not plain XML") as refusal:
        loaded(polygon() | {"problem.xml": xml})
    assert "top secret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("package", "named"),
    [
        (BOCA | {"compare/c": "exit 4", "compare/java": "exit 6"}, "a different program"),
        (BOCA | {"run/c": "./interactor.exe"}, "run/c: `interactor`"),
        (BOCA | {"limits/c": "echo 1"}, "limits/c: it must print four numbers"),
        (polygon(assets="<interactor/>"), "assets/interactor"),
        (polygon(judging='run-count="2"'), "run-count: 2"),
        ({k: v for k, v in polygon().items() if "03" not in k}, "tests/03. Download .* doall.sh"),
        (cms("n_input: 4") | {"check/manager.cpp": ""}, "Communication"),
        (cms("n_input: 4\nscore_type: GroupThreshold"), "GroupThreshold"),
        ({k: v for k, v in cms(gen="1").items() if k != "task.yaml"}, "task.yaml: there is no"),
        (cms("n_input: 5"), "input4.txt: there is no such file"),
        (cms("n_input: 4\ninfile: ../x"), "infile is '../x'"),
    ],
)
def test_what_is_not_supported_is_refused_by_name(package, named):
    with pytest.raises(UsageError, match=named):
        loaded(package)


OBI = sums("1/{}.in", "1/{}.sol", "1") | sums("2/{}.in", "2/{}.sol", "234")


def test_obis_subtasks_are_a_guess_that_the_teacher_can_overrule():
    matching = matching_of(under("t", OBI) | {"c/ana/x.txt": ""})
    assert score_failing(matching.assignment.exercises[0], "4") == 50
    assert [each.id for each in matching.assignment.inferences] == ["obi-subtasks"]
    own = '[[groups]]\ntests = ["1"]\npoints = 10\n[[groups]]\ntests = ["2"]\npoints = 90'
    assert score_failing(loaded(OBI | {"exercise.toml": own}), "4") == 70
    as_list = matching_of({"t/exercise.toml": "list = true"})
    assert [(e.name, e.config.strict) for e in as_list.assignment.exercises] == [
        ("1", False),
        ("2", False),
    ]


def test_obis_subtasks_hold_tests_by_the_names_that_results_give():
    exercise = loaded(OBI | sums("2/a\N{NO-BREAK SPACE}{}.in", "2/a\N{NO-BREAK SPACE}{}.sol", "1"))
    assert sorted(exercise.scoring.top_group.tests) == sorted(each.name for each in exercise.tests)


def test_a_test_that_is_added_to_an_obi_subtask_counts_in_it():
    assert score_failing(loaded(OBI | {"2/extra.in": "9 9", "2/extra.out": "18"}), "extra") == 50


@pytest.mark.needs("sandbox")
def test_a_generator_adds_no_test_outside_obis_subtasks():
    exercise = loaded(OBI | {"generator.py": "print(9, 9)", "solution.py": RIGHT})
    assert [test_case.name for test_case in exercise.test_cases] == ["1/1", "2/2", "2/3", "2/4"]


@pytest.mark.needs("sandbox")
def test_a_list_mixes_formats_and_the_problems_folder_knows_each(tmp_path):
    exercises = {
        **under("ex1", cms("infile: ''\noutfile: ''", SUBTASKS) | {"sol/solution.py": RIGHT}),
        **under("ex2", polygon()),
        **under("ex3/testes", {"vpl_evaluate.cases": "input=2 3\noutput=5\ncase=\noutput=x"}),
        **{name.replace("t/", "ex4/"): text for name, text in SUM.items()},
    }
    work = {f"ana/ex{n}.py": wrong_on("2") for n in range(1, 5)}
    write_tree(tmp_path, under("problems", exercises) | work)
    assert [e.score for e in grade(["ana"], tests="problems").submissions] == [70, 0, 50, 75]
    assert [grade(["ana"], problem=f"ex{n}").students[0].score for n in (1, 2, 3)] == [70, 0, 50]
    assert "1 of 1 solution is" in pipeline("grade", "--tests", "problems", "-o", "o").stdout


def test_a_package_of_a_built_in_problem_is_still_audited(tmp_path):
    tests = {"1.in": LOTERIA, "1.ans": LOTERIA_ANSWER, "2.in": LOTERIA, "2.ans": "1"}
    write_tree(tmp_path, under("loteria", under("data/secret", tests) | {"problem.yaml": ""}))
    assert [each.verdict for each in grade(tests="loteria").submissions[0].tests] == ["AC", "WA"]


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"01": "1", "01.a": "1"}, "no input in t has a key. It has 2 files: 01, 01.a. Expected"),
        ({"1.in": "1", "1.res": "1"}, "no input in t has a key. It has 2 files: 1.in, 1.res"),
        ({"enunciado.pdf": ""}, "no test input.* It has 1 file: enunciado.pdf. Expected: pairs"),
    ],
)
def test_tests_that_cannot_be_paired_say_what_was_found_and_expected(files, said):
    write_tree(Path.cwd(), under("t", files) | {"a.py": RIGHT})
    with pytest.raises(UsageError, match=said):
        grade(["a.py"], tests="t")
