"""A dropped answer file, graded against the archived original of its input."""

from contextlib import ExitStack, suppress

from pipeline.errors import PipelineError
from pipeline.jobs.catalog import Catalog
from pipeline.jobs.context import JobContext
from pipeline.jobs.outcome import Outcome
from pipeline.messages.text import Text
from pipeline.reading.diagnostics import Rejected, error
from pipeline.reading.source import Source
from pipeline.spool.batch import WORK
from pipeline.spool.inbox import Unusable, open_dropped
from pipeline.spool.record import Record, actual_name


def grade_answer(
    context: JobContext, catalog: Catalog, record: Record | None, got: Source
) -> Outcome:
    """`record` is that of its input."""
    if record is None:
        message = Text("by its name this is an answer file, but its input was not dropped")
        hint = Text(
            "drop the input, then this file again; or, if this is an input, end its name in .in"
        )
        return Outcome.of(Rejected([error("no-input", message, hint=hint)]))
    try:
        if record.status != "solved" or record.problem is None:
            message = Text("its input {input} was not solved", input=record.input)
            raise Rejected([error("input-not-solved", message)])
        solver = catalog.named(record.problem)
        with ExitStack() as opened:
            given = _original(context, record, opened)
            mismatch = solver.assess(given, got, f"{context.outbox}/{WORK}")
    except (Rejected, PipelineError) as fault:
        return Outcome.of(fault, record.problem)
    details = {"verdict": "AC", "cases": record.cases, "input_sha256": record.sha256}
    if mismatch:
        details |= {"verdict": mismatch.verdict, "message": str(mismatch.note)}
    return Outcome("graded", None, record.problem, details=details)


def _original(context: JobContext, record: Record, opened: ExitStack) -> Source:
    for name in dict.fromkeys([record.original, actual_name(record.original)]):
        with suppress(Unusable):
            file = opened.enter_context(open_dropped(context.outbox, name))
            if file and (source := Source(file.descriptor)).sha256() == record.sha256:
                return source
    message = Text(
        "its input {input} is no longer in the archive as it was dropped", input=record.input
    )
    raise Rejected([error("no-input", message, hint=Text("drop the input, then this file again"))])
