import pytest

from pipeline.grader.exercises.fitting import NameMatch, fits_of
from pipeline.grader.exercises.spec import ExerciseSpec
from pipeline.problems.catalog import Catalog
from pipeline.problems.registry import Registry

CATALOG = Catalog(Registry())
NUMBERED, WORDS, LETTERS = "ex1 ex2 ex10", "soma soma_vetor Números_primos", "A B C"


def fitting(path, names, label=""):
    """What the path says, for each exercise of which it says anything good."""
    exercises = [ExerciseSpec(name) for name in names.split()]
    fits = fits_of(path, label, exercises, CATALOG)
    if set(fits.values()) == {NameMatch.FOREIGN}:
        return "foreign"
    return " ".join(f"{e.name}:{m.name}" for e, m in fits.items() if m > NameMatch.SAYS_NOTHING)


@pytest.mark.parametrize(
    ("names", "paths", "said"),
    [
        (NUMBERED, "ex1.c|Ex 1.C|EX_01.c|ex1.c.txt|ex1 (2).c|ex1-1.c|ex1/main.c", "ex1:EXACT"),
        (NUMBERED, "ex2/ex1.c|ex1/q2.c|lista2/ex1/src/a.c|ex1.tar.gz", "ex1:EXACT"),
        (NUMBERED, "lista1_ex2_final.c|q2.c|02.c|Exercício 2/main.c|Questao2.java", "ex2:PARTIAL"),
        (NUMBERED, "L1Q2.c|ex2_v1.c|ex2b.c|ana_2026_ex2.py|q1/q2.c", "ex2:PARTIAL"),
        (NUMBERED, "ex10_novo.c|q10.c", "ex10:PARTIAL"),
        (NUMBERED, "ex1_ex2.c", "ex1:PARTIAL ex2:PARTIAL"),
        (NUMBERED, "main2.c|2_soma.c|soma (2).c", "ex2:STRAY_NUMBER"),
        (NUMBERED, "main.c|lista1.c|v2.c|lab2/soma.c|Ana P. S.c|L1.c", ""),
        (NUMBERED, "ex7.c|loteria.c|LoteriaAna.java", "foreign"),
        (WORDS, "numerosprimos.py|NumerosPrimos.java|números-primos.c", "Números_primos:EXACT"),
        (WORDS, "soma_vetor_final.c|MinhaSomaVetor.java", "soma_vetor:PARTIAL"),
        (WORDS, "soma2.c|ana_soma.c", "soma:PARTIAL"),
        (WORDS, "somar.c|ex1.c|primos.c", ""),
        (LETTERS, "a.c|A/main.c", "A:EXACT"),
        (LETTERS, "problemaB.c|ex_b.py", "B:PARTIAL"),
        (LETTERS, "main.c|soma.c.txt", ""),
        ("ex1a ex1b ex1_1 ex11", "q1b.c", "ex1b:PARTIAL"),
        ("ex1a ex1b ex1_1 ex11", "ex1.1.c", "ex1_1:EXACT"),
    ],
)
def test_what_a_path_says(names, paths, said):
    assert {path: fitting(path, names) for path in paths.split("|")} == dict.fromkeys(
        paths.split("|"), said
    )


def test_the_path_above_a_students_files_counts_only_where_theirs_is_silent():
    assert fitting("main.c", NUMBERED, label="/home/ex2/ana") == "ex2:EXACT"
    assert fitting("q1.c", NUMBERED, label="/home/ex2/ana") == "ex1:PARTIAL"
    assert fitting("main.c", LETTERS, label="/home/a/ana") == ""
