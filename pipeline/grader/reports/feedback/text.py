"""Renders a student's feedback as plain text."""

from collections.abc import Iterator
from itertools import pairwise
from textwrap import indent

from pipeline.grader.reports.blocks import Block, line
from pipeline.grader.reports.feedback.composing import Feedback
from pipeline.grader.reports.markup import as_plain

_WIDEST_RULE = 78


def as_text(feedback: Feedback) -> str:
    lines = [*_underlined(feedback.title, "="), "", feedback.grade, *feedback.changes, ""]
    for section in feedback.sections:
        score = f" ({section.score})" if section.score else ""
        lines.append(f"{section.heading}{score}: {section.sentence}.")
        if section.next_step:
            lines.append(f"    {section.next_step}")
    lines += ["", f"{feedback.sum_heading}:", *(f"    {e.title}: {e.steps}" for e in feedback.sum)]
    for section in feedback.details:
        lines += ["", "", *_underlined(section.heading, "-")]
        printed = (each for each in section.blocks if each.kind != "file" or each.text)
        for last, block in pairwise([line("", ""), *printed]):
            lines += _lines(block, last)
    if feedback.unused:
        lines += ["", "", *_underlined(feedback.unused_heading, "-"), *feedback.unused]
    return as_plain("\n".join([*lines, ""]))


def _lines(block: Block, last: Block) -> Iterator[str]:
    is_run_on = last.kind == "heading" or last.kind == block.kind == "line"
    if block.kind == "heading" or not (is_run_on or (block.kind == "line" and not block.title)):
        yield ""
    match block.kind:
        case "heading":
            yield f"## {block.title}"
        case "line" | "aside":
            yield ": ".join(filter(None, [block.title, block.text]))
        case "file":
            yield from (f"{block.title}:", indent(block.text, "    "))
        case "pane" | "listing" | "diff":
            yield f"{block.title}:"
            yield indent(block.text + block.marked + block.rest, "    ")


def _underlined(title: str, mark: str) -> list[str]:
    return [title, mark * min(len(title), _WIDEST_RULE)]
