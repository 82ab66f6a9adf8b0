import pytest

from pipeline import UsageError, grade
from tests.support.command import write_tree
from tests.support.grading import tarred, verdicts, zipped

TESTS = {"t/1.in": "1", "t/1.out": "2"}
ANSWER = {"1.out": "2"}
BALLAST = bytes(700 << 10)


@pytest.fixture(autouse=True)
def small_limits(tmp_path):
    write_tree(
        tmp_path, TESTS | {"pipeline.toml": 'max_archive_size="1MiB"\nmax_archive_entries=20'}
    )


def test_each_student_has_the_limits_anew_and_a_students_archives_share_them(tmp_path):
    heavy = zipped(ANSWER | {"a.bin": BALLAST})
    work = {"ana.zip": heavy, "bia.zip": heavy, "caio/a.zip": zipped({"a": BALLAST})}
    write_tree(tmp_path, {"c.zip": zipped(work | {"caio/b.zip": heavy})})
    results = grade(class_="c.zip", tests="t")
    assert verdicts(results) == {"ana": "AC", "bia": "AC", "caio": "NO"}
    assert "b.zip: it unpacks to more than 1 MiB" in results.submissions[2].review


def test_a_class_above_its_total_gets_no_grade_at_all(tmp_path, monkeypatch):
    monkeypatch.setenv("PIPELINE_MAX_CLASS_SIZE", "1MiB")
    heavy = zipped(ANSWER | {"a.bin": BALLAST})
    write_tree(tmp_path, {"c/ana.zip": heavy, "c/bia.zip": heavy})
    with pytest.raises(UsageError, match="max_class_size"):
        grade(class_="c", tests="t", out="out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize(
    "folder", ["venv", "node_modules", ".git", "build", "p/bin/Debug", "target"]
)
def test_what_tools_leave_costs_nothing(tmp_path, folder, pack):
    clutter = {f"{folder}/{n}/x.dat": bytes(50 << 10) for n in range(30)}
    write_tree(tmp_path, {"c/ana.zip": pack(clutter | ANSWER)})
    assert verdicts(grade(class_="c", tests="t")) == {"ana": "AC"}


def test_work_in_a_build_folder_is_kept(tmp_path):
    write_tree(tmp_path, {"c/ana.zip": zipped({"bin/1.out": "2"}), "c/bia/build/1.out": "2"})
    assert verdicts(grade(class_="c", tests="t")) == {"ana": "AC", "bia": "AC"}


def test_an_archive_replaces_no_file_of_the_folder_beside_it(tmp_path):
    write_tree(
        tmp_path, {"c/ana/w/1.out": "2", "c/ana/w.zip": zipped({"1.out": "3"}), "c/bia/a": ""}
    )
    results = grade(class_="c", tests="t")
    assert verdicts(results)["ana"] == "AC"


def test_a_teachers_links_are_followed_and_a_students_are_not(tmp_path):
    tests = tarred({"t/1.in": "1", "t/1.out": "2", "t/2.in": ""}, [("t/2.out", "1.out")])
    links = [("bia/1.out", "../ana/1.out")]
    write_tree(
        tmp_path, {"t.tgz": tests, "c.tgz": tarred({"ana/1.out": "2", "ana/2.out": "2"}, links)}
    )
    ana, bia = grade(class_="c.tgz", tests="t.tgz").submissions
    assert (ana.score, len(ana.tests), bia.score, bool(bia.review)) == (100, 2, None, True)


def test_hidden_files_count_against_their_owner_and_not_the_class(tmp_path):
    litter = zipped({f".{number}": "" for number in range(30)})
    write_tree(tmp_path, {"c/ana.zip": zipped(ANSWER), "c/bia.zip": litter})
    ana, bia = grade(class_="c", tests="t").submissions
    assert ana.verdict == "AC" and "more than 20 entries" in bia.review
