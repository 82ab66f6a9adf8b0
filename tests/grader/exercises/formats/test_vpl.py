from pathlib import Path

import pytest

from pipeline import UsageError, grade
from pipeline.grader.exercises.formats.vpl.cases import CasesFile
from tests.support.command import pipeline, write_tree
from tests.support.grading import c_program, under
from tests.support.packages import RIGHT, graded, loaded, marks, score_failing

FILE = "vpl_evaluate.cases"


@pytest.mark.parametrize(
    ("text", "given", "outputs"),
    [
        (b"Input = 1\r\n2\r\n\r\nOutput=3\r\n\r\n", b" 1\n2\n\n", [b"3\n"]),
        (b"input=x=1\noutput=y=2\n#output=z", b"x=1\n", [b"y=2", b"z"]),
        (b"input=1\nfail message=no\noutput=2", b"1\nfail message=no\n", [b"2"]),
        (b"output end=END\noutput=a\ncase=b\nENDx\noutput=cEND", b"", [b"a\ncase=b\n", b"c"]),
        (b"inputend=$\ninput=1\noutput=2$\routput=3", b"1\noutput=2", []),
    ],
)
def test_values_end_where_vpl_ends_them(text, given, outputs):
    (case,) = CasesFile(text).cases
    assert (case.input, case.outputs) == (given, outputs)


def with_reductions(*reductions):
    lines = (f"grade reduction={each}\n" if each else "" for each in reductions)
    return {FILE: "".join(f"case={n}\n{line}output=1\n" for n, line in enumerate(lines, 1))}


@pytest.mark.parametrize(
    ("reductions", "failed", "score"),
    [
        (["", "", "", ""], "1", 75),
        (["50%", "", "", ""], "12", 25),
        (["100%", "100%", "0"], "12", 0),
        (["10%", "10%"], "12", 80),
        (["2.5", "7.5"], "1", 75),
        (["25", "75"], "1", 75),
    ],
)
def test_the_grade_is_the_maximum_less_each_reduction(reductions, failed, score):
    assert score_failing(loaded(with_reductions(*reductions)), *failed) == score


@pytest.mark.needs("sandbox")
def test_points_are_on_the_teachers_scale_and_a_guess_is_said(tmp_path):
    programs = {"a.py": "print(2)", "b.py": "print(", "c/nothing.txt": ""}
    write_tree(tmp_path, under("t", with_reductions("2", "1")) | programs)
    stated = grade(["a.py", "b.py"], tests="t", max_grade=20)
    assert [each.grade for each in stated.students] == [17, 0]
    assert stated.submissions[0].groups[0].remark == "taken off: 1 (-2), 2 (-1)"
    assert stated.inferences == []
    guessed = grade(["a.py"], tests="t")
    assert (guessed.students[0].score, guessed.inferences[0].note.id) == (70, "vpl-scale")


@pytest.mark.needs("sandbox", "gcc")
def test_programs_run_as_on_a_terminal():
    prompts = 'printf("Numero 1: "); scanf("%d", &a); printf("Numero 2: "); scanf("%d", &b);'
    read = "a, b = int(input()), int(input())\n"
    programs = {
        "prompts.c": c_program(f'int a, b; {prompts} printf("%d", a + b);'),
        "prompts.py": "print(int(input('Numero 1: ')) + int(input('Numero 2: ')))",
        "to_the_end.py": "import sys; print(sum(map(int, sys.stdin)))",
        "status.py": f"{read}print(a + b); exit(3)",
        "stderr.py": f"{read}import sys; print(a + b, file=sys.stderr)",
        "debug.py": f"{read}import sys; print(a + b); print(a, file=sys.stderr)",
        "throws.py": f"{read}1 / 0",
        "signal.py": f"{read}import os; print(a + b); os.abort()",
        "flood.py": "print('x' * 300_000, 5)",
    }
    results = graded({FILE: "input=2\n3\noutput=5"}, programs)
    failed = {name: each.verdict for name, each in results.items() if each.verdict != "AC"}
    assert results.keys() == programs.keys()
    assert failed == {"debug.py": "WA", "throws.py": "RE", "signal.py": "RE", "flood.py": "OLE"}
    assert results["throws.py"].tests[0].crashed_at.line == 2


@pytest.mark.needs("sandbox")
def test_a_program_that_cannot_be_started_on_the_terminal_gets_no_zero():
    Path("pipeline.toml").write_text('[languages.x]\nextensions = [".x"]\nrun = ["{folder}/none"]')
    assert marks(graded({FILE: "output=1"}, {"a.x": "1"})) == {"a.x": ("JE", None)}


@pytest.mark.needs("sandbox")
def test_arguments_exit_codes_data_files_and_fail_messages():
    cases = (
        "case=words\nprogram arguments= a 'b c' \"\"\noutput=\"['a', 'b c', '']\"\n"
        "case=status\nprogram arguments=7\nexpected exit code=7\n"
        "case=data\nprogram arguments=nomes.txt\noutput=Ana\n"
        "case=secret\nfail message=Think of <zero>\ninput=31415\noutput=27182\n"
    )
    program = (
        "import sys\nif sys.argv[1:] == ['7']: exit(7)\n"
        "print(open(sys.argv[1]).read() if len(sys.argv) == 2 else sys.argv[1:])"
    )
    results = graded({FILE: cases, "nomes.txt": "Ana"}, {"a.py": program, "b.py": "0"}, out="o")
    assert marks(results) == {"a.py": ("WA", 75), "b.py": ("WA", 0)}
    assert "Think of <zero>" in Path("o/feedback/a.py.txt").read_text()
    feedback = Path("o/feedback/b.py.txt").read_text()
    assert "exit status 0, not 7" in feedback and "python3 b.py nomes.txt\n" in feedback
    assert "31415" not in feedback + Path("o/feedback/a.py.txt").read_text()


@pytest.mark.needs("sandbox")
def test_an_explicit_comparison_wins_but_for_patterns():
    package = {FILE: "case=a\ninput=2 3\noutput = 5\ncase=b\ninput=2 3\noutput=/5/"}
    programs = {"plain.py": RIGHT, "label.py": "print('Soma: 5')"}
    assert marks(graded(package, programs))["label.py"] == ("AC", 100)
    assert marks(graded(package, programs, compare="exact")) == {
        "plain.py": ("AC", 100),
        "label.py": ("WA", 50),
    }


@pytest.mark.parametrize(
    ("package", "named"),
    [
        ({FILE: "case=a\nvariation=par\noutput=1"}, "variation = par"),
        ({FILE: "case=a\nprogram to run=x\noutput=1"}, "program to run = x"),
        ({FILE: "case=a\nTime limit = 3\noutput=1"}, "Time limit = 3"),
        ({FILE: "case=a\nexpected exit code=-1\noutput=1"}, "expected exit code = -1"),
        ({FILE: "output=1", "vpl_evaluate.sh": "#!/bin/sh\necho"}, "vpl_evaluate.sh"),
        ({FILE: "case=a\noutput=/x/g"}, "/x/g is not a POSIX pattern"),
        ({FILE: "case=a\noutput=/(/"}, r"/\(/ is not a POSIX pattern"),
        ({FILE: "nothing"}, "no `case=`"),
    ],
)
def test_what_is_not_supported_is_refused_by_name(package, named):
    with pytest.raises(UsageError, match=named):
        loaded(package)


def test_what_vpl_does_and_the_teacher_may_not_mean_is_said(tmp_path):
    cases = "case=a\ngrade redution=5\noutput=1\nfail message=x\ncase=b\n"
    package = {FILE: cases, "main.c": "", "vpl_run.sh": "#!/bin/bash\n"}
    write_tree(tmp_path, under("t", package) | {"ana/a.out": "1"})
    said = [each.note.id for each in grade(["ana"], tests="t").inferences]
    assert said == ["vpl-files-not-used", "vpl-unknown-keys", "vpl-swallowed-keys", "vpl-no-output"]


def test_the_file_alone_brings_its_scripts_and_names_the_data_beside_it(tmp_path):
    write_tree(tmp_path, {"t/ex1.cases": "case=a\noutput=1", "t/dados.txt": "", "ana/a.out": "1"})
    (skipped,) = grade(["ana"], tests="t/ex1.cases").skipped
    assert "dados.txt: it lies beside" in skipped
    write_tree(tmp_path, {"t/vpl_run.sh": "gcc -ansi *.c"})
    with pytest.raises(UsageError, match="a script of your own"):
        grade(["ana"], tests="t/ex1.cases")


def test_data_files_are_given_but_keys_and_sources_are_not():
    names = ["a.html", "dados/a.txt", "respostas.txt", "ana/a.c", "ana/notas.txt", "files/b.out"]
    exercise = loaded({FILE: "output=1"} | dict.fromkeys(names, ""))
    assert sorted(exercise.programs.files) == ["a.html", "b.out", "dados/a.txt"]


def test_a_tolerance_alone_leaves_vpls_comparison(tmp_path):
    write_tree(tmp_path, {f"t/{FILE}": "case=a\noutput=3", "ana/a.out": "Soma: 3"})
    run = pipeline("grade", "ana", "--tests", "t", "--float-tolerance", "0.1", "-o", "o")
    assert "add --compare tokens" in run.stdout
