"""Matches one student's files to the exercises, by their names.

It sees one student and the teacher's exercises, so no classmate can change what it finds.
"""

import posixpath
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.fitting import NameMatch, fits_of, parts_of
from pipeline.grader.programs.candidate import Candidate
from pipeline.grader.submissions.absence import absence, closed_archive, handed_in
from pipeline.grader.submissions.answers import AnswerFinder
from pipeline.grader.submissions.called import Wanted, is_only_a_test, with_fits_by_calls, work_for
from pipeline.grader.submissions.languages import (
    in_another_language,
    is_allowed,
    needs_a_program,
    only_answers,
)
from pipeline.grader.submissions.plain import lie_with_several_people
from pipeline.grader.submissions.student import Student
from pipeline.grader.submissions.submission import (
    AnswerFiles,
    Match,
    NamedPrograms,
    NoSubmission,
    SparePrograms,
    Submission,
    nothing_usable,
    several_peoples,
)
from pipeline.messages.notes import Note, note
from pipeline.problems.catalog import Catalog
from pipeline.reading.filetypes import COMPILED, binary_kind
from pipeline.reading.roles import Role, mark
from pipeline.reading.source import open_source

MOST_TIED = 5


class Matcher:
    """Finds what each student handed in for each of some exercises."""

    def __init__(self, exercises: Sequence[Exercise], catalog: Catalog[Any]) -> None:
        self._exercises = exercises
        self._catalog = catalog
        self._finder_for = cache(AnswerFinder)
        self._wanted = {each: Wanted.by(each) for each in exercises if each.has_harness}

    def submissions_of(self, student: Student) -> Mapping[Exercise, Submission]:
        if student.assigned is not None:
            return student.assigned
        exercises = self._exercises
        wrapper = wrapper_of(student) if len(exercises) > 1 else ""
        paths = {name: student.path_of(name).removeprefix(wrapper) for name in handed_in(student)}
        fits = {
            name: fits_of(path, student.label, exercises, self._catalog)
            for name, path in paths.items()
        }
        fits = with_fits_by_calls(fits, student.candidates, self._wanted)
        return _Matching(student, exercises, fits, self._finder_for, self._wanted).submissions()


@dataclass(frozen=True)
class _Matching:
    student: Student
    exercises: Sequence[Exercise]
    fits: dict[str, dict[Exercise, NameMatch]]  # for each name that was handed in
    finder_for: Callable[[Exercise], AnswerFinder]
    wanted: Mapping[Exercise, Wanted]  # by those whose tests call the student's code

    def submissions(self) -> dict[Exercise, Submission]:
        named = {
            each: submission for each in self.exercises if (submission := self._named_for(each))
        }
        free = [each for each in self.exercises if each not in named]
        spare = self._spare(list(named.values()), len(free))
        has_work = bool(named) or any(map(self._is_unnamed, spare))
        unnamed: dict[Exercise, Submission] = {}
        for exercise in free:
            nothing = absence(self.student, exercise, self._fits_for(exercise), has_work)
            fitting = [each for each in spare if self._is_of_the_kind(each, exercise)]
            matches = [
                Match(e, self._match(e, exercise)) for e in fitting if is_allowed(e, exercise)
            ]
            barred = [e for e in fitting if self._is_unnamed(e) and not is_allowed(e, exercise)]
            nothing = in_another_language(barred, exercise) if barred else nothing
            if len(matches) > len(free) + MOST_TIED:
                unnamed[exercise] = _too_many(matches)
            else:
                unnamed[exercise] = SparePrograms(matches, nothing) if matches else nothing
        return {each: named.get(each) or unnamed[each] for each in self.exercises}

    def _named_for(self, exercise: Exercise) -> Submission | None:
        """Return the work that is for an exercise by its names, or None if there is none.

        Programs come before answer files, unless only their content says that they are code.
        """
        called = self._called_by(exercise)
        matches = [each for each in called if self._is_for_it(each.match)] or self._matches_by_name(
            exercise
        )
        if all(found.candidate.is_guessed for found in matches):
            code = {found.candidate.file for found in matches}
            answers = self._answers(exercise, code)
            if answers and not (matches and answers.doubt):
                return only_answers(exercise) if needs_a_program(exercise) else answers
        if not matches:
            return None
        allowed = [found for found in matches if is_allowed(found.candidate, exercise)]
        if not allowed:
            return in_another_language([found.candidate for found in matches], exercise)
        matches = allowed
        if self.student.is_guessed and (files := _of_several_people(matches, exercise)):
            return NoSubmission(several_peoples(files), needs_review=True)
        best = max(found.match for found in matches)
        likeliest = _likeliest(
            [each.candidate for each in matches if each.match is best], MOST_TIED
        )
        tied = [found for found in matches if found.candidate in likeliest]
        if len(tied) > MOST_TIED:
            return _too_many(tied)
        not_run = [e.candidate.file for e in matches if e not in tied and e.candidate.is_whole]
        doubt = closed_archive(self.student, self._fits_for(exercise))
        others = [each for each in called if each not in tied and not _is_old(each.candidate)]
        others = others[:MOST_TIED] if called else self._others(exercise, likeliest)
        return NamedPrograms(tied, not_run, others, self.student.is_guessed, doubt)

    def _called_by(self, exercise: Exercise) -> list[Match]:
        """Return the versions of the work that have what the exercise's tests call."""
        if exercise not in self.wanted:
            return []
        allowed = [each for each in self.student.candidates if is_allowed(each, exercise)]
        return work_for(exercise, self.wanted[exercise], allowed, self.fits)

    def _is_for_it(self, match: NameMatch) -> bool:
        return match >= NameMatch.PARTIAL or len(self.exercises) == 1

    def _others(self, exercise: Exercise, taken: list[Candidate]) -> list[Match]:
        """Return the worse named programs that may still be the work for an exercise."""

        def may_be_the_work(candidate: Candidate) -> bool:
            is_part = candidate.is_helper or candidate.is_test or candidate.is_header
            is_of_the_kind = candidate.can_start or exercise.has_driver
            return (
                is_of_the_kind
                and is_allowed(candidate, exercise)
                and not (is_part or _is_old(candidate))
            )

        candidates = (e for e in self.student.candidates if e not in taken and may_be_the_work(e))
        matches = [Match(each, self._match(each, exercise)) for each in candidates]
        fitting = [each for each in matches if each.match >= NameMatch.SAYS_NOTHING]
        return sorted(fitting, key=lambda each: each.match, reverse=True)[:MOST_TIED]

    def _matches_by_name(self, exercise: Exercise) -> list[Match]:
        """Return the programs that are named for an exercise. A lone exercise takes any."""
        matches = []
        for candidate in self.student.candidates:
            if candidate.is_header and not exercise.has_driver:
                continue
            match = self._match(candidate, exercise)
            if self._is_unnamed(candidate):
                match = self._match_through_parts(candidate, exercise)
            is_of_tests = exercise in self.wanted and is_only_a_test(candidate)
            if self._is_for_it(match) and not is_of_tests:
                matches.append(Match(candidate, match))
        whole = [found for found in matches if found.candidate.can_start]
        return matches if exercise.has_driver or not whole else whole

    def _match_through_parts(self, candidate: Candidate, exercise: Exercise) -> NameMatch:
        """Return how well the files that a program uses are named for an exercise.

        So main.py ties with soma.py if it uses it, since either may be the program.
        """
        # A driver uses the nearby files itself.
        nearby = frozenset() if exercise.has_driver else candidate.nearby
        parts = candidate.needed | nearby if candidate.can_start else frozenset()
        rivals = [each for each in self.student.candidates if each.file in parts]
        best = max((self._match(each, exercise) for each in rivals), default=NameMatch.SAYS_NOTHING)
        return best if best >= NameMatch.PARTIAL else NameMatch.SAYS_NOTHING

    def _spare(self, named: list[Submission], free: int) -> list[Candidate]:
        """Return the programs to try on the free exercises: all that names did not settle."""
        settled = [
            submission.matches[0].candidate
            for submission in named
            if isinstance(submission, NamedPrograms) and len(submission.matches) == 1
        ]
        joined = [each for each in settled if each not in self.student.candidates]
        settled += (e for e in self.student.candidates if any(e.needed <= j.needed for j in joined))
        programs = [
            each
            for each in self.student.candidates
            if any(self._is_of_the_kind(each, exercise) for exercise in self.exercises)
        ]
        if len(programs) == 1 and "/" in programs[0].file:
            settled = []  # its folder, such as `Atividade 1/`, may name the list
        spare = [each for each in programs if each not in settled or self._is_unnamed(each)]
        if len(spare) > free + MOST_TIED:
            spare = list(filter(self._is_unnamed, spare))
        return _likeliest(spare, free + MOST_TIED, is_for_one_exercise=False)

    def _is_of_the_kind(self, candidate: Candidate, exercise: Exercise) -> bool:
        """Return whether a program is of the kind that the exercise asks for.

        A file with no `main` suits a driver. Without one, it counts only if no file of the
        student's has a `main`.
        """
        if candidate.can_start or exercise.has_driver:
            return True
        return not candidate.is_header and not any(
            each.can_start for each in self.student.candidates
        )

    def _answers(self, exercise: Exercise, code: set[str]) -> AnswerFiles | None:
        on_disk = self.student.tree.files
        is_list = len(self.exercises) > 1
        least = NameMatch.PARTIAL if exercise.name else NameMatch.SAYS_NOTHING
        files = {
            name: match
            for name, match in self._fits_for(exercise).items()
            if name in on_disk and name not in code and (match >= least or not is_list)
        }
        by_test = self.finder_for(exercise).answers_among(files) if files else {}
        if not by_test:
            return None
        doubt = _doubt_of_answers({name: on_disk[name] for name in by_test.values()})
        has_programs = any(each.is_whole for each in self.student.candidates)
        paths = {test: on_disk[name] for test, name in by_test.items()}
        return AnswerFiles(paths, doubt, has_programs and not exercise.config.output_only)

    def _match(self, candidate: Candidate, exercise: Exercise) -> NameMatch:
        return self.fits[candidate.file][exercise]

    def _is_unnamed(self, candidate: Candidate) -> bool:
        """Return whether a program is named for no exercise, of these or any other."""
        unsure = (NameMatch.SAYS_NOTHING, NameMatch.STRAY_NUMBER)
        return all(match in unsure for match in self.fits[candidate.file].values())

    def _fits_for(self, exercise: Exercise) -> dict[str, NameMatch]:
        return {name: fits[exercise] for name, fits in self.fits.items()}


def _is_old(candidate: Candidate) -> bool:
    return any(each.says_earlier for each in parts_of(candidate.file))


def wrapper_of(student: Student) -> str:
    """Return the folders that all of a student's programs lie in, if there are several.

    Such a folder, say `Atividade 1/`, names the whole list and not an exercise.
    """
    folders = [
        student.path_of(each.file).split("/")[:-1] for each in student.candidates if each.is_whole
    ]
    if len(folders) < 2:
        return ""
    return "".join(f"{folder}/" for folder in posixpath.commonprefix(folders))


def _likeliest(
    candidates: list[Candidate], most: int, is_for_one_exercise: bool = True
) -> list[Candidate]:
    """Drop the less likely programs, one criterion at a time, while there are more than `most`."""
    top_depth = min((each.file.count("/") for each in candidates), default=0)
    criteria: list[Callable[[Candidate], bool]] = [
        lambda each: not each.is_guessed,
        lambda each: not each.is_helper,
        lambda each: not each.is_test,
    ]
    if is_for_one_exercise:
        criteria += [lambda each: each.is_main, lambda each: each.file.count("/") == top_depth]
    for is_likely in criteria:
        if len(candidates) > most:
            candidates = list(filter(is_likely, candidates)) or candidates
    return candidates


def _of_several_people(matches: list[Match], exercise: Exercise) -> list[str]:
    """Return the programs named for an exercise if they differ, and lie as a section's would."""
    named = [each for each, match in matches if match >= NameMatch.PARTIAL]
    whole = [each for each in named if each.is_whole and not each.is_test]
    files, texts = (
        [each.file for each in whole],
        {frozenset(e.program.files.values()) for e in whole},
    )
    return files if len(texts) > 1 and lie_with_several_people(files, exercise.names) else []


def _too_many(matches: list[Match]) -> NoSubmission:
    files = ", ".join(found.candidate.file for found in matches)
    return NoSubmission(
        note(
            "too-many-programs",
            "{count} programs could be for this exercise, and their names do not say"
            " which: {files}",
            count=len(matches),
            files=files,
        ),
        needs_review=True,
    )


def _doubt_of_answers(files: dict[str, str]) -> Note | None:
    """Return a note if these files may not be answers at all.

    ex1.txt may be pseudocode, and ex1.out a compiled program, with a test's number by chance.
    """
    marked = [name for name in files if mark(name).role is Role.ANSWER]
    if marked:
        with open_source(files[marked[0]]) as source:
            if binary_kind(source) != COMPILED:
                return None
    return nothing_usable(files)
