import os
import re
import time
from statistics import median

import pipeline
from pipeline.grader.reports.writing import write_reports
from pipeline.messages.translator import Translator
from tests.benchmarks import workloads
from tests.benchmarks.measuring import ROUNDS, Figure, peak_megabytes, ratio, timed
from tests.support.browser import Browser
from tests.support.cluster import running_cluster
from tests.support.command import BASELINES, write_tree

SOURCE = BASELINES / "loteria.c"
HALF_RIGHT = """#include <stdio.h>
int main(void) {
    int test, c;
    if (scanf("%d", &test) == 1) printf(test % 2 ? "%d" : "WHO %d", test);
    while ((c = getchar()) != EOF) putchar(c);
}
"""
ONCE_PAINTED = "requestAnimationFrame(() => setTimeout(() => arguments[0](performance.now())))"


def make_tests(folder, name, count, programs):
    workloads.small_files(folder / name, count, ["loteria"])
    timed(f"for f in {name}/*.in; do {programs['loteria']} <$f >${{f%.in}}.out; done", folder)


def make_class(folder, students):
    sources = {f"student{n}/main.c": f"// {n}\n{SOURCE.read_text()}" for n in range(students)}
    write_tree(folder / "class", sources)


def shell_loop(programs, tests):
    return f"for f in ../{tests}/*.in; do {programs['loteria']} <$f | cmp - ${{f%.in}}.out; done"


def audit(folder, programs):
    make_tests(folder, "few", 3000, programs)
    make_tests(folder, "many", 30_000, programs)
    few, many = (f"pipeline grade --tests ../{name} -o {name}" for name in ("few", "many"))
    yield ratio("grade, auditing 3,000 small tests", 0.5, folder, few, shell_loop(programs, "few"))
    yield ratio("grade, auditing 30,000 over 3,000", 11, folder, many, few, rounds=3)


def program(folder, programs):
    make_tests(folder, "tests", 200, programs)
    ours = f"pipeline grade {SOURCE} --tests ../tests -o out"
    yield ratio("grade, one C program on 200 tests", 3, folder, ours, shell_loop(programs, "tests"))


def cores(folder, programs):
    make_tests(folder, "tests", 50, programs)
    make_class(folder, 30)
    grade = "pipeline grade --class ../class --tests ../tests"
    name = f"grade, a class of 30 on {len(os.sched_getaffinity(0))} cores over 1"
    yield ratio(name, None, folder, f"{grade} -o a", f"{grade} -o b --workers 1", rounds=3)
    late = f"cp -r ../class .; {grade} -o a; cp {SOURCE} class/late.c"
    again = "pipeline grade --class class --tests ../tests -o"
    name = "grade, again after one late submission, over afresh"
    yield ratio(name, None, folder, f"{again} a", f"{again} b", late, rounds=3)


def comparison(folder, programs):
    block = workloads.loteria_case(10_000, 10, 100)
    write_tree(folder, {"tests/1.in": "", "tests/1.out": "", "answers/1.out": ""})
    for name, text, end in (("tests", block, "1\n"), ("answers", block.replace("\n", "\r\n"), "2")):
        with open(folder / name / "1.out", "w", newline="") as file:
            file.writelines([text] * (10**9 // len(block)) + [end])
    peak = peak_megabytes("-q pipeline grade answers --tests tests -o out || test $? = 1", folder)
    assert re.search("expected '1', got '2'", (folder / "out/grades.csv").read_text())
    yield Figure("grade, peak MB to find a wrong last token in 1 GB", peak, 150)


def cluster(folder, programs):
    make_tests(folder, "tests", 50, programs)
    make_class(folder, 100)
    workers = len(os.sched_getaffinity(0))
    with running_cluster(folder / "cluster") as dask:
        for _ in range(workers):
            dask.add_worker()
        grade = "pipeline grade --class ../class --tests ../tests"
        ours, local = f"{grade} -o a --cluster {dask.address}", f"{grade} -o b"
        same = "cmp a/grades.csv b/grades.csv"
        name = "grade, a class of 100 on a cluster over locally"
        figure = ratio(name, 1.25, folder, ours, local, after=same, rounds=3)
    yield figure
    extra = figure.seconds[0] - figure.seconds[1]
    yield Figure("grade, extra core-ms for each cluster task", 1000 * extra * workers / 100, None)


def page(folder, programs):
    """Each student has sources of their own, and fails half of the tests with their own output."""
    lines = "".join(f"{n} {n * n}\n" for n in range(12))
    tests = {
        f"ex{e}/{t}.{kind}": f"{t}\n{lines}"
        for e in range(1, 6)
        for t in range(20)
        for kind in ("in", "out")
    }
    write_tree(folder / "tests", tests)
    write_tree(
        folder / "class",
        {
            f"s/ex{e}.c": HALF_RIGHT + SOURCE.read_text().replace("main", "other")
            for e in range(1, 6)
        },
    )
    results = pipeline.grade(class_=folder / "class", tests=folder / "tests")
    stored = results.model_dump_json()
    copies = [
        pipeline.Results.model_validate_json(
            stored.replace('"s"', f'"Student {n}"').replace("WHO", f"w{n}")
        )
        for n in range(300)
    ]
    for part in ("students", "submissions"):
        setattr(results, part, [each for copy in copies for each in getattr(copy, part)])
    began = time.perf_counter()
    write_reports(results, folder / "out", Translator("pt"), None, len(os.sched_getaffinity(0)))
    yield Figure("reports, seconds to write for 300 x 5 x 20", time.perf_counter() - began, None)

    report = folder / "out/report.html"
    with Browser() as browser:
        for view, address in (("the class", ""), ("an exercise", "#exercise=ex1")):
            seconds = []
            for _ in range(ROUNDS):
                browser.open(report, address)
                seconds.append(browser.execute_async_script(ONCE_PAINTED) / 1000)
                assert len(browser.shown("tbody tr")) == 300
            detail = f"{report.stat().st_size / 1e6:.1f} MB"
            yield Figure(f"report.html, seconds to open on {view}", median(seconds), 2, detail)


ALL = [audit, program, cores, comparison, cluster, page]
