import re
from pathlib import Path

import pytest

from pipeline.archives.tree import File, Tree
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.spec import ExerciseSpec
from pipeline.grader.insights.similarity import find_similar
from pipeline.grader.insights.similarity.features import ngrams_in
from pipeline.grader.insights.similarity.normalizing import normalized
from pipeline.grader.insights.similarity.tokens import lexed
from pipeline.grader.judging.insight_results import EarlierProgram
from pipeline.grader.judging.results import SubmissionResult
from pipeline.grader.syntax import outline_of
from tests.problems.mistakes import FIGURINHAS, LOTERIA, TERRAFORMACAO
from tests.support.grading import c_program
from tests.support.matching import grading_context


def compared(programs, given=None, groups=(), given_as="files/given.c", earlier=None):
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
    if earlier:
        earlier = [
            EarlierProgram(name=name, language="c", sources={"old.c": text})
            for name, text in earlier.items()
        ]
    return find_similar(exercise, submissions, grading_context(), earlier)


def structure(text, grammar):
    outline = outline_of(text, grammar)
    return [ngram.id for ngram in ngrams_in(list(normalized(outline, [outline])))]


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
    ],
)
def test_names_comments_and_layout_leave_no_trace(language, one, other):
    assert structure(one, language) == structure(other, language) != []


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        (
            "c",
            "int main() { int s = 0; for (int i = 0; i < 9; i++) s += i * 2; }",
            "int main() { int t, k; t = 0; k = 0; while (9 > k) { t = t + k * 2; ++k; } }",
        ),
        (
            "cpp",
            'int main() { int n; cin >> n; if (n % 2) cout << n; puts("x"); }',
            "void show(int k) { if (k % 2) cout << k; }\n"
            'int main() { int n; cin >> n; show(n); puts("x"); }',
        ),
        (
            "java",
            "class A { void main() { for (int i = 0; i < 9; i++) System.out.print(i * i); } }",
            "class B { int square(int x) { return x * x; } void main() { int i = 0;"
            " while (i < 9) { System.out.print(square(i)); i += 1; } } }",
        ),
        (
            "python",
            "for i in range(1, int(input()), 2):\n  print(i)",
            "def main():\n  k = 1\n  while k < int(input()):\n    print(k)\n    k = k + 2\nmain()",
        ),
        (
            "javascript",
            "for (let i = 9; i > 0; i--) console.log(i);",
            "function go() { var k = 9; while (0 < k) { console.log(k); k -= 1; } }\ngo();",
        ),
        (
            "pascal",
            "program a; var i: integer; begin for i := 1 to 9 do writeln(i) end.",
            "program b; var k: integer; procedure show(x: integer); begin writeln(x) end;"
            " begin k := 1; while k <= 9 do begin show(k); k := k + 1 end end.",
        ),
    ],
)
def test_another_kind_of_loop_or_a_block_moved_into_a_function_leaves_no_trace(
    language, one, other
):
    assert structure(one, language) == structure(other, language)
    assert structure(one, language) != structure(re.sub("[29]", "7", other), language)


def test_functions_that_only_call_each_other_are_read_once():
    calling = structure("void f() { g(); puts(0); } void g() { f(); }", "c")
    assert calling == structure("void f() { f(); puts(0); }", "c") != []


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [("ruby", "a = b + 1 # mine\nputs a", "x=y+1\nputs x"), ("unknown", "a = b + 1", "x=y+1")],
)
def test_a_language_with_no_grammar_is_compared_without_its_names(language, one, other):
    ours, theirs = ([e.id for e in ngrams_in(list(lexed(t, language)))] for t in (one, other))
    assert ours == theirs != []


def test_a_disguised_copy_is_the_only_pair_and_its_passages_are_marked():
    copy = disguised(TERRAFORMACAO)
    check, (pair,) = compared({"a": TERRAFORMACAO, "b": LOTERIA, "c": FIGURINHAS, "d": copy})
    assert (pair.names, check.compared, check.names) == (["a", "d"], 4, [])
    assert pair.similarity > 0.9
    marked = {at for each in pair.passages[0] for at in range(each.first_line, each.last_line + 1)}
    lines = enumerate(TERRAFORMACAO.split("\n"), 1)
    assert marked > {at for at, line in lines if "while" in line or "for" in line.split()} != set()


def test_the_teachers_files_count_for_nothing():
    given = functions_of(TERRAFORMACAO) + functions_of(FIGURINHAS)
    programs = {"a": given + LOTERIA, "b": given + c_program("f(9);")}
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


def plain_sums():
    """Return a class that adds two numbers as most would, under their own names and layouts."""
    sums = (
        'int {0}, {1};\nscanf("%d %d", &{0}, &{1});\nprintf("%d\\n", {0} + {1});',
        'int {0},{1},s; scanf("%d%d",&{0},&{1}); s={0}+{1}; printf("%d\\n",s);',
    )
    names = ["ab", "ab", "ab", "xy", "nm", "pq", "ij", "uv"]
    return {f"s{at}": c_program(sums[at % 2].format(*each)) for at, each in enumerate(names)}


def test_the_plain_solution_is_no_pair_even_where_two_are_the_same_to_the_byte():
    programs = plain_sums()
    assert programs["s0"] == programs["s2"]
    assert compared(programs).pairs == []


def test_a_comment_and_odd_spacing_that_only_two_have_are_shown_however_short():
    programs = plain_sums()
    copy = programs["s0"].replace("b;\n", "b ;\n// le os dois\n")
    (pair,) = compared(programs | {"ana": copy, "bia": copy}).pairs
    assert (pair.names, pair.is_identical) == (["ana", "bia"], True)
    comment, spacing = pair.traits
    assert (comment.kind, comment.text, comment.others) == ("comment", "// le os dois", 0)
    assert spacing.kind == "spacing" and spacing.text.endswith("int a, b ;")


def test_a_comment_of_the_teachers_or_of_most_of_the_class_is_no_evidence():
    comment = "// leia dois inteiros e escreva a soma deles\n"
    programs = plain_sums()
    two = programs | {name: comment + programs[name] for name in ("s0", "s2")}
    assert len(compared(two).pairs) == 1
    assert compared(two, given=comment).pairs == []
    assert compared({name: comment + text for name, text in programs.items()}).pairs == []


BY_STEPS = """#include <stdio.h>
int main(void) {
    int A, B;
    scanf("%d %d", &A, &B);
    while (B != 0) {
        int C = B > 0 ? 1 : -1;
        A += C;
        B -= C;
    }
    printf("%d", A);
    putchar(10);
    return 0;
}
"""


def renamed(names):
    return BY_STEPS.translate(str.maketrans("ABC", names))


def test_three_renamed_copies_of_thirteen_lines_are_three_pairs():
    pairs = compared(plain_sums() | {e: renamed(e) for e in ("abc", "pqr", "xyz")}).pairs
    assert [each.names for each in pairs] == [["abc", "pqr"], ["abc", "xyz"], ["pqr", "xyz"]]
    assert all(each.passages[0] and not each.is_identical for each in pairs)


def test_earlier_programs_pair_with_the_class_and_not_with_each_other():
    earlier = {"old": renamed("pqr"), "one": LOTERIA, "two": LOTERIA + "\n"}
    check, (pair,) = compared(plain_sums() | {"ana": renamed("abc")}, earlier=earlier)
    assert (pair.names, pair.student_ids, check.earlier) == (["ana", "old"], [None, None], 3)
    assert pair.earlier.sources == {"old.c": earlier["old"]}
    assert pair.passages[1][0].file == "old.c"


def test_one_student_can_be_compared_with_one_known_solution():
    (pair,) = compared({"ana": disguised(TERRAFORMACAO)}, earlier={"web": TERRAFORMACAO}).pairs
    assert pair.names == ["ana", "web"]


def test_unrelated_earlier_work_does_not_make_the_classs_skeleton_rare():
    unrelated = {f"old{n}": c_program(f"f({n});") for n in range(60)}
    assert compared(dict.fromkeys("abcd", LOTERIA), earlier=unrelated).pairs == []
