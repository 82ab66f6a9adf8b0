"""The manual's commands and examples are run as they are written.

A `sh` block that has a `pipeline` command is run a line at a time, in a folder that holds only
`docs/example`. Each line must exit with 0, or as its comment says: `# exits with 1`. Where a block
cannot be run, `<!-- not run: WHY -->` stands on the line above it. Its `pipeline` commands are then
only parsed, like those in inline code. A `pipeline` command anywhere else is an error.
"""

import inspect
import os
import re
import shlex
import shutil
import subprocess
import sys
from itertools import dropwhile, groupby, takewhile
from pathlib import Path
from typing import NamedTuple

import click
import pytest

from pipeline import Record, grade
from pipeline.cli.commands import pipeline as command_line
from pipeline.compare.verdicts import FailureKind
from pipeline.grader.exercises.config import ExerciseConfig, read_config
from pipeline.settings import Settings, load_settings
from tests.support.command import PIPELINE, ROOT, environment, pipeline, write_tree
from tests.support.commands_page import PAGE as COMMANDS_PAGE
from tests.support.commands_page import commands_page
from tests.support.grading import results_in, verdicts
from tests.support.matching import grading_context

DOCS = ROOT / "docs"
README = ROOT / "README.md"
MANUAL = sorted(set(DOCS.rglob("*.md")) - set((DOCS / "example").rglob("*.md")))
PAGES = [README, ROOT / "CHANGELOG.md", *MANUAL]
WRITTEN_PAGES = [page for page in PAGES if page != COMMANDS_PAGE]
LONGEST_ROW = 200

BLOCK = re.compile(r"^(<!-- not run: [^\n]+ -->\n)? *```(\w*)\n(.*?)^ *```", re.S | re.M)
INLINE_CODE = re.compile(r"`([^`]+)`")
STATED_STATUS = re.compile(r"# (?:exits with|sai com) (\d+)")
LOOKS_LIKE_A_COMMAND = re.compile(rf"\bpipeline\s+(?:{'|'.join(command_line.commands)})\b")
LINK = re.compile(r"\]\((?!http)([^)#]*)#?([^)]*)\)")
PATH = re.compile(r"`((?:pipeline|tests|docs)/[\w./-]+)`")
THE_LIST, THE_CLASS = "docs/example/entregas", "--class docs/example/turma"


class Block(NamedTuple):
    is_marked_not_run: bool
    language: str
    text: str


def blocks_in(text):
    return [Block(bool(mark), language, body) for mark, language, body in BLOCK.findall(text)]


def blocks(page, language):
    return [each.text for each in blocks_in(page.read_text()) if each.language == language]


def prose_of(text):
    return BLOCK.sub("", text)


def commands_in(script):
    """Return the arguments of each `pipeline` command in some lines of shell."""
    commands = []
    for line in script.replace("\\\n", " ").splitlines():
        if not re.search(r"\bpipeline\s", line):
            continue
        lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        for _, words in groupby(lexer, lambda word: word in ("&&", "||", ";", "|", "&")):
            words = dropwhile(lambda word: re.fullmatch(r"\$|sudo|\w+=.*", word), words)
            words = list(takewhile(lambda word: word not in ("<", ">", ">>"), words))
            if words and Path(words[0]).name == "pipeline":
                commands.append(words[1:])
    return commands


def lines_to_run(page):
    return [
        line
        for block in blocks_in(page.read_text())
        if block.language == "sh" and not block.is_marked_not_run and commands_in(block.text)
        for line in block.text.replace("\\\n", " ").splitlines()
    ]


def parse(arguments, is_whole):
    """Raise `click.UsageError` as the command would. A mere mention may lack what is required."""
    with command_line.make_context("pipeline", list(arguments)) as context:
        name, command, rest = command_line.resolve_command(context, list(arguments))
        try:
            command.make_context(name, rest, parent=context)
        except click.MissingParameter:
            if is_whole:
                raise


def parse_commands(text):
    """Parse every `pipeline` command of a page, and fail on one that is out of reach."""
    prose = prose_of(text)
    scripts = [(" ".join(code.split()), False) for code in INLINE_CODE.findall(prose)]
    assert not LOOKS_LIKE_A_COMMAND.search(INLINE_CODE.sub("", prose)), "a command in plain text"
    for block in blocks_in(text):
        if block.language == "sh":
            scripts.append((block.text, True))
        else:
            has_command = LOOKS_LIKE_A_COMMAND.search(block.text)
            starts_like_one = re.search(r"^(\$ )?pipeline ", block.text, re.M)
            assert not has_command and not starts_like_one, f"not a sh block: {block.text}"
    for script, is_whole in scripts:
        commands = commands_in(script)
        assert len(commands) >= len(LOOKS_LIKE_A_COMMAND.findall(script)), f"missed: {script}"
        for arguments in commands:
            if arguments not in (["--help"], ["--version"]):
                parse(arguments, is_whole)


@pytest.fixture
def any_path_exists(monkeypatch):
    monkeypatch.setattr(click.Path, "convert", lambda self, value, *_: value)


@pytest.mark.parametrize("page", WRITTEN_PAGES, ids=lambda page: page.stem)
def test_every_command_parses(page, any_path_exists):
    parse_commands(page.read_text())


@pytest.mark.parametrize(
    "text",
    [
        "Run `pipeline status --jason`.",
        "Run `pipeline\nstats`.",
        "Run pipeline status.",
        "```text\npipeline status\n```",
        "```\ncd lab && pipeline status\n```",
        "```sh\ncd lab && venv/bin/pipeline service --usr > unit\n```",
        "```sh\nsudo -u prof pipeline status\n```",
        "```sh\npipeline grade --class turma.zip\n```",
        "<!-- not run: why -->\n```sh\npipeline grade -o notas \\\n  --compare loose\n```",
    ],
)
def test_a_wrong_or_hidden_command_is_noticed(text, any_path_exists):
    with pytest.raises((AssertionError, click.UsageError)):
        parse_commands(text)


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    """One cache for all the pages, several of which grade the same class."""
    return tmp_path_factory.mktemp("cache")


@pytest.mark.needs("sandbox", "gcc", "g++", "javac")
@pytest.mark.parametrize("page", list(filter(lines_to_run, PAGES)), ids=lambda page: page.stem)
def test_the_commands_work(tmp_path, page, cache):
    shutil.copytree(DOCS / "example", tmp_path / "docs/example")
    for reports in ("lista", "notas"):
        (tmp_path / reports / ".grading").mkdir(parents=True)
        (tmp_path / reports / ".grading/cache").symlink_to(cache)
    variables = environment(probe_time=0.5, shrink_time=0.2)
    variables["PATH"] = os.pathsep.join([os.path.dirname(PIPELINE), variables["PATH"]])
    for line in lines_to_run(page):
        shell = ["bash", "-e", "-o", "pipefail", "-c", line]
        done = subprocess.run(shell, env=variables, capture_output=True, text=True, timeout=280)
        stated = STATED_STATUS.search(line)
        assert done.returncode == (int(stated[1]) if stated else 0), (line, done.stderr)
        assert "Traceback" not in done.stderr
        if THE_LIST in line:
            students = results_in(tmp_path / "lista")["students"]
            assert [each["grade"] for each in students] == [10, 7]
        elif THE_CLASS in line:
            found = [each["verdict"] for each in results_in(tmp_path / "notas")["submissions"]]
            assert found[:8] == ["AC", "WA", "AC", "RE", "PE", "CE", "NO", "WA"]


def test_the_page_of_commands_is_up_to_date():
    assert COMMANDS_PAGE.read_text() == commands_page(), "run `make commands`"


@pytest.mark.needs("sandbox", "gcc")
def test_the_api_example_runs_and_prints_nothing():
    (example,) = blocks(DOCS / "reference/python-api.md", "python")
    done = subprocess.run([sys.executable, "-c", example], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.fixture
def examples(tmp_path):
    sources = blocks(DOCS / "drop-folder/own-problems.md", "python")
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


def names_in(text):
    return set(re.findall(r"`([\w-]+)`", prose_of(text)))


def names_in_first_columns(page):
    rows = (line for line in page.read_text().splitlines() if line.startswith("|"))
    return names_in("".join(row.split("|")[1] for row in rows))


def test_every_setting_is_documented_and_the_examples_load(tmp_path):
    page = DOCS / "reference/settings.md"
    assert names_in_first_columns(page) == set(Settings.model_fields)
    example = "".join(blocks(page, "toml") + blocks(DOCS / "reference/languages.md", "toml"))
    write_tree(tmp_path, {"pipeline.toml": example})
    assert load_settings().max_input_size == 1 << 30
    assert "perl" in [each.name for each in grading_context().languages]


def test_every_key_of_an_exercise_is_documented_and_the_example_loads(tmp_path):
    page = DOCS / "teaching/exercises.md"
    keys = {field.alias or name for name, field in ExerciseConfig.model_fields.items()}
    assert keys <= names_in_first_columns(page)
    write_tree(tmp_path, {"e.toml": "".join(blocks(page, "toml"))})
    assert read_config("e.toml", "").config.groups[1].all_or_nothing


def test_every_keyword_of_grade_is_documented():
    keywords = set(inspect.signature(grade).parameters) - {"submissions"}
    assert keywords <= names_in((DOCS / "reference/python-api.md").read_text())


def test_every_field_of_a_record_and_kind_of_failure_is_documented():
    names = {*Record.model_fields, *(kind.value for kind in FailureKind)}
    assert names <= names_in((DOCS / "reference/stored-formats.md").read_text())


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page.read_text()).lower(), re.M)
    return [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_and_paths_lead_somewhere(page):
    prose = prose_of(page.read_text())
    for file, anchor in LINK.findall(prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors_of(target), f"{file}#{anchor}"
    for path in PATH.findall(prose):
        assert (ROOT / path).exists(), path


def test_the_architecture_names_only_modules_and_classes_that_exist():
    sources = list((ROOT / "pipeline").rglob("*.py"))
    paths, code = "\n".join(map(str, sources)), "".join(each.read_text() for each in sources)
    named = INLINE_CODE.findall(prose_of((DOCS / "maintainers/architecture.md").read_text()))
    modules = [each for each in named if re.fullmatch(r"(?!tests/)\w+(/\w*)*(/\w*|\.py)", each)]
    classes = [each for each in named if re.fullmatch(r"([A-Z][a-z]+)+", each)]
    assert modules and classes
    assert [each for each in modules if f"/{each}" not in paths] == []
    assert [each for each in classes if not re.search(rf"\b{each}\b", code)] == []


def test_the_patterns_still_find_what_is_checked():
    prose = "".join(prose_of(page.read_text()) for page in PAGES)
    assert any(anchor for _, anchor in LINK.findall(prose)) and PATH.search(prose)
    assert any(map(commands_in, filter(LOOKS_LIKE_A_COMMAND.search, INLINE_CODE.findall(prose))))
    assert re.search(r"^\|", prose, re.M)
    lines = [line for page in PAGES for line in lines_to_run(page)]
    assert all(any(each in line for line in lines) for each in (THE_LIST, THE_CLASS))


def test_the_readme_leads_to_every_page():
    linked = {ROOT / file for file, _ in LINK.findall(README.read_text())}
    assert set(PAGES) - linked == {README}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_table_rows_are_short(page):
    lines = prose_of(page.read_text()).splitlines()
    assert not [line for line in lines if line.startswith("|") and len(line) > LONGEST_ROW]
