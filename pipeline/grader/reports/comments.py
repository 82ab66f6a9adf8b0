"""Shows what the teacher wrote on a program's lines, and what they changed to mend it."""

from collections.abc import Iterator

from pipeline.grader.judging.results import Adjusted, Mend, SubmissionResult
from pipeline.grader.judging.scales import half_up
from pipeline.grader.reports.blocks import Block, heading, line, line_title, quoted
from pipeline.messages.text import Text


def comments_on(submission: SubmissionResult, adjusted: Adjusted | None) -> Iterator[Block]:
    if adjusted and adjusted.lines:
        yield heading(Text("The teacher's comments"))
        for each in sorted(adjusted.lines, key=lambda each: (each.file, each.line)):
            quotes = list(quoted(each, submission.sources))
            yield from quotes
            yield line("" if quotes else line_title(each), each.comment)
    if adjusted and adjusted.mend:
        yield from mend_blocks(adjusted.mend)


def mend_blocks(mend: Mend) -> Iterator[Block]:
    score = half_up(mend.score)
    if not mend.diff:
        yield heading(
            Text(
                "The teacher ran {file} for this exercise, and it scores {score} / 100",
                file=mend.file,
                score=score,
            )
        )
        return
    yield heading(
        Text(
            "With this change by the teacher, {file} scores {score} / 100",
            file=mend.file,
            score=score,
        )
    )
    yield Block("diff", Text("A line with - was taken out, and one with + was put in"), mend.diff)
