"""A text for each student, and the zip in which Moodle takes them all back."""

import codecs
import io
import re
import zipfile
from collections.abc import Iterator
from itertools import count
from textwrap import indent

from pipeline.grading.results import Results, SubmissionResult, SuiteSummary, TestResult
from pipeline.grading.scores import passed
from pipeline.messages.display import printable_lines
from pipeline.messages.wording import Wording
from pipeline.reports.excerpts import POINTER, numbered
from pipeline.reports.gradebook import (
    Standing,
    changes_to,
    conditions,
    heading_of,
    said_of,
    standings_of,
)

_DETAILED_FAILURES = 3


def feedback_files(results: Results, say: Wording) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    taken: set[str] = set()
    uploads: dict[str, bytes] = {}
    standings = standings_of(results)
    is_moodle = any(each.upload_path for each in results.submissions)
    for standing in standings:
        name, first = _file_name(standing.label, taken), standing.submissions[0]
        text = _text(first.group or standing.label, standing, results, say)
        files[f"feedback/{name}.txt"] = text
        if path := first.upload_path if is_moodle else f"{name}/":
            uploads[f"{path}feedback.txt"] = text  # one for a whole group
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, text in uploads.items():
            # Moodle serves a text with no charset; the BOM keeps browsers from garbling accents.
            archive.writestr(path, codecs.BOM_UTF8 + text)
    return {**files, "feedback.zip": packed.getvalue()}


def _text(title: str, standing: Standing, results: Results, say: Wording) -> bytes:
    lines = [title, "=" * min(len(title), 78)]
    is_shared = standing.submissions[0].group is not None  # members' own grades may differ
    if results.max_grade is not None and not is_shared:
        grade = f"{say.number(standing.student.grade) or '-'} / {say.number(results.max_grade)}"
        lines += ["", f"{say('grade')}: {grade}", *changes_to(standing.student, say)]
    for submission, suite in zip(standing.submissions, results.problems, strict=True):
        lines += ["", *_submission(submission, suite, say)]
        if submission.language:
            lines += ["", *conditions(results, say, submission)]
    return "\n".join([*lines, ""]).encode()


def _submission(submission: SubmissionResult, suite: SuiteSummary, say: Wording) -> Iterator[str]:
    yield f"{say('problem')}: {heading_of(suite, say)}"
    if submission.score is None and not submission.is_unjudged:
        yield f"{say('in-review' if submission.review else 'remark')}: {say.note(submission.note)}"
        return
    score = say("no-score") if submission.score is None else f"{say.number(submission.score)} / 100"
    tally = say("passed", passed=passed(submission.tests), total=len(submission.tests))
    yield f"{say('verdict')}: {say.verdicts[submission.verdict]} ({submission.verdict})"
    yield f"{say('score')}: {score} ({tally})"
    for group in submission.groups:
        yield f"  {group.name}: {say.number(round(group.earned, 2))} / {say.number(group.points)}"
    if submission.choice:
        yield f"{say('graded')}: {say.note(submission.choice.note)}"
    if submission.note:
        yield f"{say('remark')}: {say.note(submission.note)}"
    yield from (f"{say('advice')}: {say.note(each.note)}" for each in submission.advice)
    if submission.compiler_output:
        yield from ("", _block(say("compiler"), submission.compiler_output, say))
    if example := submission.counterexample:
        yield from ("", f"{say('counterexample')}:")
        has_key = example.expected or suite.compare != "checker"
        for label in ("input", "expected", "got") if has_key else ("input", "got"):
            yield indent(_block(say(label), getattr(example, label), say), "  ")
    failures = [t for t in submission.tests if t.verdict != "AC" and t.note != submission.note]
    for number, test in enumerate(failures):
        if number <= _DETAILED_FAILURES:
            yield ""
        yield f"{say('test')} {test.name}: {say.verdicts[test.verdict]}: {said_of(test, say)}"
        if number < _DETAILED_FAILURES:
            yield from (indent(block, "  ") for block in _details(test, say))
    if any(test.got for test in failures[:_DETAILED_FAILURES]):
        yield from ("", say("whitespace-key"))


def _details(test: TestResult, say: Wording) -> Iterator[str]:
    for label, excerpt in (("expected", test.expected), ("got", test.got)):
        if excerpt:
            yield _block(
                say(label), (POINTER if test.expected else "").join(numbered(excerpt)), say
            )
    if test.stderr:
        yield _block(say("stderr"), test.stderr, say)


def _block(title: str, text: str, say: Wording) -> str:
    return f"{title}:\n" + indent(printable_lines(text.removesuffix("\n")) or say("empty"), "    ")


def _file_name(label: str, taken: set[str]) -> str:
    """Safe on Windows too, where two names that differ only in case are one."""
    safe = re.sub(r'[<>:"/\\|?*]', "_", label).strip(". ").encode()[:180].decode(errors="ignore")
    names = (safe if number == 1 else f"{safe} ({number})" for number in count(1))
    name = next(each for each in names if each and each.casefold() not in taken)
    taken.add(name.casefold())
    return name
