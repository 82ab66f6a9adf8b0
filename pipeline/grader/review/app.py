"""The marking page, and the requests that its scripts make."""

from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from flask import Flask, Response, abort, request
from pydantic import BaseModel, ValidationError

from pipeline.errors import PipelineError, UsageError
from pipeline.grader.reports.handed_in import HandedIn, read_kept_file
from pipeline.grader.reports.kept import KeptGrading
from pipeline.grader.reports.page.data import exposed_data, page_data
from pipeline.grader.reports.page.grades import overview_data
from pipeline.grader.reports.page.rendering import page_html
from pipeline.grader.review.deciding import DecisionRequest, decide, suggestions_data
from pipeline.grader.review.folder import Conflict, LastGrading, MarkedFolder, last_grading
from pipeline.grader.review.forked import ForkedObject
from pipeline.grader.review.marker import MarkChange, Marker
from pipeline.grader.review.mending import Mender, RunRequest
from pipeline.grader.review.previews import preview_of
from pipeline.grader.review.regrading import Regrader
from pipeline.grader.review.rewriting import ReportRewriter
from pipeline.grader.review.state import opening_state, run_data, state_of
from pipeline.grader.review.words import WORDS
from pipeline.messages.display import printable
from pipeline.messages.foreign import cause_of
from pipeline.messages.translator import Translator

_SCRIPTS = [
    f"review/{each}"
    for each in ("marks", "queue", "form", "lines", "files", "mend", "suggested", "start")
]
_LARGEST_REQUEST = 16 << 20
_Json = dict[str, Any]
_Item = TypeVar("_Item")


class _Changes(BaseModel):
    changes: list[MarkChange]


class ReportDataCache:
    """Keeps the report's data, which is slow to make, until the grading or a dismissal changes."""

    def __init__(self, say: Translator) -> None:
        self._say = say
        self._made: dict[object, _Json] = {}

    def of(self, folder: MarkedFolder, workers: int = 1) -> _Json:
        dismissed = [(e.problem, e.test.name) for e in folder.decisions if e.outcome == "dismissed"]
        key = (folder.grading.id, *dismissed)
        data = self._made.get(key) or page_data(folder.unadjusted, self._say, workers)
        self._made = {key: data}
        return data


def app_for(
    path: Path,
    marker: Marker,
    report: ReportDataCache,
    rewriter: ReportRewriter,
    mender: ForkedObject[Mender],
    regrader: ForkedObject[Regrader],
    say: Translator,
) -> Flask:
    """Return the application. `mender` and `regrader` run programs, in processes of their own."""
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_REQUEST

    def current_grading() -> LastGrading:
        """Return the last grading. Raise `Conflict` if the page's indexes are of an earlier one."""
        grading = last_grading(path)
        grading.require_id(request.args.get("grading"))
        return grading

    def require_teacher() -> None:
        if not marker.is_teacher:
            raise UsageError(WORDS["onlyTheTeacher"])

    def content(student: int, file: int) -> bytes:
        return read_kept_file(path, _kept_file(current_grading().kept, student, file))

    @app.get("/")
    def page() -> bytes:
        folder = MarkedFolder(path)
        results = folder.results
        data = report.of(folder) | {"review": opening_state(folder, results, marker, say)}
        return page_html("review.html", results, data, say, _SCRIPTS)

    @app.get("/state")
    def state() -> _Json:
        current_grading()
        return state_of(MarkedFolder(path), marker, say)

    @app.get("/overview")
    def overview() -> _Json:
        current_grading()
        return overview_data(MarkedFolder(path).results, say)

    @app.post("/marks")
    def save() -> _Json:
        changes = _Changes.model_validate(request.json).changes
        marker.save(current_grading().id, changes)
        rewriter.request_rewrite()
        return state_of(MarkedFolder(path, {each.student for each in changes}), marker, say)

    @app.post("/decisions")
    def save_decision() -> _Json:
        require_teacher()
        decide(path, current_grading().id, DecisionRequest.model_validate(request.json))
        rewriter.request_rewrite()
        folder = MarkedFolder(path)
        exposed = exposed_data(folder.unadjusted, say)
        return {"suggestions": suggestions_data(folder, say), "exposed": exposed}

    @app.post("/gradings")
    def grade_again() -> _Json:
        require_teacher()
        current_grading()
        regrader.call(Regrader.grade_again)
        return {}

    @app.get("/reports")
    def reports() -> _Json:
        are_behind, fault = rewriter.state
        return {"areBehind": are_behind, "fault": say(fault)}

    @app.get("/files/<int:student>/<int:file>")
    def download(student: int, file: int) -> Response:
        headers = {"Content-Disposition": "attachment"}
        return Response(
            content(student, file), headers=headers, mimetype="application/octet-stream"
        )

    @app.get("/files/<int:student>/<int:file>/preview")
    def preview(student: int, file: int) -> _Json:
        return preview_of(content(student, file), say)

    @app.post("/run")
    def run() -> _Json:
        asked = RunRequest.model_validate(request.json)
        kept = current_grading().kept
        suite = _item_at(kept.computed.problems, asked.exercise)
        _kept_file(kept, asked.student, asked.file)
        mended = mender.call(partial(Mender.run, request=asked))
        return run_data(mended, suite, say)

    @app.errorhandler(PipelineError)
    @app.errorhandler(OSError)
    def refused(fault: Exception) -> tuple[_Json, int]:
        status = 409 if isinstance(fault, Conflict) else 422
        return {"error": say(printable(cause_of(fault)))}, status

    @app.errorhandler(ValidationError)
    def malformed(fault: ValidationError) -> tuple[_Json, int]:
        return {"error": fault.errors()[0]["msg"]}, 400

    return app


def _kept_file(kept: KeptGrading, student: int, file: int) -> HandedIn:
    """Return a student's file. Answer 404 if there is none, or if its content was not kept."""
    found = _item_at(_item_at(kept.files, student), file)
    return found if found.digest else abort(404)


def _item_at(items: list[_Item], index: int) -> _Item:
    return items[index] if index < len(items) else abort(404)
