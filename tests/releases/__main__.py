"""`make compare`, or `make compare ARGS=NAME` for some scenarios. It exits 1 if any differs."""

import argparse
import shutil
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.releases import recordings
from tests.releases.differences import differences
from tests.releases.intended import INTENDED
from tests.releases.scenarios import SCENARIOS
from tests.releases.scratch import scratch_folder

AT_ONCE = 2


def parse_arguments():
    parser = argparse.ArgumentParser(prog="python -m tests.releases", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="SCENARIO", help="by default, all of them")
    parser.add_argument("--record", action="store_true", help="store what the command gives")
    parser.add_argument("--command", metavar="PATH", help="by default, the one beside this Python")
    arguments = parser.parse_args()
    if arguments.record and not arguments.command:
        parser.error("--record needs the release's own --command")
    named = {*arguments.names, *(entry.scenario for entry in INTENDED)}
    if unknown := sorted(named - SCENARIOS.keys()):
        parser.error(f"no scenario is named {', '.join(unknown)}; there are {', '.join(SCENARIOS)}")
    command = arguments.command or Path(sys.executable).with_name("pipeline")
    if not (found := shutil.which(command)):
        parser.error(f"{command} is not a command")
    return arguments.names or list(SCENARIOS), Path(found).absolute(), arguments.record


def play(name, command):
    """Run one scenario, and return what each of its steps gave."""
    with scratch_folder(command) as scratch:
        SCENARIOS[name](scratch)
        return scratch.steps


def complaints(name, steps):
    """Return a line for each difference that is not intended, and for each unused intention."""
    found = list(differences(recordings.load(name), steps))
    intended = [entry for entry in INTENDED if entry.scenario == name]
    lines = [str(each) for each in found if not any(entry.covers(each) for entry in intended)]
    unused = [entry for entry in intended if not any(map(entry.covers, found))]
    return lines + [f"{entry.path}: listed as intended, but no longer differs" for entry in unused]


def main():
    names, command, is_recording = parse_arguments()
    started, failed = time.monotonic(), 0
    with ThreadPoolExecutor(AT_ONCE) as pool:
        played = pool.map(play, names, [command] * len(names))
        for name, steps in zip(names, played, strict=True):
            if is_recording:
                recordings.store(name, steps)
            elif lines := complaints(name, steps):
                failed += 1
                print(*(f"{name}: {line}" for line in lines), sep="\n", flush=True)
    outcome = "recorded" if is_recording else "as recorded or intended"
    seconds = time.monotonic() - started
    print(f"{len(names) - failed} of {len(names)} scenarios are {outcome} ({seconds:.0f} s)")
    return 1 if failed else 0


sys.exit(main())
