"""Checks an output with a program of the teacher's, by the ICPC convention."""

import os

from pipeline.checking.verdicts import Mismatch
from pipeline.checking.views import spot_at, tidy_lines
from pipeline.errors import PipelineError
from pipeline.messages.notes import note
from pipeline.reading.source import Source
from pipeline.sandbox.box import Limits
from pipeline.sandbox.building import Built

_ACCEPTS, _REJECTS = 42, 43
_LIMITS = Limits(cpu_seconds=30, wall_seconds=120, memory_kb=2 << 20, output_bytes=8 << 20)
# Its message is in a file of its working folder, which does not outlive the run.
_WRAPPER = (
    'mkdir .feedback; "$@" >&2; status=$?;'
    " { cat .feedback/teammessage.txt || cat .feedback/judgemessage.txt; } 2>/dev/null;"
    " exit $status"
)


def check(checker: Built, given: Source, key: Source, got: Source) -> Mismatch | None:
    """Raises `PipelineError` if it neither accepts nor rejects."""
    names = [f".input-{os.getpid()}", f".key-{os.getpid()}"]  # workers may share the folder
    for name, source in zip(names, (given, key), strict=True):
        with open(checker.folder / name, "wb") as file:
            os.fchmod(file.fileno(), 0o644)
            file.writelines(source.blocks())
    arguments = [*(f"{checker.inner_folder}/{name}" for name in names), ".feedback/"]
    with checker.run(got, _LIMITS, arguments, wrapper=["sh", "-c", _WRAPPER, "sh"]) as run:
        if run.status == _ACCEPTS:
            return None
        if run.status != _REJECTS:
            how = (
                f"passed its {run.stopped_for} limit"
                if run.stopped_for
                else f"ended with status {run.status}"
            )
            last = run.errors.strip().rpartition("\n")[2]
            raise PipelineError(f"the checker {how}, not with 42 or 43: {last}".rstrip(": "))
        said = " ".join(run.output.read(0, 1000).decode(errors="replace").split())
    reason = note("checker-says", reason=said) if said else note("checker-rejects")
    return Mismatch("WA", reason, got=spot_at(tidy_lines(got), 0).excerpt())
