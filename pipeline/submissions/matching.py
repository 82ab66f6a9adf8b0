"""Matches one student's files to the exercises, by their names.

It sees one student and the teacher's exercises, so no classmate can change what it finds.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from pipeline.exercises.fitting import Fits, NameMatch, fits_of
from pipeline.exercises.model import Exercise
from pipeline.exercises.roles import Role, mark
from pipeline.messages.notes import Note, note
from pipeline.problems.registry import Registry
from pipeline.reading.filetypes import binary_kind
from pipeline.reading.source import open_source
from pipeline.submissions.absence import absence, closed_archive, handed_in
from pipeline.submissions.answers import AnswerFinder
from pipeline.submissions.assembling import Candidate
from pipeline.submissions.submission import Answers, Nothing, Offer, Programs, Submission, Unclaimed
from pipeline.submissions.work import Work

MOST_TIED = 5
# While too many tie, each of these in turn leaves out the less likely.
_NARROWINGS: tuple[Callable[[Candidate], bool], ...] = (
    lambda each: not each.entry.is_guessed,
    lambda each: not each.is_helper,
    lambda each: not each.is_test,
    lambda each: each.is_main,
)


class Matcher:
    def __init__(self, exercises: Sequence[Exercise], registry: Registry) -> None:
        self._exercises = exercises
        self._registry = registry
        self._finder_for = cache(AnswerFinder)

    def submissions_of(self, work: Work) -> dict[Exercise, Submission]:
        student, exercises = work.student, self._exercises
        fits = {
            name: fits_of(name, student.label, exercises, self._registry)
            for name in handed_in(student)
        }
        return _Matching(work, exercises, fits, self._finder_for).submissions()


@dataclass(frozen=True)
class _Matching:
    work: Work
    exercises: Sequence[Exercise]
    fits: dict[str, Fits]  # for each name that was handed in
    finder_for: Callable[[Exercise], AnswerFinder]

    def submissions(self) -> dict[Exercise, Submission]:
        claimed = {each: found for each in self.exercises if (found := self._claim(each))}
        free = [each for each in self.exercises if each not in claimed]
        spare = self._spare(list(claimed.values()), len(free))
        has_work = bool(claimed) or any(map(self._is_unnamed, spare))
        unclaimed: dict[Exercise, Submission] = {}
        for exercise in free:
            nothing = absence(self.work, exercise, self._fits_for(exercise), has_work)
            offers = [Offer(each, self._match(each, exercise)) for each in spare]
            if len(spare) > len(free) + MOST_TIED:
                unclaimed[exercise] = _too_many(offers)
            else:
                unclaimed[exercise] = Unclaimed(offers, nothing) if offers else nothing
        return {each: claimed.get(each) or unclaimed[each] for each in self.exercises}

    def _claim(self, exercise: Exercise) -> Submission | None:
        """Programs come before answer files, unless only their content says that they are code."""
        offers = self._offers_by_name(exercise)
        if all(offer.candidate.entry.is_guessed for offer in offers):
            code = {offer.candidate.file for offer in offers}
            answers = self._answers(exercise, code)
            if answers and not (offers and answers.doubt):
                return answers
        if not offers:
            return None
        best = max(offer.match for offer in offers)
        tied = _narrowed([offer for offer in offers if offer.match is best], MOST_TIED)
        if len(tied) > MOST_TIED:
            return _too_many(tied)
        others = [o.candidate for o in offers if o not in tied and o.candidate.is_whole]
        doubt = closed_archive(self.work.student, self._fits_for(exercise))
        return Programs(tied, [each.file for each in others], doubt)

    def _offers_by_name(self, exercise: Exercise) -> list[Offer]:
        """In a list a program must be named for the exercise. A lone exercise takes any."""
        candidates = self.work.candidates
        own = {each.entry: self._match(each, exercise) for each in candidates}
        offers = []
        for candidate in candidates:
            match = own[candidate.entry]
            if self._is_unnamed(candidate):  # main.py is for soma if soma.py is a part of it
                parts = [own[file] for file in (*candidate.needed, *candidate.spare) if file in own]
                match = max(parts) if max(parts) >= NameMatch.PARTIAL else NameMatch.SAYS_NOTHING
            if match >= NameMatch.PARTIAL or len(self.exercises) == 1:
                offers.append(Offer(candidate, match))
        return [offer for offer in offers if offer.candidate.can_start] or offers

    def _spare(self, claims: list[Submission], free: int) -> list[Candidate]:
        """The programs that may be for an exercise that has none: all but its only claimants."""
        placed = [
            claim.offers[0].candidate
            for claim in claims
            if isinstance(claim, Programs) and len(claim.offers) == 1
        ]
        candidates = self.work.candidates
        whole = [each for each in candidates if each.can_start and not each.is_helper]
        spare = [
            each for each in whole or candidates if each not in placed or self._is_unnamed(each)
        ]
        for is_likelier in (self._is_unnamed, *_NARROWINGS[:-1]):
            if len(spare) > free + MOST_TIED:
                spare = list(filter(is_likelier, spare))
        return spare

    def _answers(self, exercise: Exercise, code: set[str]) -> Answers | None:
        on_disk = self.work.student.tree.files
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
        return Answers({test: on_disk[name] for test, name in by_test.items()}, doubt)

    def _match(self, candidate: Candidate, exercise: Exercise) -> NameMatch:
        return self.fits[candidate.file][exercise]

    def _is_unnamed(self, candidate: Candidate) -> bool:
        """Whether its name is neither for one of the exercises nor for any other."""
        unsure = (NameMatch.SAYS_NOTHING, NameMatch.STRAY_NUMBER)
        return all(match in unsure for match in self.fits[candidate.file].values())

    def _fits_for(self, exercise: Exercise) -> dict[str, NameMatch]:
        return {name: fits[exercise] for name, fits in self.fits.items()}


def _narrowed(offers: list[Offer], most: int) -> list[Offer]:
    for is_likelier in _NARROWINGS:
        if len(offers) > most:
            offers = [offer for offer in offers if is_likelier(offer.candidate)] or offers
    return offers


def _too_many(offers: list[Offer]) -> Nothing:
    files = ", ".join(offer.candidate.file for offer in offers)
    return Nothing(note("too-many-programs", count=len(offers), files=files), needs_review=True)


def _doubt_of_answers(files: dict[str, str]) -> Note | None:
    """ex1.txt may be pseudocode, and ex1.out a compiled program, with a test's number by chance."""
    marked = [name for name in files if mark(name).role is Role.ANSWER]
    if marked:
        with open_source(files[marked[0]]) as source:
            if binary_kind(source) != "a compiled program":
                return None
    return note("nothing-usable", files=", ".join(files))
