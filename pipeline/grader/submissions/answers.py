"""Which test each of a student's answer files is for."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.fitting import NameMatch
from pipeline.reading.names import folded
from pipeline.reading.roles import Role, mark, may_be_test

_Ending = tuple[str, ...] | tuple[int, ...]


class _Fit(NamedTuple):
    """A file that may answer a test. The fields are in the order in which they count."""

    match: NameMatch
    is_marked: bool
    tightness: int
    file: str


def _may_be_answer(file: str) -> bool:
    role = mark(file).role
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
        self._by_whole_path: dict[_Ending, str] = {}
        self._by_ending: dict[_Ending, list[str]] = defaultdict(list)
        for test_case in exercise.test_cases:
            endings = self._endings(test_case.id)
            self._by_whole_path[endings[0]] = test_case.shown_name
            for ending in endings:
                self._by_ending[ending].append(test_case.shown_name)

    def answers_among(self, files: Mapping[str, NameMatch]) -> dict[str, str]:
        """Return the name of the answer file for each test that has one.

        `files` says how each file's name fits the exercise.
        """
        fits: dict[str, list[_Fit]] = defaultdict(list)
        for file in filter(_may_be_answer, files):
            marked = mark(file)
            for looseness, ending in enumerate(self._endings(marked.pair_id)):
                if test := self._only_test_with(ending):
                    is_marked = marked.role is Role.ANSWER
                    fits[test].append(_Fit(files[file], is_marked, -looseness, file))
                    break
        return {test: max(fitting).file for test, fitting in fits.items()}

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
