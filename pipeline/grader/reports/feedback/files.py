"""Makes the files of the feedback folder, and the zip that uploads them all to Moodle or Canvas."""

import codecs
import io
import re
import zipfile
from itertools import count

from pipeline.grader.judging.results import Results
from pipeline.grader.reports.feedback.composing import feedback_for
from pipeline.grader.reports.feedback.text import as_text
from pipeline.grader.reports.markup import PageTranslator
from pipeline.grader.reports.standings import standings_of
from pipeline.grader.reports.templating import rendered
from pipeline.messages.translator import Translator


def feedback_files(results: Results, say: Translator) -> dict[str, bytes]:
    """Return each student's text and page, and feedback.zip, by path in the report folder."""
    say = PageTranslator(say.lang)
    files: dict[str, bytes] = {}
    taken: set[str] = set()
    uploads: dict[str, bytes] = {}
    is_for_upload = any(each.upload_path for each in results.submissions)
    for standing in standings_of(results):
        name, feedback = _file_name(standing.label, taken), feedback_for(standing, results, say)
        text, page = as_text(feedback).encode(), rendered("feedback.html", say, feedback=feedback)
        files |= {f"feedback/{name}.txt": text, f"feedback/{name}.html": page}
        path = standing.submissions[0].upload_path if is_for_upload else f"{name}/"
        if path:
            # Moodle serves a text with no charset; the BOM keeps browsers from garbling accents.
            uploads[f"{path}feedback.txt"] = codecs.BOM_UTF8 + text  # one for a whole group
            uploads[f"{path}feedback.html"] = page
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in uploads.items():
            archive.writestr(path, content)
    return {**files, "feedback.zip": packed.getvalue()}


def _file_name(label: str, taken: set[str]) -> str:
    """Return a safe file name that is not yet `taken`, and add it there.

    It is safe on Windows too, where two names that differ only in case are the same.
    """
    safe = re.sub(r'[<>:"/\\|?*]', "_", label).strip(". ").encode()[:180].decode(errors="ignore")
    names = (safe if number == 1 else f"{safe} ({number})" for number in count(1))
    name = next(each for each in names if each and each.casefold() not in taken)
    taken.add(name.casefold())
    return name
