"""Says why there is nothing to grade: it is a zero if nothing came, and otherwise a review."""

import posixpath
from collections.abc import Mapping

from pipeline.archives.tree import Folder, Omitted
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.fitting import NameMatch
from pipeline.grader.submissions.student import Student
from pipeline.grader.submissions.submission import NoSubmission, nothing_usable
from pipeline.messages.notes import Note, note
from pipeline.messages.text import joined
from pipeline.reading.roles import Role, role_of
from pipeline.reading.strays import is_system_file

# A file with one of these is likely to be work, even if it could not be read or run here.
_CODE_SUFFIXES = {
    *(".alg", ".por", ".pas", ".pp", ".lpr", ".js", ".ts", ".cs", ".vb", ".go", ".rs", ".kt"),
    *(".rb", ".php", ".lua", ".pl", ".hs", ".r", ".m", ".f90", ".swift", ".dart", ".scala"),
    *(".jl", ".c", ".cpp", ".py", ".java", ".ipynb", ".jar", ".gz", ".xz", ".bz2"),
}
_NOT_WORK = (Omitted.REPLACED, Omitted.NOT_HANDED_IN, Omitted.OTHER_ASSIGNMENT, Omitted.HANDED_OUT)


def handed_in(student: Student) -> list[str]:
    """Return every name that was handed in as work, read or not, but no file like .DS_Store."""
    names = [
        name
        for name, node in student.tree.nodes.items()
        if not isinstance(node, Folder)
        and node not in _NOT_WORK
        and not (node is Omitted.CLUTTER and is_system_file(posixpath.basename(name)))
    ]
    return [*names, *student.closed_archives]


def closed_archive(student: Student, fits: Mapping[str, NameMatch]) -> Note | None:
    """Return a note on the first unopened archive that may hold work for this exercise."""
    for name, fault in student.closed_archives.items():
        if fits[name] is not NameMatch.OTHER_EXERCISE:
            return note(
                "bad-archive",
                "an archive could not be opened: {reason}",
                reason=joined(": ", name, fault),
            )
    return None


def absence(
    student: Student, exercise: Exercise, fits: Mapping[str, NameMatch], has_other_work: bool
) -> NoSubmission:
    """Return why a student has nothing to grade for an exercise, and whether to review that.

    `fits` says how each name that was handed in fits this exercise.
    """
    if student.doubt:
        return NoSubmission(student.doubt, needs_review=True)
    if not fits and Omitted.HANDED_OUT in student.tree.nodes.values():
        copies = note("nothing-of-their-own", "only copies of the teacher's files were handed in")
        return NoSubmission(copies, needs_review=False)
    if not fits:
        return NoSubmission(note("nothing", "nothing was handed in"), needs_review=False)
    if reason := student.fault or closed_archive(student, fits):
        return NoSubmission(reason, needs_review=True)

    in_programs = {
        file for each in student.candidates if not each.is_header for file in each.needed
    }
    unread = [
        name
        for name, match in fits.items()
        if name not in in_programs and _may_be_work(name, match, has_other_work)
    ]
    if not unread:
        reason = note(
            "nothing-for-problem",
            "no file is named for {problem}; handed in: {files}",
            problem=exercise.name or "?",
            files=", ".join(fits),
        )
        is_misplaced = not has_other_work and bool(student.candidates)
        return NoSubmission(reason, needs_review=is_misplaced)
    return NoSubmission(_why_unread(unread, student, exercise), needs_review=True)


def _why_unread(files: list[str], student: Student, exercise: Exercise) -> Note:
    """Return why files that may be work for an exercise make nothing that can be graded."""
    if earlier := [each for each in files if student.tree.nodes.get(each) is Omitted.SUPERSEDED]:
        return note(
            "only-in-earlier-attempt",
            "the last attempt counts, and only an earlier one has {files}",
            files=", ".join(earlier),
        )
    if file := next((each for each in files if each in student.missing_tools), None):
        lack = student.missing_tools[file]
        return note("tool-needed", "{file} could not be run: {lack}", file=file, lack=lack)
    if exercise.test_cases and all(n in student.tree.files and _is_like_answer(n) for n in files):
        return note(
            "no-test-named",
            "no file is named after a test, as {example} is; handed in: {files}",
            example=f"{exercise.test_cases[0].name}.out",
            files=", ".join(files),
        )
    return nothing_usable(files)


def _may_be_work(name: str, match: NameMatch, has_other_work: bool) -> bool:
    """Return whether a file that is in no program may be work for this exercise.

    Beside work for other exercises, a report or a picture is not.
    """
    if match is NameMatch.OTHER_EXERCISE:
        return False
    is_code = posixpath.splitext(name)[1].lower() in _CODE_SUFFIXES
    return not has_other_work or is_code or match >= NameMatch.PARTIAL


def _is_like_answer(name: str) -> bool:
    is_plain_text = name.lower().endswith(".txt") and any(map(str.isdigit, name))
    return is_plain_text or role_of(name) is Role.ANSWER
