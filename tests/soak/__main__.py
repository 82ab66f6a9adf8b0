"""`make soak`, or `make soak ARGS=100` for fewer kills. It works in a folder of its own."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from tests.soak import disks, kills

KILLS = 1000


def main(count=KILLS):
    scratch = tempfile.mkdtemp(prefix="pipeline-soak-")
    print(f"working in {scratch}, which is kept if the soak fails", flush=True)
    os.chmod(scratch, 0o755)  # a root's programs run as another user
    quiet = kills.quiet_outcomes(Path(scratch, "quiet"))
    kills.survive(Path(scratch, "kills"), int(count), quiet)
    disks.survive(Path(scratch, "disks"), quiet)
    shutil.rmtree(scratch)
    print("the soak passed")


main(*sys.argv[1:])
