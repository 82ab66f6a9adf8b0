import json
import zipfile
from pathlib import Path

import pytest

from pipeline import UsageError, grade
from pipeline.grader.insights.earlier import programs_by_exercise, read_earlier
from pipeline.grader.programs.sources import MOST_SOURCES
from tests.support.command import write_tree
from tests.support.matching import grading_context, matching_of

LIST = {f"t/{each}/1.{kind}": "1\n" for each in ("ex1", "ex2") for kind in ("in", "out")}
SECRET = "so_no_ano_passado = 0\n"
COPIED = "# escreve de volta o que acabou de ler, sem mudar nem uma letra\nprint(input())\n"


def programs(*names):
    return {name: f"print({at})\n" for at, name in enumerate(names)}


def placed(*paths):
    """Return the names of the earlier programs for ex1 and for ex2, and the warnings."""
    exercises = matching_of(LIST | programs("c/ana/ex1.py")).assignment.exercises
    warnings = []
    with grading_context().with_scratch() as context:
        earlier = read_earlier(list(map(Path, paths)), [], None, context, warnings.append)
        found = programs_by_exercise(earlier, exercises, context)
    return *(sorted(each.name for each in own) for own in found.values()), warnings


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("old/ana/ex1.py", "old/bia/Exercicio 2.py"),
        ("old/ex1.py", "old/ex2.py"),
        ("old/ex1/ana.py", "old/ex2/bia.py"),
        ("old/ana_ex1.py", "old/bia_ex2.py"),
        ("old/2024/ana/ex1/main.py", "old/2025/bia/ex2/main.py"),
    ],
)
def test_each_earlier_file_is_compared_under_its_own_exercise(first, second):
    write_tree(Path.cwd(), programs(first, second))
    (one,), (other,), _ = placed("old")
    assert one.endswith(Path(first).name) and other.endswith(Path(second).name)


def test_a_download_names_its_students_and_a_file_named_for_no_exercise_is_for_all():
    write_tree(Path.cwd(), {"web.py": "print(9)\n", "ex2/main.py": "print(8)\n"})
    with zipfile.ZipFile("2025.zip", "w") as archive:
        archive.writestr("Ana Lima_1_assignsubmission_file_/ex1.py", "print(1)\n")
        archive.writestr("Bia Reis_2_assignsubmission_file_/ex2.py", "print(2)\n")
        archive.writestr("Bia Reis_2_assignsubmission_file_/broken.zip", "PK\3\4")
    first, second, (warning,) = placed("2025.zip", "web.py", "ex2/main.py")
    assert first == ["2025.zip/Ana Lima/ex1.py", "web.py"]
    assert second == ["2025.zip/Bia Reis/ex2.py", "main.py", "web.py"]
    assert "2025.zip/Bia Reis is not all compared" in warning


def test_another_lists_exercise_is_compared_only_if_nothing_beside_it_is_for_this_list():
    write_tree(Path.cwd(), programs("old/ex1.py", "old/ex7.py", "other/ex8.py"))
    assert placed("old", "other") == (["old/ex1.py", "other/ex8.py"], ["other/ex8.py"], [])


def test_more_sources_than_one_person_may_have_are_all_read():
    names = [f"old/ex{1 + at % 2}/v{at}/main.py" for at in range(MOST_SOURCES + 2)]
    write_tree(Path.cwd(), programs(*names))
    first, second, warnings = placed("old")
    assert (len(first), len(second), warnings) == (251, 251, [])


@pytest.mark.parametrize(
    ("path", "said"),
    [
        ("nowhere", "no such file or folder"),
        ("notes", "holds no program to compare with"),
        ("notes/a.pdf", "holds no program to compare with"),
        ("empty.py", "holds no program to compare with"),
        ("c", "among the work to be graded"),
        ("c/ana", "among the work to be graded"),
    ],
)
def test_a_path_with_nothing_to_compare_with_is_refused(path, said):
    write_tree(
        Path.cwd(), LIST | programs("c/ana/ex1.py") | {"notes/a.pdf": "%PDF-1.4", "empty.py": ""}
    )
    with pytest.raises(UsageError, match=f"{path}.* {said}"):
        grade(class_="c", tests="t", similarity_with=path)


def test_earlier_work_is_not_graded_and_only_the_teachers_reports_show_it():
    work = {
        "c/ana/ex2.py": COPIED,
        "c/bia/ex2.py": "print(1)\n",
        "old/caio/ex2.py": SECRET + COPIED,
    }
    write_tree(Path.cwd(), LIST | work)
    results = grade(class_="c", tests="t", out="out", similarity_with=".")
    assert [each.name for each in results.students] == ["ana", "bia"]
    (pair,) = results.similar
    assert (pair.problem, pair.names[0]) == ("ex2", "ana")
    assert pair.names[1].endswith("caio/ex2.py")
    assert json.loads(Path("out/results.json").read_text())["similar"][0]["earlier"]["sources"]

    files = [each for each in Path("out").rglob("*") if each.is_file()]
    showing = {each.name for each in files if b"ano_passado" in each.read_bytes()}
    assert showing == {"report.html", "results.json", "grading.json"}
    with zipfile.ZipFile("out/feedback.zip") as feedback:
        letters = b"".join(map(feedback.read, feedback.namelist()))
    assert letters and b"ano_passado" not in letters and b"caio" not in letters
