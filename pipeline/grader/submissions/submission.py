"""What one student handed in for one exercise."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from pipeline.grader.exercises.fitting import NameMatch
from pipeline.grader.exercises.solutions import Solution
from pipeline.grader.programs.candidate import Candidate
from pipeline.messages.notes import Note, note

OF_ANOTHER_EXERCISE = note("of-another-exercise", "it belongs to another exercise of the list")


class Match(NamedTuple):
    """A program that may be for an exercise, and how well its name fits that exercise."""

    candidate: Candidate
    match: NameMatch


@dataclass(frozen=True)
class NoSubmission:
    """No work that can be graded."""

    reason: Note
    needs_review: bool  # something was handed in that a teacher should look at


@dataclass(frozen=True)
class NamedPrograms:
    """The programs that tie for the exercise by their names. The best of them counts."""

    matches: list[Match]
    not_run: list[str]  # others that could be for it, but whose names fit less well
    others: list[Match]  # to be run after all, if none of the `matches` is accepted
    is_owner_guessed: bool = False  # a folder was taken for one student, but may hold several
    doubt: Note | None = None  # why a failure would need review
    solution: Solution | None = None  # set if these are the exercise's own, and no student's


@dataclass(frozen=True)
class UnmatchedPrograms:
    """No program is named for the exercise, so these are tried on its tests."""

    matches: list[Match]
    otherwise: NoSubmission  # the result if none of them turns out to be for it


@dataclass(frozen=True, eq=False)
class AnswerFiles:
    """Files with the outputs, in place of a program."""

    by_test: dict[str, str]  # paths on disk
    doubt: Note | None = None  # why a zero would need review
    may_be_copied: bool = False  # their student wrote programs for the other exercises


Submission = NoSubmission | NamedPrograms | UnmatchedPrograms | AnswerFiles


def nothing_usable(files: Iterable[str]) -> Note:
    return note(
        "nothing-usable",
        "nothing that can be graded was handed in, only: {files}",
        files=", ".join(files),
    )


def note_on_several_people(files: Iterable[str]) -> Note:
    return note(
        "rival-programs",
        "these programs for one exercise differ, and may be several people's: {files}",
        files=", ".join(files),
    )
