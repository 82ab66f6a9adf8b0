"""Renders report.html, one self-contained page whose script draws its views from its data."""

import base64
import hashlib
from collections.abc import Sequence
from typing import Any

from pipeline.grader.judging.results import Results
from pipeline.grader.reports.markup import PageTranslator
from pipeline.grader.reports.overview import run_conditions
from pipeline.grader.reports.page.data import page_data
from pipeline.grader.reports.page.grades import grades_data, overview_data
from pipeline.grader.reports.phrases import VERDICTS
from pipeline.grader.reports.templating import asset, rendered
from pipeline.messages.translator import Translator

_SCRIPTS = ("elements", "address", "grid", "lists", "charts", "result", "insights", "main")


def report_html(results: Results, say: Translator, workers: int) -> bytes:
    say = PageTranslator(say.lang)
    return page_html("report.html", results, page_data(results, say, workers), say, ["start"])


def page_html(
    template: str,
    results: Results,
    data: dict[str, Any],
    say: Translator,
    last_scripts: Sequence[str],
) -> bytes:
    """Render the report's template, or one that extends it. The last script starts the page."""
    script = asset(*(f"script/{name}.js" for name in (*_SCRIPTS, *last_scripts)))
    return rendered(
        template,
        say,
        results=results,
        conditions=run_conditions(results),
        verdicts=VERDICTS,
        data=data | {"grades": grades_data(results, say), "overview": overview_data(results, say)},
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
