"""Checks an output with a program of the teacher's, by the ICPC convention."""

import os

from pipeline.checking.verdicts import Mismatch
from pipeline.errors import PipelineError
from pipeline.messages.notes import note
from pipeline.messages.text import Text, joined
from pipeline.reading.source import Source
from pipeline.sandbox.box import Limits, Run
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
            last = run.errors.strip().rpartition("\n")[2]
            raise PipelineError(joined(": ", _how_it_ended(run), last))
        said = " ".join(run.output.read(0, 1000).decode(errors="replace").split())
    if said:
        return Mismatch("WA", note("checker-says", "the checker says: {reason}", reason=said))
    return Mismatch("WA", note("checker-rejects", "the checker does not accept the output"))


def _how_it_ended(run: Run) -> Text:
    if run.stopped_for:
        return Text("the checker passed a limit ({limit})", limit=run.stopped_for)
    return Text("the checker ended with status {status}, not with 42 or 43", status=run.status)
