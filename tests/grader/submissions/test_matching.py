import json

import pytest

from pipeline.grader.programs.documents import notebook_files, page_text
from pipeline.grader.submissions import opening
from pipeline.grader.submissions.submission import (
    AnswerFiles,
    NamedPrograms,
    NoSubmission,
    UnmatchedPrograms,
)
from tests.support.grading import LIST, SUM, c_program, exercise, under, zipped
from tests.support.matching import matching_of

PROGRAM, C = "print()", c_program("")
JAVA = "public class %s { public static void main(String[] a) { %s } }"


def submissions(files, tests=LIST):
    if isinstance(files, str):
        files = {name: PROGRAM if name.endswith(".py") else "%PDF-" for name in files.split()}
    matching = matching_of(tests | under("c/ana", files) | {"c/bia/a.py": PROGRAM})
    return list(matching.matched[0].submissions.values())


def brief(submission):
    match submission:
        case NamedPrograms():
            return " ".join(offer.candidate.file for offer in submission.matches)
        case UnmatchedPrograms():
            return " ".join(f"{offer.candidate.file}?" for offer in submission.matches)
        case AnswerFiles():
            return f"{len(submission.by_test)} answers"
        case NoSubmission():
            return "review" if submission.needs_review else "zero"


def matched(files, tests=LIST):
    return list(map(brief, submissions(files, tests)))


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ("ex1.py q2.py", ["ex1.py", "q2.py", "zero"]),
        ("ex1.py ex2.py ex3.py ex1_antigo.py main.py", ["ex1.py", "ex2.py", "ex3.py"]),
        ("ex1.py ex2.py mais.py vezes.py", ["ex1.py", "ex2.py", "mais.py? vezes.py?"]),
        ("ex1.py ex1-1.py q2.py", ["ex1-1.py ex1.py", "q2.py", "ex1-1.py? ex1.py?"]),
        ("ex1.py relatorio.pdf ex3.pdf", ["ex1.py", "zero", "review"]),
        ("ex1.py ex2.py outro.pas", ["ex1.py", "ex2.py", "review"]),
        ("lista.pdf", ["review"] * 3),
        ("atividade5.pdf", ["review"] * 3),
        ("tarefa4.zip", ["review"] * 3),
        (".vscode/ex1.py", ["review"] * 3),
        ("ex2.pdf", ["zero", "review", "zero"]),
        ("ex1.py.crdownload", ["review", "zero", "zero"]),
        ("venv/main.py", ["review"] * 3),
        (".DS_Store", ["zero"] * 3),
        ("ex1/1.out ex1/2.out ex2.py", ["2 answers", "ex2.py", "zero"]),
        ("ex1.py ex3.zip", ["ex1.py", "zero", "review"]),
    ],
)
def test_a_list(files, expected):
    assert matched(files) == expected


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ("a.py b.py", "a.py b.py"),
        ("tenta2.py", "tenta2.py"),
        ("tenta2.py main.py", "main.py"),
        ("soma.py main.py", "soma.py"),
        ("a.py b.py c.py d.py e.py f.py", "review"),
        ("a.py b.py c.py d.py e.py teste.py", "a.py b.py c.py d.py e.py"),
        ("a.py b.py c.py d.py e.py main.py", "main.py"),
        ("a.py o/b.py o/c.py o/d.py o/e.py o/f.py", "a.py"),
        ("1.out a.py", "a.py"),
    ],
)
def test_one_exercise(files, expected):
    assert matched(files, exercise("a + b", "t/soma")) == [expected]


def test_too_many_unnamed_programs_for_a_list_are_for_review():
    files = " ".join(f"{letter * 3}.py" for letter in "abcdfghij")
    assert matched(files) == ["review"] * 3


def test_a_program_ties_with_its_part_that_is_named_for_the_exercise():
    files = {"main.py": "import ex1\nex1.f()", "ex1.py": "print()", "ex2.py": "import ex1\nf()"}
    assert matched(files)[:2] == ["ex1.py main.py", "ex2.py"]


def test_a_file_with_no_main_is_a_candidate_only_if_there_is_no_better():
    files = {"ex1/a.c": C, "ex1/b.c": "/* main() */ int f;", "ex2.c": "int mian() {}"}
    assert matched(files)[:2] == ["ex1/a.c", "ex2.c"]


def test_sources_above_the_limit_are_for_review():
    (only,) = submissions({"a.c": C + " " * (5 << 20)}, SUM)
    assert only.needs_review and "more than 4 MiB" in str(only.reason)


@pytest.mark.parametrize(
    "page", ["&#" + "9" * 5000 + ";", "<a " * 80_000, '<a b=">' * 30_000], ids=lambda page: page[:4]
)
def test_a_malformed_page_is_only_that_students_trouble(page):
    assert matched({"onlinetext.html": page}, SUM) == ["review"]


def test_files_that_take_too_long_to_read_are_for_review():
    """The pattern stands for any that a file can make run away."""
    settings = "[languages.python]\nentry = '(a+)+$'"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(opening, "_CPU_SECONDS", 0.3)
        (only,) = submissions({"a.py": "a" * 34 + "!"}, SUM | {"pipeline.toml": settings})
    assert only.needs_review and "could not be read" in str(only.reason)


def program_of(files, tests=SUM):
    return submissions(files, tests)[0].matches[0].candidate.program


@pytest.mark.parametrize(
    ("name", "text", "language", "main"),
    [
        ("a.C", C, "c", "a.C"),
        ("a.c.txt", "", "c", "a.c"),
        ("a.txt", C, "c", "a.c"),
        ("resposta.txt", "#include <iostream>\nint main() {}", "cpp", "resposta.c"),
        ("a.c", "#include <iostream>\nint main() {}", "cpp", "a.c"),
        ("a.c", "// using namespace std\n/*\n#include <iostream> */" + C, "c", "a.c"),
        ("programa", "n = input()", "python", "programa.py"),
        ("a.txt", "import java.util.*;\n" + JAVA % ("Soma", ""), "java", "Soma"),
        ("onlinetext.html", "<p>print(1)</p>", "python", "onlinetext.py"),
        ("a.zip", zipped({"b.tar-1.gz": zipped({"x.py": ""})}), "python", "a/b/x.py"),
    ],
    ids=lambda value: value[:16] if isinstance(value, str) else "",
)
def test_code_is_found_however_it_is_wrapped(name, text, language, main):
    program = program_of({name: text})
    assert (program.language.name, program.main) == (language, main)


@pytest.mark.parametrize(
    "files",
    [
        {"a.txt": "Segue em anexo."},
        {"a.c": b"%PDF-1.7"},
        {"a.ipynb": "{"},
        {"a.ipynb": '{"cells": [{"cell_type": "code", "source": 1}]}'},
        {"env/pyvenv.cfg": "", "env/bin/activate_this.py": PROGRAM},
    ],
)
def test_what_is_no_code_is_for_review(files):
    assert matched(files, SUM) == ["review"]


def test_each_program_takes_the_nearest_files_of_a_name():
    def project(folder):
        main = '#include "F.h"\n' + C
        return {f"{folder}/src/m.c": main, f"{folder}/inc/f.h": "", f"{folder}/src/g.c": ""}

    program = program_of(project("ex1") | project("ex2"), LIST)
    assert sorted(program.files) == ["ex1/inc/f.h", "ex1/src/g.c", "ex1/src/m.c"]
    assert program.files["ex1/src/m.c"].startswith('#include "../inc/f.h"')
    assert program.builds == [["ex1/src/m.c"], ["ex1/src/m.c", "ex1/src/g.c"]]


def test_a_java_program_does_not_use_another_for_a_word_that_they_share():
    files = {"ex1.java": JAVA % ("Main", "int soma;"), "Main.java": JAVA % ("Main", "")}
    program = program_of(files | {"Soma.java": JAVA % ("Soma", "")}, LIST)
    assert program.files == {"Main.java": files["ex1.java"]}


def test_a_notebook_is_its_code_cells_and_the_files_that_they_write():
    sources = [
        ["!pip install x\n", "a = 1 \\\n", "  % 2"],
        "%%writefile d/ex1.c\nint a;",
        "%%bash\nls",
        "%%time\nf()",
        "!ls",
    ]
    cells = [{"cell_type": "code", "source": each} for each in sources]
    notebook = json.dumps({"cells": [{"cell_type": "markdown", "source": "# oi"}, *cells]})
    assert notebook_files(notebook, "n.py") == {
        "n.py": "pass\na = 1 \\\n  % 2\n#\nf()\n",
        "ex1.c": "int a;",
    }


@pytest.mark.parametrize(
    "page",
    [
        "<head><title>x</title></head><p>if a &lt; b:</p>\n<p>&nbsp; f(<b>'&amp;'</b>)<br></p>",
        "<p>if a &lt; b:<br />\n  f('&amp;')</p>",
        "<pre>if a &lt; b:\n  f(&#39;&amp;&#39;)\n</pre>",
    ],
)
def test_online_text_is_read_as_it_was_typed(page):
    assert page_text(page) == "if a < b:\n  f('&')\n"
