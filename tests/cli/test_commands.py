import signal
import subprocess
import sys

import pytest

from tests.support.command import LOTERIA, LOTERIA_ANSWER, PIPELINE, pipeline, write_tree
from tests.support.grading import zipped

EIGHT = "8 1 2 3 4 5 6 7 8\n"


def modules_loaded_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "pipeline", *arguments]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    return {line.rpartition("| ")[2].strip() for line in lines}


def test_help_and_solve_load_only_what_they_need(tmp_path):
    loaded = modules_loaded_by("--help")
    assert "click" in loaded and not loaded & {"numpy", "pydantic"}
    write_tree(tmp_path, {"loteria.in": LOTERIA})
    unwanted = {
        "pipeline.daemon",
        "pipeline.grader",
        "watchdog",
        "structlog",
        "jinja2",
        "rich",
    }
    assert not modules_loaded_by("solve", "loteria.in") & unwanted


def test_solve_reads_a_file_or_stdin_and_warns_on_stderr(tmp_path):
    write_tree(tmp_path, {"loteria/3/in1": b"Exemplo\n" + LOTERIA})
    done = pipeline("solve", "in1", cwd="loteria/3")
    assert done.stdout == LOTERIA_ANSWER.decode() and "warning[title]" in done.stderr
    assert pipeline("solve", "-p", "Tenta", stdin="1 5\n0").stdout == "5\n"
    assert "-p must name" in pipeline("solve", status=2).stderr


@pytest.mark.parametrize(
    ("problem", "text"),
    [("tenta", EIGHT * 2 + "2 1 1\n0\n"), ("loteria", "1 1 100\n1\n" * 2000 + "1 1 2\n3\n0 0 0\n")],
    ids=["sized", "spooled"],
)
def test_solve_writes_nothing_if_the_last_case_is_invalid(tmp_path, problem, text):
    assert pipeline("solve", "-p", problem, stdin=text, status=1).stdout == ""
    pipeline("solve", "-p", problem, "-o", "out", stdin=text, status=1)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_solve_mirrors_folders_and_overwrites_only_when_told(tmp_path):
    files = {
        "w/tenta.in": "1 1\n0\n",
        "w/tenta.txt": "1 2\n0\n",
        "w/tenta.out": "x",
        "notes.pdf": "",
    }
    write_tree(tmp_path / "in", files)
    for _ in range(2):
        assert "1 file skipped" in pipeline("solve", "in", "-o", "out").stderr
    answers = {path.name: path.read_text() for path in (tmp_path / "out/w").iterdir()}
    assert answers == {"tenta.out": "1\n", "tenta.txt.out": "2\n"}
    assert "--force" in pipeline("solve", "in", "-o", "in", status=1).stderr
    assert (tmp_path / "in/w/tenta.out").read_text() == "x"
    pipeline("solve", "in", "-o", "in", "--force")
    assert (tmp_path / "in/w/tenta.out").read_text() == "1\n"


def test_an_input_that_is_named_twice_has_one_answer_under_its_plain_name(tmp_path):
    write_tree(tmp_path, {"in/tenta.in": "1 7\n0\n"})
    pipeline("solve", "in", "in/tenta.in", "-o", "out")
    assert {path.name: path.read_text() for path in (tmp_path / "out").iterdir()} == {
        "tenta.out": "7\n"
    }


@pytest.mark.parametrize("end", ["pipe", "ctrl-c"])
def test_a_closed_pipe_or_ctrl_c_ends_it_quietly(tmp_path, end):
    write_tree(tmp_path, {"tenta.in": EIGHT * 20 + "0\n"})
    with subprocess.Popen(
        [PIPELINE, "solve", "tenta.in"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as solving:
        assert solving.stdout.readline() == b"1 2 3 4 5 6 7 8\n"
        if end == "pipe":
            solving.stdout.close()
        else:
            solving.send_signal(signal.SIGINT)
            solving.stdout.read()
        assert (solving.wait(), solving.stderr.read()) == (141 if end == "pipe" else 130, b"")


@pytest.mark.parametrize("method", ["__set_name__", "__del__"])
def test_ctrl_c_ends_it_even_where_python_wraps_or_drops_the_error(tmp_path, method):
    problem = f"""import signal, threading
class Field:
    def {method}(self, *_):
        signal.raise_signal(signal.SIGINT)
class Owner:
    field = Field()
del Owner.field
threading.Event().wait(20)
"""
    write_tree(tmp_path, {"problems/slow.py": problem, "slow.in": "1\n"})
    solving = subprocess.run(
        [PIPELINE, "solve", "slow.in"],
        capture_output=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert solving.returncode == 130
    assert b"Exception ignored" not in solving.stderr


def test_generate_check_and_audit_agree(tmp_path):
    assert pipeline("generate", "terraforming", "-o", "t", "--seed", 7).stdout == "30 tests in t\n"
    assert pipeline("check", "--strict", "-p", "terraformacao", "t").stdout == "30 of 30 valid\n"
    assert "30/30" in pipeline("grade", "--tests", "t", "-p", "terraformacao", "-o", "out").stdout
    assert "--force" in pipeline("generate", "terraformacao", "-o", "t", status=1).stderr


def test_accents_survive_an_ascii_locale(tmp_path, monkeypatch):
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    write_tree(tmp_path, {"t/1.in": "", "t/1.out": "1", "c.zip": zipped({"João/1.out": "1"})})
    assert "Jo\\xe3o" in pipeline("grade", "--class", "c.zip", "--tests", "t", "-o", "out").stdout
    assert (tmp_path / "out/feedback/João.txt").exists()


def test_problems_lists_and_describes():
    names = [line.split()[0] for line in pipeline("problems").stdout.splitlines()]
    assert names == ["loteria", "terraformacao", "figurinhas"]
    assert "K: greater than C, at most 100" in pipeline("problems", "lottery").stdout
    assert "the closest is loteria" in pipeline("problems", "lotria", status=2).stderr


def test_a_new_problem_works_everywhere_at_once(tmp_path, site):
    assert pipeline("new", "Média").stdout == "problems/media.py\n"
    assert len((tmp_path / "problems/media.py").read_text().splitlines()) <= 60
    assert "media          ok, 7 tests" in pipeline("problems", "--verify").stdout
    site.start()
    site.drop("média_1.txt", "Exemplo\r\n2\r\n3;4\r\n0\r\n")
    assert site.answer("média_1") == b"7 4\n"
    for name, said in (("media", "exists"), ("tenta", "already a problem"), ("a1", "letters only")):
        assert said in pipeline("new", name, status=2).stderr


def test_flags_beat_variables_which_beat_the_file(tmp_path):
    write_tree(tmp_path, {"pipeline.toml": '\ufeffoutbox = "file"\r\nmax-input-size = "1 MiB"\r\n'})
    runs = [pipeline("status"), pipeline("status", outbox="variable")]
    runs.append(pipeline("status", "--outbox", "flag", outbox="variable"))
    assert [each.stdout.splitlines()[2].rpartition("/")[2] for each in runs] == [
        "file",
        "variable",
        "flag",
    ]


@pytest.mark.parametrize(
    ("file", "arguments", "variables", "said"),
    [
        ("setle = 1", [], {}, "setle in pipeline.toml is not a setting; the closest is settle"),
        ("settle = ", [], {}, "pipeline.toml: Invalid value"),
        ("[languages.go]\nrun = ['go']", [], {}, "languages.go.extensions: Field required"),
        ("", ["--workers", "0"], {}, "--workers is 0"),
        ("", [], {"settle": "soon"}, "PIPELINE_SETTLE is 'soon'"),
    ],
)
def test_a_wrong_setting_is_named_with_its_origin(tmp_path, file, arguments, variables, said):
    write_tree(tmp_path, {"pipeline.toml": file})
    assert said in pipeline("run", *arguments, status=2, **variables).stderr
