"""What a teacher drops in the inbox, taken by `pipeline run`."""

from tests.releases.samples import (
    ADDS,
    CHECKER,
    LOTERIA,
    LOTERIA_C,
    LOTERIA_TESTS,
    MULTIPLIES,
    NEARLY_ADDS,
    PDF,
    PROBLEM_PY,
    SUMS,
    TERRAFORMACAO,
    TWO_EXERCISES,
    WRONG_LOTERIA_C,
)
from tests.releases.scenarios.packages import ICPC, VPL
from tests.releases.trees import tarred, under, zipped

PROBLEMS = under("problems", TWO_EXERCISES | {"ex1/solution.py": ADDS, "soma.py": PROBLEM_PY})
MOODLE = {
    "Ana_1_assignsubmission_file/main.py": ADDS,
    "Bia_2_assignsubmission_file/main.py": NEARLY_ADDS,
}
ANSWERS = {"ana/1.out": "1 3\n", "ana/2.out": "1\n", "bia/1.out": "1 3\n"}
ARCHIVES = {
    "loteria_keys.zip": zipped(LOTERIA_TESTS | {"2.out": "1\n"}),
    "loteria.tar": tarred(under("casos", LOTERIA_TESTS)),
    "loteria_inputs.zip": zipped({"1.in": LOTERIA, "2.in": LOTERIA}),
    "keys.zip": zipped(SUMS),
    "ex1_keys.zip": zipped(SUMS | {"2.out": "15\n"}),
    "loteria_answers.zip": zipped(ANSWERS | under("tests", LOTERIA_TESTS)),
    "ex1_turma.zip": zipped(MOODLE),
    "com_testes.zip": zipped(MOODLE | under("testes", SUMS | under("hidden", SUMS))),
    "ex1_ana.zip": zipped({"main.py": ADDS}),
    "pacote.zip": zipped(ICPC),
    "ex2.py": MULTIPLIES,
    "ex1_03.txt": "4 5\n",
}


def drop_inputs_and_answers(scratch):
    scratch.write(PROBLEMS)
    inputs = {
        "loteria_01.txt": LOTERIA,
        "loteria_01.sol": "1 3\n2 3\n",
        "semana 3/Terraformação.IN": TERRAFORMACAO.encode("utf-16"),
        "semana 3/tenta.in": "3 1 1 2\n0\n",
        "semana 3/tenta.sol": "1\n",
        "figurinhas/input/A_1": "2 2 1\n0\n",
        "figurinhas/output/A_1": "1 2 2 1\n",
        "loteria_sozinha.sol": "1\n",
        "loteria_vazia.txt": "",
        "lotria.txt": LOTERIA,
        "soma_1.txt": "4 5\n",
        "soma_2.txt": "4 50\n",
        "enunciado.pdf": PDF,
        "loteria.txt.part": "1",
        ".escondido/loteria.txt": LOTERIA,
    }
    scratch.drop("first", inputs)
    scratch.drop("again", {"loteria_01.txt": "1 1 3\n2\n0 0 0\n", "soma_2.txt": "4 15\n"})
    scratch.drop("namesakes", {"soma_1.in": "1 1\n", "loteria_01.sol": "1 3\n"}, lang="pt")


def drop_archives_without_programs(scratch):
    scratch.write(PROBLEMS)
    scratch.drop("dropped", ARCHIVES)


def drop_archives_with_programs(scratch):
    scratch.write(PROBLEMS)
    scratch.drop("dropped", ARCHIVES, "--run-programs")


def drop_classes_in_odd_layouts(scratch):
    scratch.write(PROBLEMS)
    by_hand = {"ana/ex1.py": ADDS, "ana/ex2.py": MULTIPLIES, "bia/ex2.py": ADDS}
    archives = {
        "turma.zip": zipped(under("Turma B", by_hand)),
        "com_lista.zip": zipped(by_hand | under("tests", TWO_EXERCISES)),
        "soltos.zip": zipped({"ana.py": ADDS, "bia.py": MULTIPLIES} | SUMS),
        "casos.zip": zipped(
            MOODLE | under("casos", SUMS | {"checker.py": CHECKER, "exercise.toml": ""})
        ),
        "vpl.zip": zipped(MOODLE | under("tests", VPL)),
        "loteria_turma.zip": zipped(
            {"ana.c": LOTERIA_C, "bia.c": WRONG_LOTERIA_C} | under("data", LOTERIA_TESTS)
        ),
        "sem_nome.zip": zipped(MOODLE),
        "papel.zip": zipped({"Ana_1_assignsubmission_file/a.pdf": PDF} | under("tests", SUMS)),
    }
    scratch.drop("dropped", archives, "--run-programs", shrink_time=0)


def drop_one_students_work(scratch):
    scratch.write(PROBLEMS)
    own_rules = under("tests", {"1.in": "1 1\n", "1.out": "1\n"}) | {
        "exercise.toml": "weight = 9\n"
    }
    work = {
        "loteria_ana.c": LOTERIA_C,
        "soma_bia.py": NEARLY_ADDS,
        "main.py": ADDS,
        "caio.zip": zipped({"lista/ex1.py": ADDS, "lista/ex2.py": ADDS}),
        "ex1_davi.zip": zipped({"solution.py": MULTIPLIES} | own_rules),
        "eva.zip": zipped({"main.py": ADDS} | under("tests", SUMS)),
    }
    scratch.drop("dropped", work, "--run-programs")


def drop_bad_archives(scratch):
    many = {f"{number}.in": LOTERIA for number in range(30)}
    archives = {
        "loteria_cortado.zip": zipped(LOTERIA_TESTS)[:60],
        "loteria_vazio.zip": zipped({}),
        "loteria_texto.zip": "This is not a zip.\n",
        "loteria_papel.zip": zipped({"enunciado.pdf": PDF}),
        "loteria_fora.zip": zipped(LOTERIA_TESTS | {"../3.in": LOTERIA}),
        "loteria_muitos.zip": zipped(many),
        "regras.zip": zipped(MOODLE | under("tests", SUMS | {"exercise.toml": "wieght = 1\n"})),
    }
    scratch.drop("dropped", archives, "--run-programs", max_archive_entries=20)
