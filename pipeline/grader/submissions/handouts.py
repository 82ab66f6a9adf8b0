"""Sets aside what a student only handed back: the teacher's tests, skeletons and drivers."""

import filecmp
import posixpath
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from pipeline.archives.tree import Omitted, Tree
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.submissions.student import Student
from pipeline.messages.notes import note
from pipeline.reading.roles import Role, pair_id_of, role_of

_ONLY_TESTS = note(
    "only-handouts",
    "the answers lie beside their inputs, and are the tests' own files, so they may be no one's"
    " work; if they are, write `output_only = true` in exercise.toml",
)


class _Copies(NamedTuple):
    """The names of a student's files that are copies of the tests' own."""

    inputs: set[str]
    answers: set[str]


class Handouts:
    """The files of some exercises that their students may have been given."""

    def __init__(self, exercises: Sequence[Exercise]) -> None:
        self._inputs: dict[str, list[str]] = defaultdict(list)  # paths on disk, by base name
        self._answers: dict[str, list[str]] = defaultdict(list)  # their paths, by the input's
        self._given = [path for each in exercises for path in each.programs.files.values()]
        for exercise in (each for each in exercises if not each.config.output_only):
            for test in exercise.test_cases:
                self._inputs[posixpath.basename(test.file)].append(test.input)
                self._answers[test.input] += filter(None, [test.answer])

    def set_aside(self, student: Student) -> Student:
        """Return the student with these files omitted, and with no program made of them alone."""
        files = student.tree.files
        in_programs = {name for each in student.candidates for name in each.needed}
        copies = {name for name in in_programs if _equal_among(files.get(name), self._given)}
        own = [each for each in student.candidates if not each.needed <= copies]
        inputs, answers = self._copies_of_tests(files)
        if not own and any(role_of(name) is Role.ANSWER for name in files.keys() - answers):
            answers = set()  # one answer is their own, so the others are right, and not copied
        omitted = (copies | inputs | answers) - {name for each in own for name in each.needed}
        if not omitted:
            return student
        tree = student.tree | Tree(dict.fromkeys(omitted, Omitted.HANDED_OUT))
        doubt = student.doubt or (_ONLY_TESTS if answers and not own else None)
        return replace(student, tree=tree, candidates=own, doubt=doubt)

    def _copies_of_tests(self, files: dict[str, str]) -> _Copies:
        """Find the copies of tests. An answer is one only if a copy of its input came with it."""
        inputs = {
            name: originals
            for name, path in files.items()
            if (originals := _equal_among(path, self._inputs.get(posixpath.basename(name), [])))
        }
        by_test = {
            pair_id_of(name): [answer for each in originals for answer in self._answers[each]]
            for name, originals in inputs.items()
        }
        others = (name for name in files if name not in inputs)
        answers = {n for n in others if _equal_among(files[n], by_test.get(pair_id_of(n), []))}
        return _Copies(set(inputs), answers)


def _equal_among(path: str | None, originals: Sequence[str]) -> list[str]:
    return [each for each in originals if path and filecmp.cmp(path, each, shallow=False)]
