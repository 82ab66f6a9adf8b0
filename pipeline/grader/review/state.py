"""Converts the queue, the marks and a mended run's outcome into data for the marking page."""

from typing import Any

from pipeline.grader.judging.adjustments import GradeKey
from pipeline.grader.judging.results import ExerciseSummary, Results
from pipeline.grader.reports.blocks import Block, aside, line
from pipeline.grader.reports.comments import mend_blocks
from pipeline.grader.reports.explaining import Explainer
from pipeline.grader.reports.page.grades import grades_data
from pipeline.grader.reports.phrases import describe_outcome
from pipeline.grader.review.deciding import suggestions_data
from pipeline.grader.review.folder import MarkedFolder
from pipeline.grader.review.marker import Marker, as_shown, version_of
from pipeline.grader.review.mending import MendedRun
from pipeline.grader.review.queue import KINDS, queue_of
from pipeline.grader.review.words import WORDS
from pipeline.messages.display import byte_size
from pipeline.messages.text import Text, joined
from pipeline.messages.translator import Translator


def opening_state(
    folder: MarkedFolder, results: Results, marker: Marker, say: Translator
) -> dict[str, Any]:
    """Return all that the page starts with, beyond the report's own data."""
    kept = folder.grading.kept
    queue = queue_of(kept.computed, results)
    groups = (next(iter(each.submissions.values())).group for each in folder.grading.records)
    return {
        "words": {key: say(text) for key, text in WORDS.items()},
        "kinds": [[key, say(text)] for key, text in KINDS.items()],
        "queue": [each._replace(title=say(each.title))._asdict() for each in queue],
        "groups": list(groups),
        "files": [
            [
                {"name": e.name, "size": say(byte_size(e.size)), "isKept": bool(e.digest)}
                for e in own
            ]
            for own in kept.files
        ],
        "graded": [[e.file for e in each.submissions.values()] for each in folder.grading.records],
        "suggestions": suggestions_data(folder, say),
        "mayDecide": marker.is_teacher,
        "state": _marks_data(folder, marker),
    }


def state_of(folder: MarkedFolder, marker: Marker, say: Translator) -> dict[str, Any]:
    """Return the marks and the grades of the students that the folder was read for."""
    grades = grades_data(folder.results, say, folder.students)
    return _marks_data(folder, marker) | {"grades": grades}


def _marks_data(folder: MarkedFolder, marker: Marker) -> dict[str, Any]:
    marks = {
        _key_of(place): {
            "mark": as_shown(each, folder).model_dump(),
            "version": version_of(each),
            "isOutdated": folder.is_outdated(each, place),
        }
        for place, each in marker.marks(folder).items()
        if place.student in folder.students
    }
    return {"grading": folder.grading.id, "marks": marks, "seen": list(map(_key_of, folder.seen()))}


def run_data(mended: MendedRun, graded_on: ExerciseSummary, say: Translator) -> dict[str, Any]:
    """Return a mended run's score, what was changed, and its smallest failure."""
    result, suite, mend = mended
    explainer = Explainer(result, suite)
    score = None if result.score is None else joined(" / ", result.score, 100)
    blocks: list[Block] = [line(score or "", describe_outcome(result))]
    if suite.digest != graded_on.digest:
        blocks.append(aside(Text("The tests or their limits have changed since the grading.")))
    blocks += explainer.facts()
    if failure := explainer.smallest_failure():
        blocks += explainer.with_heading(failure)
    blocks += mend_blocks(mend) if mend and mend.diff else []
    return {
        "blocks": [each.translated(say) for each in blocks],
        "mend": mend.model_dump() if mend else None,
    }


def _key_of(place: GradeKey) -> str:
    return f"{place.student}:{place.problem or ''}"
