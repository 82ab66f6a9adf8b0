import pytest

from pipeline import UsageError, grade
from pipeline.reading.source import BLOCK_SIZE
from tests.support.command import LOTERIA, LOTERIA_ANSWER, write_tree
from tests.support.grading import TWO_TESTS, c_program, tarred, under, zipped

LAYOUTS = [
    ("data/secret/{}.in", "data/secret/{}.ans"),
    ("{}.in", "{}.out"),
    ("{}.in", "{}.in.out"),
    ("p/1/{}.in", "p/1/{}.sol"),
    ("p/10/in{}", "p/10/out{}"),
    ("p/test{}/in", "p/test{}/out"),
    ("p/teste{}/entrada", "p/teste{}/saída"),
    ("p.i{}", "p.o{}"),
    ("input/A_{}", "output/A_{}"),
    ("tests/input/test-{}", "tests/output/test-{}"),
    ("in/inFaith{}.txt", "out/outFaith{}.txt"),
    ("INPUT{}.TXT", "OUTPUT{}.TXT"),
    ("caso_{}.txt", "caso_{}_saida.txt"),
]
STRAYS = dict.fromkeys(["p/in~", "limits", "p/points", "__MACOSX/._1.in", "README.md"], "x")


def outcomes(results):
    return [(test.name, test.verdict) for test in results.submissions[0].tests]


@pytest.mark.parametrize(
    ("given", "answer", "form"),
    [
        *((*each, "t") for each in LAYOUTS),
        *((*each, form) for each in (LAYOUTS[1], LAYOUTS[6]) for form in ("t.zip", "t.tar.gz")),
    ],
)
def test_every_layout_and_every_container(tmp_path, given, answer, form):
    files = dict(STRAYS)
    for number, key in ((10, "wrong"), (2, LOTERIA_ANSWER)):
        files |= {given.format(number): LOTERIA, answer.format(number): key}
    packed = {
        "t": under("t", files),
        "t.zip": {form: zipped(files)},
        "t.tar.gz": {form: tarred(files)},
    }
    write_tree(tmp_path, packed[form])
    results = grade(tests=form, problem="loteria")
    assert [verdict for _, verdict in outcomes(results)] == ["AC", "WA"]
    assert results.unpaired == []


def test_a_vpl_file(tmp_path):
    cases = 'Case = um\r\ninput=1 2\r\n3\r\noutput="6\r\n"\r\n\r\n'
    cases += "case=dois\ngrade reduction=9%\ninput= 4\noutput=4"
    write_tree(tmp_path, {"t/vpl_evaluate.cases": cases, "ana/um.out": "6", "ana/dois.out": "5"})
    assert outcomes(grade(["ana"], tests="t")) == [("dois", "WA"), ("um", "AC")]


def test_a_bad_test_or_key_never_fails_a_student(tmp_path):
    tests = TWO_TESTS | {
        "2.out": "1\n",
        "3.in": "1 1 1\n",
        "3.out": "",
        "4.out": "",
        "5.in": LOTERIA,
    }
    answers = {"1.out": LOTERIA_ANSWER, "2.txt": "1 3", "respostas/loteria_5.out": LOTERIA_ANSWER}
    write_tree(tmp_path, under("loteria", tests) | under("ana", answers))
    results = grade(["ana"], tests="loteria")
    (suite,) = results.problems
    assert outcomes(results) == [("1", "AC"), ("2", "AC"), ("5", "AC")]
    assert results.submissions[0].score == 100
    assert ([t.name for t in suite.invalid], [t.name for t in suite.wrong_keys]) == (["3"], ["2"])
    assert results.unpaired == ["4.out", "5.in"]


def test_an_unknown_problem_is_graded_by_its_own_keys(tmp_path):
    tests = {"a/1.in": "?", "a/1.out": "x", "b/1.in": "?", "b/1.out": "y", "c.in": "?"}
    write_tree(tmp_path, under("t", tests) | {"ana/mine/a/1.out": "x", "ana/1.out": "y"})
    results = grade(["ana"], tests="t")
    assert (outcomes(results), results.unpaired) == ([("a/1", "AC"), ("b/1", "NO")], ["c.in"])
    with pytest.raises(UsageError, match="no name says its problem"):
        grade(tests="t")


@pytest.mark.needs("sandbox", "gcc")
@pytest.mark.parametrize(("compare", "length"), [("lines", 4), ("tokens", 4), ("exact", 5)])
def test_an_input_saved_on_windows_reaches_a_program_with_lf(tmp_path, compare, length):
    count = c_program('int n = 0; while (getchar() != 10) n++; printf("%d\\n", n);')
    write_tree(tmp_path, {"t/1.in": b"cas\xe7\r\n", "t/1.out": f"{length}\n", "a.c": count})
    assert outcomes(grade(["a.c"], tests="t", compare=compare)) == [("1", "AC")]


@pytest.mark.needs("sandbox")
def test_a_line_end_split_between_two_blocks_is_still_one(tmp_path):
    given = b"x" * (BLOCK_SIZE - 1) + b"\r\n\r"
    counts = "import sys; print(sys.stdin.buffer.read().count(b'\\r'))"
    write_tree(tmp_path, {"t/1.in": given, "t/1.out": "1", "a.py": counts})
    assert outcomes(grade(["a.py"], tests="t")) == [("1", "AC")]
