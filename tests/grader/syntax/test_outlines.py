"""What each language's reader finds, in whole and in broken sources."""

from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.archives.tree import File, Tree
from pipeline.grader.programs.assembling import candidates_in
from pipeline.grader.programs.drivers.teacher import TeacherSources
from pipeline.grader.programs.habits import forgive
from pipeline.grader.rules.checking import CONSTRUCTS, breaches_of
from pipeline.grader.rules.code import StudentCode
from pipeline.grader.rules.config import RuleConfig, Subjects
from pipeline.grader.sandbox.languages import load_languages
from pipeline.grader.sandbox.program import Program
from pipeline.grader.syntax import Grammar, outline_of
from tests.support.values import LANGUAGES, student_with


@pytest.mark.parametrize(
    ("grammar", "text", "can_start"),
    [
        ("c", "main(int n, char **v) {}", True),
        ("c", "main(void) {}", True),
        ("c", "int f(int a)\nint main() { return f(1); }", True),
        ("c", "void menu(void) { if (main()) { main(); } }", False),
        ("c", "int main( { if (x) ", True),
        ("c", '/* main() {} */ int main(void); char *s = "main() {";', False),
        ("cpp", "struct A { int main() { return 0; } };", False),
        ("cpp", "auto main() -> int {}", True),
        ("java", "void main() {}", True),
        ("java", "class A { public static void main(String[] a) { f( }", True),
        ("java", "class A { int main; }", False),
        ("python", "'''print(1)'''\nimport os\nT = dict()\n@f(1)\ndef g(): print(1)", False),
        ("python", "n = int(input())", True),
        ("python", "print(", True),
        ("python", "if __name__ == '__main__': pass", True),
        ("javascript", "const fs = require('fs'); exports.f = () => console.log(1)", False),
        ("javascript", "function f() {}\nf()", True),
        ("pascal", "{ unit u; } begin end.", True),
        ("pascal", "{ é }\nUNIT u; interface implementation end.", False),
    ],
)
def test_where_a_program_starts(grammar, text, can_start):
    assert outline_of(text, grammar).can_start is can_start


@pytest.mark.parametrize(
    ("grammar", "text", "imports", "offered"),
    [
        ("c", '#include <a.h>\n# include "d\\n.h"\n//#include <b>\nint *f() {}', "a.h d\\n.h", "f"),
        ("cpp", "#include <map>\nstruct A { void m() {} }; int média() {}", "map", "A m média"),
        (
            "java",
            "import a.b.*; import static c.D.e; enum A { X; void m() {} }",
            "a.b c.D.e",
            "A m",
        ),
        (
            "python",
            "import a.b as c, d\nfrom .e import f\ndef g():\n def h(): pass",
            "a.b d e",
            "g",
        ),
        ("javascript", "import a from './a'; require('node:fs'); const f = () => 1", "./a fs", "f"),
        ("pascal", "program p; uses Crt, u; procedure Q; begin end; begin end.", "crt u", "q"),
    ],
)
def test_what_it_imports_and_defines(grammar, text, imports, offered):
    outline = outline_of(text, grammar)
    assert [each.module for each in outline.imports] == imports.split()
    assert outline.offered == set(offered.split())


def test_a_java_file_keeps_its_class_when_a_brace_is_missing():
    for end in ("} }", "}", "", "} } }"):
        text = "package a.b; public class Conta { public static void main(String[] x) { f(); "
        outline = outline_of(text + end, "java")
        assert (outline.package, outline.public_class) == ("a.b", "Conta"), end


@pytest.mark.parametrize(
    ("grammar", "text"),
    [
        ("c", "int v[] = {" + "1," * (2 << 20) + "}; int main() {}"),
        ("c", "int main() { return " + "(" * 100_000 + "0" + ")" * 100_000 + "; }"),
        ("java", "/* main */" + "a<" * 32_000),  # the parser would take gigabytes
    ],
    ids=["4 MiB", "nested", "costly"],
)
def test_what_is_too_much_to_parse_is_left_for_the_compiler(grammar, text):
    outline = outline_of(text, grammar)
    assert not outline.root and outline.can_start


def test_a_table_too_large_to_parse_is_still_linked():
    files = {"a.c": "extern int v[];\nint main() {}", "v.c": "int v[] = {" + "1," * 600_000 + "};"}
    assert ["a.c", "v.c"] in student_with(files).candidates[0].program.builds


def test_patterns_in_the_settings_beat_a_grammar_or_stand_in_for_one(tmp_path):
    perl = {"extensions": [".pl"], "run": ["perl"], "entry": "print", "comments": "#.*"}
    languages = load_languages(
        {"perl": perl | {"uses": r"require (\w+)"}, "c": {"entry": "inicio"}}
    )
    texts = {"a.pl": "require b; print", "b.pl": "# print", "c.c": "inicio", "d.c": "//inicio"}
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    found = candidates_in(Tree({name: File(name) for name in texts}), languages)
    assert {each.file: sorted(each.needed) for each in found if each.can_start} == {
        "a.pl": ["a.pl", "b.pl"],
        "c.c": ["c.c"],
    }


WORDS = """( ) { } [ ] ; , . : = < > " ' * :: -> => # \\ é \xa0 \n \n\t #define #include class def
    import from using namespace void int main f x self this for while if return require uses unit
    procedure begin end const static new lambda input system getch 2"""


@settings(max_examples=300)
@given(st.sampled_from(get_args(Grammar)), st.lists(st.sampled_from([*WORDS.split(" "), "\n"])))
def test_any_text_can_be_read_forgiven_and_checked_with_its_lines_in_place(grammar, words):
    text = " ".join(words)
    program = Program.of_one_file(next(e for e in LANGUAGES if e.name == grammar), text)
    (path,) = program.files
    assert forgive(program).program.files[path].count("\n") == text.count("\n")
    everything = Subjects(names=["f", "x.f"], constructs=list(CONSTRUCTS))
    breaches = breaches_of([RuleConfig(forbid=everything)], StudentCode(program, TeacherSources()))
    assert all(1 <= (each.line or 1) <= text.count("\n") + 1 for each in breaches)
