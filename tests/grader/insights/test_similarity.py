import re
from pathlib import Path

import pytest

from pipeline.archives.tree import File, Tree
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.spec import ExerciseSpec
from pipeline.grader.insights.similarity import compare
from pipeline.grader.insights.similarity.features import runs_in
from pipeline.grader.insights.similarity.tokens import tokens_of
from pipeline.grader.judging.results import SubmissionResult
from tests.problems.mistakes import FIGURINHAS, LOTERIA, TERRAFORMACAO
from tests.support.grading import c_program
from tests.support.matching import grading_context


def compared(programs, given=None, groups=(), given_as="files/given.c"):
    submissions = [
        SubmissionResult(
            name=name,
            group="A" if name in groups else None,
            sources={"a.c": text},
            problem=None,
            verdict="AC",
            score=100,
            tests=[],
            language={"py": "python", "cpp": "cpp"}.get(name.partition(".")[2], "c"),
        )
        for name, text in programs.items()
    ]
    Path("given.c").write_text(given or "")
    exercise = Exercise(ExerciseSpec(None, tree=Tree({given_as: File("given.c")})))
    return compare(exercise, submissions, grading_context())


def functions_of(source):
    """Under other names, so that it can stand beside another program."""
    return re.sub(r"\b(main|order|v)\b", r"\1_given", source)


def disguised(source):
    head, before, sink, main = re.split(r"(?m)^(?=int before|void sink|int main)", source)
    text = f"{head}/* mine */\n{main}\n// sorts\n{sink}\n{before}"
    names = {"fuel": "gas", "heap": "h", "size": "tam", "sink": "desce", "child": "f", "at": "p"}
    text = re.sub(r"\w+", lambda word: names.get(word[0], word[0]), text)
    return text.replace("; ", ";\n\t").replace(" = ", "=").replace("{", "\n{\n")


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        (
            "python",
            'import sys\ndef soma(a, b):\n  """Adds."""\n  return a + b\n'
            "max = soma(1, 2)\nprint(max)",
            "def f(x,y): # mine\n\treturn x+y\n\n\nr = f(1,2)\nprint( r )\n",
        ),
        (
            "java",
            "import java.util.*;\nclass A { void f() { Scanner in = new Scanner(System.in);"
            " if (in.hasNext()) in.next(); } }",
            "public class B {\nvoid g(){ final Scanner s=new Scanner(System.in); // mine\n"
            "if (s.hasNext()) { s.next(); } } }",
        ),
        (
            "c",
            "#define MAX 10\nint v[MAX]; int main() { return v[0] > 1; }",
            "#include <x.h>\n#define TAM 10 /* mine */\nlong w[TAM];\nint main(){return w[0]>1;}",
        ),
        (
            "pascal",
            "var n: integer; begin readln(n); writeln(n) end.",
            "var k: integer; { mine }\nbegin\n readln(k);\n writeln(k);\nend.",
        ),
        ("unknown", "a = b + 1", "x=y+1"),
    ],
)
def test_names_comments_and_layout_leave_no_trace(language, one, other):
    ours, theirs = ([run.shape for run in runs_in(tokens_of(e, language))] for e in (one, other))
    assert ours == theirs and len(ours) > 10


def test_a_disguised_copy_is_the_only_pair_and_its_passages_are_marked():
    copy = disguised(TERRAFORMACAO)
    check, (pair,) = compared({"a": TERRAFORMACAO, "b": LOTERIA, "c": FIGURINHAS, "d": copy})
    assert (pair.names, check.compared, check.names) == (["a", "d"], 4, [])
    assert pair.similarity > 0.9
    (passage,) = pair.passages[0]
    assert (passage.first_line, passage.last_line) == (2, TERRAFORMACAO.count("\n"))


def test_the_teachers_files_count_for_nothing():
    given = functions_of(TERRAFORMACAO) + functions_of(FIGURINHAS)
    programs = {"a": given + LOTERIA, "b": given + c_program("for (int i = 0; i < 9; i++) f(i);")}
    assert len(compared(programs).pairs) == 1
    check, pairs = compared(programs, given)
    assert (pairs, check.names) == ([], ["b"])


def test_a_solution_is_not_handed_out_and_hides_no_copy():
    programs = {"a": TERRAFORMACAO, "b": LOTERIA, "c": disguised(TERRAFORMACAO)}
    (pair,) = compared(programs, TERRAFORMACAO, given_as="solution.c").pairs
    assert pair.names == ["a", "c"]


@pytest.mark.parametrize("others", [0, 20])
def test_a_skeleton_makes_no_pair_in_a_small_class_nor_in_a_language_of_few(others):
    skeleton = functions_of(TERRAFORMACAO) + functions_of(LOTERIA)
    few = {name: skeleton + c_program(f"f({len(name)});") for name in ("a", "bb", "c.cpp")}
    check, pairs = compared(few | {f"s{n}.py": f"print({n})" for n in range(others)})
    assert pairs == [] and set(few) <= set(check.names)


def test_a_copy_is_found_between_c_and_cpp():
    (pair,) = compared({"a": TERRAFORMACAO, "b": LOTERIA, "c.cpp": disguised(TERRAFORMACAO)}).pairs
    assert pair.names == ["a", "c.cpp"]


def test_what_much_of_the_class_wrote_counts_for_little_and_is_not_marked():
    common = functions_of(TERRAFORMACAO) + "\n"
    programs = {f"s{n}": common + c_program(f"f({n}) * {n};") for n in range(18)}
    check, (pair,) = compared(programs | {"a": common + LOTERIA, "b": common + LOTERIA})
    assert (pair.names, len(check.names)) == (["a", "b"], 18)
    assert pair.passages[0][0].first_line >= common.count("\n") - 1


def test_short_programs_and_a_groups_members_are_no_pair():
    short = c_program('int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b);')
    check, pairs = compared(
        {"a": short, "b": short, "c": "", "d": LOTERIA, "e": LOTERIA}, groups="de"
    )
    assert (pairs, check.names) == ([], ["a", "b", "c"])
