"""Marks are durable, reach every report, and survive a regrading. The students are made up."""

import csv
import shutil
import signal
import socket
from pathlib import Path

import psutil
import pytest

from pipeline import UsageError, grade
from tests.support.command import pipeline, write_tree
from tests.support.grading import c_program, exercise, python, results_in, under
from tests.support.review import Review

pytestmark = pytest.mark.needs("sandbox")

TESTS = exercise("a + b", "t/ex1") | exercise("a * b", "t/ex2")
WORK = {
    "Ana/ex1.py": python("a - b"),
    "Ana/ex2.py": python("a * b"),
    "Bia/lista.pdf": "%PDF-1.4",
    "Bia/page.svg": "<svg onload='alert(1)'/>",
}


def graded(**options):
    return grade(**{"class_": "c", "tests": "t", "out": "o", "max_grade": 10} | options)


def grades(results=None):
    students = results.model_dump()["students"] if results else results_in(Path("o"))["students"]
    return {each["name"]: each["grade"] for each in students}


@pytest.fixture
def folder(tmp_path):
    write_tree(tmp_path, TESTS | under("c", WORK))
    assert grades(graded()) == {"Ana": 5, "Bia": None}


def test_a_saved_mark_survives_a_kill_a_regrading_and_another_scale(folder):
    with Review("o") as review:
        assert review.mark("Ana", "ex1", grade="6,5", comment="Só o sinal").status == 200
        assert review.mark("Bia", "", grade="3").status == 200
        review.process.kill()
    with Review("o"):
        pass
    assert grades() == {"Ana": 8.25, "Bia": 3}
    assert "ex1: the teacher gave 6.5: Só o sinal" in Path("o/feedback/Ana.txt").read_text()
    again = graded()
    assert (grades(again), again.changes) == ({"Ana": 8.25, "Bia": 3}, [])
    assert grades(graded(max_grade=100)) == {"Ana": 82.5, "Bia": 30}


def test_the_worksheet_and_the_gradebook_follow_and_lateness_still_counts(tmp_path):
    sheet = "Identifier,Full name,Status,Grade,Maximum Grade,Feedback comments\n"
    sheet += "Participant 1,Ana,Submitted for grading - 1 day 2 hours late,,10.00,\n"
    files = {"c/Ana_1_assignsubmission_file/ex1.py": python("a - b"), "w.csv": sheet}
    write_tree(tmp_path, TESTS | files | {"g.csv": "Nome;Lista\nAna;\n"})
    graded(worksheet="w.csv", gradebook="g.csv", column="Lista", late=10)
    Path("w.csv").unlink()

    def uploaded():
        assert not review.wait_for_reports()
        (row,) = csv.DictReader(Path("o/worksheet.csv").read_text("utf-8-sig").splitlines())
        return row["Grade"], Path("o/gradebook.csv").read_text().split()[1]

    with Review("o") as review:
        review.mark("Ana", "ex1", grade="10")
        assert uploaded() == ("4.00", "Ana;4,00")
        said = "ex1: 0 of 4 tests → 0; the teacher gave 10 / 10 → 100; less 20% for lateness → 80"
        assert said in Path("o/feedback/Ana.txt").read_text()
        assert "give a grade" in review.mark("Ana", "ex1", counts_lateness=False).json["error"]
        review.mark("Ana", "ex1", grade="10", counts_lateness=False)
        assert uploaded() == ("5.00", "Ana;5,00")

        Path("o/grades.csv").write_text("mine")
        assert review.mark("Ana", "ex1", grade="1").status == 200
        assert "grades.csv was edited" in review.wait_for_reports()
    assert Path("o/grades.csv").read_text() == "mine" and review.process.returncode == 2


def test_ctrl_c_is_the_usual_end(folder):
    with Review("o", may_fork=False) as review:
        review.process.send_signal(signal.SIGINT)
        assert review.process.wait() == 0


def test_no_page_overwrites_what_it_has_not_seen(folder):
    with Review("o") as review, Review("o") as other:
        assert review.mark("Ana", "ex1", version="", grade="6").status == 200
        late = other.mark("Ana", "ex1", version="", grade="2")
        assert (late.status, "changed elsewhere" in late.json["error"]) == (409, True)
        assert other.mark("Bia", "ex1", version="", grade="2").status == 200
        wrong = review.mark("Ana", "ex2", grade="11")
        assert wrong.json == {"error": "the grade '11' is not a number from 0 to 10"}
        graded()
        assert "graded again" in review.mark("Ana", "ex2", version="", grade="1").json["error"]
    assert grades() == {"Ana": 8, "Bia": None}


def test_a_mark_on_replaced_work_is_held_back_until_it_is_marked_again(folder, tmp_path):
    with Review("o") as review:
        review.mark("Ana", "ex1", grade="6")
        review.mark("Bia", "", grade="3")
    write_tree(tmp_path, {"c/Ana/ex1.py": python("a + b")})
    shutil.move("c/Bia", "Bia")
    assert grades(graded()) == {"Ana": None}
    with Review("o") as review:
        assert [each["kind"] for each in review.data["review"]["queue"]] == ["outdated"]
        review.mark("Ana", "ex1")
    shutil.move("Bia", "c/Bia")
    assert grades(graded()) == {"Ana": 10, "Bia": 3}

    shutil.copytree("t", "next week")
    with pytest.raises(UsageError, match=r"marks\.csv has marks made on other tests"):
        graded(tests="next week")
    assert grades(graded(tests="next week", adjust="o/marks.csv")) == {"Ana": 10, "Bia": 3}


def test_assistants_files_merge_and_the_teacher_has_the_last_word(folder):
    for name, student, given in (("rui", "Ana", "4"), ("eva", "Bia", "7"), ("leo", "Ana", "5")):
        shutil.copytree("o", name)
        with Review(name, "--as", name) as review:
            review.mark(student, "", grade=given)
    files = [f"{name}/marks-{name}.csv" for name in ("rui", "eva", "leo")]
    with pytest.raises(UsageError, match=r"marks-leo.csv, row 2: .* as .*marks-rui.csv, row 2"):
        graded(adjust=files)
    assert grades(graded(adjust=files[:2])) == {"Ana": 4, "Bia": 7}
    with Review("o") as review:
        review.mark("Ana", "", grade="9")
    with Review("o", "--as", "rui") as review:
        assert "already has another grade" in review.mark("Ana", "", grade="4").json["error"]
    results = graded(adjust="o/marks.csv")  # which must not replace what is remembered
    assert grades(results) == {"Ana": 9, "Bia": 7}
    assert "counts in place of: Ana" in results.inferences[-1].message


@pytest.mark.needs("gcc")
def test_a_copy_is_mended_or_run_on_another_exercise_under_the_gradings_own_options(tmp_path):
    broken = c_program('int a, b;\nscanf("%d %d", &a, &b)\nprintf("Soma: %d\\n", a + b);')
    work = {"c/Ana/ex1.c": broken, "c/Bia/ex1.py": python("a * b + (a == 9)")}
    write_tree(tmp_path, TESTS | work)
    graded(compare="relaxed")
    shutil.move("t", "moved")
    with Review("o") as review:
        assert "start again with --tests" in review.run("Ana", 0, "ex1.c")["error"]
    with Review("o", "--tests", "moved") as review:
        assert review.run("Ana", 0, "ex1.c")["mend"]["score"] == 0
        mend = review.run("Ana", 0, "ex1.c", broken.replace("&b)", "&b);"))["mend"]
        review.mark("Ana", "ex1", grade="8", mend=mend)
        moved = review.run("Bia", 1, "ex1.py")["mend"]
        assert moved == {"file": "ex1.py", "score": 75, "diff": ""}
        review.mark("Bia", "ex2", grade="7.5", mend=moved)
    said = Path("o/feedback/Ana.txt").read_text()
    assert "With this change by the teacher, ex1.c scores 100 / 100" in said
    assert '    -scanf("%d %d", &a, &b)\n    +scanf("%d %d", &a, &b);\n' in said
    assert (
        "ran ex1.py for this exercise, and it scores 75" in Path("o/feedback/Bia.txt").read_text()
    )
    assert "0; as the teacher ran it → 100; less a deduction of 20 → 80" in said
    assert Path("c/Ana/ex1.c").read_text() == broken
    write_tree(tmp_path, {"c/Bia/ex1.py": python("0")})
    assert grades(graded(compare="relaxed", tests="moved", adjust="o/marks.csv"))["Bia"] is None


def test_a_teachers_own_sheet_is_no_file_of_marks(folder):
    Path("o/marks.csv").write_text("student,grade\nAna,1\n")
    assert grades(graded())["Ana"] == 5
    assert "was not written by review" in pipeline("review", "o", status=2).stderr


def test_a_comment_on_a_line_settles_nothing(folder, tmp_path):
    write_tree(tmp_path, {"a.csv": "student,exercise,grade\nAna,ex1,8\n"})
    graded(adjust="a.csv")
    write_tree(tmp_path, {"c/Ana/ex1.py": python("a")})
    graded()
    with Review("o") as review:
        line = {"file": "ex1.py", "line": 2, "comment": "?"}
        assert review.mark("Ana", "ex1", lines=[line], has_only_lines=True).json["seen"] == []
    assert grades()["Ana"] is None


def test_only_its_own_page_is_served_and_only_the_classs_files(folder):
    with Review("o", may_fork=False) as review:
        open_ones = psutil.Process(review.process.pid).net_connections()
        assert [each.laddr.ip for each in open_ones if each.status == "LISTEN"] == ["127.0.0.1"]
        refused = [
            review.ask("/", token=""),
            review.ask("/files/1/0", token="é"),
            review.ask("/", headers={"Host": f"example.org:{review.port}"}),
            review.ask("/marks", {"changes": []}, {"Origin": "http://example.org"}),
            review.ask("/state", headers={"Origin": "null"}),
        ]
        assert [each.status for each in refused] == [403] * 5
        outside = ["/files/1/2", "/files/2/0", "/files/1/../../results.json", "/static/x"]
        assert [review.ask(each).status for each in outside] == [404] * 4
        asked = {"student": 0, "exercise": 0, "file": 0}
        assert [review.ask("/run", asked | {key: 2}).status for key in asked] == [404] * 3
        svg = review.ask("/files/1/1")
        assert svg.getheader("Content-Type") == "application/octet-stream"
        assert svg.getheader("Content-Disposition") == "attachment"
        assert review.ask("/files/1/1/preview").json["shown"] == WORK["Bia/page.svg"]
        assert review.ask("/files/1/0/preview").json == {"type": "application/pdf"}
        assert review.ask("/marks", {"changes": [{"student": -1}]}).status == 400


def test_what_cannot_be_served_is_said(folder):
    assert "run `pipeline grade` into it first" in pipeline("review", "t", status=2).stderr
    assert "--as takes a short name" in pipeline("review", "o", "--as", "../x", status=2).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        said = pipeline("review", "o", "--port", port, status=2).stderr
    assert f"port {port} cannot be used" in said
