import os
import re

from tests.benchmarks import workloads
from tests.benchmarks.measuring import Figure, peak_megabytes, ratio, timed
from tests.support.cluster import running_cluster
from tests.support.command import BASELINES, write_tree

SOURCE = BASELINES / "loteria.c"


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
    yield ratio("grade, one C program on 200 tests", 4, folder, ours, shell_loop(programs, "tests"))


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


ALL = [audit, program, cores, comparison, cluster]
