"""However people wrap, rename, nest and copy a class's files, no score becomes another number."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline import grade
from tests.support.command import write_tree
from tests.support.grading import LIST, python, under, zipped

RIGHT = {1: python("a + b"), 2: python("a * b"), 3: python("a - b")}
WRONG = python("-9")
CLASS = {
    "ana": RIGHT,
    "bia": {1: RIGHT[1], 2: RIGHT[2]},
    "caio": {1: WRONG, 2: RIGHT[2], 3: RIGHT[3]},
    "davi": {3: RIGHT[3]},
}
SCORES = {
    name: [100 if own.get(number) == RIGHT[number] else 0 for number in RIGHT]
    for name, own in CLASS.items()
}

NAMES = [
    *("ex{n}.py", "Ex 0{n}.PY", "q{n}.py", "{n}.py", "{who}_lista1_ex{n}.py", "ex{n}.py.txt"),
    *("Exercicio {n}/main.py", "ex{n}/src/{who}.py", "programa{word}.py", "ex{n} (1).py"),
]
OTHER_VERSIONS = [
    lambda n, text: {},
    lambda n, text: {f"ex{n} - Copia.py": text},
    lambda n, text: {f"backup/ex{n}.py": text},
    lambda n, text: {f"ex{n}_antigo.py": WRONG},
]
EXTRAS = [{}, {"relatorio.pdf": "%PDF-", ".DS_Store": ""}, under("testes", LIST)]
WRAPPINGS = [
    lambda files: files,
    lambda files: under("Lista 1", files),
    lambda files: under("Atividade 1/final", files),
    lambda files: {"trabalho.zip": zipped(files)},
    lambda files: {"a.zip": zipped(under("a", files)), "a (1).zip": zipped(files)},
]


def flat(files):
    """Return the files as a platform that keeps no folders takes them."""
    return {"tudo.zip": zipped(files)} if any("/" in name for name in files) else files


def canvas(who, id, files):
    return {f"{who}_{id}_{id}{at}_{name}": t for at, (name, t) in enumerate(flat(files).items())}


LAYOUTS = [
    lambda who, id, files: under(who, files),
    lambda who, id, files: {f"{who}.zip": zipped(files)},
    lambda who, id, files: under(f"{who}_{id}_assignsubmission_file", files),
    lambda who, id, files: under(f"{id}-5 - {who} - Oct 9, 2026 926 AM", files),
    lambda who, id, files: under(f"Submitted files/{who}/Lista 1/Version 1", files),
    lambda who, id, files: under(f"{who} {id} {who}/2026-09-14-21-51-00", files),
    lambda who, id, files: {
        f"L1_{who}_attempt_2026-09-14-21-51-00_{name}": text for name, text in flat(files).items()
    },
    canvas,
]
GATHERINGS = [
    lambda first, second: first | second,
    lambda first, second: under("entregas/2026", first | second),
    lambda first, second: {"download.zip": zipped(first | second)},
    lambda first, second: under("Turma A", first) | under("Turma B", second),
    lambda first, second: {"Turma A.zip": zipped(first), "Turma B.zip": zipped(second)},
    lambda first, second: under("X", first) | {"Y.zip": zipped(under("Y", second))},
    lambda first, second: {"a.zip": zipped(first | second), "a (1).zip": zipped(first | second)},
]


@st.composite
def work_of(draw, who):
    files = {}
    for number, program in CLASS[who].items():
        text = f"{program}# {who}\n"
        name = draw(st.sampled_from(NAMES)).format(n=number, who=who, word="xyz"[number - 1] * 2)
        if draw(st.booleans()):
            files[name] = text
            files |= draw(st.sampled_from(OTHER_VERSIONS))(number, text)
        else:
            files |= {name: WRONG, f"ex{number}_final.py": text}
    return draw(st.sampled_from(WRAPPINGS))(files | draw(st.sampled_from(EXTRAS)))


@st.composite
def disguised_class(draw):
    layout = draw(st.sampled_from(LAYOUTS))
    own = [layout(who, id, draw(work_of(who))) for id, who in enumerate(CLASS, 101)]
    return draw(st.sampled_from(GATHERINGS))(own[0] | own[1], own[2] | own[3])


@pytest.mark.needs("sandbox")
@pytest.mark.usefixtures("no_counterexamples")
@settings(max_examples=8)
@given(disguised_class())
def test_each_score_is_the_same_or_blank_with_a_reason(files):
    shutil.rmtree("c", ignore_errors=True)
    write_tree(Path.cwd(), LIST | under("c", files))
    results = grade(class_="c", tests="t", out="out")
    for student in results.students:
        own = [each for each in results.submissions if each.name == student.name]
        assert all(each.review for each in own if each.score is None)
        if student.name in SCORES:
            pairs = zip(own, SCORES[student.name], strict=True)
            assert all(each.score in (score, None) for each, score in pairs), student.name
        else:  # a section that was taken for a student
            assert student.grade is None, student.name
    assert any(each.score is not None for each in results.submissions)
