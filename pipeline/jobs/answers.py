"""The handler of dropped answer files: it checks each against its input's archived original."""

from contextlib import ExitStack, suppress
from dataclasses import dataclass

from pipeline.errors import PipelineError
from pipeline.jobs.handler import Handler, Job, Limit, Outcome, Scheduling
from pipeline.jobs.solvers import Solvers
from pipeline.messages.text import Text
from pipeline.reading.diagnostics import Rejected, error
from pipeline.reading.roles import Role, role_of
from pipeline.reading.source import Source
from pipeline.spool.batch import WORK
from pipeline.spool.inbox import Unusable, open_dropped
from pipeline.spool.record import Record, actual_name


@dataclass
class AnswerHandler(Handler):
    solvers: Solvers
    size_limit: Limit
    time_limit: Limit
    scheduling = Scheduling.AFTER_INPUT

    def accepts(self, name: str) -> bool:
        return role_of(name) is Role.ANSWER

    def is_complete(self, job: Job) -> bool:
        """Return False, since half an answer looks like a wrong one."""
        return False

    def run(self, job: Job) -> Outcome:
        record, outbox = job.lookups.finder.input_of(job.name), job.batch.outbox
        if record is None:
            message = Text("by its name this is an answer file, but its input was not dropped")
            hint = Text(
                "drop the input, then this file again; or, if this is an input, end its name in .in"
            )
            return Outcome.rejected("no-input", message, hint)
        try:
            if record.status != "solved" or record.problem is None:
                message = Text("its input {input} was not solved", input=record.input)
                raise Rejected([error("input-not-solved", message)])
            solver = self.solvers.named(job.lookups.catalog, record.problem)
            with ExitStack() as opened:
                given = _original(outbox, record, opened)
                mismatch = solver.assess(given, job.source, f"{outbox}/{WORK}")
        except (Rejected, PipelineError) as fault:
            return Outcome.of(fault, record.problem)
        details = {"verdict": "AC", "cases": record.cases, "input_sha256": record.sha256}
        if mismatch:
            details |= {"verdict": mismatch.verdict, "message": str(mismatch.note)}
        return Outcome("graded", None, record.problem, details=details)


def _original(outbox: str, record: Record, opened: ExitStack) -> Source:
    """Open an input's original. Raise `Rejected` if it is gone from the archive, or changed."""
    for name in dict.fromkeys([record.original, actual_name(record.original)]):
        with suppress(Unusable):
            file = opened.enter_context(open_dropped(outbox, name))
            if file and (source := Source(file.descriptor)).sha256() == record.sha256:
                return source
    message = Text(
        "its input {input} is no longer in the archive as it was dropped", input=record.input
    )
    raise Rejected([error("no-input", message, hint=Text("drop the input, then this file again"))])
