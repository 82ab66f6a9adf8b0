"""Finds pairs of programs that are alike, for a teacher to read."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.insights.authors import author_fields, one_for_each_author
from pipeline.grader.insights.similarity.evidence import passages_in, shared_traits
from pipeline.grader.insights.similarity.profiles import Compared, Profile, profiles_of
from pipeline.grader.insights.similarity.ranking import RankedPair, Ranking
from pipeline.grader.judging.insight_results import EarlierProgram, SimilarityCheck, SimilarPair
from pipeline.grader.judging.results import SubmissionResult
from pipeline.grader.sandbox.languages import Language

MOST_PAIRS = 200


class Similarities(NamedTuple):
    check: SimilarityCheck
    pairs: list[SimilarPair]


def find_similar(
    exercise: Exercise,
    submissions: list[SubmissionResult],
    context: GradingContext,
    earlier: Sequence[EarlierProgram] | None = None,
) -> Similarities:
    """Return the pairs of similar programs for one exercise, and who could be compared.

    Each language is ranked apart, since what is usual in one would look rare among the others.
    """

    def family_of(program: Compared) -> str | None:
        return _family_of(program.language, context.languages)

    authors = one_for_each_author(each for each in submissions if each.sources)
    pairs, too_short, earlier_count = [], [], 0
    for family in dict.fromkeys(map(family_of, authors)):
        own = [each for each in authors if family_of(each) == family]
        theirs = [each for each in earlier or [] if family_of(each) == family]
        group = _LanguageGroup(exercise, own, theirs, context)
        pairs += group.pairs()
        too_short += group.too_short()
        earlier_count += len(theirs)
    check = SimilarityCheck(
        **author_fields(exercise.name, too_short),
        compared=len(authors) - len(too_short),
        earlier=None if earlier is None else earlier_count,
    )
    return Similarities(check, sorted(pairs, key=lambda each: -each.similarity)[:MOST_PAIRS])


def _family_of(name: str | None, languages: list[Language]) -> str | None:
    """Return the language that this one is ranked with. C++ goes with C: a program may be both."""
    own = {suffix for each in languages if each.name == name for suffix in each.mistaken_for}
    return next((each.name for each in languages if own.intersection(each.extensions)), name)


class _LanguageGroup:
    """The class's programs in one language, compared with each other and with earlier ones."""

    def __init__(
        self,
        exercise: Exercise,
        authors: list[SubmissionResult],
        earlier: list[EarlierProgram],
        context: GradingContext,
    ) -> None:
        self._problem, self._authors = exercise.name, authors
        self._programs: list[Compared] = [*authors, *earlier]
        self._profiles: list[Profile] = profiles_of(self._programs, exercise, context)
        self._ranking = Ranking([each.features for each in self._profiles], len(authors))

    def pairs(self) -> list[SimilarPair]:
        return list(map(self._pair, islice(self._ranking.pairs(), MOST_PAIRS)))

    def too_short(self) -> list[SubmissionResult]:
        """Return the submissions with too little original code to compare; none if there is one."""
        if len(self._programs) < 2:
            return []
        return [self._authors[at] for at in self._ranking.too_short()]

    def _pair(self, ranked: RankedPair) -> SimilarPair:
        first, second = self._authors[ranked.first], self._programs[ranked.second]
        one, other = self._profiles[ranked.first], self._profiles[ranked.second]
        second_id = second.student_id if isinstance(second, SubmissionResult) else None
        return SimilarPair(
            problem=self._problem,
            names=[first.name, second.name],
            student_ids=[first.student_id, second_id],
            similarity=round(ranked.similarity, 3),
            passages=[
                list(passages_in(one, first.sources, other, self._ranking)),
                list(passages_in(other, second.sources, one, self._ranking)),
            ],
            traits=list(shared_traits(one, other, self._ranking)),
            is_identical=sorted(first.sources.values()) == sorted(second.sources.values()),
            earlier=second if isinstance(second, EarlierProgram) else None,
        )
