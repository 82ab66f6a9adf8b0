"""The manual's commands and examples are run as they are written."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest

from pipeline import grade
from pipeline.grader.exercises.config import ExerciseConfig, read_config
from pipeline.settings import Settings, load_settings
from tests.support.command import PIPELINE, ROOT, pipeline, write_tree
from tests.support.grading import results_in, verdicts
from tests.support.planning import grading_context

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
DOCS = ROOT / "docs"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M)


def commands(page):
    lines = "".join(blocks(page, "sh")).splitlines()
    return [shlex.split(line)[1:] for line in lines if line.startswith("pipeline ")]


@pytest.mark.needs("sandbox", "gcc", "g++", "javac")
@pytest.mark.parametrize("page", list(filter(commands, PAGES)), ids=lambda page: page.stem)
def test_the_commands_work(tmp_path, page, monkeypatch):
    monkeypatch.setenv("PIPELINE_PROBE_TIME", "2")
    shutil.copytree(DOCS / "example", tmp_path / "docs/example")
    for command in commands(page):
        done = subprocess.run([PIPELINE, *command], capture_output=True, text=True)
        assert done.returncode == ("--class" in command), done.stderr
        if "lista" in command:
            students = results_in(tmp_path / "lista")["students"]
            assert [each["grade"] for each in students] == [10, 7]
        elif "--class" in command:
            found = [each["verdict"] for each in results_in(tmp_path / "notas")["submissions"]]
            assert found[:8] == ["AC", "WA", "AC", "RE", "PE", "CE", "NO", "WA"]


@pytest.mark.needs("sandbox", "gcc")
def test_the_api_example_runs_and_prints_nothing():
    (example,) = blocks(DOCS / "python-api.md", "python")
    done = subprocess.run([sys.executable, "-c", example], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.fixture
def examples(tmp_path):
    sources = blocks(DOCS / "own-problems.md", "python")
    assert len(sources) == 3 and all(source.count("\n") <= 60 for source in sources)
    write_tree(tmp_path, {source.split()[1]: source for source in sources})


def test_the_example_problems_verify_and_read_like_the_built_in_ones(examples):
    assert pipeline("problems", "--verify").stdout.count(" ok, ") == 6
    assert pipeline("solve", "-p", "palindromo", stdin="# Ana,\r\nab").stdout == "SIM\nNAO\n"
    said = pipeline("solve", "-p", "perimetro", stdin="1\n3\n0 0\n1,5 0\n0 1e9\n", status=1).stderr
    assert ":4:1: error[ambiguous-comma]" in said and ":5:3: error[out-of-bounds]" in said
    said = pipeline("solve", "-p", "tarefas", stdin="3 2\n1 2\n2 4\n", status=1).stderr
    assert "number 2 of edge 2 is 4, but must be at most N = 3" in said


PERIMETER = """import math
for _ in range(int(input())):
    p = [tuple(map(float, input().split())) for _ in range(int(input()))]
    print(sum(math.dist(p[i], p[i - 1]) for i in range(START, len(p))))
"""
ORDER = """n, m = map(int, input().split())
edges = [tuple(map(int, input().split())) for _ in range(m)]
order, left = [], set(range(1, n + 1))
while free := left - {b for a, b in edges if a in left}:
    order += sorted(free, reverse=True)
    left -= free
print(*["IMPOSSIVEL"] if left else ORDER)
"""
PALINDROME = """import sys
for line in sys.stdin:
    letters = [c for c in line.CASE if c.isalpha()]
    print("SIM" if letters == letters[::-1] else "NAO")
"""


@pytest.mark.needs("sandbox")
@pytest.mark.parametrize(
    ("problem", "right", "wrong", "most_tokens"),
    [
        ("perimetro", PERIMETER.replace("START", "0"), PERIMETER.replace("START", "1"), 8),
        ("tarefas", ORDER.replace("ORDER", "order"), ORDER.replace("ORDER", "sorted(order)"), 4),
        ("palindromo", PALINDROME.replace("CASE", "lower()"), PALINDROME.replace(".CASE", ""), 1),
    ],
    ids=["tolerance", "checker", "lines"],
)
def test_the_example_problems_grade(
    examples, tmp_path, monkeypatch, problem, right, wrong, most_tokens
):
    monkeypatch.setenv("PIPELINE_SHRINK_TIME", "60")
    write_tree(tmp_path, {"right.py": right, "wrong.py": wrong})
    results = grade(["right.py", "wrong.py"], problem=problem)
    assert verdicts(results) == {"right.py": "AC", "wrong.py": "WA"}
    assert len(results.submissions[1].counterexample.input.split()) <= most_tokens


def test_every_setting_is_documented_and_the_examples_load(tmp_path):
    table = "".join(line.split("|")[1] for line in (DOCS / "settings.md").open() if line[0] == "|")
    assert set(re.findall(r"`(\w+)`", table)) == set(Settings.model_fields)
    example = "".join(blocks(DOCS / "settings.md", "toml") + blocks(DOCS / "sandbox.md", "toml"))
    write_tree(tmp_path, {"pipeline.toml": example})
    settings = load_settings()
    assert (settings.max_input_size, grading_context().languages[0].name) == (
        1 << 30,
        "perl",
    )


def test_every_key_of_an_exercise_is_documented_and_the_example_loads(tmp_path):
    page = DOCS / "exercises.md"
    table = "".join(line.split("|")[1] for line in page.open() if line[0] == "|")
    keys = {field.alias or name for name, field in ExerciseConfig.model_fields.items()}
    assert keys <= set(re.findall(r"`(\w+)`", table))
    write_tree(tmp_path, {"e.toml": "".join(blocks(page, "toml"))})
    assert read_config("e.toml", "").config.groups[1].all_or_nothing


def test_links_lead_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
                assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
