import shutil
import sys
from pathlib import Path

from tests.benchmarks import workloads
from tests.benchmarks.measuring import Figure, peak_megabytes, ratio
from tests.support.command import FIXTURES

SAME_FILE = "cmp ours theirs; rm ours theirs"
PLAIN = Path(__file__).with_name("plain")
ONE_MODEL = "from pydantic import BaseModel\nclass One(BaseModel): n: int\nOne(n=1)"


def shell_loop(programs):
    """No process but the baseline's own."""
    folder = programs["loteria"].parent
    return f"for f in ../in/*; do n=${{f##*/}}; {folder}/${{n%_*}} <$f >theirs/${{n%.in}}.out; done"


def loteria(folder, programs):
    workloads.largest_loteria(folder / "loteria.in", 500)
    ours, theirs = "pipeline solve ../loteria.in", f"{programs['loteria']} <../loteria.in"
    name = "solve, Loteria, 500 largest cases"
    yield ratio(name, 0.2, folder, f"{ours} >ours", f"{theirs} >theirs", after=SAME_FILE)


def figurinhas(folder, programs):
    cases = "".join(workloads.figurinhas_case(8) for _ in range(100))
    (folder / "tenta.in").write_text(cases + "0\n")
    ours, theirs = "pipeline solve ../tenta.in", f"{programs['figurinhas']} <../tenta.in"
    name = "solve, Figurinhas, 100 cases of 8"
    yield ratio(name, 0.3, folder, f"{ours} >ours", f"{theirs} >theirs", after=SAME_FILE)


def tiny(folder, programs):
    for problem, text in workloads.tiny_cases(100_000).items():
        (folder / f"{problem}.in").write_text(text)
        ours = f"pipeline solve ../{problem}.in >ours"
        theirs = f"{sys.executable} {PLAIN}/{problem}.py <../{problem}.in >theirs"
        name = f"solve, 100,000 tiny cases of {problem}"
        yield ratio(name, 1.2, folder, ours, theirs, after=SAME_FILE)


def start(folder, programs):
    for problem in ("loteria", "terraformacao", "figurinhas"):
        ours = f"pipeline solve {FIXTURES}/inputs/solved/{problem}_sample.in"
        theirs = f"{sys.executable} -c '{ONE_MODEL}'"
        yield ratio(f"solve, one sample of {problem}", 1.2, folder, ours, theirs, rounds=21)


def terraformacao(folder, programs):
    (folder / "in").mkdir()
    for number in range(400):
        (folder / f"in/terraformacao_{number}.in").write_text(workloads.terraformacao(100, 10_000))
    name, ours = "solve -o, 400 largest Terraformação files", "pipeline solve ../in -o ours"
    yield ratio(
        name, 0.9, folder, ours, shell_loop(programs), "mkdir theirs", "diff -r ours theirs"
    )


def small(folder, programs):
    workloads.small_files(folder / "in", 3000)
    name, ours = "solve -o, 3,000 small mixed files", "pipeline solve ../in -o ours"
    yield ratio(
        name, 0.3, folder, ours, shell_loop(programs), "mkdir theirs", "diff -r ours theirs"
    )


def run(folder, programs):
    workloads.small_files(folder / "in", 3000)
    before = "mkdir theirs; cp -r ../in inbox"
    after = "diff -r -x '*.json*' -x _archive -x .work outbox theirs"
    name = "run, the same 3,000, fsynced"
    yield ratio(name, 0.75, folder, "pipeline run 2>log", shell_loop(programs), before, after)


def archive(folder, programs):
    workloads.small_files(folder / "lote", 3000)
    shutil.make_archive(folder / "lote", "zip", folder / "lote")
    before = "mkdir zipped loose; cp ../lote.zip zipped; cp -r ../lote loose"
    ours, theirs = (f"pipeline run --inbox {e} --outbox {e}.out 2>log" for e in ("zipped", "loose"))
    after = "diff -r -x '*.json' zipped.out/lote loose.out/lote"
    yield ratio("run, those 3,000 in one zip over loose", 1, folder, ours, theirs, before, after)


def memory(folder, programs):
    workloads.largest_loteria(folder / "loteria.in", 790)
    size = (folder / "loteria.in").stat().st_size / 1e6
    peak = peak_megabytes("pipeline solve loteria.in >ours", folder)
    yield Figure(f"solve, peak MB for a {size:.0f} MB input", peak, 150)
    cases = "".join(workloads.figurinhas_case(8) for _ in range(435))
    (folder / "tenta.in").write_text(cases + "0\n")
    peak = peak_megabytes("pipeline solve tenta.in >ours", folder)
    size = (folder / "ours").stat().st_size / 1e9
    yield Figure(f"solve, peak MB for a {size:.1f} GB answer", peak, 150)


ALL = [loteria, figurinhas, tiny, start, terraformacao, small, run, archive, memory]
