"""Finds which test each of a student's answer files is for."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.fitting import NameMatch
from pipeline.grader.submissions.student import Student
from pipeline.grader.submissions.submission import AnswerFiles, nothing_usable
from pipeline.messages.notes import Note
from pipeline.reading.filetypes import COMPILED, binary_kind
from pipeline.reading.names import folded
from pipeline.reading.roles import Role, may_be_test, parse_test_path, role_of
from pipeline.reading.source import open_source

_Ending = tuple[str, ...] | tuple[int, ...]


class _Rank(NamedTuple):
    """How likely a file is to be a test's answer. The greatest wins, field by field."""

    match: NameMatch
    is_marked: bool  # its name says that it is an answer
    tightness: int  # 0 if its whole path fits the test's; less for each shorter ending
    file: str


def _may_be_answer(file: str) -> bool:
    role = role_of(file)
    return role is Role.ANSWER or (role is Role.UNMARKED and may_be_test(file))


class AnswerFinder:
    """Matches answer files to one exercise's tests.

    A file is for the one test whose path it shares the longest ending with. Failing that, it is for
    the only test with the same numbers: 01.out answers teste1.
    """

    def __init__(self, exercise: Exercise) -> None:
        problem = exercise.problem
        names = (problem.name, *problem.aliases) if problem else ()
        either = "|".join(re.escape(folded(name)) for name in names) or "(?!)"
        self._problem_name = re.compile(rf"(?<![a-z])(?:{either})(?![a-z])_?")
        self._is_output_only = exercise.config.output_only
        self._by_whole_path: dict[_Ending, str] = {}
        self._by_ending: dict[_Ending, list[str]] = defaultdict(list)
        for test_case in exercise.test_cases:
            endings = self._endings(test_case.id)
            self._by_whole_path[endings[0]] = test_case.shown_name
            for ending in endings:
                self._by_ending[ending].append(test_case.shown_name)

    def answers_of(self, student: Student, files: Mapping[str, NameMatch]) -> AnswerFiles | None:
        """Return the answers among some of a student's files, or None if there are none.

        `files` says how each file's name fits the exercise.
        """
        names, on_disk = self._file_by_test(files), student.tree.files
        if not names:
            return None
        has_programs = any(each.is_whole for each in student.candidates)
        return AnswerFiles(
            by_test={test: on_disk[name] for test, name in names.items()},
            doubt=_doubt_of({name: on_disk[name] for name in names.values()}),
            may_be_copied=has_programs and not self._is_output_only,
        )

    def _file_by_test(self, files: Mapping[str, NameMatch]) -> dict[str, str]:
        ranks: dict[str, list[_Rank]] = defaultdict(list)
        for file in filter(_may_be_answer, files):
            marked = parse_test_path(file)
            for looseness, ending in enumerate(self._endings(marked.pair_id)):
                if test := self._only_test_with(ending):
                    is_marked = marked.role is Role.ANSWER
                    ranks[test].append(_Rank(files[file], is_marked, -looseness, file))
                    break
        return {test: max(own).file for test, own in ranks.items()}

    def _only_test_with(self, ending: _Ending) -> str | None:
        fitting = self._by_ending.get(ending, [])
        return self._by_whole_path.get(ending) or (fitting[0] if len(fitting) == 1 else None)

    def _endings(self, id: str) -> list[_Ending]:
        """Return a path's endings, from the whole to its last step, and that step's numbers."""
        steps = [step.strip("_") for step in self._problem_name.sub("", id).split("/")]
        steps = list(filter(None, steps))
        endings: list[_Ending] = [tuple(steps[at:]) for at in range(len(steps) or 1)]
        numbers = tuple(map(int, re.findall(r"\d{1,9}", id.rpartition("/")[2])))
        return [*endings, numbers] if numbers else endings


def _doubt_of(files: dict[str, str]) -> Note | None:
    """Return a note if these files may not be answers at all.

    ex1.txt may be pseudocode, and ex1.out a compiled program, with a test's number by chance.
    """
    marked = [name for name in files if role_of(name) is Role.ANSWER]
    if marked:
        with open_source(files[marked[0]]) as source:
            if binary_kind(source) != COMPILED:
                return None
    return nothing_usable(files)
