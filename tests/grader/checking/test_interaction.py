from pathlib import Path

import pytest

from pipeline import grade
from tests.support.packages import graded

pytestmark = pytest.mark.needs("sandbox")

INTERACTOR = """import sys
secret = int(open(sys.argv[1]).read())
for line in sys.stdin:
    if int(line) == secret:
        print("=", flush=True)
        sys.exit(42)
    if not 1 <= int(line) <= 100:
        open(sys.argv[3] + "teammessage.txt", "w").write("out of range")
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


def test_what_ends_first_decides():
    programs = {
        "right.py": GUESSES,
        "gives_up.py": "print(1)",
        "crashes.py": "1 / 0",
        "crashes_at_the_end.py": f"{GUESSES}1 / 0",
        "refused_then_crashes.py": "print(0, flush=True); input()",
        "never_flushes.py": "import sys; sys.stdout.write('50\\n'); sys.stdin.readline()",
        "spies.py": "import glob; print(open(glob.glob('/box/.input*')[0]).read())",
        "breaks_the_interactor.py": "print('x', flush=True); input()",
    }
    results = graded({"1.in": "37", "interactor.py": INTERACTOR}, programs, time_limit=0.2, out="o")
    verdicts = [results[each].verdict for each in programs]
    assert verdicts == ["AC", "WA", "RE", "RE", "WA", "TLE", "RE", "JE"]
    feedback = Path("o/feedback/refused_then_crashes.py.txt").read_text()
    assert "out of range" in feedback and "input.txt" not in feedback


@pytest.mark.parametrize(
    "files",
    [
        {"1.in": "37", "2.in": "1", "interactor.py": INTERACTOR, "solution.py": GUESSES},
        {
            "problem.yaml": "validation: custom interactive",
            "data/sample/1.in": "37",
            "output_validators/judge.py": INTERACTOR,
            "submissions/accepted/a.py": GUESSES,
        },
    ],
    ids=["folder", "icpc"],
)
def test_an_interactive_exercises_own_solution_is_run_against_it(files):
    graded(files, {"a.py": GUESSES})
    (own,) = grade(tests="t").submissions
    assert (own.verdict, own.declared.unmet) == ("AC", None)
