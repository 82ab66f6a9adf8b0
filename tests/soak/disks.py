"""The outbox fills up, and turns read-only, while work arrives."""

import random
import subprocess
import time
from contextlib import suppress
from functools import partial

from tests.soak.kills import FLAGS, drain, stop
from tests.soak.traffic import Traffic
from tests.support.command import PIPELINE, wait_for
from tests.support.daemon import own_filesystem

TIMES = 10
MEGABYTES = 256


def survive(root, quiet):
    chance = random.Random(1)
    with Traffic(root) as site, own_filesystem(site, MEGABYTES) as inside:
        daemon = site.start(*FLAGS, command=[*inside, PIPELINE])

        def fill():
            with suppress(OSError), open(site.outbox / "filler", "wb", buffering=0) as filler:
                for _ in range(MEGABYTES << 4):
                    filler.write(bytes(1 << 16))

        def within(command, check=True):
            return subprocess.run([*inside, *command.split()], check=check).returncode

        def make_read_only():
            within("mount --bind outbox outbox")
            # It is refused while a file is open for writing through the new mount.
            wait_for(lambda: within("mount -o remount,bind,ro outbox", check=False) == 0)

        faults = [
            (fill, (site.outbox / "filler").unlink),
            (make_read_only, partial(within, "umount --lazy outbox")),
        ]
        for cause, mend in faults * TIMES:
            paused = len(site.events("paused"))
            site.drop_round()
            time.sleep(chance.uniform(0, 1))
            cause()
            site.drop_round()
            wait_for(lambda paused=paused: len(site.events("paused")) > paused)
            time.sleep(chance.uniform(0, 2))
            mend()
            drain(site)
            wait_for(lambda: len(site.events("resumed")) == len(site.events("paused")))
        stop(daemon)
        site.check(quiet)
    print(f"{TIMES} full and {TIMES} read-only outboxes, {len(site.dropped)} drops")
