"""`make bench`, or `make bench ARGS="latency burst"` for some. Each figure has its baseline."""

import shutil
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import (
    classes,
    grading,
    lab,
    marking,
    parsing,
    service,
    similarity,
    solving,
    units,
)
from tests.support.command import compile_baselines

PARTS = (solving, service, grading, classes, units, lab, marking, similarity, parsing)
BENCHMARKS = {each.__name__: each for part in PARTS for each in part.ALL}


def main(names):
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"no benchmark {', '.join(unknown)}; there are {', '.join(BENCHMARKS)}")
    missed = 0
    with tempfile.TemporaryDirectory(prefix="pipeline-bench-") as scratch:
        programs = compile_baselines(Path(scratch))
        for name in names or BENCHMARKS:
            folder = Path(scratch, "work")
            folder.mkdir()
            for figure in BENCHMARKS[name](folder, programs):
                print(figure, flush=True)
                missed += figure.is_missed
            shutil.rmtree(folder)
    return 1 if missed else 0


sys.exit(main(sys.argv[1:]))
