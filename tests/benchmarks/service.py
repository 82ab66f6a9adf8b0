import os
import subprocess
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles

import psutil

from tests.benchmarks import workloads
from tests.benchmarks.measuring import Figure
from tests.support.command import LOTERIA, LOTERIA_ANSWER, PIPELINE, environment, wait_for


@contextmanager
def daemon(folder, *flags):
    with open(folder / "log", "w") as log:
        process = psutil.Popen(
            [PIPELINE, "watch", *flags], cwd=folder, env=environment(), stderr=log
        )
    try:
        wait_for(lambda: "started" in (folder / "log").read_text())
        yield process
    finally:
        process.terminate()
        process.wait()


def latency(folder, programs):
    sample = folder / "sample"
    sample.write_bytes(LOTERIA)
    ours, theirs = [], []
    os.sync()
    with daemon(folder):
        for number in range(500):
            (folder / "next").write_bytes(LOTERIA)
            record = f"{folder}/outbox/loteria_{number}.json"
            began = time.perf_counter()
            os.rename(folder / "next", folder / f"inbox/loteria_{number}.txt")
            while not os.path.exists(record):
                time.sleep(0.0002)
            ours.append(time.perf_counter() - began)
            assert (folder / f"outbox/loteria_{number}.out").read_bytes() == LOTERIA_ANSWER
            time.sleep(0.01)
            began = time.perf_counter()
            with open(sample) as given, open(folder / f"theirs_{number}", "w") as answer:
                subprocess.run([programs["loteria"]], stdin=given, stdout=answer, check=True)
            theirs.append(time.perf_counter() - began)
    detail = f"{1000 * median(ours):.1f} ms over {1000 * median(theirs):.2f} ms"
    yield Figure(
        "watch, median time from rename to record", median(ours) / median(theirs), 8, detail
    )
    yield Figure("watch, its 99th percentile in ms", 1000 * quantiles(ours, n=100)[98], 250)


def burst(folder, programs):
    each = {}
    for count in (5000, 50_000):
        here = folder / str(count)
        here.mkdir()
        workloads.small_files(here / "in", count)
        names = os.listdir(here / "in")
        os.sync()
        with daemon(here) as process, open(here / "log") as log:
            log.read()
            began, done, peak = time.perf_counter(), 0, 0
            for name in names:
                os.rename(f"{here}/in/{name}", f"{here}/inbox/{name}")
            while done < count:
                time.sleep(0.1)
                done += log.read().count("\n")
                family = [process, *process.children()]
                peak = max(peak, sum(member.memory_full_info().pss for member in family))
            each[count] = (time.perf_counter() - began) / count
        results = Counter(os.path.splitext(name)[1] for name in os.listdir(here / "outbox"))
        assert (results[".out"], results[".json"], os.listdir(here / "inbox")) == (count, count, [])
    detail = f"{1000 * each[50_000]:.2f} ms over {1000 * each[5000]:.2f} ms; none lost"
    yield Figure(
        "watch, time per file at 50,000 over 5,000", each[50_000] / each[5000], 1.3, detail
    )
    yield Figure("watch, peak MB in that burst, workers included", peak / 1e6, 200)


def idle(folder, programs):
    with daemon(folder) as process:
        (folder / "inbox/loteria.in").write_bytes(LOTERIA)
        wait_for((folder / "outbox/loteria.json").exists)

        def used():
            tasks = [
                f"/proc/{p.pid}/task/{t.id}"
                for p in (process, *process.children())
                for t in p.threads()
            ]
            return sum(int(Path(task, "schedstat").read_text().split()[0]) for task in tasks) / 1e9

        before = used()
        time.sleep(20)
        yield Figure("watch, idle, percent of a core", 100 * (used() - before) / 20, 1)


ALL = [latency, burst, idle]
