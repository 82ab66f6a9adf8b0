import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.forking import Forked, can_fork

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "tests/fixtures"
BASELINES = ROOT / "tests/benchmarks/baselines"
PIPELINE = str(Path(sys.executable).with_name("pipeline"))

LOTERIA = (FIXTURES / "inputs/solved/loteria_sample.in").read_bytes()
LOTERIA_ANSWER = b"1\n1 2 3 4\n"


def environment(**settings):
    clean = {key: value for key, value in os.environ.items() if not key.startswith("PIPELINE_")}
    return clean | {f"PIPELINE_{key.upper()}": str(value) for key, value in settings.items()}


def pipeline(*arguments, cwd=None, stdin="", status=0, kill_at=None, **settings):
    """Run a command in a process of its own; hold it to its exit status and to no traceback.

    With `kill_at`, it is killed just before that change to the disk, counted from 1.
    """
    arguments, variables = list(map(str, arguments)), environment(**settings)
    if can_fork(variables) or kill_at:
        done = _forked(arguments, cwd or ".", variables, stdin, kill_at)
    else:
        options = {"capture_output": True, "text": True, "timeout": 280}
        done = subprocess.run(
            [PIPELINE, *arguments], cwd=cwd, input=stdin, env=variables, **options
        )
    assert "Traceback" not in done.stderr, done.stderr
    assert status in (None, done.returncode), done.stdout + done.stderr
    return done


def _forked(arguments, cwd, variables, stdin, kill_at):
    with tempfile.TemporaryDirectory() as folder:
        files = {"stdin": stdin, "stdout": "", "stderr": ""}
        write_tree(Path(folder), files)
        streams = [Path(folder, name) for name in files]
        status = Forked(arguments, cwd, variables, streams, kill_at).wait()
        said = [path.read_text() for path in streams[1:]]
    return subprocess.CompletedProcess(arguments, status, *said)


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)
    return result


def write_tree(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def compile_baselines(folder):
    programs = {}
    for source in sorted(BASELINES.iterdir()):
        programs[source.stem] = folder / source.stem
        compiler = "gcc" if source.suffix == ".c" else "g++"
        subprocess.run([compiler, "-O2", "-o", programs[source.stem], source], check=True)
    return programs
