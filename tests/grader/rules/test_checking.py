"""What a source shows of a rule. A verdict is the line that breaks it, or one of these three."""

import pytest

from pipeline.grader.programs.drivers.teacher import TeacherSources
from pipeline.grader.programs.sources import SourceFile
from pipeline.grader.rules.checking import breaches_of
from pipeline.grader.rules.code import StudentCode
from pipeline.grader.rules.config import RuleConfig
from pipeline.grader.sandbox.languages import language_of
from tests.support.values import LANGUAGES, student_with

KEPT, MISSING, DOUBT = "kept", "missing", "doubt"
CONSTRUCTS = ("loop", "for", "while", "recursion", "goto", "global", "class", "priority_queue")


def verdict(kind, subject, files, given=None):
    key = "constructs" if subject in CONSTRUCTS else "names"
    rule = RuleConfig.model_validate({kind: {key: [subject]}})
    program = next(e for e in student_with(files).candidates if e.file == next(iter(files))).program
    theirs = [SourceFile(n, n, t, language_of(n, LANGUAGES)) for n, t in (given or {}).items()]
    for breach in breaches_of([rule], StudentCode(program, TeacherSources(theirs))):
        return DOUBT if breach.doubt else breach.line or MISSING
    return KEPT


def c(body, before=""):
    return f"{before}\nint main() {{ {body} }}"


def java(body, members="", imports=""):
    return f"{imports} class A {{ {members}\npublic static void main(String[] x) {{ {body} }} }}"


def pascal(body, before=""):
    return f"program a; {before}\nbegin {body} end."


NAMES = [
    ("py", "sorted", "v = []\nprint(sorted(v))", 2),
    ("py", "sorted", "# sorted(v)\nprint('sorted(v)', '''\nsorted(v)''')", KEPT),
    ("py", "sorted", "print(f'a\\n {sorted([])}')", 1),
    ("py", "sorted", "def sorted(v): return v\nprint(sorted([]))", KEPT),
    ("py", "sorted", "s = sorted\nprint(s([]))", 1),
    ("py", "sorted", "import builtins\nprint(builtins.sorted([]))", 2),
    ("py", "sorted", "sorted = True\nwhile sorted: sorted = False", KEPT),
    ("py", "sum", "sum = sum([1])\nprint(sum)", 1),
    ("py", "sum", "def f():\n  sum = 0\n  return sum\nprint(sum([]))", 4),
    ("py", "sum", "sum = 0\ndef f():\n  global sum\n  sum = sum + 1\nf()", KEPT),
    ("py", "max", "def f(max): return [max for _ in [1]]\nprint([max for max in [1]])", KEPT),
    ("py", "reverse", "def f(v: reverse): pass\nprint(sorted([], reverse=True))", KEPT),
    ("py", "sort", "v = input().split()\nv.sort()", 2),
    ("py", ".sort()", "def sort(v):\n  v.sort()\nsort([])", 2),
    ("py", "list.sort", "def f(v):\n  v.sort()\nf([])", 2),
    ("py", "sort", "class L:\n  def sort(self): pass\nv = L()\nv.sort(); L().sort()", KEPT),
    ("py", "sort", "class L:\n  def sort(self):\n    self.v = []; self.v.sort()\nL().sort()", 3),
    ("py", "sort", "class L:\n  def sort(self): pass\ndef f(v): v.sort()\nf(L())", DOUBT),
    ("py", "sort", "class L(list):\n  def f(self): self.sort()\nL().f()", 2),
    ("py", "count", "class L:\n  def f(s, o): s.count = o.count\nprint(L())", KEPT),
    ("py", "itertools", "print(1)\nimport os, itertools as it", 2),
    ("py", "permutations", "from itertools import permutations as p\np([])", 1),
    ("py", "math.sqrt", "import math as m\nprint(m.sqrt(4))", 2),
    ("py", "math.sqrt", "from math import *\nprint(sqrt(4))", 2),
    ("py", "math.sqrt", "import math, cmath\nprint(cmath.sqrt(4), math.pi)", KEPT),
    ("py", "sorted", "print(eval('sor' + 'ted([])'))", DOUBT),
    ("py", "sorted", "import ast\nprint(ast.literal_eval(input()))", KEPT),
    ("py", "eval", "print(eval(input()))", 1),
    ("py", "max", "def f():\n  global max\n  max = 1\nf(); print(max)", KEPT),
    ("py", "max", "R = namedtuple('R', 'max')\nprint(R(1).max, sys.float_info.max)", KEPT),
    ("py", "max", "print([max for max in [1]])\nprint(max([1]))", 2),
    ("py", "max", "class P:\n  def max(s): pass\np = [P()].pop()\np.max()", KEPT),
    ("py", "sorted", "match 1:\n  case sorted: print(sorted)", KEPT),
    ("py", "sorted", "def f():\n    return (1 + # a\n  2)\nprint(sorted([]))", 4),
    ("c", "qsort", c("", "#if 0\nvoid f() { qsort(); }\n#endif"), KEPT),
    ("cpp", "max", c("cin.ignore(numeric_limits<streamsize>::max());"), KEPT),
    (
        "cpp",
        "sort",
        c("sort(v);", "void sort(int *v, int n = 2); void sort(int *v, int n) {}"),
        KEPT,
    ),
    ("java", "max", java("R r = f(); r.max();", "record R(int max) {}"), KEPT),
    ("java", "sorted", java("sorted: for (;;) break sorted;"), KEPT),
    ("c", "qsort", c("qsort(v, 1, 1, f);"), 2),
    ("c", "qsort", c('/* qsort() */ puts("qsort()"); s.qsort(1);'), KEPT),
    ("c", "qsort", c("qsort(v);", "void qsort(int *v) {}"), KEPT),
    ("c", "qsort", c("qsort(v);", "void qsort(int *v);"), 2),
    ("c", "qsort", c("ORDENA(v);", "#define ORDENA qsort"), 1),
    ("c", "qsort", c("", "#define ORDENA(v) qsort(v) // unused"), KEPT),
    ("c", "qsort", c("void (*f)() = qsort;"), 2),
    ("c", "free", c("free(p);", "struct s { int free; };"), 2),
    ("c", "string.h", c("", "#include <string.h>"), 1),
    ("c", "string.h", c("", "// #include <string.h>"), KEPT),
    ("c", "pow", "pow(int a, int b) { return a; }\nmain() { pow(1, 2); }", KEPT),
    ("cpp", "sort", c("std::sort(a, b);"), 2),
    ("cpp", "std::sort", c("sort(a, b);", "using namespace std;"), 2),
    ("cpp", "sort", c("r::sort(v);", "namespace r = std::ranges;"), 2),
    ("cpp", "sort", c("std::list<int> v; v.sort();", "struct L { void sort() {} };"), 2),
    ("cpp", "sort", c("L v(n); v.sort();", "struct L { void sort(); }; void L::sort() {}"), KEPT),
    ("cpp", "sort", c("sort(v);", "void sort(V &v) { }"), KEPT),
    ("cpp", "sort", c("sort(v);", "void sort(V &v) { sort(v.begin(), v.end()); }"), 1),
    (
        "cpp",
        "sort",
        c("meu::sort(v);", "namespace meu { template <class T> void sort(T v) {} }"),
        KEPT,
    ),
    ("cpp", "vector", c("V v;", "using V = std::vector<int>;"), 1),
    ("cpp", "max", c("int max = 0; f(max);"), KEPT),
    ("cpp", "math.h", c("", "#include <cmath>"), 1),
    ("cpp", "algorithm", c("", "#include <bits/stdc++.h>"), DOUBT),
    ("java", "sort", java("java.util.Arrays.sort(x);"), 2),
    ("java", "sort", java("sort(x);", "static void sort(String[] v) {}"), KEPT),
    ("java", "sort", java("A.sort(x);", "static void sort(String[] v) { Arrays.sort(v); }"), 1),
    ("java", "sort", java("var a = new A(); a.sort();", "void sort() {}"), KEPT),
    ("java", "sort", java("List<A> v = f(); v.sort(null);", "void sort(A a) {}"), 2),
    ("java", "Arrays.sort", java("sort(x);", imports="import static java.util.Arrays.*;"), 2),
    ("java", "Arrays.sort", java("List<A> v = f(); v.sort(null);"), KEPT),
    ("java", "Arrays.sort", java("f(Arrays::sort);"), 2),
    ("java", "java.util.ArrayList", java("new ArrayList<A>();", "", "import java.util.*;"), 2),
    ("java", "max", java("int max = Math.max(1, 2);"), 2),
    ("js", "sort", "const v = [];\nconsole.log(v.sort())", 2),
    ("js", "sort", "console.log(`${[]['sort']()}`)", 1),
    ("js", "sort", "const sort = (v) => v; // v.sort()\nconsole.log(sort([]), /sort()/)", KEPT),
    ("js", "Math.max", "const { max: m } = Math;\nconsole.log(m(1))", 1),
    ("js", "fs", "console.log(1)\nconst f = require('node:fs')", 2),
    ("js", "sort", "console.log(eval('1'))", DOUBT),
    ("pas", "Sort", pascal("lista.SORT;", "var lista: TStringList;"), 2),
    (
        "pas",
        "sort",
        pascal("Sort; { l.sort } writeln('l.sort')", "procedure sort; begin end;"),
        KEPT,
    ),
    ("pas", "math", pascal("", "uses crt, Math;"), 1),
    ("pas", "max", pascal("max := 1", "var max: integer;"), KEPT),
]


@pytest.mark.parametrize(("suffix", "name", "text", "expected"), NAMES)
def test_a_forbidden_name(suffix, name, text, expected):
    assert verdict("forbid", name, {f"a.{suffix}": text}) == expected


FACTORIAL = "function f(n: integer): integer; begin f := 1; %s end;"
TREE = "class N:\n  def add(s, v):\n    %s\nN().add(1)"
SHAPES = [
    ("py", "loop", "print([x for x in []])", 1),
    ("py", "loop", "print('for')  # while", KEPT),
    ("py", "for", "while 0: pass", KEPT),
    ("py", "global", "x = 0\ndef f():\n  global x\nf()", 3),
    ("py", "class", "class A: pass\nprint(A)", 1),
    ("py", "recursion", "def f(n):\n  return f(n - 1)\nf(1)", 2),
    ("py", "recursion", "def f(n): return g(n)\ndef g(n): return f(n)\nf(1)", 1),
    ("py", "recursion", "f = lambda n: f(n)\nf(1)", 1),
    ("py", "recursion", "def f(v): return sum(map(f, v))\nf([])", 1),
    ("py", "recursion", "def f(n):\n  f = 1\n  return f\ndef g(): f(1); f(2)\ng()", KEPT),
    ("py", "recursion", "def f(n):\n  g = f\n  return g(n)\nf(1)", 3),
    ("py", "recursion", "class N:\n  def inserir(s, v): s.esq.inserir(v)\nN().inserir(1)", 2),
    ("py", "recursion", TREE % "s.v = set(); s.v.add(v)", KEPT),
    ("py", "recursion", TREE % "s.left = N(); s.left.add(v)", 3),
    ("py", "recursion", TREE % "v.add(1)", DOUBT),
    ("py", "recursion", "class A(B):\n  def __init__(s): super().__init__()\nA()", KEPT),
    ("py", "priority_queue", "import heapq as h\nh.heappush([], 1)", 2),
    ("py", "priority_queue", "from queue import *\nprint(PriorityQueue())", 2),
    ("py", "priority_queue", "import heapq\nheap = [1]\nprint(min(heap))", KEPT),
    ("py", "priority_queue", "def desce(v, i): return v[2 * i + 1]\ndesce([], 0)", DOUBT),
    ("py", "priority_queue", "i = 1\nprint(i + i + 1)", DOUBT),
    ("c", "recursion", c("puts(s);", "#define puts(s) puts(s)"), KEPT),
    ("c", "global", c("", 'char *const NAME = "a";'), KEPT),
    ("c", "priority_queue", c("struct no *fila_prioridade;"), DOUBT),
    ("cpp", "recursion", c("function<int(int)> f; f = [&](int n) { f(n); }; f(1);"), 2),
    ("cpp", "recursion", c("swap(a, b);", "void swap(P &a, P &b) { swap(a.x, b.x); }"), DOUBT),
    ("java", "recursion", java("new A().n();", "int n; int n() { return Math.abs(n); }"), KEPT),
    ("java", "recursion", java("new A().f();", "A() {} int f() { return new A().f(); }"), 1),
    ("js", "recursion", "exports.f = (n) => module.exports.f(n);\nexports.f(1)", 1),
    ("js", "recursion", "const m = { f(n) { return m.f(n) } };\nm.f(1)", 1),
    ("c", "while", c("do {} while (0);"), 2),
    ("c", "loop", c("REP(i, 3) f();", "#define REP(i, n) for (int i = 0; i < n; i++)"), 1),
    ("c", "loop", c("", "#define REP(i, n) for (int i = 0; i < n; i++)"), KEPT),
    ("c", "goto", c("a: goto a;"), 2),
    ("c", "global", c("", "int v[9];"), 1),
    ("c", "global", c("static int n;", "const int N = 9; int f(int a); typedef int T;"), KEPT),
    ("c", "recursion", c("f();", "void g(); void f() { g(); } void g() { f(); }"), 1),
    ("c", "recursion", c("f();", "void f(); void f() { s.f(); }"), KEPT),
    ("c", "priority_queue", c("int f = i << 1;"), DOUBT),
    ("cpp", "class", c("A a;", "struct A { int f() { return 1; } };"), 1),
    ("cpp", "class", c("A a;", "struct A { int x; };"), KEPT),
    ("cpp", "recursion", c("function<int(int)> f = [&](int n) { return f(n); }; f(1);"), 2),
    ("cpp", "recursion", c("auto f = [](auto me, int n) { me(me, n); }; f(f, 1);"), 2),
    ("cpp", "recursion", c("f(1);", "int f(int a, int b) {} int f(int a) { f(a, 0); }"), KEPT),
    ("cpp", "recursion", c("A().f();", "struct A { void f(); }; void A::f() { this->f(); }"), 1),
    ("cpp", "priority_queue", c("priority_queue<int> q;", "using namespace std;"), 2),
    ("cpp", "priority_queue", c("std::set<int> q;"), DOUBT),
    ("java", "for", java("for (var s : x) {}"), 2),
    ("java", "class", java(""), KEPT),
    ("java", "class", java("new B();", "static class B {}"), 1),
    ("java", "global", java("", "static int n; static final int N = 1;"), 1),
    ("java", "recursion", java("f(1);", "static int f(int n) { return A.f(n); }"), 1),
    (
        "java",
        "recursion",
        java("f(1);", "static void f(int n) { f(n, 0); } static void f(int a, int b) {}"),
        KEPT,
    ),
    (
        "java",
        "recursion",
        java("", "A(A a) {} public String toString() { return super.toString(); }"),
        KEPT,
    ),
    ("java", "recursion", java("new A().add(1);", "A next; void add(int n) { next.add(n); }"), 1),
    ("java", "recursion", java("", "List<A> v; void add(A a) { v.add(a); }"), KEPT),
    ("java", "priority_queue", java("Queue<A> q = new PriorityQueue<>();"), 2),
    ("js", "loop", "console.log(1)\nfor (const x of []) {}", 2),
    ("js", "recursion", "const f = (n) => f(n);\nf(1)", 1),
    ("js", "recursion", "class A { m() { this.m() } }\nnew A().m()", 1),
    ("js", "global", "let n = 0;\nfunction f() { n++ }\nf()", 2),
    ("js", "global", "let n = 0;\nfunction f(n) { n++ }\nf(n)", KEPT),
    ("js", "class", "class A {}\nconsole.log(new A())", 1),
    ("pas", "loop", "var n: integer; begin n := 1 end.", KEPT),
    ("pas", "while", pascal("repeat until true"), 2),
    ("pas", "goto", pascal("goto fim; fim: writeln", "label fim;"), 2),
    ("pas", "recursion", pascal("f(1)", FACTORIAL % "f := n * F(n - 1)"), 1),
    ("pas", "recursion", pascal("f(1)", FACTORIAL % "f := f * n"), KEPT),
    ("pas", "recursion", pascal("p", "procedure p; begin p end;"), 1),
    ("pas", "global", pascal("p", "var n: integer; procedure p; begin n := 1 end;"), 1),
    ("pas", "global", pascal("n := 1", "var n: integer;"), KEPT),
]


@pytest.mark.parametrize(("suffix", "construct", "text", "forbidden"), SHAPES)
def test_a_construct_forbidden_and_required(suffix, construct, text, forbidden):
    files = {f"a.{suffix}": text}
    assert verdict("forbid", construct, files) == forbidden
    required = {KEPT: MISSING, DOUBT: DOUBT}.get(forbidden, KEPT)
    assert verdict("require", construct, files) == required


def test_what_is_required_must_be_reached():
    files = {"a.py": "def f(n): return f(n)\nprint(1)"}
    assert verdict("require", "recursion", files) == DOUBT
    assert verdict("forbid", "recursion", files) == 1


def test_a_rule_reads_the_files_that_the_program_uses_and_no_others():
    files = {"a.py": "from b import sort\nsort([])", "b.py": "def sort(v): pass"}
    assert verdict("forbid", "sort", files | {"draft.py": "def f(v): v.sort()"}) == KEPT
    assert verdict("forbid", "sort", files | {"b.py": "\ndef sort(v): v.sort()"}) == 2
    files = {"a.c": c("f();"), "f.c": "\n\nvoid f() { qsort(); }", "g.c": "void g() { abs(1); }"}
    assert [verdict("forbid", name, files) for name in ("qsort", "abs")] == [3, KEPT]


DRIVERS = {
    "main.c": "int f(int); int main() { for (;;) f(1); }",
    "main.py": "import math\nfrom aluno import f\nfor n in [1]: print(f(n))",
    "main.js": "for (;;) console.log(require('./a').f(1))",
    "Main.java": java("for (;;) Conta.f(1);"),
}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a.c": c("t();", "int f(int n) { return n; } void t() { for (;;) f(1); }")}, KEPT),
        ({"a.c": "int g() { for (;;); }\nint f(int n) { return g(); }"}, 1),
        ({"a.py": "def f(n): return n\nfor n in range(3): print(f(n))"}, KEPT),
        ({"a.py": "def f(n): return n\nif __name__ == '__main__':\n  for n in []: f(n)"}, KEPT),
        ({"a.py": "def f(n): return n\nv = [f(n) for n in range(3)]\nprint(v)"}, KEPT),
        ({"a.py": "T = [n for n in range(3)]\ndef f(n): return T[n]"}, 1),
        ({"a.py": "def f(n): return n", "draft.py": "def f(n):\n  while n: pass"}, KEPT),
        ({"a.js": "const f = (n) => n\nif (require.main === module) for (;;) f(1)"}, KEPT),
        ({"a.js": "function g() { for (;;); }\nmodule.exports = { f: g }"}, 1),
        ({"a.js": "exports.f = (n) => {\nfor (;;); }"}, 2),
        ({"X.java": java("for (;;);", "static int f(int n) { return n; }")}, KEPT),
        ({"X.java": java("", "static int f(int n) { for (;;); }")}, 1),
    ],
)
def test_under_a_driver_only_what_it_reaches_counts(files, expected):
    assert verdict("forbid", "loop", files, DRIVERS) == expected
    assert verdict("require", "loop", files, DRIVERS) == (MISSING if expected == KEPT else KEPT)


def test_under_a_driver_an_import_counts_only_where_it_is_used():
    trial = "import math\ndef f(n): return n\nassert f(1) == math.factorial(1)"
    assert verdict("forbid", "math", {"a.py": trial}, DRIVERS) == KEPT
    assert verdict("forbid", "math", {"a.py": trial.replace("n n", "n math.e")}, DRIVERS) == 2
    assert verdict("forbid", "math", {"a.py": "from math import factorial as f"}, DRIVERS) == 1


def test_a_source_that_cannot_be_read_is_in_doubt():
    files = {"a.py": f"print({'(' * 3000}1{')' * 3000})"}
    assert [verdict(kind, "loop", files) for kind in ("forbid", "require")] == [DOUBT, DOUBT]
