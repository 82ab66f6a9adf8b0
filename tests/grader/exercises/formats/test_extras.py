"""A test's arguments, the files that it is given, and those that the program must write."""

from pathlib import Path

import pytest

from tests.support.command import pipeline
from tests.support.folders import by_name, graded, outcomes

pytestmark = pytest.mark.needs("sandbox")

COPIES = "import sys\nopen('out.txt', 'w').write(open(sys.argv[1]).read().upper())\n"
LONG = "x" * 100_000 + "\n"


def test_files_are_given_and_written_for_each_test_alone():
    folder = {
        "1.args": "'a b.txt'\r\n",
        "1.files/a b.txt": "oi\n",
        "1.written/out.txt": "OI\n",
        "2.args": "2.in",
        "2.files/2.in": LONG,
        "2.written/out.txt": LONG.upper(),
    }
    students = {
        "right": {"a.py": COPIES + "print('done')"},
        "short": {"a.py": COPIES.replace("read()", "read(99_999)")},
        "at home": {"a.py": "print('out.txt')", "out.txt": "OI\n"},
        "peeks": {"a.py": COPIES.replace("sys.argv[1]", "'a b.txt'")},
    }
    results = graded(folder, students, out="o")
    assert outcomes(results) == {
        "right": "AC AC",
        "short": "AC WA",
        "at home": "WA WA",
        "peeks": "AC RE",
    }
    assert not results.unpaired
    assert by_name(results)["short"].tests[1].file == "out.txt"
    assert "it did not write the file out.txt" in Path("o/feedback/at home.txt").read_text()


def test_arguments_are_not_expanded_and_the_solution_gets_them():
    echo = "import sys\nprint(sys.argv[1:], input())\n"
    folder = {"1.in": "z\n", "1.args": '* $HOME "a b" #c', "solution.py": echo}
    results = graded(folder, {"ana": {"a.py": echo}})
    assert results.problems[0].data["1"].key.text == "['*', '$HOME', 'a b', '#c'] z\n"
    assert results.submissions[0].score == 100


def test_an_open_quote_names_its_file():
    results = graded({"1.args": "'a", "1.out": "a"}, {"ana": {"a.py": "print('a')"}})
    assert "1.args has a quote" in results.problems[0].fault


def test_generate_hands_them_out():
    pipeline("new", "ex1", "--kind", "files")
    pipeline("generate", "ex1", "-o", "set")
    assert Path("set/1.args").read_text() == "numbers.txt sum.txt\n"
    assert Path("set/1.written/sum.txt").read_text() == "5\n"
