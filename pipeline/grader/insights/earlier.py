"""Reads the earlier work that a class is compared with, and finds each program's exercise."""

import os
import posixpath
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pipeline.archives.names import is_archive
from pipeline.archives.opening import names_in
from pipeline.errors import UsageError
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.discovery.test_set import TestSet
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.fitting import NameMatch
from pipeline.grader.judging.insight_results import EarlierProgram
from pipeline.grader.judging.scoring.excerpts import sources_of
from pipeline.grader.submissions.classification import TreeKind, classify
from pipeline.grader.submissions.cohort import Cohort
from pipeline.grader.submissions.intake import class_in, exercise_names, read_submissions, work_at
from pipeline.grader.submissions.opening import opened_work, with_programs
from pipeline.grader.submissions.student import Student
from pipeline.messages.display import printable
from pipeline.messages.text import Text


class _Placed(NamedTuple):
    program: EarlierProgram
    fits: dict[Exercise, NameMatch]


def read_earlier(
    paths: Sequence[Path],
    ignored: Sequence[Path],
    tests: TestSet | None,
    context: GradingContext,
    warn: Callable[[str], None],
) -> list[Cohort]:
    """Return the authors of the work at each path, named by where the work was found.

    The `ignored` files inside them are left out. Raise `UsageError` for a path with no program.
    """
    namesakes = Counter(os.path.basename(os.path.abspath(each)) for each in paths)
    cohorts = []
    for path in paths:
        name = os.path.basename(os.path.abspath(path))
        origin = printable(str(path) if namesakes[name] > 1 else name)
        found = [
            replace(each, name=f"{origin}/{each.name}".removesuffix("/"))
            for each in _split_if_too_large(_authors_at(path, ignored, tests, context), context)
        ]
        for author in found:
            for reason in filter(None, [author.fault, *author.closed_archives.values()]):
                warn(Text("{path} is not all compared: {reason}", path=author.name, reason=reason))
        programs = (each.program for author in found for each in author.candidates)
        if not any(text.strip() for each in programs for text in each.files.values()):
            raise UsageError(Text("{path} holds no program to compare with", path=path))
        cohorts.append(Cohort(found))
    return cohorts


def programs_by_exercise(
    earlier: Sequence[Cohort], exercises: Sequence[Exercise], context: GradingContext
) -> dict[Exercise, list[EarlierProgram]]:
    """Return the distinct programs for each exercise. One whose name says nothing is for all.

    So is one named for an exercise that is not here, unless its cohort has any of ours: a cohort
    that has none was numbered in another way.
    """
    found: dict[Exercise, dict[tuple[str, ...], EarlierProgram]] = {each: {} for each in exercises}
    for cohort in earlier:
        placed = [
            each for author in cohort.students for each in _placed(author, exercises, context)
        ]
        has_ours = any(fit >= NameMatch.PARTIAL for each in placed for fit in each.fits.values())
        least = NameMatch.SAYS_NOTHING if has_ours else NameMatch.FOREIGN
        for program, fits in placed:
            for exercise in (each for each in exercises if fits[each] >= least):
                found[exercise].setdefault(tuple(program.sources.values()), program)
    return {exercise: list(programs.values()) for exercise, programs in found.items()}


def _placed(
    author: Student, exercises: Sequence[Exercise], context: GradingContext
) -> Iterator[_Placed]:
    for candidate in (each for each in author.candidates if not each.is_helper):
        file, sources = printable(candidate.file), sources_of(candidate, with_spare_files=False)
        is_named_by_file = posixpath.basename(author.name) == file
        program = EarlierProgram(
            name=author.name if is_named_by_file else f"{author.name}/{file}",
            language=candidate.program.language.name,
            sources={printable(name): text for name, text in sources.items()},
        )
        fits = author.fits_of(candidate.file, exercises, context.catalog, unwrapped=False)
        if NameMatch.EXACT not in fits.values():  # a course's `ex1/` holds many people's programs
            fits = author.fits_of(candidate.file, exercises, context.catalog, unwrapped=True)
        yield _Placed(program, fits)


def _authors_at(
    path: Path, ignored: Sequence[Path], tests: TestSet | None, context: GradingContext
) -> Sequence[Student]:
    """Return the students of a class, or one author with no name if it is one person's work."""
    if path.is_file() and not is_archive(path.name):
        return [replace(each, name="") for each in read_submissions([path], context)]
    tree = work_at(path, context).without(names_in(path, ignored))
    archive, names = None if path.is_dir() else path.name, exercise_names(tests, context)
    place = os.path.abspath(path)
    if classify(tree, archive, names, context.languages).kind in (
        TreeKind.STUDENT,
        TreeKind.PROGRAM,
    ):
        return opened_work([Student("", tree=tree, label=place)], context)
    whole = classify(tree, archive, names, context.languages, declared=TreeKind.CLASS)
    return class_in({place: whole}, tests, None, context).students


def _split_if_too_large(authors: Sequence[Student], context: GradingContext) -> list[Student]:
    """Read again, by its folders and files, what is too large for one person: a whole course."""
    whole, parts = [], []
    for author in authors:
        if author.fault and len(author.tree.files) > 1:
            parts += _parts_of(replace(author, fault=None))
        else:
            whole.append(author)
    return whole + _split_if_too_large(with_programs(parts, context), context) if parts else whole


def _parts_of(author: Student) -> list[Student]:
    folders = [
        replace(
            author,
            name=posixpath.join(author.name, printable(name)),
            tree=inside,
            folder=author.path_of(name),
        )
        for name, inside in author.tree.folders.items()
    ]
    return folders + [replace(author, tree=author.tree.only({e})) for e in author.tree.loose.files]
