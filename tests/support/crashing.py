"""Runs `pipeline run`, and kills all its processes just before their Nth change to the disk.

Each line of stdin is N, the inbox and the outbox; each line of stdout is the exit status.
The runs are forked from here, which saves them the imports.
"""

import os
import signal
import sys
from importlib import import_module

from pipeline.cli import main


def run(limit, inbox, outbox):
    counter = os.open("changes", os.O_WRONLY | os.O_CREAT | os.O_APPEND | os.O_TRUNC)

    def count_changes(event, arguments):
        is_write = event == "open" and arguments[2] & os.O_CREAT
        if is_write or event in ("os.rename", "os.mkdir", "os.remove", "os.rmdir"):
            os.write(counter, b".")
            if os.fstat(counter).st_size == limit:
                os.killpg(0, signal.SIGKILL)

    os.setsid()
    os.dup2(2, 1)
    sys.argv = ["pipeline", "run", "--inbox", inbox, "--outbox", outbox]
    sys.dont_write_bytecode = True
    sys.addaudithook(count_changes)
    main()


for module in ("cli.commands", "cli.logs", "daemon.loop", "settings"):
    import_module(f"pipeline.{module}")
for line in sys.stdin:
    limit, *folders = line.rstrip("\n").split("\t")
    if not (child := os.fork()):
        run(int(limit), *folders)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
