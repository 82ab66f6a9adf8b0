"""Nothing that is written for a person escapes translation."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from tests.support import catalogs
from tests.support.command import FIXTURES, LOTERIA, environment, pipeline, write_tree
from tests.support.grading import LIST, c_program, python, results_in, under, zipped

ENGLISH = re.compile(
    r"(?i)(?<![\w./-])(the|is|are|it|not|no|of|and|or|but|must|has|with|line|tests?|files?|error"
    r"|case|draws?|amounts?|sample|random|input|output|should|usage|options)(?![\w./=-])"
)


@pytest.fixture(scope="module")
def without_english(tmp_path_factory):
    """The package with one more .po file, which leaves nothing of a text but its blanks."""
    site = tmp_path_factory.mktemp("site")
    shutil.copytree(catalogs.PACKAGE, site / "pipeline")
    path = site / "pipeline/messages/locales/es.po"
    catalogs.update(path, "es")
    catalog = catalogs.read(path)

    def blanks_of(text):
        return " ".join(["¿", *re.findall(r"\{\w+(?:!r)?\}", text)])

    for each in (each for each in catalog if each.id):
        if each.pluralizable:
            one, many = map(blanks_of, each.id)
            each.string = (one, *[many] * (catalog.num_plurals - 1))
        else:
            each.string = blanks_of(each.id)
    catalogs.write(path, catalog)

    def run(*arguments):
        variables = environment(lang="es", settle=0) | {"PYTHONPATH": str(site)}
        command = [sys.executable, "-m", "pipeline", *map(str, arguments)]
        done = subprocess.run(command, env=variables, capture_output=True, text=True)
        assert "¿" in done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


def english_in(text):
    """Less the codes, and the lines that quote an input."""
    ours = re.sub(r"\[[\w-]+\]|\bNO\b|(?m:^ +\d* \| .*)", "", text)
    return [line for line in ours.splitlines() if ENGLISH.search(line)]


@pytest.mark.parametrize(
    "command",
    [
        f"check --strict {FIXTURES}/inputs",
        *("--help", "grade --help", "grade --tests nenhum -o x", "grade --lat 1", "solve ."),
        *("problems", "problems terraformacao", "problems lotria", "status"),
    ],
)
def test_the_terminal(without_english, command):
    assert english_in(without_english(*command.split())) == []


@pytest.mark.needs("sandbox", "gcc")
def test_the_reports_from_a_first_grading_and_from_the_cache(without_english, tmp_path):
    work = {
        "a/ex1.c": c_program('int a, b; scanf("%d %d", &a, &b); printf("%d", a / (b - b));'),
        "a/ex2.py": python("a * b, ''") + "exit(2)",
        "b/q1.py": python("a"),
        "b/ex2.zip": b"?",
        "c/ex1.zip": zipped({"../x": "", "ex1.py": python("' ', a + b")}),
        "d/lista.pdf": "%PDF-",
        "d.pdf.txt": "",
    }
    loteria = {"t/loteria/1.in": LOTERIA, "t/loteria/1.out": "2", "t/loteria/2.in": "1 1 1\n"}
    adjustments = {"ajustes.csv": "aluno,nota\na,7.5\n"}
    write_tree(tmp_path, LIST | loteria | adjustments | under("turma", work))
    command = ["grade", "--tests", "t", "--class", "turma", "--adjust", "ajustes.csv", "-o", "o"]
    for _ in range(2):
        said = without_english(*command)
        written = [*tmp_path.glob("o/feedback/*.txt"), tmp_path / "o/grades.csv"]
        assert len(written) > 4
        said += "".join(each.read_text() for each in written)
        assert english_in(re.sub(r"(?m)^    .*", "", said)) == []  # sources, outputs and commands
    page = re.sub(
        r"(?s)<(style|script)\b.*?</\1>|<[^>]*>", " ", (tmp_path / "o/report.html").read_text()
    )
    assert english_in(page) == [] and "7,5 / 100" in (tmp_path / "o/feedback/a.txt").read_text()


def test_a_rejection_is_in_portuguese_and_its_record_and_log_are_not(site):
    write_tree(site.root, {"pipeline.toml": 'lang = "pt"\nsettle = 0\nmax_archive_entries = 1'})
    site.drop("loteria_1.in", b"2 1 3\n4\n")
    site.drop("loteria_2.zip", zipped({"1.in": "", "1.out": ""}))
    said = pipeline("run", status=1).stdout
    assert said == "2 arquivos: 0 resolvidos, 0 corrigidos, 2 rejeitados, 0 com falha\n"
    first, second = ((site.outbox / f"loteria_{n}.err").read_text() for n in (1, 2))
    assert (
        "erro[lost-spaces]: caso 1: número 1 de sorteio 1 é 4, mas deve ser no máximo K = 3"
        in first
    )
    assert "o arquivo termina depois de 1 sorteio, mas N é 2: falta 1" in first
    assert "tem mais de 1 itens (configuração max_archive_entries)" in second
    message = site.record("loteria_1")["diagnostics"][0]["message"]
    assert message.startswith("number 1 of draw 1 is 4") and message in json.dumps(site.jobs())


def test_generated_tests_are_shown_in_portuguese_and_stored_by_their_names(tmp_path):
    write_tree(tmp_path, {"a/03-never-drawn.out": "1"})
    pipeline("grade", "a", "-p", "loteria", "--lang=pt", "-o", "out", status=1)
    assert "03-nunca-sorteado" in (tmp_path / "out/feedback/a.txt").read_text()
    assert results_in(tmp_path / "out")["problems"][0]["tests"][2] == "03-never-drawn"


@pytest.mark.needs("sandbox")
def test_doctor_and_a_wrong_setting(tmp_path):
    write_tree(tmp_path, {"pipeline.toml": 'lang = "pt"\n'})
    said = pipeline("doctor").stdout
    assert "bubblewrap" in said and english_in(said) == []
    said = pipeline("status", workers="dois", status=2).stderr
    assert said == "pipeline: erro: PIPELINE_WORKERS é 'dois': deve ser um inteiro\n"
