"""Renders report.html, one self-contained page whose script draws its views from `page_data`."""

import base64
import hashlib
from collections import Counter
from statistics import fmean, median
from typing import Any

from pipeline.grader.judging.results import Results, SubmissionResult, SuiteSummary
from pipeline.grader.reports.findings import findings
from pipeline.grader.reports.page_data import page_data
from pipeline.grader.reports.phrases import (
    VERDICTS,
    conditions,
    heading_of,
    name_of,
    opening_of,
    short_title,
)
from pipeline.grader.reports.templating import asset, rendered
from pipeline.messages.text import Text, joined
from pipeline.messages.translator import Translator

_SCRIPTS = ("elements", "address", "grid", "lists", "result", "revealed", "main")
_MOST_FAILED = 8
_COMPARISONS = {
    "lines": Text("compared by lines"),
    "unit-tests": Text("judged by unit tests"),
    "exact": Text("compared byte for byte"),
    "tokens": Text("compared by tokens"),
    "relaxed": Text("prompts and labels ignored"),
    "spaced": Text("compared by the tokens of each line"),
    "by-case": Text("compared as each case says"),
    "checker": Text("judged by a checker"),
    "interactor": Text("judged by an interactor"),
}


def report_html(results: Results, say: Translator, workers: int) -> bytes:
    script = asset(*(f"script/{name}.js" for name in _SCRIPTS))
    sections = [
        _section(suite, [each for each in results.submissions if each.problem == suite.problem])
        for suite in results.problems
    ]
    return rendered(
        "report.html",
        say,
        results=results,
        overview=opening_of(results),
        sections=sections,
        findings=findings(results),
        conditions=conditions(results),
        verdicts=VERDICTS,
        data=page_data(results, say, workers),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _section(suite: SuiteSummary, submissions: list[SubmissionResult]) -> dict[str, Any]:
    """Return the statistics that the page shows for one exercise."""
    scores = [each.score for each in submissions if each.score is not None]
    bands = Counter(int(score // 10) for score in scores)
    tried = [each for each in submissions if each.was_tried]
    failures = Counter(
        t.name for each in tried for t in each.tests if t.verdict not in ("AC", "JE")
    )
    generated = Text("generated tests") if suite.is_generated else None
    return {
        "name": name_of(suite.problem),
        "heading": heading_of(suite),
        "manner": joined(", ", generated, _COMPARISONS[suite.compare]),
        "tests": len(suite.tests),
        "count": len([each for each in submissions if each.choice or each.score is None]),
        "tried": len(tried),
        "accepted": [each.verdict for each in submissions].count("AC"),
        "mean": round(fmean(scores), 1) if scores else None,
        "median": round(median(scores), 1) if scores else None,
        "bands": [bands[band] for band in range(11)],
        "most_failed": [
            (short_title(name, suite), n) for name, n in failures.most_common(_MOST_FAILED)
        ],
    }
