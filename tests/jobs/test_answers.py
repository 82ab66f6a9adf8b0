"""A dropped answer file is checked against its input."""

import hashlib

from tests.support.command import LOTERIA, LOTERIA_ANSWER, pipeline, write_tree


def test_answers_are_paired_in_every_layout(site):
    layouts = {
        "loteria_01.sol": "loteria_01.txt",
        "loteria_2.sol": "Loteria-2.IN",
        "loteria/out/out/out/out/out/\udce7": "loteria/in/\udce7",
        "loteria/a/1.ans": "loteria/a/1.in",
        "loteria/b/out1": "loteria/b/in1",
        "loteria/c/saida": "loteria/c/entrada",
        "loteria/d/p.o1": "loteria/d/p.i1",
        "loteria/d/p.o2": "loteria/d/p.i2",
        "loteria/output/A_1": "loteria/input/A_1",
        "loteria/out/outFaith1.txt": "loteria/in/inFaith1.txt",
    }
    inputs = {answer: LOTERIA + b"\n" * number for number, answer in enumerate(layouts)}
    for answer, name in layouts.items():
        write_tree(site.inbox, {name: inputs[answer], answer: LOTERIA_ANSWER})
    assert pipeline("run", settle=0.1).stdout.startswith("20 files: 10 solved, 10 graded")
    for answer in layouts:
        record = site.record(answer)
        digest = hashlib.sha256(inputs[answer]).hexdigest()
        assert (record["verdict"], record["input_sha256"]) == ("AC", digest)


def test_an_answer_waits_for_its_input_and_is_never_read_as_one(site):
    site.start()
    site.drop("terraformacao.sol", "2 1 3\n")
    site.pass_a_scan()
    site.pass_a_scan()
    assert (site.inbox / "terraformacao.sol").exists()
    site.drop("terraformacao.in", "3\n5\n1 3 5 2 2\n")
    record = site.record("terraformacao.sol")
    assert (record["verdict"], record["message"]) == ("PE", "line 1: a line break is missing")


def test_an_answer_is_graded_against_the_input_that_is_still_arriving(site):
    site.start()
    site.drop("tenta.in", "1 1\n0\n")
    site.record("tenta")
    with open(site.inbox / "tenta.in", "w") as writer:
        site.drop("tenta.sol", "2\n")
        site.pass_a_scan()
        site.pass_a_scan()
        writer.write("1 2\n0\n")
    assert site.record("tenta.sol")["verdict"] == "AC"


def test_an_answer_with_no_usable_input_is_told_why(site):
    site.start(answer_wait=0.5)
    write_tree(site.inbox, {"tenta_1.sol": "1\n", "tenta_2.sol": "1\n", "tenta_2.in": "x"})
    codes = [site.record(f"tenta_{n}.sol")["diagnostics"][0]["code"] for n in (1, 2)]
    assert codes == ["no-input", "input-not-solved"]
