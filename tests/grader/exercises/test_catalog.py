"""What the problems folder holds, and what a name refers to. Nothing is run."""

import os
from pathlib import Path
from unicodedata import normalize

import pytest

from pipeline import Rejected, UsageError
from pipeline.grader.exercises.discovery import problems_folder
from pipeline.grader.exercises.discovery.choosing import choose_exercises
from pipeline.grader.exercises.discovery.votes import Voters
from pipeline.grader.service.exercise_cache import ExerciseCache
from pipeline.reading.source import Source
from pipeline.settings import load_settings
from pipeline.wiring import Wiring
from tests.support.command import write_tree
from tests.support.matching import matching_of


def files_for(layout, top="problems"):
    """A word that ends in / is a folder with one test. Any other is an empty file."""
    files = {}
    for word in layout.split():
        own = {f"{word}1.in": "1", f"{word}1.out": "1"} if word.endswith("/") else {word: ""}
        files |= {f"{top}/{name}": text for name, text in own.items()}
    return files


def catalog_of(layout):
    write_tree(Path.cwd(), files_for(layout))
    return Wiring(load_settings()).catalog()


def paths(entries):
    return " ".join(each.full_name for each in entries)


@pytest.mark.parametrize(
    ("layout", "exercises"),
    [
        ("ex1/ soma/", "ex1 soma"),
        ("lista1/ex1/", "lista1/ex1"),
        ("lista1/soma/ lista1/soma/solution.py", "lista1/soma"),
        ("lista1/ex1/testes/", "lista1/ex1"),
        ("lista1/ex1/solution.py lista1/ex2/solution.py", "lista1/ex1 lista1/ex2"),
        ("ex1/ ex1/solutions/solution.py", "ex1"),
        ("ex1/A/", "ex1"),
        ("lab1/publicos/", "lab1"),
        ("soma/pequenos/ soma/grandes/", "soma"),
        ("curso/lista1/ex1/ curso/lista1/ex2/", "curso/lista1/ex1 curso/lista1/ex2"),
        ("curso/lista1/ex1/ curso/lista2/ex1/", "curso/lista1/ex1 curso/lista2/ex1"),
        ("curso/ex9/ curso/prova/A/ curso/prova/B/", "curso/ex9 curso/prova/A curso/prova/B"),
        ("ano/x/l1/ex1/ ano/x/l2/ex2/ ano/y/ex3/", "ano/x/l1/ex1 ano/x/l2/ex2 ano/y/ex3"),
        ("lista/ex1/A/ lista/ex1/B/ lista/soma/A/ lista/soma/B/", "lista/ex1 lista/soma"),
        ("prova/A/vpl_evaluate.cases prova/B/vpl_evaluate.cases", "prova/A prova/B"),
        ("curso/vetores/ex1/ curso/matrizes/q2/", "curso/matrizes/q2 curso/vetores/ex1"),
        ("soma/A/ produto/p1/", "produto soma"),
        ("lista/ex1/ lista/produto/p1/ lista/produto/task2/", "lista/ex1 lista/produto"),
        ("l/sample/ l/grandes/p1/", "l"),
        ("l/input/ex1/1 l/output/ex1/1 l/input/ex2/1 l/output/ex2/1", "l/ex1 l/ex2"),
        ("l/ex1/ l/ex2/ l/solucoes/ex1/solution.py l/solucoes/ex2/solution.py", "l/ex1 l/ex2"),
        ("ex1/ solucoes/ex1/solution.py solucoes/ex2/solution.py", "ex1"),
        ("ex1/ solucoes/ex1/solution.py", "ex1"),
        ("notas/a.txt _velho/ex1/ loteria/", ""),
    ],
)
def test_the_exercises_of_a_problems_folder(layout, exercises):
    assert paths(catalog_of(layout).exercises) == exercises


TWO_LISTS = "lista1/ex1/ lista1/ex2/ lista2/ex1/ lista2/ex3/"
WITH_OLD = "l/ex1/ l/ex2/ l/antigos/ex1/ l/antigos/ex3/"


@pytest.mark.parametrize(
    ("layout", "name", "expected"),
    [
        (TWO_LISTS, "Ex 02", "lista1/ex2"),
        (TWO_LISTS, "lista2/ex1", "lista2/ex1"),
        (TWO_LISTS, "lista1", "lista1/ex1 lista1/ex2"),
        (f"{TWO_LISTS} ex1/", "ex1", "ex1"),
        ("curso/lista1/ex1/ curso/lista2/ex1/", "lista2", "curso/lista2/ex1"),
        ("curso/lista1/ex1/ curso/lista2/ex1/", "lista2/ex1", "curso/lista2/ex1"),
        ("lista1/loteria/ lista1/ex1/", "loteria", "loteria"),
        (WITH_OLD, "ex1", "l/ex1"),
        (WITH_OLD, "antigos/ex1", "l/antigos/ex1"),
        (WITH_OLD, "l", "l/ex1 l/ex2 l/antigos/ex3"),
    ],
)
def test_what_a_name_chooses(layout, name, expected):
    chosen = choose_exercises(None, name, Voters("", [], []), catalog_of(layout))
    assert " ".join("/".join(each.path) for each in chosen.exercises) == expected


@pytest.mark.parametrize(
    ("layout", "path", "expected"),
    [
        (TWO_LISTS, "ex3_01.txt", "lista2/ex3"),
        (TWO_LISTS, "lista2/ex1_01.txt", "lista2/ex1"),
        (TWO_LISTS, "lista1_ex1.txt", "lista1/ex1"),
        (f"{TWO_LISTS} ex1/", "ex1_01.txt", "ex1"),
        (f"{TWO_LISTS} ex1/", "lista2/ex1_01.txt", "lista2/ex1"),
        (WITH_OLD, "ex1_01.txt", "l/ex1"),
        (WITH_OLD, "antigos/ex1_01.txt", "l/antigos/ex1"),
        (TWO_LISTS, "loteria_ex2.txt", "loteria"),
        (TWO_LISTS, "loteria/ex2.txt", "loteria"),
        ("soma/ soma_vetor/", "soma_vetor_1.txt", "soma_vetor"),
    ],
)
def test_what_an_input_is_for(layout, path, expected):
    found = catalog_of(layout).of_file(path, Source(b""))
    assert getattr(found, "full_name", found.name) == expected


def test_a_name_that_two_lists_share_is_said_and_neither_is_picked():
    catalog, said = catalog_of(TWO_LISTS), "ex1 could be lista1/ex1 or lista2/ex1"
    with pytest.raises(UsageError, match=said):
        catalog.named("ex1")
    with pytest.raises(Rejected, match=said):
        catalog.of_file("ex1_01.txt", Source(b""))
    with pytest.raises(UsageError, match=said):
        choose_exercises(None, None, Voters("inbox", [], [], is_lab=True), catalog)
    with pytest.raises(UsageError, match="ex1 could be t/lista1/ex1 or t/lista2/ex1"):
        matching_of(files_for(TWO_LISTS, "t") | {"c/ana/ex1.py": "print()"})


def test_an_exercise_that_is_left_out_for_its_name_is_said():
    chosen = choose_exercises(None, "l", Voters("", [], []), catalog_of(WITH_OLD))
    assert [each.text.partition(",")[0] for each in chosen.inferences] == [
        "l/antigos/ex1 was not graded"
    ]


def test_a_test_set_may_hold_lists_and_their_settings_are_inherited():
    files = files_for("lista1/ex1/ lista1/ex2/ lista2/ex3/", "t") | {
        "t/exercise.toml": "time_limit = 5\nmemory_limit = 64",
        "t/lista1/exercise.toml": "time_limit = 7",
        "c/ana/ex1.py": "print()",
    }
    found = matching_of(files).assignment.exercises
    assert [(each.name, each.limits.time_limit, each.limits.memory_limit) for each in found] == [
        ("ex1", 7, 64),
        ("ex2", 7, 64),
        ("ex3", 5, 64),
    ]


def test_a_class_can_name_a_member_of_a_list():
    files = files_for(TWO_LISTS) | {"c/ana/ex3.py": "print()", "c/bia/ex3.py": "print()"}
    assert [each.name for each in matching_of(files, tests=None).assignment.exercises] == ["ex3"]


def test_a_folder_is_read_again_only_when_a_name_or_a_setting_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(problems_folder, "_SETTLED_NS", -(10**9))
    write_tree(tmp_path, files_for("lista1/ex1/ lista1/ex2/ soma/ soma/exercise.toml"))
    wiring = Wiring(load_settings())
    before = wiring.catalog()
    assert wiring.catalog().entries == before.entries
    os.rename("problems/lista1/ex2", "problems/lista1/ex3")
    after = wiring.catalog()
    assert paths(after.exercises) == "lista1/ex1 lista1/ex3 soma"
    assert after.named("soma") is before.named("soma")
    write_tree(tmp_path, {"problems/soma/exercise.toml": 'aliases = ["mais"]'})
    assert wiring.catalog().named("mais").name == "soma"


def test_a_prepared_exercise_is_kept_until_a_file_or_a_folder_of_it_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(problems_folder, "_SETTLED_NS", -(10**9))
    name = normalize("NFD", "exercício1")  # as a Mac writes it
    write_tree(tmp_path, files_for(f"lista1/{name}/ lista1/{name}/extra/ lista1/ex2/"))
    folder, wiring = tmp_path / "problems/lista1" / name, Wiring(load_settings(workers=1))
    cache = ExerciseCache(wiring.grading_context(wiring.catalog()))

    def prepared():
        context = cache.context_for(wiring.catalog())
        return cache.exercises(context.catalog.named("exercicio1").content.exercises, context)[0]

    assert prepared() is prepared() and not prepared().hidden
    (folder / "extra").rename(folder / "secret")
    assert prepared().hidden == {"exercício1/secret/1"}
    write_tree(folder, {"2.in": "2"})
    (folder / "2.out").symlink_to(tmp_path / "later")
    assert len(prepared().tests) == 2
    write_tree(tmp_path, {"later": "2"})
    assert len(prepared().tests) == 3
