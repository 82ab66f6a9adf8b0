"""Does once, before any fork, the work that each forked process would otherwise repeat.

Nothing that is done here may depend on a folder or on a setting.
"""

import gc
from importlib import import_module

from pydantic import BaseModel

from pipeline.grader.reports import templating
from pipeline.grader.sandbox.languages import load_languages
from pipeline.grader.sandbox.versions import version_of
from pipeline.grader.syntax.lexers import lexer_for

PRELOADED = [
    "api",
    "cli.commands",
    "cli.logs",
    "daemon.loop",
    "daemon.status",
    "grader.reports.terminal",
    "grader.review.serving",
    "grader.service.drops",
    "grader.service.handler",
    "grader.service.on_request",
    "jobs.answers",
    "jobs.archives",
    "jobs.files",
    "jobs.inputs",
    "problems.figurinhas",
    "problems.loteria",
    "problems.terraformacao",
    "reading.bulk",
]


def warm_up():
    for module in PRELOADED:
        import_module(f"pipeline.{module}")
    _build_models(BaseModel)
    for each in load_languages({}):
        each.outline_of("")
        version_of(each)
    for language in ("c", "python"):
        lexer_for(language)
    for template in ("feedback.html", "report.html", "review.html"):
        templating.template(template)
    gc.freeze()  # or a collection in a child would copy every page


def _build_models(base):
    for model in base.__subclasses__():
        model.model_rebuild(raise_errors=False)
        _build_models(model)
