"""Matches one student's files to the exercises, by their names.

It sees one student and the teacher's exercises, so no classmate can change what it finds.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.fitting import NameMatch, parts_of
from pipeline.grader.programs.candidate import Candidate
from pipeline.grader.submissions.absence import absence, closed_archive, handed_in
from pipeline.grader.submissions.answers import AnswerFinder
from pipeline.grader.submissions.called import (
    CalledNames,
    Fits,
    is_only_a_test,
    with_fits_by_calls,
    work_for,
)
from pipeline.grader.submissions.languages import (
    in_another_language,
    is_allowed,
    needs_a_program,
    only_answers,
)
from pipeline.grader.submissions.plain import are_in_peoples_folders
from pipeline.grader.submissions.student import Student
from pipeline.grader.submissions.submission import (
    AnswerFiles,
    Match,
    NamedPrograms,
    NoSubmission,
    Submission,
    UnmatchedPrograms,
    note_on_several_people,
)
from pipeline.messages.notes import note
from pipeline.problems.catalog import Catalog

_MOST_TIED = 5  # programs that are run for one exercise; more are for review

_Criterion = Callable[[Candidate], bool]
_LIKELY: list[_Criterion] = [
    lambda each: not each.is_guessed,
    lambda each: not each.is_helper,
    lambda each: not each.is_test,
]


class Matcher:
    """Finds what each student handed in for each of some exercises."""

    def __init__(self, exercises: Sequence[Exercise], catalog: Catalog[Any]) -> None:
        self._exercises = exercises
        self._catalog = catalog
        self._finder_for = cache(AnswerFinder)
        self._wanted = {each: CalledNames.by(each) for each in exercises if each.has_harness}

    def submissions_of(self, student: Student) -> Mapping[Exercise, Submission]:
        if student.assigned is not None:
            return student.assigned
        return _Matching(student, self._fits(student), self._finder_for, self._wanted).submissions()

    def _fits(self, student: Student) -> dict[Exercise, Fits]:
        """Return how the student's files fit each exercise, by name and by what its tests call."""
        exercises = self._exercises
        by_file = {
            file: student.fits_of(file, exercises, self._catalog, unwrapped=len(exercises) > 1)
            for file in handed_in(student)
        }
        fits = {each: {file: own[each] for file, own in by_file.items()} for each in exercises}
        for exercise, wanted in self._wanted.items():
            own = wanted.without([each for each in self._wanted.values() if each is not wanted])
            fits[exercise] = with_fits_by_calls(fits[exercise], student.candidates, own)
        return fits


@dataclass(frozen=True)
class _Matching:
    """The matching of one student."""

    student: Student
    fits: dict[Exercise, Fits]
    finder_for: Callable[[Exercise], AnswerFinder]
    wanted: Mapping[Exercise, CalledNames]  # only for exercises whose tests call the student's code

    def submissions(self) -> dict[Exercise, Submission]:
        """Go by names first. The programs that are left are tried on the exercises that are."""
        named = {each: found for each in self.fits if (found := self._named_for(each))}
        most = len(self.fits) - len(named) + _MOST_TIED
        unmatched = self._unmatched(list(named.values()), most)
        has_work = bool(named) or any(map(self._is_unnamed, unmatched))
        return {
            each: named.get(each) or self._to_try_on(each, unmatched, most, has_work)
            for each in self.fits
        }

    def _named_for(self, exercise: Exercise) -> Submission | None:
        """Return the work that is for an exercise by its names, or None if there is none.

        Programs come before answer files, unless only their content says that they are code.
        """
        called = self._called_by(exercise)
        matches = [each for each in called if self._is_good_enough(each.match)]
        matches = matches or self._matches_by_name(exercise)
        if all(each.candidate.is_guessed for each in matches):
            answers = self._answers(exercise, code={each.candidate.file for each in matches})
            if answers and not (matches and answers.doubt):
                return only_answers(exercise) if needs_a_program(exercise) else answers
        if not matches:
            return None
        if allowed := [each for each in matches if is_allowed(each.candidate, exercise)]:
            return self._best_named(allowed, called, exercise)
        return in_another_language(matches[0].candidate, exercise)

    def _best_named(
        self, matches: list[Match], called: list[Match], exercise: Exercise
    ) -> NamedPrograms | NoSubmission:
        """Return the programs that tie for the best name, or a review if they cannot all be run."""
        if self.student.is_guessed and (files := _of_several_people(matches, exercise)):
            return NoSubmission(note_on_several_people(files), needs_review=True)
        best = max(each.match for each in matches)
        candidates = [each.candidate for each in matches if each.match is best]
        top_depth = min(each.file.count("/") for each in candidates)
        criteria = [*_LIKELY, lambda e: e.is_main, lambda e: e.file.count("/") == top_depth]
        likeliest = _narrowed(candidates, _MOST_TIED, criteria)
        tied = [each for each in matches if each.candidate in likeliest]
        if len(tied) > _MOST_TIED:
            return _too_many(tied)
        not_run = [e.candidate.file for e in matches if e not in tied and e.candidate.is_whole]
        others = called or self._alternatives(exercise)
        others = [e for e in others if e.candidate not in likeliest and not _is_old(e.candidate)]
        doubt = closed_archive(self.student, self.fits[exercise])
        return NamedPrograms(tied, not_run, others[:_MOST_TIED], self.student.is_guessed, doubt)

    def _called_by(self, exercise: Exercise) -> list[Match]:
        """Return the versions of the work that have what the exercise's tests call."""
        if exercise not in self.wanted:
            return []
        allowed = [each for each in self.student.candidates if is_allowed(each, exercise)]
        return work_for(exercise, self.wanted[exercise], allowed, self.fits[exercise])

    def _matches_by_name(self, exercise: Exercise) -> list[Match]:
        """Return the programs that are named for an exercise."""
        matches = []
        for candidate in self.student.candidates:
            if candidate.is_header and not exercise.has_driver:
                continue
            match = self.fits[exercise][candidate.file]
            if self._is_unnamed(candidate):
                match = self._match_through_parts(candidate, exercise)
            is_of_tests = exercise in self.wanted and is_only_a_test(candidate)
            if self._is_good_enough(match) and not is_of_tests:
                matches.append(Match(candidate, match))
        whole = [each for each in matches if each.candidate.can_start]
        return matches if exercise.has_driver or not whole else whole

    def _match_through_parts(self, candidate: Candidate, exercise: Exercise) -> NameMatch:
        """Return how well the files that a program uses are named for an exercise.

        So main.py ties with soma.py if it uses it, since either may be the program.
        """
        if not candidate.can_start:
            return NameMatch.SAYS_NOTHING
        # A driver uses the nearby files itself.
        parts = candidate.needed if exercise.has_driver else candidate.needed | candidate.nearby
        matches = (self.fits[exercise][e.file] for e in self.student.candidates if e.file in parts)
        return max((e for e in matches if e >= NameMatch.PARTIAL), default=NameMatch.SAYS_NOTHING)

    def _alternatives(self, exercise: Exercise) -> list[Match]:
        """Return the programs that may be the work for an exercise, the best named first."""
        matches = []
        for candidate in self.student.candidates:
            match = self.fits[exercise][candidate.file]
            is_part = candidate.is_helper or candidate.is_test or candidate.is_header
            can_run = (candidate.can_start or exercise.has_driver) and not is_part
            if can_run and match >= NameMatch.SAYS_NOTHING and is_allowed(candidate, exercise):
                matches.append(Match(candidate, match))
        return sorted(matches, key=lambda each: each.match, reverse=True)

    def _answers(self, exercise: Exercise, code: set[str]) -> AnswerFiles | None:
        """Return the answers for an exercise, among the files that are not `code`."""
        least = NameMatch.PARTIAL if exercise.name else NameMatch.SAYS_NOTHING
        files = {
            name: match
            for name, match in self.fits[exercise].items()
            if name in self.student.tree.files and name not in code
            if self._is_good_enough(match, least)
        }
        return self.finder_for(exercise).answers_of(self.student, files) if files else None

    def _unmatched(self, named: list[Submission], most: int) -> list[Candidate]:
        """Return the programs whose exercise no name has settled; only the likely, past `most`."""
        candidates = self.student.candidates
        settled = [
            submission.matches[0].candidate
            for submission in named
            if isinstance(submission, NamedPrograms) and len(submission.matches) == 1
        ]
        joined = [each for each in settled if each not in candidates]  # for tests that call them
        settled += (e for e in candidates if any(e.needed <= whole.needed for whole in joined))
        programs = [e for e in candidates if any(self._suits(e, other) for other in self.fits)]
        if len(programs) == 1 and "/" in programs[0].file:
            settled = []  # its folder, such as `Atividade 1/`, may name the list
        unmatched = [each for each in programs if each not in settled or self._is_unnamed(each)]
        if len(unmatched) > most:
            unmatched = list(filter(self._is_unnamed, unmatched))
        return _narrowed(unmatched, most, _LIKELY)

    def _to_try_on(
        self, exercise: Exercise, unmatched: list[Candidate], most: int, has_work: bool
    ) -> UnmatchedPrograms | NoSubmission:
        """Return the programs to try on an exercise that no file is named for, or why none is."""
        fits = self.fits[exercise]
        suitable = [each for each in unmatched if self._suits(each, exercise)]
        matches = [Match(each, fits[each.file]) for each in suitable if is_allowed(each, exercise)]
        if len(matches) > most:
            return _too_many(matches)
        if barred := [e for e in suitable if self._is_unnamed(e) and not is_allowed(e, exercise)]:
            nothing = in_another_language(barred[0], exercise)
        else:
            nothing = absence(self.student, exercise, fits, has_work)
        return UnmatchedPrograms(matches, nothing) if matches else nothing

    def _suits(self, candidate: Candidate, exercise: Exercise) -> bool:
        """Return whether a program is of the kind that the exercise asks for.

        A file with no `main` suits a driver. Without one, it counts only if no file of the
        student's has a `main`.
        """
        if candidate.can_start or exercise.has_driver:
            return True
        return not (candidate.is_header or any(e.can_start for e in self.student.candidates))

    def _is_good_enough(self, match: NameMatch, least: NameMatch = NameMatch.PARTIAL) -> bool:
        """Return whether a name makes a file the work for an exercise. A lone one takes any."""
        return match >= least or len(self.fits) == 1

    def _is_unnamed(self, candidate: Candidate) -> bool:
        """Return whether a program is named for no exercise, of these or any other."""
        unsure = (NameMatch.SAYS_NOTHING, NameMatch.STRAY_NUMBER)
        return all(fits[candidate.file] in unsure for fits in self.fits.values())


def _is_old(candidate: Candidate) -> bool:
    """Return whether a program's path marks an earlier version, as ex1_antigo.c does."""
    return any(each.says_earlier for each in parts_of(candidate.file))


def _narrowed(
    candidates: list[Candidate], most: int, criteria: Sequence[_Criterion]
) -> list[Candidate]:
    """Drop the less likely programs, one criterion at a time, while there are more than `most`."""
    for is_likely in criteria:
        if len(candidates) > most:
            candidates = list(filter(is_likely, candidates)) or candidates
    return candidates


def _of_several_people(matches: list[Match], exercise: Exercise) -> list[str]:
    """Return the programs named for an exercise, if they differ and lie in people's folders."""
    named = [each for each, match in matches if match >= NameMatch.PARTIAL]
    whole = [each for each in named if each.is_whole and not each.is_test]
    files = [each.file for each in whole]
    texts = {frozenset(each.program.files.values()) for each in whole}
    return files if len(texts) > 1 and are_in_peoples_folders(files, exercise.names) else []


def _too_many(matches: list[Match]) -> NoSubmission:
    reason = note(
        "too-many-programs",
        "{count} programs could be for this exercise, and their names do not say which: {files}",
        count=len(matches),
        files=", ".join(each.candidate.file for each in matches),
    )
    return NoSubmission(reason, needs_review=True)
