"""A class on one exercise, in each form of download and with each option on grades."""

import html
import json

from tests.releases.samples import (
    ABSENT,
    ADDS,
    FIGURINHAS_TESTS,
    GENERATOR_C,
    LOTERIA_C,
    LOTERIA_TESTS,
    MULTIPLIES,
    NEARLY_ADDS,
    PDF,
    SUBMITTED,
    SUMS,
    TWO_EXERCISES,
    WRONG_LOTERIA_C,
    c,
    python,
    worksheet,
)
from tests.releases.trees import tarred, under, zipped


def class_in_folders(scratch):
    cell = {"cell_type": "code", "source": ["%pip list\n", ADDS]}
    students = {
        "Ana/main.c": c("a + b"),
        "Ana/.DS_Store": "",
        "Bruno/Trabalho final/src/soma.py": "from contas import soma\n" + python("soma(a, b)"),
        "Bruno/Trabalho final/src/contas.py": "def soma(a, b):\n    return a + b\n",
        "Bruno/Trabalho final/venv/lib/six.py": "1 / 0\n",
        "Cecília/exercício 1.py": NEARLY_ADDS,
        "Davi/relatório.pdf": PDF,
        "Elisa/entrega.zip": zipped({"dentro.zip": zipped({"a.py": ADDS})}),
        "Fábio/main.c.txt": c("a + b"),
        "Gabi/caderno.ipynb": json.dumps({"cells": [cell], "nbformat": 4}),
        "Heitor/velho.py": MULTIPLIES,
        "Heitor/novo.py": ADDS,
        "Íris/entrega.zip": zipped({"a.py": ADDS})[:40],
        "Joana/main.rs": "fn main() {}\n",
        "Kauã/a.py": "import tabelas_da_turma\n" + ADDS,
        "enunciado.pdf": PDF,
    }
    scratch.write(under("turma", students) | under("t", SUMS))
    (scratch.folder / "turma/Lia").mkdir()
    scratch.grade("graded", "--class turma --tests t")
    scratch.write({"turma/Cecília/exercício 1.py": ADDS, "t/2.in": "7 7\n"})
    scratch.grade("again", "--class turma --tests t", out="graded")


def class_with_every_verdict(scratch):
    students = {
        "right.c": c("a + b"),
        "habits.c": "#include <conio.h>\n" + c("a + b").replace("int main", "void main"),
        "spaced.py": python("'', a + b"),
        "prompts.py": "print('Digite dois valores:')\n" + ADDS,
        "silent.py": "pass\n",
        "raises.py": python("a + b + 0 // (a - 10)"),
        "exits.py": ADDS + "raise SystemExit(4)\n",
        "crashes.c": c("a + b", "if (a == 10) *(volatile int *)0 = 1;\n    "),
        "endless.c": c("a + b", "while (a == 10);\n    "),
        "hungry.py": python("a + b + 0 * len(b'x' * (a // 10 * 200 << 20))"),
        "syntax.c": "int main(void) { return 0 }\n",
        "indented.py": "if 1:\nprint(1)\n",
    }
    scratch.write(under("turma", students) | under("t", SUMS))
    scratch.grade("graded", "--class turma --tests t --time-limit 1 --memory-limit 64")


def class_in_other_languages(scratch):
    students = {
        "ana.cpp": '#include <cstdio>\nint main() { int a, b; scanf("%d %d", &a, &b);'
        ' printf("%d\\n", a + b); }\n',
        "bia.js": "const [a, b] = require('fs').readFileSync(0, 'utf8').split(' ').map(Number);\n"
        "console.log(a + b);\n",
        "caio.pas": "program soma; var a, b: longint; begin read(a, b); writeln(a * b) end.\n",
        "davi.java": "public class Soma { public static void main(String[] x) {"
        " var s = new java.util.Scanner(System.in);"
        " System.out.println(s.nextInt() + s.nextInt()); } }\n",
    }
    scratch.write(under("turma", students) | {"t/1.in": "2 3\n", "t/1.out": "5\n"})
    scratch.grade("graded", "--class turma --tests t --time-limit 5")


def class_of_loose_files(scratch):
    by_name = {
        "ana_ex1.py": ADDS,
        "ana_ex2.py": MULTIPLIES,
        "Ex1 - Bruno.py": NEARLY_ADDS,
        "caio.py": MULTIPLIES,
        "davi.zip": zipped({"ex1.py": ADDS, "ex2.py": ADDS}),
        "enunciado.pdf": PDF,
    }
    by_exercise = {"ex1/ana.py": ADDS, "ex2/ana.py": ADDS, "ex2/bia.py": MULTIPLIES}
    scratch.write(under("a", by_name) | under("b", by_exercise) | under("t", TWO_EXERCISES))
    scratch.grade("by_name", "--class a --tests t")
    scratch.grade("by_exercise", "--class b --tests t")


def class_from_moodle(scratch):
    online_text = f"<pre>{html.escape(c('a * b'))}</pre>"
    download = {
        "Ana Lima_101_assignsubmission_file/ex1.py": ADDS,
        "Ana Lima_101_assignsubmission_file/ex2.py": MULTIPLIES,
        "Ana Lima_102_assignsubmission_file_ex1.py": NEARLY_ADDS,
        "Caio Reis_103_assignsubmission_file/lista.zip": zipped({"q1.py": ADDS, "q2.pdf": PDF}),
        "Davi Sá_104_assignsubmission_onlinetext/onlinetext.html": online_text,
        "Gabi Luz_107_assignsubmission_file/ex1.py": ADDS,
    }
    sheet = worksheet(
        (101, "Ana Lima", f"{SUBMITTED} - 1 day 3 hours late", ""),
        (102, "Ana Lima", SUBMITTED, ""),
        (103, "Caio Reis", SUBMITTED, ""),
        (104, "Davi Sá", SUBMITTED, ""),
        (105, "Elisa Paz", ABSENT, ""),
        (106, "Fábio Dias", SUBMITTED, ""),
        (107, "Gabi Luz", SUBMITTED, "8.00"),
    )
    adjustments = (
        "aluno;exercício;nota;comentário\n103;ex2;7,5;Lido do PDF\nElisa Paz;;4;Atestado\n"
    )
    scratch.write({"turma.zip": zipped(download), "sheet.csv": sheet, "adjust.csv": adjustments})
    scratch.write(under("lista", TWO_EXERCISES))
    grade = "--class turma.zip --tests lista --worksheet sheet.csv"
    scratch.grade("plain", grade, out="notas")
    scratch.grade("adjusted", f"{grade} --late 10 --adjust adjust.csv", out="notas")
    scratch.grade("remembered", f"{grade} --overwrite-grades --max-grade 20 --lang pt", out="notas")


def class_from_other_systems(scratch):
    day, later = "2026-09-14-21-51-00", "2026-09-15-08-00-00"
    canvas = {
        "limaana_101_5501_soma.py": ADDS,
        "reisbia_LATE_102_5502_soma-1.py": ADDS,
        "sacaio_103_link.html": '<a href="https://example.org/soma">soma</a>',
        "anon_x7Kp2_5504_a.py": NEARLY_ADDS,
    }
    blackboard = {
        f"Lista 1_alima_attempt_{day}_old.py": MULTIPLIES,
        f"Lista 1_alima_attempt_{later}_new.py": ADDS,
        f"Lista 1_breis_attempt_{day}.txt": "Name: Bia Reis (breis)\r\nAssignment: Lista 1",
    }
    vpl = {
        f"Lima Ana 31 alima/{day}/a.py": ADDS,
        f"Lima Ana 31 alima/{later}/a.py": NEARLY_ADDS,
        f"Lima Ana 31 alima/{later}.ceg/execution.txt": "Grade: 5",
    }
    downloads = {"canvas.zip": zipped(canvas), "bb.zip": zipped(blackboard), "vpl.tar": tarred(vpl)}
    scratch.write(downloads | {"t.zip": zipped(SUMS)})
    scratch.grade("canvas", "--class canvas.zip --tests t.zip --late 25 --max-grade 10")
    scratch.grade("blackboard", "--class bb.zip --tests t.zip --late 25")
    scratch.grade("vpl", "--class vpl.tar --tests t.zip")


def class_in_wrappers(scratch):
    students = {"Ana/Atividade 1/a.py": ADDS, "Bia/Atividade 1/a.py": MULTIPLIES}
    wrapped = under("2027/Turma B", students) | {"__MACOSX/2027/._Turma B": "x"}
    scratch.write({"wrapped.zip": zipped(wrapped), "outer/inner.zip": zipped(students)})
    scratch.write({"one/Ana/src/a.py": ADDS} | under("t", SUMS))
    scratch.write(under("both", students | under("testes", SUMS)))
    scratch.grade("folders", "--class wrapped.zip --tests t")
    scratch.grade("archive", "--class outer --tests t")
    scratch.grade("one_student", "--class one --tests t")
    scratch.grade("tests_inside", "--class both --tests both/testes")


def class_of_answer_files(scratch):
    answers = {
        **under("ana", {"1.out": "5\n", "2.out": "14\n", "3.out": "4\n"}),
        **under("bia", {"saida1.txt": "5", "resposta 02.txt": "15\n", "9.out": "1\n"}),
        "caio.zip": zipped({"respostas/1.sol": "\ufeff5\r\n", "respostas/3.sol": " 4\n"}),
    }
    scratch.write(under("turma", answers) | under("t", SUMS) | under("loteria", LOTERIA_TESTS))
    scratch.grade("answers", "--class turma --tests t")
    scratch.write({"turma/davi/a.py": ADDS, "eva/1.out": "1 3\n", "eva/2.out": "3 1\n"})
    scratch.grade("beside_a_program", "--class turma --tests t --compare tokens")
    scratch.grade("built_in", "eva --tests loteria")


def single_submissions(scratch):
    work = {
        "a.py": ADDS,
        "bia/main.c": '#include "Soma.h"\n' + c("soma(a, b)"),
        "bia/include/soma.h": "int soma(int, int);\n",
        "bia/lib/soma.c": "int soma(int a, int b) { return a + b; }\n",
        "caio.zip": zipped({"x/a.py": NEARLY_ADDS}),
        "near.py": python("f'Soma: {a + b + 0.001}'"),
        "real.py": python("a + b + 0.001"),
    }
    scratch.write(work | under("t", SUMS))
    scratch.grade("several", "a.py bia caio.zip --tests t")
    scratch.grade("relaxed", "near.py --tests t --compare relaxed --float-tolerance 0.01")
    scratch.grade("tokens", "near.py real.py --tests t --compare tokens --float-tolerance 0.01")
    scratch.grade("exact", "a.py --tests t --compare exact --no-sandbox")


def class_with_no_tests(scratch):
    students = {"ana/loteria.c": LOTERIA_C, "bia/Loteria_v2.c": WRONG_LOTERIA_C, "caio/a.pdf": PDF}
    scratch.write(under("turma", students) | {"tenta/ana.pdf": PDF, "tenta/bia/b.pdf": PDF})
    scratch.grade("by_vote", "--class turma")
    scratch.grade("by_path", "--class tenta")


def class_on_a_built_in_problem(scratch):
    tests = LOTERIA_TESTS | {
        "2.out": "2\n",
        "3.in": "1 1 3\n9\n0 0 0\n",
        "4.in": "1 1 2\n1\n0 0 0\n",
    }
    scratch.write({"turma/ana/loteria.c": LOTERIA_C, "turma/bia/loteria.c": WRONG_LOTERIA_C})
    scratch.write(under("t", tests) | under("figurinhas", SUMS) | {"a.py": ADDS})
    scratch.write(under("casos/figurinhas", FIGURINHAS_TESTS))
    scratch.grade("by_vote", "--class turma --tests t", shrink_time=0)
    scratch.grade("named", "--class turma --tests t -p loteria", shrink_time=0)
    scratch.grade("namesake", "a.py --tests figurinhas")
    scratch.grade("above_the_tests", "a.py --tests casos/figurinhas", shrink_time=0)


def class_insights(scratch):
    long = (
        "import sys\nvalues = [int(word) for word in sys.stdin.read().split()]\ntotal = 0\n"
        "for position in range(len(values)):\n    if values[position] % 2 == 0:\n"
        "        total += values[position] // 2 * 2\n    else:\n"
        "        total += (values[position] - 1) // 2 * 2 + 1\n"
        "while total > 10 ** 9:\n    total -= 10 ** 9 + 7\nprint(str(total).strip())\n"
    )
    students = {"ana.py": long, "bia.py": long.replace("total", "soma"), "caio.py": ADDS}
    students |= {f"{name}.py": MULTIPLIES for name in ("davi", "eva", "fabio", "gabi")}
    scratch.write(under("turma", students) | under("t", SUMS))
    scratch.grade("similarity", "--class turma --tests t --similarity")
    scratch.write({"weak/ana.c": c("a + b"), "weak/bia.c": c("a ? a + b : 0")})
    scratch.write({"t/generator.c": GENERATOR_C, "t/solution.c": c("a + b")})
    scratch.write({"t/exercise.toml": "generated_tests = 0\n"})
    scratch.grade("probe", "--class weak --tests t --probe")
