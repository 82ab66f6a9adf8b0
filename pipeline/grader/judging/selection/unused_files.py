"""Accounts for every file that a student handed in: it was used, or has a reason why not."""

import posixpath
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from natsort import natsorted

from pipeline.archives.tree import Omitted
from pipeline.grader.digests import digest_of_values
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.judging.results import UnusedFile
from pipeline.grader.judging.selection.ranking import Selected, Selection
from pipeline.grader.programs.makefiles import makefile_folder
from pipeline.grader.submissions.absence import handed_in
from pipeline.grader.submissions.student import Student
from pipeline.grader.submissions.submission import AnswerFiles, NoSubmission, Submission
from pipeline.messages.display import printable
from pipeline.messages.text import Text
from pipeline.reading.source import open_source


class Account(NamedTuple):
    """What became of one student's files."""

    work: dict[Exercise, str]  # a digest of the files used or, if none was, of all that were not
    unused: list[UnusedFile]  # other than files such as .DS_Store


def account_of(
    student: Student,
    submissions: Mapping[Exercise, Submission],
    selections: Mapping[Exercise, Selection],
) -> Account:
    """Return a digest of the work for each exercise, and why each other file went unused."""
    used = {e: _files_used(student, e, submissions[e], own) for e, own in selections.items()}
    unused = set(handed_in(student)).difference(*used.values())
    reasons = {name: _why_unused(name, student, selections) for name in unused}
    for name in _replaced_by_the_teachers(selections):
        reasons[name] = Text("the teacher's file of that name was used in its place")
    reasons |= student.tree.omissions()

    @cache
    def content_of(name: str) -> str:
        if name not in student.tree.files:
            return name
        with open_source(student.tree.files[name]) as source:
            return source.sha256()

    def digest_of(names: set[str]) -> str:
        return digest_of_values(sorted(map(content_of, names)))[:16] if names else ""

    def own_files(exercise: Exercise) -> set[str]:
        """Return the files used, less the programs of other exercises that only lay nearby."""
        others = [_needed_by(each) for key, each in selections.items() if key is not exercise]
        return used[exercise].difference(*others) | _needed_by(selections[exercise])

    return Account(
        work={exercise: digest_of(own_files(exercise) or unused) for exercise in used},
        unused=[UnusedFile(file=printable(name), why=reasons[name]) for name in natsorted(reasons)],
    )


def _files_used(
    student: Student, exercise: Exercise, submission: Submission, selection: Selection
) -> set[str]:
    """Return the names of the files from which an exercise's result came."""
    if isinstance(selection, NoSubmission):
        return set()
    if isinstance(submission, AnswerFiles):
        paths = set(submission.by_test.values())
        return {name for name, path in student.tree.files.items() if path in paths}
    candidate = selection.candidate
    assert candidate
    folder = makefile_folder(candidate.file, student.tree) if exercise.config.makefile else None
    if folder is None:
        spare = candidate.nearby if selection.evaluation.took_spare_files else frozenset()
        return set(candidate.needed | spare)
    return set((student.tree.only({folder}) if folder else student.tree).files)


def _needed_by(selection: Selection) -> frozenset[str]:
    candidate = selection.candidate if isinstance(selection, Selected) else None
    return candidate.needed if candidate else frozenset()


def _why_unused(name: str, student: Student, selections: Mapping[Exercise, Selection]) -> str:
    if fault := student.closed_archives.get(name):
        return fault
    if student.tree.nodes[name] is Omitted.CLUTTER:
        return Omitted.CLUTTER.value
    programs = {each.file for each in student.candidates if name in each.needed}
    for each in (e for e in selections.values() if isinstance(e, Selected)):
        if each.candidate and programs & {*each.beaten, *each.not_run}:
            return Text("{file} was graded instead", file=printable(each.candidate.file))
    is_waiting = any(isinstance(e, NoSubmission) and e.needs_review for e in selections.values())
    if student.fault or (programs and is_waiting):
        return Text("it was not graded, and the teacher will look at it")
    return Text("it is in no program that was graded, and answers no test")


def _replaced_by_the_teachers(selections: Mapping[Exercise, Selection]) -> Iterator[str]:
    for exercise, selection in selections.items():
        if isinstance(selection, Selected) and (candidate := selection.candidate):
            overlap = exercise.programs.build_config.overlap_with(candidate.program)
            names = {posixpath.basename(each.path) for each in overlap.changed_libraries}
            given = exercise.programs.files
            names |= {posixpath.basename(each) for each in candidate.program.data if each in given}
            yield from (name for name in candidate.needed if posixpath.basename(name) in names)
