import os
import signal
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest

from pipeline import grade
from tests.benchmarks import workloads
from tests.support.command import BASELINES, PIPELINE, pipeline, wait_for, write_tree
from tests.support.daemon import is_gone
from tests.support.grading import (
    IGNORES_UNDRAWN_C,
    RIGHT_C,
    TWO_TESTS,
    results_in,
    under,
    verdicts,
)
from tests.support.solving import attempt

pytestmark = pytest.mark.needs("sandbox", "gcc")

C = "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\nint main(void) { %s }\n"
JAVA = "%s class Resposta { public static void main(String[] a) { %s } }"
SPINS = "#include <time.h>\n" + C % 'while (clock() < 400000) {} puts("42");'
ONE_TEST = {"tests/1.in": "41\n", "tests/1.out": "42\n"}


def graded(folder, files, **options):
    """One submission on one test, whose input is 41 and whose key is 42."""
    write_tree(folder, ONE_TEST | under("ana", files))
    (submission,) = grade(["ana"], tests="tests", **options).submissions
    return submission


FAILURES = [
    ("a.c", C % 'puts("41");', "WA", "expected '42', got '41'"),
    ("a.c", C % 'puts(" 42");', "PE", "start of the line"),
    ("a.c", C % "for (;;);", "TLE", "more than 1 s of CPU"),
    ("a.c", C % "sleep(90);", "TLE", "waiting or sleeping"),
    (
        "a.c",
        C % "for (int i = 0; i < 99999; i++) *(volatile char *)malloc(4000) = 1;",
        "MLE",
        "128 MB",
    ),
    ("a.c", C % 'for (;;) puts("4242424242424242");', "OLE", "more than 8 MiB"),
    ("a.c", C % "*(volatile int *)0 = 1;", "RE", "SIGSEGV"),
    ("a.c", C % "abort();", "RE", "SIGABRT"),
    ("a.c", C % 'puts("42"); return 139;', "RE", "exit status 139"),
    ("a.c", C % "puts(x);", "CE", "a.c:4:23: error"),
    (
        "a.cpp",
        "#include <vector>\nstd::vector<char> v(9L << 30);\nint main() { return v[5]; }",
        "MLE",
        "ran out",
    ),
    ("a.py", "print(1 / 0)", "RE", "ZeroDivisionError: division by zero"),
    ("a.py", "bytearray(9 << 30)", "MLE", "ran out of memory"),
    ("a.py", "print 42", "CE", "SyntaxError"),
    ("a.java", JAVA % ("", "int[] v = {}; v[1] = 1;"), "RE", "ArrayIndexOutOfBoundsException"),
    ("a.java", JAVA % ("", "long[] v = new long[1 << 27];"), "MLE", "ran out of memory"),
]


@pytest.fixture(scope="module")
def failures(tmp_path_factory):
    """The result of each source. They are graded once, as one class."""
    work = {f"c/s{n:02}/{name}": source for n, (name, source, *_) in enumerate(FAILURES)}
    folder = write_tree(tmp_path_factory.mktemp("failures"), ONE_TEST | work)
    results = grade(class_=folder / "c", tests=folder / "tests", time_limit=1, memory_limit=128)
    return dict(zip((each[1] for each in FAILURES), results.submissions, strict=True))


@pytest.mark.needs("g++", "javac")
@pytest.mark.parametrize(
    ("name", "source", "verdict", "said"), FAILURES, ids=lambda value: value[:24]
)
def test_verdicts(failures, name, source, verdict, said):
    submission = failures[source]
    assert (submission.file, submission.verdict) == (name, verdict)
    assert said in submission.tests[0].message + submission.compiler_output


@pytest.mark.needs("javac")
@pytest.mark.parametrize(("megabytes", "verdict"), [(100, "AC"), (140, "MLE")])
def test_javas_live_data_counts_against_the_limit_and_its_garbage_does_not(
    tmp_path, megabytes, verdict
):
    churns = f"""byte[][] kept = new byte[{megabytes}][];
        for (int i = 0; i < 600; i++) kept[i % kept.length] = new byte[1 << 20];
        System.out.println(kept[0][0] + 42);"""
    submission = graded(tmp_path, {"a.java": JAVA % ("", churns)}, memory_limit=128, time_limit=9)
    assert submission.verdict == verdict


def test_a_program_that_prints_what_memory_held_gets_the_same_grade_each_time(tmp_path):
    source = C % 'int local; printf("%p %p", (void *)&local, malloc(1));'
    first, second = (graded(tmp_path, {"a.c": source}).tests[0].got for _ in range(2))
    assert first.after.startswith("0x") and first == second


def test_warnings_do_not_crowd_out_the_error(tmp_path):
    source = C % ("int *p;\n" + "p = 1;\n" * 60 + "puts(x);")
    said = graded(tmp_path, {"a.c": source}).compiler_output
    assert "a.c:65:6: error" in said.splitlines()[1] and "warning" not in said


def test_programs_get_the_clean_form_of_the_input(tmp_path, no_counterexamples):
    untidy = "Exemplo\r\n1;1;3\r\n02\r\n0;0;0".encode("utf-16")
    write_tree(tmp_path, {"loteria/1.in": untidy, "a.c": RIGHT_C})
    assert grade(["a.c"], tests="loteria").submissions[0].verdict == "AC"


@pytest.mark.needs("g++")
def test_the_output_limit_follows_the_key(tmp_path, no_counterexamples):
    case = "8 " + " ".join(str(-(10**8) - n) for n in range(8)) + "\n"
    write_tree(tmp_path, {"tenta/1.in": case * 3 + "0\n"})
    (submission,) = grade([BASELINES / "figurinhas.cpp"], tests="tenta", time_limit=20).submissions
    assert submission.verdict == "AC"


def test_a_busy_machine_changes_no_grade(tmp_path):
    """Four rivals on its one core make 0.4 s of work outlast a wall limit of 1.5 s."""
    write_tree(tmp_path, {"tests/1.in": "", "tests/1.out": "42\n", "a.c": SPINS})
    pinned = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    rival = [*pinned, sys.executable, "-Sc", "import time\nwhile time.process_time() < 3: pass"]
    command = [PIPELINE, "grade", "a.c", "--tests", "tests", "--time-limit", "0.5", "-o", "out"]
    with ExitStack() as rivals:
        grading = subprocess.Popen([*pinned, *command])
        wait_for(lambda: psutil.Process(grading.pid).children() or grading.poll() is not None)
        for _ in range(4):
            process = rivals.enter_context(subprocess.Popen(rival, start_new_session=True))
            rivals.callback(process.kill)
        wait_for(
            lambda: any(tmp_path.glob("out/.grading/cache/*.json")) or grading.poll() is not None
        )
    assert grading.wait() == 0


def test_a_wrong_answer_gets_a_small_counterexample(tmp_path, monkeypatch):
    monkeypatch.setenv("PIPELINE_SHRINK_TIME", "60")
    large = workloads.loteria_case(9, 10, 100)
    write_tree(tmp_path, {"loteria/1.in": large * 3 + "0 0 0\n", "a.c": IGNORES_UNDRAWN_C})
    example = grade(["a.c"], tests="loteria").submissions[0].counterexample
    assert (example.input, example.expected, example.got) == ("1 1 2\n1\n0 0 0\n", "2\n", "1\n")
    assert attempt("loteria", example.input)[0] == example.expected


def test_grading_again_runs_only_what_changed(tmp_path):
    """Each run prints the time, so a result that stays the same was not run again."""
    clock = "import time; print(time.time_ns())"
    write_tree(
        tmp_path, {"class/ana.py": clock, "class/bia.py": clock + " ", "t/1.in": "", "t/1.out": "x"}
    )

    def outputs():
        results = grade(class_="class", tests="t", out="out")
        return {(s.name, test.name): test.message for s in results.submissions for test in s.tests}

    first = outputs()
    write_tree(tmp_path, {"class/bia.py": clock + "#", "class/caio.py": clock + "##"})
    write_tree(tmp_path, {"t/2.in": "2", "t/2.out": "x"})
    second = outputs()
    assert [key for key in second if second[key] == first.get(key)] == [("ana", "1")]
    assert outputs() == second


def test_an_interrupted_grading_leaves_nothing_running_and_resumes(tmp_path):
    programs = {"class/ana.c": C % 'puts("42");', "class/bia.c": C % "sleep(90);"}
    write_tree(tmp_path, programs | {"t/1.in": "", "t/1.out": "42"})
    grading = psutil.Popen(
        [PIPELINE, "grade", "--class", "class", "--tests", "t", "--time-limit", "50", "-o", "out"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    cache = tmp_path / "out/.grading/cache"
    (cached,) = wait_for(
        lambda: [each for each in cache.glob("*.json") if "gcc" in each.read_text()]
    )
    family, written = grading.children(recursive=True), cached.stat().st_mtime_ns
    assert family
    grading.send_signal(signal.SIGINT)
    assert grading.wait() == 130
    wait_for(lambda: all(map(is_gone, family)))
    write_tree(tmp_path, {"class/bia.c": C % ""})
    assert verdicts(grade(class_="class", tests="t", time_limit=50, out="out")) == {
        "ana": "AC",
        "bia": "WA",
    }
    assert cached.stat().st_mtime_ns == written


def test_a_missing_compiler_is_our_fault(tmp_path):
    settings = '[languages.c]\nbuild = ["no-such-cc"]\npackage = "some-cc"'
    write_tree(tmp_path, {"pipeline.toml": settings, "a.c": RIGHT_C, **under("loteria", TWO_TESTS)})
    said = pipeline("grade", "a.c", "--tests", "loteria", "-o", "out", status=3).stdout
    assert "install the package some-cc" in said
    assert results_in(tmp_path / "out")["submissions"][0]["score"] is None
    assert "a.c,,loteria,JE,,0,2" in (tmp_path / "out/grades.csv").read_text()


@pytest.mark.parametrize(
    ("file", "settings"),
    [
        ("a.py", '[languages.python]\nrun = ["env", "no-such-python", "{main}"]'),
        ("a.py", '[languages.python]\nbuild = ["python3", "-m", "no_such_module"]'),
        ("a.xyz", '[languages.xyz]\nextensions = [".xyz"]\nrun = ["env", "no-such", "{main}"]'),
    ],
)
def test_an_interpreter_that_cannot_start_is_our_fault(tmp_path, file, settings):
    write_tree(tmp_path, {"pipeline.toml": settings})
    submission = graded(tmp_path, {file: "print(42)"})
    assert (submission.verdict, submission.score) == ("JE", None)
    assert "such" in submission.message


@pytest.mark.needs("perl")
def test_a_user_adds_a_language(tmp_path):
    settings = """[languages.perl]
extensions = [".pl"]
run = ["perl", "{main}"]
self_test = "use strict; print <STDIN> + 1"
"""
    write_tree(tmp_path, {"pipeline.toml": settings})
    assert graded(tmp_path, {"a.pl": "print 42"}).verdict == "AC"
    assert "ok    perl" in pipeline("doctor").stdout


def test_with_no_sandbox_it_refuses_unless_told(tmp_path, monkeypatch):
    write_tree(tmp_path, {"a.c": RIGHT_C, **under("loteria", TWO_TESTS)})
    monkeypatch.setenv("PATH", "/nowhere")
    command = ["grade", "a.c", "--tests", "loteria", "-o", "out"]
    assert "apt install bubblewrap" in pipeline(*command, status=3).stderr
    assert "no sandbox" in pipeline(*command, "--no-sandbox").stdout
