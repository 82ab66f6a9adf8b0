"""Made-up tests, programs and worksheets that several scenarios use."""

from operator import add, mul, sub

from tests.releases.trees import under

# On the last pair, the sum and the product agree.
PAIRS = [(2, 3), (10, 4), (2, 2)]
PDF = b"%PDF-1.4\n\xe2\xe3\xcf\xd3\n"


def cases(operation, given="{}.in", key="{}.out", names="123"):
    """Return a test for each name. `given` and `key` are the patterns of its files' names."""
    files = {}
    for name in names:
        a, b = PAIRS[int(name) - 1]
        files[given.format(name)] = f"{a} {b}\n"
        if key:
            files[key.format(name)] = f"{operation(a, b)}\n"
    return files


def python(expression):
    return f"a, b = map(int, input().split())\nprint({expression})\n"


def c(expression, before=""):
    return (
        '#include <stdio.h>\nint main(void) {\n    int a, b;\n    scanf("%d %d", &a, &b);\n'
        f'    {before}printf("%d\\n", {expression});\n    return 0;\n}}\n'
    )


def worksheet(*rows):
    """Return Moodle's worksheet, out of 10. Each row is an id, a name, a status and a grade."""
    titles = "Identifier,Full name,Status,Grade,Maximum grade,Last modified (grade)"
    lines = [
        f"Participant {id},{name},{status},{grade},10.00,-," for id, name, status, grade in rows
    ]
    return "\n".join([f"\ufeff{titles},Feedback comments", *lines, ""])


SUBMITTED, ABSENT = "Submitted for grading", "No submission"
ADDS, MULTIPLIES, SUBTRACTS = python("a + b"), python("a * b"), python("a - b")
NEARLY_ADDS = python("a + b + (a == 10)")
SUMS, PRODUCTS, DIFFERENCES = cases(add), cases(mul), cases(sub)
TWO_EXERCISES = under("ex1", SUMS) | under("ex2", PRODUCTS)
THREE_EXERCISES = TWO_EXERCISES | under("ex3", DIFFERENCES)

LOTERIA = "2 2 3\n1 2\n2 3\n1 2 4\n4 1\n0 0 0\n"
LOTERIA_TESTS = {
    "1.in": "2 2 3\n1 2\n2 3\n0 0 0\n",
    "1.out": "1 3\n",
    "2.in": "1 1 3\n2\n0 0 0\n",
    "2.out": "1 3\n",
}
LOTERIA_C = r"""#include <stdio.h>
int main(void) {
    int n, c, k, x;
    while (scanf("%d %d %d", &n, &c, &k) == 3 && n) {
        int seen[101] = {0}, least = 1 << 30, printed = 0;
        for (int i = 0; i < n * c; i++) { scanf("%d", &x); seen[x]++; }
        for (int i = 1; i <= k; i++) if (seen[i] < least) least = seen[i];
        for (int i = 1; i <= k; i++) if (seen[i] == least) printf(printed++ ? " %d" : "%d", i);
        printf("\n");
    }
    return 0;
}
"""
WRONG_LOTERIA_C = LOTERIA_C.replace("if (seen[i] < least)", "if (seen[i] && seen[i] < least)")
FIGURINHAS_TESTS = {"1.in": "2 2 1\n0\n", "1.out": "1 2\n2 1\n"}
TERRAFORMACAO = "3\n5\n1 3 5 2 2\n"

CHECKER = """import sys
a, b = map(int, open(sys.argv[1]).read().split())
said = sys.stdin.read().split()
if len(said) == 1 and said[0].isdecimal() and int(said[0]) >= a + b:
    sys.exit(42)
open(sys.argv[3] + "/teammessage.txt", "w").write(f"less than {a + b}")
sys.exit(43)
"""
GENERATOR_C = """#include <stdio.h>
#include <stdlib.h>
int main(int count, char **arguments) {
    int seed = atoi(arguments[1]);
    printf("%d %d\\n", seed * 7 % 12, seed * 5 % 9);
}
"""
PROBLEM_PY = '''from typing import Annotated

from pipeline import Case, OneCase, Problem, Rule, Sample


class Two(Case):
    a: Annotated[int, Rule(ge=0, le=20)]
    b: Annotated[int, Rule(ge=0, le=20)]

    @classmethod
    def read(cls, reader):
        reader.values("a", "b")


class Soma(Problem):
    """The sum of two numbers."""

    name = "soma"
    schema = Two
    cases = OneCase()
    samples = [Sample("1 2\\n", "3\\n")]

    def solve(self, case):
        return case.a + case.b

    def generate(self, random):
        yield "ten", [Two(a=10, b=random.randint(1, 20))]
        yield "random", [Two(a=random.randint(0, 9), b=random.randint(0, 20))]
'''
INTERACTOR = """import sys
secret = int(open(sys.argv[1]).read())
for line in sys.stdin:
    if int(line) == secret:
        print("=", flush=True)
        sys.exit(42)
    if not 1 <= int(line) <= 100:
        open(sys.argv[3] + "/teammessage.txt", "w").write("out of range")
        break
    print("<" if secret < int(line) else ">", flush=True)
sys.exit(43)
"""
GUESSES = """low, high = 1, 100
while True:
    print(middle := (low + high) // 2, flush=True)
    if (said := input()) == "=":
        break
    low, high = (low, middle - 1) if said == "<" else (middle + 1, high)
"""
