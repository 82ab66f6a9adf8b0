"""Whatever the layout of the exercises and of the drops, the gradebook says what the lab said."""

import json
from itertools import zip_longest
from random import Random

import pytest

from pipeline import grade
from tests.support.command import pipeline, write_tree
from tests.support.grading import c_program, exercise, python, scores, zipped

pytestmark = pytest.mark.needs("sandbox", "gcc")

OPERATIONS = {"ex1": "a + b", "ex2": "a * b"}
PARTS = {"ex1": "contas", "ex2": "vezes"}
PROBLEMS = {
    "flat": {"ex1": "ex1", "ex2": "ex2"},
    "a list": {"ex1": "lista1/ex1", "ex2": "lista1/ex2"},
    "a list of one": {"ex1": "lista1/ex1"},
    "lists in a list": {"ex1": "curso/lista1/ex1", "ex2": "curso/lista2/ex2/testes"},
}
NAMES = ["ex{}", "Questão {}", "q{}_final", "ex{}/main", "semana/Exercicio 0{}/programa"]
STUDENTS = 7


def program(random, name):
    """Return the files of a right or a wrong program, in one of the ways that students write it."""
    expression = random.choice([OPERATIONS[name], OPERATIONS[name], "a - b - 100"])
    entry, part = random.choice(NAMES).format(name[-1]), PARTS[name]
    beside = "/".join([*entry.split("/")[:-1], part])
    calling = c_program('int a, b; scanf("%d %d", &a, &b); printf("%d\\n", ' + part + "(a, b));")
    function = f"int {part}(int a, int b) {{ return {expression}; }}\n"
    return random.choice(
        [
            {f"{entry}.py": python(expression)},
            {
                f"{entry}.py": f"from {part} import f\n" + python("f(a, b)"),
                f"{beside}.py": f"def f(a, b):\n    return {expression}\n",
            },
            {f"{entry}.c": f'#include "{part}.h"\n{calling}', f"{beside}.h": function},
            {f"{entry}.c": f"int {part}(int, int);\n{calling}", f"{beside}.c": function},
        ]
    )


def drops(random, exercises):
    """Return what one student drops, in rounds. The files of one round arrive together."""
    programs = [program(random, name) for name in exercises if random.random() < 0.85]
    everything = {name: text for each in programs for name, text in each.items()}
    loose = [{name: text} for name, text in everything.items()]
    random.shuffle(loose)
    ways = [
        [everything],
        [dict(pair for each in loose[at::2] for pair in each.items()) for at in (0, 1)],
        [{"entrega.zip": zipped(everything)}] if everything else [],
        [{f"parte_{'ab'[at] * 2}.zip": zipped(each)} for at, each in enumerate(programs)],
    ]
    return random.choice(ways)


def live_scores(outbox):
    """Return the score that each student was last told for each exercise."""
    records = {path: json.loads(path.read_text()) for path in outbox.glob("[!_.]*/**/*.json")}
    graded = {path: each for path, each in records.items() if each.get("status") == "graded"}
    told = {}
    for path in sorted(graded, key=lambda each: graded[each]["finished_at"]):
        student = path.relative_to(outbox).parts[0]
        for each in records[path.with_suffix("") / "results.json"]["submissions"]:
            told[student, each["problem"]] = each["score"]
    return told


@pytest.mark.parametrize("layout", PROBLEMS)
def test_the_gradebook_agrees_with_the_last_feedback(tmp_path, layout, seed=1):
    random, folders = Random(f"{layout} {seed}"), PROBLEMS[layout]
    for name, folder in folders.items():
        write_tree(tmp_path, exercise(OPERATIONS[name], f"problems/{folder}"))
    students = {f"aluno {letter}": drops(random, folders) for letter in "abcdefghij"[:STUDENTS]}
    for round_ in zip_longest(*students.values(), fillvalue={}):
        for student, files in zip(students, round_, strict=True):
            write_tree(tmp_path / "inbox" / student, files)
        pipeline("run", "--run-programs", settle=0, status=None)

    told = live_scores(tmp_path / "outbox")
    graded = {(each.name, each.problem): each.score for each in grade(dropped=True).submissions}
    assert 100 in told.values()
    assert {key: graded[key] for key in told} == told
    assert not any(graded[key] for key in graded.keys() - told.keys())


CALLS_UTIL = "from util import f\n" + python("f(a, b)")
ADDS, MULTIPLIES = python("a + b"), python("a * b")
ADDING, MULTIPLYING = (f"def f(a, b):\n    return {each}\n" for each in OPERATIONS.values())
HISTORIES = {
    "part replaced": ([("ex1.py", CALLS_UTIL), ("util.py", ADDING), ("util.py", "")], [0, 0]),
    "names used again": (
        [
            ("util.py", ADDING),
            ("main.py", CALLS_UTIL),
            ("util.py", MULTIPLYING),
            ("main.py", CALLS_UTIL + "\n"),
        ],
        [100, 100],
    ),
    "right program kept": (
        [("ex1.py", ADDS), ("main.py", CALLS_UTIL), ("util.py", ADDING), ("main.py", MULTIPLIES)],
        [100, 100],
    ),
    "part comes last": (
        [("ex1.py", MULTIPLIES), ("main.py", CALLS_UTIL), ("util.py", ADDING)],
        [100, 0],
    ),
    "makefile": ([("Makefile", "all:"), ("ex1.py", ADDS), ("ex2.py", MULTIPLIES)], [100, 100]),
    "odd name": ([("ex1.py", ADDS), ("problem.py", MULTIPLIES)], [100, 100]),
}


def test_they_agree_after_parts_and_names_are_dropped_again(tmp_path, site):
    for name, expression in OPERATIONS.items():
        write_tree(tmp_path, exercise(expression, f"problems/{name}"))
    for round_ in zip_longest(*(drops for drops, _ in HISTORIES.values())):
        for student, drop in zip(HISTORIES, round_, strict=True):
            if drop:
                site.drop(f"{student}/{drop[0]}", drop[1] or "x = 1")
        pipeline("run", "--run-programs", settle=0, status=None)

    results = grade(dropped=True)
    found = {name: [score or 0 for score in scores(results, name)] for name in HISTORIES}
    assert found == {name: expected for name, (_, expected) in HISTORIES.items()}
    for (student, problem), score in live_scores(site.outbox).items():
        assert found[student][list(OPERATIONS).index(problem)] == (score or 0), student
    assert site.record("makefile/ex2")["verdict"] == "AC"
    assert scores(grade(dropped=True, problem="ex1"), "right program kept") == [100]


def test_a_folder_that_is_named_for_an_exercise_is_no_ones_own(tmp_path, site):
    write_tree(tmp_path, exercise("a + b", "problems/ex1"))
    write_tree(site.inbox, {"ex1/ana.py": ADDS, "ex1/bia.py": "import ana"})
    pipeline("run", "--run-programs", settle=0, status=1)
    assert [site.record(f"ex1/{each}")["verdict"] for each in ("ana", "bia")] == ["AC", "NO"]
