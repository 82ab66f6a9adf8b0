import pytest

from pipeline import Case, Problem, Sample, UsageError, grade
from tests.support.command import BASELINES, LOTERIA_ANSWER, write_tree
from tests.support.grading import RIGHT_C, TWO_TESTS, under, verdicts, zipped
from tests.support.matching import matching_of

pytestmark = pytest.mark.usefixtures("no_counterexamples")

ANSWERS = {"1.out": LOTERIA_ANSWER, "2.out": "1 3\n"}


def test_everyone_has_a_row_and_a_reason(tmp_path):
    deep = zipped({"b.zip": zipped({"c.zip": zipped(ANSWERS)})})
    files = {
        **under("Ana_1_assignsubmission_file", ANSWERS),
        "Ana_2_assignsubmission_file/trabalho.pdf": "%PDF",
        "Bia_3_assignsubmission_file/tudo.zip": zipped(under("minhas", ANSWERS)),
        "Bia_3_assignsubmission_onlinetext/onlinetext.html": "",
        "Caio_4_assignsubmission_file/a.zip": "broken",
        "Davi_5_assignsubmission_file/a.zip": deep,
        "Eva_6_assignsubmission_file/": "",
    }
    write_tree(tmp_path, {"turma.zip": zipped(files), **under("t", TWO_TESTS)})
    rows = grade(class_="turma.zip", tests="t").submissions
    assert [(row.name, row.student_id, row.verdict, row.score) for row in rows] == [
        ("Ana", "1", "AC", 100),
        ("Ana", "2", "NO", None),
        ("Bia", "3", "AC", 100),
        ("Caio", "4", "NO", None),
        ("Davi", "5", "NO", None),
        ("Eva", "6", "NO", 0),
    ]
    reasons = ["", "only: trabalho.pdf", "", "damaged", "nested more than 3", "nothing was handed"]
    for reason, row in zip(reasons, rows, strict=True):
        assert reason in row.message if reason else not row.message
        assert row.review == (row.message if row.score is None else None)


def test_a_class_folder_may_hold_the_tests_but_a_link_to_them_is_not_an_answer(tmp_path):
    write_tree(tmp_path, under("c/tests", TWO_TESTS) | under("c/ana", ANSWERS))
    for student in ("bia", "caio"):
        (tmp_path / "c" / student).mkdir()
    (tmp_path / "c/bia/1.out").symlink_to("../tests/1.out")
    for _ in range(2):
        results = grade(class_="c", tests="c/tests", out="c/notas")
        assert verdicts(results) == {"ana": "AC", "bia": "NO", "caio": "NO"}
        assert [each.score for each in results.submissions] == [100, None, 0]
        assert results.skipped == ["bia/1.out: it is a link or a device"]


@pytest.mark.needs("sandbox", "gcc", "g++")
def test_files_named_for_several_problems_get_a_column_each(tmp_path):
    queue = (BASELINES / "terraformacao.cpp").read_text()
    files = {"ana/loteria.c": RIGHT_C, "ana/Terraformação.cpp": queue, "bia_loteria.c": RIGHT_C}
    write_tree(tmp_path / "c", files | {"caio/main.c": RIGHT_C, "caio/terraformacao.cpp": queue})
    rows = grade(class_="c", out="out").submissions
    assert (tmp_path / "out/grades.csv").read_text("utf-8-sig").splitlines() == [
        "Name,ID,loteria,terraformacao,Mean,Verdict loteria,Verdict terraformacao",
        "ana,,100,100,100,AC,AC",
        "bia,,100,0,50,AC,NO",
        "caio,,100,100,100,AC,AC",
    ]
    assert rows[3].message == "no file is named for terraformacao; handed in: bia_loteria.c"


@pytest.mark.parametrize(
    "files",
    [
        under("Turma A/ana", ANSWERS)
        | under("Turma A/bia", ANSWERS)
        | {"Turma A/bia/enunciado.pdf": ""},
        under("a/b/ana", ANSWERS) | under("a/b/bia", ANSWERS),
        {
            "m.zip": zipped(
                {f"{n}_assignsubmission_file/a.zip": zipped(ANSWERS) for n in ("ana_1", "bia_2")}
            )
        },
        {"ana/01.out": LOTERIA_ANSWER, "ana/teste2.txt": "1 3", "bia.zip": zipped(ANSWERS)},
    ],
)
def test_a_class_is_found_inside_its_wrappers(tmp_path, files):
    write_tree(tmp_path, {"c.zip": zipped(files), **under("c", files), **under("t", TWO_TESTS)})
    for form in ("c.zip", "c", "c"):
        assert verdicts(grade(class_=form, tests="t", out="c")) == {"ana": "AC", "bia": "AC"}


def test_a_class_in_an_unknown_format_is_refused(tmp_path):
    write_tree(tmp_path, {"c.arj": "`ê", **under("t", TWO_TESTS)})
    with pytest.raises(UsageError, match="not a zip"):
        grade(class_="c.arj", tests="t")


def test_one_students_file_name_does_not_set_the_problem():
    files = zipped(dict.fromkeys(["T/ana.c", "T/bia.c", "T/tenta2.c"], RIGHT_C))
    matching = matching_of({"loteria.zip": files, "turma.zip": files}, None, "loteria.zip")
    (exercise,) = matching.assignment.exercises
    programs = [each.submissions[exercise].matches[0].candidate.file for each in matching.matched]
    assert (exercise.name, sorted(programs)) == ("loteria", ["ana.c", "bia.c", "tenta2.c"])
    with pytest.raises(UsageError, match="no name says which problem"):
        grade(class_="turma.zip")


def test_a_name_outside_the_tests_never_overrules_all_the_keys(tmp_path):
    files = {"t/1.in": "2 1 5", "t/1.out": "8", "ana/1.out": "8"}
    write_tree(tmp_path, under("terraformacao-aula", files) | under("loteria/t", TWO_TESTS))
    (row,) = grade(["terraformacao-aula/ana"], tests="terraformacao-aula/t").submissions
    assert (row.problem, row.verdict) == (None, "AC")
    assert grade(["terraformacao-aula/ana"], tests="loteria/t").submissions[0].problem == "loteria"


@pytest.mark.needs("sandbox", "gcc")
def test_unknown_exercises_get_a_column_each(tmp_path):
    tests = {"ex1/1.in": "\ufeff3\n", "ex1/1.out": "4", "ex2/1.in": "3\n", "ex2/1.out": "6"}
    work = {"ex1.py": "print(int(input()) + 1)", "ex2.py": "print(int(input()) * 2)"}
    write_tree(tmp_path, under("t", tests | under("loteria", TWO_TESTS)))
    write_tree(tmp_path / "ana", work | {"LoteriaAna.c": RIGHT_C})
    rows = grade(["ana"], tests="t").submissions
    assert [(row.problem, row.score) for row in rows] == [
        ("loteria", 100),
        ("ex1", 100),
        ("ex2", 100),
    ]


def test_a_solver_that_contradicts_its_sample_grades_no_one(tmp_path):
    class One(Case):
        n: int

    class Double(Problem):
        name, schema, samples = "dobro", One, [Sample("2\n", "4\n")]

        def solve(self, case):
            return 3 * case.n

    write_tree(tmp_path, {"ana/01-sample.out": "4"})
    with pytest.warns(UserWarning, match="no one can be judged on dobro"):
        (row,) = grade(["ana"], problem=Double).submissions
    assert (row.verdict, row.score) == ("JE", None) and "sample 1" in row.tests[0].message
