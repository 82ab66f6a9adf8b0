"""A dropped answer file, graded against the archived original of its input."""

import os
import tempfile
from contextlib import ExitStack, suppress

from pipeline.errors import PipelineError
from pipeline.grading.comparison import assess, comparison_for
from pipeline.grading.roles import possible_inputs
from pipeline.jobs.outcome import Outcome
from pipeline.jobs.rules import Rules
from pipeline.kit.solving import solve
from pipeline.reading.diagnostics import Rejected, error
from pipeline.reading.source import Source
from pipeline.spool.batch import WORK
from pipeline.spool.inbox import Unusable, open_dropped
from pipeline.spool.naming import Namer
from pipeline.spool.record import Record


def input_of(rules: Rules, name: str) -> tuple[str, Record] | None:
    """The name and the record of the latest input that pairs with this answer."""
    namer = Namer(rules.outbox)
    found = [(each, record) for each in possible_inputs(name) if (record := namer.record_of(each))]
    return max(found, key=lambda pair: pair[1].finished_at, default=None)


def grade_answer(rules: Rules, name: str, got: Source) -> Outcome:
    paired = input_of(rules, name)
    if paired is None:
        message = "by its name this is an answer file, but its input was not dropped"
        hint = "drop the input, then this file again; or, if this is an input, end its name in .in"
        return Outcome.of(Rejected([error("no-input", message, hint=hint)]))
    input_name, record = paired
    try:
        if record.status != "solved" or record.problem is None:
            message = f"its input {record.input} was not solved: it is {record.status}"
            raise Rejected([error("input-not-solved", message)])
        problem = rules.registry.named(record.problem)
        with ExitStack() as opened:
            given = _original(rules, input_name, record, opened)
            key = opened.enter_context(tempfile.TemporaryFile(dir=f"{rules.outbox}/{WORK}"))
            key.writelines(solve(problem, given, rules.options.max_answer_size)[0])
            key.flush()
            how = comparison_for(problem, rules.options.comparison)
            mismatch = assess(problem, given, Source(key.fileno()), got, how)
    except (Rejected, PipelineError) as fault:
        return Outcome.of(fault, record.problem)
    details = {"verdict": "AC", "cases": record.cases, "input_sha256": record.sha256}
    if mismatch:
        details |= {"verdict": mismatch.verdict, "message": str(mismatch.note)}
    return Outcome("graded", None, record.problem, details=details)


def _original(rules: Rules, name: str, record: Record, opened: ExitStack) -> Source:
    folder = record.original.removesuffix(record.input)
    with suppress(Unusable):
        file = opened.enter_context(open_dropped(os.path.join(rules.outbox, folder), name))
        if file and (source := Source(file.descriptor)).sha256() == record.sha256:
            return source
    message = f"its input {record.input} is no longer in the archive as it was dropped"
    raise Rejected([error("no-input", message, hint="drop the input, then this file again")])
