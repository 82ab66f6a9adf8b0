"""The daemon with `--run-programs`, while students drop their work."""

import json
import os
import time
from statistics import median, quantiles

from tests.benchmarks.grading import SOURCE, make_class, make_tests
from tests.benchmarks.measuring import Figure, timed
from tests.benchmarks.service import daemon
from tests.support.command import LOTERIA, wait_for, write_tree

STUDENTS = 60
ROUNDS = 3
HANGING = {"sleep": "import time\ntime.sleep(999)\n", "loop": "while True: pass\n"}


def seconds_until(record, source, target):
    began = time.perf_counter()
    os.rename(source, target)
    while not record.exists():
        time.sleep(0.001)
    return time.perf_counter() - began


def feedback(folder, programs):
    make_tests(folder, "problems/ex1", 10, programs)
    loop = "for f in problems/ex1/*.in; do ./a.out <$f | cmp - ${f%.in}.out; done"
    ours, theirs = [], []
    with daemon(folder, "--run-programs"):
        for number in range(20):
            (folder / f"inbox/s{number}").mkdir()
            (folder / "ex1.c").write_text(f"// {number}\n{SOURCE.read_text()}")
            theirs.append(timed(f"gcc -O2 ex1.c; {loop}", folder))
            record = folder / f"outbox/s{number}/ex1.json"
            ours.append(seconds_until(record, folder / "ex1.c", folder / f"inbox/s{number}/ex1.c"))
            assert json.loads(record.read_text())["verdict"] == "AC"
    detail = f"{median(ours):.2f} s over {median(theirs):.2f} s"
    yield Figure("lab, from a drop to its feedback", median(ours) / median(theirs), 3, detail)


def lab(folder, programs):
    """A plain input is dropped ten times a second while the class is judged."""
    ours, theirs, latencies = [], [], []
    for number in range(ROUNDS):
        here = folder / str(number)
        make_class(here, STUDENTS)
        make_tests(here, "problems/ex1", 10, programs)
        for source in list(here.glob("class/*/main.c")):
            source.rename(source.with_name("ex1.c"))
        theirs.append(timed("pipeline grade --class class -p ex1 -o out", here))
        with daemon(here, "--run-programs"):
            records = [here / f"outbox/student{n}/ex1.json" for n in range(STUDENTS)]
            began = time.time()
            for name in os.listdir(here / "class"):
                os.rename(here / "class" / name, here / "inbox" / name)
            while not all(record.exists() for record in records):
                name = f"loteria_{len(latencies)}"
                (here / "next").write_bytes(LOTERIA)
                record = here / f"outbox/{name}.json"
                latencies.append(seconds_until(record, here / "next", here / f"inbox/{name}.txt"))
                time.sleep(0.1)
        ours.append(max(record.stat().st_ctime for record in records) - began)
        assert {json.loads(record.read_text())["verdict"] for record in records} == {"AC"}
    detail = f"{median(ours):.2f} s over {median(theirs):.2f} s"
    yield Figure("lab, 60 drops at once over grade", median(ours) / median(theirs), 1.3, detail)
    slowest = 1000 * quantiles(latencies, n=100, method="inclusive")[98]
    detail = f"of {len(latencies)}; median {1000 * median(latencies):.0f} ms"
    yield Figure("lab, a plain input's 99th percentile meanwhile, ms", slowest, 250, detail)


def hanging(folder, programs):
    """Every worker is held by a program that never ends, on 20 tests with the default limits."""
    make_tests(folder, "problems/ex1", 20, programs)
    for kind, source in HANGING.items():
        (here := folder / kind).mkdir()
        (here / "problems").symlink_to(folder / "problems")
        with daemon(here, "--run-programs"):
            students = [f"s{n}" for n in range(len(os.sched_getaffinity(0)))]
            write_tree(here / "inbox", {f"{each}/ex1.py": source for each in students})
            wait_for(lambda here=here: not list(here.glob("inbox/*/ex1.py")))
            write_tree(here, {"ex1.c": SOURCE.read_text(), "inbox/ana/.keep": ""})
            record = here / "outbox/ana/ex1.json"
            seconds = seconds_until(record, here / "ex1.c", here / "inbox/ana/ex1.c")
            assert json.loads(record.read_text())["verdict"] == "AC"
        yield Figure(f"lab, seconds to feedback while the rest {kind}", seconds, 15)


ALL = [feedback, lab, hanging]
