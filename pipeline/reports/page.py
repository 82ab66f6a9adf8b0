"""report.html: one self-contained page. The script draws the matrix from the data given here."""

import base64
import hashlib
from collections import Counter
from pathlib import Path
from statistics import fmean, median
from typing import Any

from jinja2 import Environment, StrictUndefined

from pipeline.grading.results import Results, SubmissionResult, SuiteSummary, TestResult
from pipeline.messages.display import printable_lines
from pipeline.messages.wording import Wording
from pipeline.reports.excerpts import numbered, visible
from pipeline.reports.findings import findings
from pipeline.reports.gradebook import conditions, heading_of, said_of, standings_of

_TEMPLATES = Path(__file__).parent / "templates"
_MOST_FAILED = 8


def report_html(results: Results, say: Wording) -> bytes:
    script, style, page = (
        (_TEMPLATES / f"report.{kind}").read_text(encoding="utf-8")
        for kind in ("js", "css", "html")
    )
    labelled = [(row.label, each) for row in standings_of(results) for each in row.submissions]
    details: dict[tuple[Any, ...], int] = {}  # many students make the same mistake
    sections, matrices = [], []
    for suite in results.problems:
        own = [(label, each) for label, each in labelled if each.problem == suite.problem]
        if own:
            sections.append(
                _section(suite, [each for _, each in own]) | {"heading": heading_of(suite, say)}
            )
            rows = [_row(label, each, details, say) for label, each in own]
            tests = [
                f"{name} ({say('hidden')})" if name in suite.hidden else name
                for name in suite.tests
            ]
            matrices.append({"tests": tests, "rows": rows})
    data = {
        "matrices": matrices,
        "details": list(details),
        "labels": say.labels,
        "verdicts": say.verdicts,
    }
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return (
        environment.from_string(page)
        .render(
            say=say,
            results=results,
            sections=sections,
            findings=findings(results, say),
            conditions=conditions(results, say),
            data=data,
            style=style,
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
        .encode()
    )


def _section(suite: SuiteSummary, submissions: list[SubmissionResult]) -> dict[str, Any]:
    scores = [each.score for each in submissions if each.score is not None]
    bands = Counter(int(score // 10) for score in scores)
    tried = list(filter(_was_tried, submissions))
    failures = Counter(
        t.name for each in tried for t in each.tests if t.verdict not in ("AC", "JE")
    )
    return {
        "suite": suite,
        "count": len(submissions),
        "tried": len(tried),
        "accepted": [each.verdict for each in submissions].count("AC"),
        "mean": round(fmean(scores), 1) if scores else None,
        "median": round(median(scores), 1) if scores else None,
        "bands": [bands[band] for band in range(11)],
        "most_failed": failures.most_common(_MOST_FAILED),
        "verdicts": sorted({each.verdict for each in submissions}),
    }


def _row(
    label: str, submission: SubmissionResult, details: dict[tuple[Any, ...], int], say: Wording
) -> dict[str, Any]:
    example = submission.counterexample
    return {
        "name": label,
        "verdict": submission.verdict,
        "score": submission.score,
        "language": submission.language,
        "tried": _was_tried(submission),
        "late": submission.late,
        "review": submission.review is not None,
        "remark": say.note(submission.note),
        "choice": say.note(submission.choice.note) if submission.choice else "",
        "groups": [
            f"{g.name}: {say.number(round(g.earned, 2))} / {say.number(g.points)}"
            for g in submission.groups
        ],
        "advice": [say.note(each.note) for each in submission.advice],
        "compiler": printable_lines(submission.compiler_output),
        "example": example
        and [printable_lines(example.input), *map(visible, (example.expected, example.got))],
        "cells": [
            [details.setdefault(_detail(test, say), len(details)), test.cpu_ms, test.memory_kb]
            for test in submission.tests
        ],
    }


def _detail(test: TestResult, say: Wording) -> tuple[Any, ...]:
    expected, got = (each and numbered(each) for each in (test.expected, test.got))
    return test.verdict, said_of(test, say), expected, got, printable_lines(test.stderr)


def _was_tried(submission: SubmissionResult) -> bool:
    """One that never ran says nothing about which tests are hard."""
    return any(test.verdict not in ("NO", "CE", "JE") for test in submission.tests)
