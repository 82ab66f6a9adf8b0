"""What each program is compared by: its features, less those of the teacher's sources."""

import os
from collections.abc import Mapping, Set
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import numpy as np

from pipeline.grader.exercises.contents import is_code_of_exercise
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.insights.similarity.features import LONGEST, feature_of, features_of, runs_in
from pipeline.grader.insights.similarity.ranking import Ids
from pipeline.grader.insights.similarity.tokens import tokens_of
from pipeline.grader.judging.results import SubmissionResult
from pipeline.grader.programs.lexers import lexer_for
from pipeline.grader.programs.sources import SourceFile, TooLarge, may_be_source, sources_in
from pipeline.pool.local import Lost, limit_cpu, map_in_batches

_CPU_SECONDS = 10
_LARGEST_GIVEN, _MOST_GIVEN = 100_000, 100  # bytes of one of the teacher's sources; and files


class TokenRuns(NamedTuple):
    """The longest runs of one file, each as its feature and its lines."""

    features: Ids
    first_lines: Ids
    last_lines: Ids


class Profile(NamedTuple):
    """The features of one program, and where in its files they are."""

    features: Ids
    runs: dict[str, TokenRuns]  # by file


def profiles_of(
    authors: list[SubmissionResult], exercise: Exercise, context: GradingContext
) -> list[Profile]:
    """Return each author's profile. A program that the lexer cannot finish has no features."""
    given = _shapes_in(_handed_out(exercise, context), context.workers)
    for language in {each.language or "" for each in authors}:
        lexer_for(language)  # once, and not in each worker

    def profile_of(at: int) -> Profile:
        limit_cpu(_CPU_SECONDS)
        return _profile(authors[at].sources, authors[at].language or "", given)

    found = dict(map_in_batches(profile_of, list(range(len(authors))), context.workers))
    empty = _profile({}, "", given)
    return [empty if isinstance(each := found[at], Lost) else each for at in range(len(authors))]


def _handed_out(exercise: Exercise, context: GradingContext) -> list[SourceFile]:
    """Return the exercise's sources that students may have been given, so not its solutions."""
    solutions = {path for each in exercise.solutions for path in each.tree.files.values()}
    names = (
        name
        for name, path in exercise.spec.tree.files.items()
        if may_be_source(name, context.languages)
        and not is_code_of_exercise(name)
        and path not in solutions
        and os.path.getsize(path) <= _LARGEST_GIVEN
    )
    with suppress(TooLarge):
        return sources_in(
            exercise.spec.tree.only(set(islice(names, _MOST_GIVEN))), context.languages
        )
    return []


def _shapes_in(sources: list[SourceFile], workers: int) -> Set[int]:
    def shapes_of(at: int) -> set[int]:
        limit_cpu(_CPU_SECONDS)
        source = sources[at]
        language = source.language.name if source.language else "cpp"
        return {run.shape for run in runs_in(tokens_of(source.text, language))}

    found = map_in_batches(shapes_of, list(range(len(sources))), workers)
    return set().union(*(shapes for _, shapes in found if not isinstance(shapes, Lost)))


def _profile(sources: Mapping[str, str], language: str, given: Set[int]) -> Profile:
    shapes, runs = [], {}
    for file, text in sources.items():
        tokens = tokens_of(text, language)
        own = [each for each in runs_in(tokens) if each.shape not in given]
        shapes += [each.shape for each in own]
        rows = [
            (feature_of(shape, 1), tokens[start].line, tokens[start + size - 1].line)
            for shape, start, size in own
            if size == LONGEST
        ]
        runs[file] = TokenRuns(*np.array(rows, np.int64).reshape(-1, 3).T)
    return Profile(np.unique(np.array(features_of(shapes), np.int64)), runs)
