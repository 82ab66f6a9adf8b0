"""A grading fits one screen, and no line breaks inside a word."""

import os
import pty
import re
import subprocess
import termios
from contextlib import suppress

import pytest

from pipeline import grade
from pipeline.cli.commands import pipeline as commands
from pipeline.grader.reports.terminal import screen_of
from pipeline.messages.translator import Translator
from tests.support.command import PIPELINE, environment, pipeline, write_tree

NAMES = [
    f"{a} de Albuquerque {b}"
    for a in ("Ana", "Fábio", "Luís", "Rita", "João")
    for b in ("Lima", "Reis", "Melo", "Dias", "Rosa", "Paz", "Luz", "Sá")
]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("terminal")
    files = {f"t/ex{n}/1.{kind}": "1\n" for n in range(1, 6) for kind in ("in", "out")}
    for at, name in enumerate(NAMES[1:]):
        files |= {f"c/{name}/ex{n}/1.out": "1\n" if n > at % 5 else "2\n" for n in range(1, 6)}
    write_tree(folder, files | {f"c/{NAMES[0]}/lista.pdf": "%PDF-"})
    return grade(class_=folder / "c", tests=folder / "t", max_grade=10)


@pytest.mark.parametrize("size", [(80, 24), (100, 35), (120, 50), None])
def test_a_class_of_forty_fits_with_every_grade_and_what_needs_attention(results, size):
    screen = screen_of(results, Translator("en"), size and os.terminal_size(size))
    width, height = size or (1000, 50)
    lines = screen.splitlines()
    assert len(lines) <= height - 2 and max(map(len, lines)) <= width
    assert lines[0].startswith("Read as folders or files named after students: 40 students")
    assert screen.index("Doubtful keys") < screen.index("For your review") < screen.index("Luís")
    assert "lista.pdf" in screen
    assert len(results.students) == 40
    for each in results.students:
        first, *_, last = each.name.split()
        grade = "review" if each.grade is None else f"{each.grade:g}"
        assert re.search(rf"{first}( de Albuquerque|( de)?…) {last} +{grade}\b", screen), each.name


def on_a_terminal(width, *arguments):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (50, width))
    variables = {k: v for k, v in environment().items() if k not in ("COLUMNS", "LINES")}
    with subprocess.Popen([PIPELINE, *arguments], stdout=theirs, stderr=theirs, env=variables):
        os.close(theirs)
        said = b""
        with open(ours, "rb", buffering=0) as screen, suppress(OSError):
            while part := screen.read(4096):
                said += part
    return re.sub(r"\x1b\[[?\d;]*[A-Za-z]", "", said.decode())


@pytest.mark.parametrize("command", ["grade a --tests t -o out", "solve 1.txt", "grade -o out"])
def test_lines_break_only_between_words(tmp_path, command):
    write_tree(tmp_path, {"t/1.in": "1", "t/1.out": "paralelepípedo", "a/1.out": "1", "1.txt": "?"})
    piped = pipeline(*command.split(), status=None)
    shown = [line.rpartition("\r")[2] for line in on_a_terminal(44, *command.split()).split("\r\n")]
    assert max(map(len, shown)) <= 44 < max(map(len, (piped.stdout + piped.stderr).splitlines()))
    assert " ".join(shown).split()[-12:] == (piped.stdout + piped.stderr).split()[-12:]


def test_help_does_not_cut_its_summaries():
    shown = " ".join(pipeline("--help").stdout.split())
    summaries = [each.callback.__doc__.splitlines()[0] for each in commands.commands.values()]
    assert summaries and all(each in shown for each in summaries)
