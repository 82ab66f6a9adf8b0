"""Every form that is tolerated, and every kind of rejection."""

import csv
import tracemalloc

import pytest

from pipeline import check
from tests.support.command import FIXTURES, LOTERIA, LOTERIA_ANSWER
from tests.support.grading import zipped
from tests.support.solving import CATALOG, attempt, faults

INPUTS = FIXTURES / "inputs"
TEXT = LOTERIA.decode()
SILENT = {
    "bom": b"\xef\xbb\xbf" + LOTERIA,
    "utf-16": TEXT.encode("utf-16"),
    "utf-16 big-endian": ("\ufeff" + TEXT).encode("utf-16-be"),
    "utf-16 with no bom": TEXT.encode("utf-16-le"),
    "utf-16 and a ctrl-z byte": TEXT.encode("utf-16") + b"\x1a",
    "windows-1252 no-break spaces": TEXT.replace(" ", "\xa0").encode("cp1252"),
    "crlf": TEXT.replace("\n", "\r\n"),
    "cr": TEXT.replace("\n", "\r"),
    "mixed line ends": TEXT.replace("\n", "\r\n", 3).replace("4\n", "4\r", 2),
    "tabs": TEXT.replace(" ", "\t"),
    "blank lines": "\n" + TEXT.replace("\n", "\n\n"),
    "blank line at the end": TEXT + "\n",
    "trailing spaces": TEXT.replace("\n", " \n"),
    "indented": " " + TEXT,
    "no final newline": TEXT.rstrip(),
    "ctrl-z": TEXT.rstrip() + "\x1a",
    "ctrl-z and a line end": TEXT + "\x1a\r\n",
    "no-break spaces": TEXT.replace(" ", "\xa0"),
    "zero-width spaces": TEXT.replace(" ", "\u200b "),
    "leading zeros": TEXT.replace("6", "06"),
    "thousands of leading zeros": TEXT.replace("6", "0" * 5000 + "6"),
    "plus signs": TEXT.replace("6", "+6"),
}
WARNED = {
    "title": ("Exemplo de entrada\n" + TEXT, "title", 1),
    "numbered title": ("\nExemplo 1\n# teste\n" + TEXT, "title", 2),
    "commas": (TEXT.replace(" ", ","), "separators", 1),
    "commas and spaces": (TEXT.replace(" ", ", "), "separators", 1),
    "empty cells": (TEXT.replace(" ", ";;").replace("\n", ";\n"), "separators", 1),
    "quoted cells": (
        '"' + TEXT.strip().replace(" ", '","').replace("\n", '"\n"') + '"',
        "separators",
        1,
    ),
    "one line": (TEXT.replace("\n", " "), "layout", 1),
    "a wrapped draw": (TEXT.replace("2 3 6 5", "2 3\n6 5"), "layout", 4),
}


def problem_of(path):
    return CATALOG.problems_in(path.name)[0]


@pytest.mark.parametrize("path", sorted(INPUTS.glob("solved/*.in")), ids=lambda path: path.stem)
def test_each_solved_example_gives_its_answer(path):
    answer, _ = attempt(problem_of(path), path.read_bytes())
    assert answer == path.with_suffix(".out").read_text()


def test_each_rejected_example_is_blamed_on_its_line_alone():
    with open(INPUTS / "rejected.tsv") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert len(rows) == len(list(INPUTS.glob("rejected/*")))
    assert any(CATALOG.problems_in(row["file"]) for row in rows)
    for row in rows:
        path = INPUTS / "rejected" / row["file"]
        if CATALOG.problems_in(path.name):
            lines = [line for _, line in faults(problem_of(path), path.read_bytes())]
            assert lines == [int(row["line"]) if row["line"] else None], path.name


@pytest.mark.parametrize("form", SILENT)
def test_a_silent_form_gives_the_same_answer_and_fails_strictly(form):
    assert attempt("loteria", SILENT[form]) == (LOTERIA_ANSWER.decode(), [])
    assert {each.severity for each in check("loteria", SILENT[form], strict=True)} == {"error"}


@pytest.mark.parametrize("form", WARNED)
def test_a_doubtful_form_gives_the_same_answer_with_a_warning(form):
    text, code, line = WARNED[form]
    answer, warnings = attempt("loteria", text)
    assert answer == LOTERIA_ANSWER.decode()
    assert [(each.severity, each.code, each.line) for each in warnings] == [("warning", code, line)]
    assert ("error", code) in [(d.severity, d.code) for d in check("loteria", text, strict=True)]


def test_a_clean_input_passes_strictly():
    assert check("loteria", LOTERIA, strict=True) == []


@pytest.mark.parametrize("minus", "-\u2212\u2013")
def test_pasted_dashes_are_minus_signs(minus):
    assert attempt("tenta", f"2 1 {minus}5\n0\n")[0] == "-5 1\n1 -5\n"


def test_only_the_terminator_is_an_empty_answer():
    answer, (warning,) = attempt("tenta", "0\n")
    assert (answer, warning.code) == ("", "no-cases")


@pytest.mark.parametrize(
    ("problem", "text", "expected"),
    [
        ("tenta", "1 " + "9" * 5000 + "\n0\n", [("out-of-bounds", 1)]),
        ("tenta", "1 -1000000000\n0\n", [("out-of-bounds", 1)]),
        ("tenta", "1 1_0\n0\n", [("not-an-integer", 1)]),
        ("tenta", "1 \u0663\n0\n", [("not-an-integer", 1)]),
        ("tenta", "1 5-\n0\n", [("not-an-integer", 1)]),
        ("tenta", "2 1.5 3\n0\n", [("not-an-integer", 1)]),
        ("tenta", "2 1,000 3\n0\n", [("ambiguous-comma", 1)]),
        ("tenta", "2;1,5;3\n0\n", [("ambiguous-comma", 1)]),
        ("tenta", '3,"1,5",4\n0\n', [("ambiguous-comma", 1)]),
        ("tenta", "2,1,5\n" + "1,7\n" * 500 + "1 2\n0\n", [("ambiguous-comma", 1)]),
        ("tenta", "Entrada: 3\n10 20 30\n0\n", [("title-with-data", 1)]),
        ("tenta", "Exemplo\nCaso 1 7\n0\n", [("title-with-data", 2)]),
        ("tenta", "n\n1 7\n0\n", [("not-an-integer", 1)]),
        ("tenta", "Exemplo\n", [("empty", None)]),
        ("tenta", "1 7\n0\nFIM\n", [("trailing-data", 3)]),
        ("tenta", "3 1 2\n0\n", [("wrong-count", 1)]),
        ("tenta", "1 7\n2 1 2 3\n1 4\n0\n", [("wrong-count", 2)]),
        ("tenta", "3 95 24\n4 6 2 0 7\n2 47 80\n0\n", [("wrong-count", 1)]),
        ("loteria", "2 4 28\n23 3 24 16 4\n26 16 15 3\n1 2 5\n1 2\n0 0 0\n", [("wrong-count", 2)]),
        ("loteria", "1 3 14\n10 7 2\n2 4\n13 2 1 5\n8 17 16 13\n0 0 0\n", [("wrong-count", 3)]),
        ("loteria", "1 1 10\n9\n4 1 2 7\n1\n1\n2\n2\n0 0 0\n", [("wrong-count", 3)]),
        ("tenta", "3\n1 2 3\n2\n1 2\n", [("no-terminator", None)]),
        ("tenta", "2 4 4\n1 5\n2 6 x\n0\n", [("repeat", 1), ("not-an-integer", 3)]),
        ("loteria", "1 1 2\n1\n0 0", [("no-terminator", None)]),
        ("loteria", "0 1 2\n0 0 0\n", [("out-of-bounds", 1)]),
        ("loteria", "3 3 5\n1 2 3\n3 4 5\n0 0 0\n", [("too-few-values", 4)]),
        ("loteria", "1 2 5\n1 2\n3 4\n0 0 0\n", [("wrong-count", 3)]),
        ("loteria", "2 2 5\n12\n3 4\n0 0 0\n", [("lost-spaces", 2)]),
        ("loteria", "2 2 5 1 2 3 9 0 0 0\n", [("out-of-bounds", 1)]),
        ("loteria", "2 2 5\n1 2 3\n3 3\n0 0 0\n", [("wrong-count", 2), ("repeat", 3)]),
        ("loteria", f"1 2 5\n1 {2**64 + 2}\n0 0 0\n", [("out-of-bounds", 2)]),
        ("loteria", f"{2**62} 2 5\n1 2\n0 0 0\n", [("out-of-bounds", 1)]),
        ("terraformacao", "3\n2\n1 2 3\n", [("trailing-data", 3)]),
        ("terraformacao", "3\n4\n1 2 3\n", [("too-few-values", 3)]),
        ("terraformacao", "3\n-2\n", [("out-of-bounds", 2)]),
        ("terraformacao", "1\n1\n0\n", [("out-of-bounds", 1), ("out-of-bounds", 3)]),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_rejections(problem, text, expected):
    assert faults(problem, text)[: 1 if len(text) > 1000 else None] == expected


@pytest.mark.parametrize("line", [2, 700, 2001, 2003, 4002])
@pytest.mark.parametrize("edit", ["1 2 3", "1 2 3 4 5"])
def test_a_draw_of_the_wrong_length_is_blamed_however_far_off_its_echo(line, edit):
    draws = [" ".join(str((4 * n + i) % 97 + 1) for i in range(4)) for n in range(2000)]
    lines = ["2000 4 100", *draws] * 2 + ["0 0 0"]
    lines[line - 1] = edit
    assert faults("loteria", "\n".join(lines)) == [("wrong-count", line)]


def test_at_most_twenty_faults_are_reported():
    assert faults("loteria", "50 1 2\n" + "3\n" * 50 + "0 0 0\n") == [
        ("out-of-bounds", line) for line in range(2, 22)
    ]


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (b"%PDF-1.7\n", "PDF"),
        (b"{\\rtf1 5 4 6}", "RTF"),
        (zipped({"word/document.xml": ""}), "Word"),
        (zipped({"xl/workbook.xml": ""}), "Excel"),
        (b"\xd0\xcf\x11\xe0" + "WordDocument".encode("utf-16-le"), "Word"),
        (b"1 2\x00\x00\x01", "binary"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_not_text_is_named_for_what_it_is(data, kind):
    _, (fault,) = attempt("loteria", data)
    assert fault.code == "not-text" and kind in fault.message


def test_a_long_line_is_cut_short_around_the_caret():
    _, (fault,) = attempt("terraformacao", "2 9000 " + "7 " * 8000 + "x\x1b[2J " + "7 " * 999)
    assert (fault.line, fault.column) == (1, 16008)
    assert len(fault.excerpt) < 90 and fault.excerpt[fault.caret :].startswith("x\\x1b[2J")
    assert "\x1b" not in fault.render()


@pytest.mark.parametrize(
    ("problem", "start", "repeated", "end", "code", "megabytes"),
    [
        ("loteria", b"", b"9999 1 2 " + b"1 " * 9999, b"", "no-terminator", 24),
        ("terraformacao", b"3\n5\n", b"12 ", b"", "trailing-data", 24),
        ("tenta", b"1 5\n" * 2000, b"\0", b"", "not-an-integer", 6),
        ("tenta", b"1 ", b"7", b"\n0\n", "out-of-bounds", 6),
        ("tenta", b"", b"word ", b"", "not-an-integer", 24),
        ("tenta", b"1 ", b"0", b"5\n0\n", None, 6),
        ("tenta", b"1", b" ", b"5\n0\n", None, 6),
        ("tenta", b"1 5\n0\n", b"\x1a", b"", None, 6),
    ],
    ids=lambda value: repr(value)[:12],
)
def test_memory_does_not_grow_with_an_endless_line(problem, start, repeated, end, code, megabytes):
    """The line has that many megabytes, which is more than reading it should hold."""
    data = start + repeated * ((megabytes << 20) // len(repeated)) + end
    tracemalloc.start()
    answer, found = attempt(problem, data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (found[0].code == code) if code else (answer == "5\n")
    assert peak < megabytes << 20
