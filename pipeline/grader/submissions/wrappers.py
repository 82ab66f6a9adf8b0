"""Finds a class inside the folders that wrap it, and tells a class from one student's work."""

from collections.abc import Sequence
from typing import NamedTuple

from pipeline.archives.names import is_archive, without_archive_suffix
from pipeline.archives.pruning import BUILD_FOLDERS
from pipeline.archives.tree import Tree
from pipeline.grader.exercises.fitting import stem_of
from pipeline.grader.programs.assembling import candidates_among
from pipeline.grader.programs.sources import TooLarge, may_be_source, sources_in
from pipeline.grader.sandbox.languages import Language, language_of
from pipeline.grader.submissions.downloads import is_download
from pipeline.grader.submissions.plain import owner_of
from pipeline.reading.names import folded
from pipeline.reading.roles import Role, mark

_PROJECT_FOLDERS = {"src", "source", "include", "lib", "test", "out", *BUILD_FOLDERS}


class Unwrapped(NamedTuple):
    folder: str  # the wrappers' names; empty if there were none
    tree: Tree
    is_guess: bool = False  # the wrapper could also be the folder of one student


def inside_class(
    tree: Tree, archive: str | None, exercise_names: Sequence[str], languages: list[Language]
) -> Unwrapped:
    """Zipping a class's folder adds a level, which must not be taken for one student."""
    top = without_loose_extras(tree, languages).wrapper
    if top is None or is_download(tree):
        return Unwrapped("", tree)
    inner = tree.folders[top]
    if is_download(inner):
        return Unwrapped(top, inner)
    if len(tree.folders) > 1:  # the others are students who sent nothing
        return Unwrapped("", tree)
    deeper = inside_class(inner, None, exercise_names, languages)
    if deeper.folder:
        return deeper._replace(folder=f"{top}/{deeper.folder}")
    if archive is not None and without_archive_suffix(archive) == top:
        return Unwrapped(top, inner)
    is_class = _names_people(inner, exercise_names, languages) and _holds_students(
        inner, languages, is_zipped=archive is not None
    )
    return Unwrapped(top, inner, is_guess=True) if is_class else Unwrapped("", tree)


def without_loose_extras(tree: Tree, languages: list[Language]) -> Tree:
    """Less the statement, the worksheet and whatever else lies at the top and is no one's work."""
    loose = tree.loose.files
    return tree.without({name for name in loose if not _is_named_like_work(name, languages)})


def is_one_program(tree: Tree, languages: list[Language]) -> bool:
    is_project = all(folded(name) in _PROJECT_FOLDERS for name in _holders(tree))
    return is_project and _count_programs(tree, languages) == 1


def has_work(tree: Tree, languages: list[Language]) -> bool:
    return any(_is_named_like_work(name, languages) for name in tree.files)


def _is_named_like_work(name: str, languages: list[Language]) -> bool:
    return may_be_source(name, languages) or is_archive(name) or mark(name).role is Role.ANSWER


def _holders(tree: Tree) -> dict[str, Tree]:
    """The folders and the archives at the top, any of which could be a student's."""
    folders = {
        name: inside.placed_in(name) for name, inside in tree.folders.items() if inside.files
    }
    return folders | {name: tree.only({name}) for name in tree.loose.files if is_archive(name)}


def _names_people(tree: Tree, exercise_names: Sequence[str], languages: list[Language]) -> bool:
    """ex1/ and ex2.c are one student's; ana/ and bia_ex2.c are not."""
    programs = [name for name in tree.loose.files if language_of(name, languages)]
    return any(owner_of(stem_of(name), exercise_names) for name in [*_holders(tree), *programs])


def _holds_students(tree: Tree, languages: list[Language], is_zipped: bool) -> bool:
    if is_one_program(tree, languages):
        return False
    if len([each for each in _holders(tree).values() if has_work(each, languages)]) > 1:
        return True
    has_only_holders = all(map(is_archive, tree.loose.files))
    return is_zipped and (has_only_holders or _count_programs(tree, languages) > 1)


def _count_programs(tree: Tree, languages: list[Language]) -> int:
    """Among the loose files and a project's usual folders."""
    usual = {name for name in tree.folders if folded(name) in _PROJECT_FOLDERS}
    try:
        sources = sources_in(tree.loose | tree.only(usual), languages)
    except TooLarge:
        return len(tree.files)
    candidates = candidates_among([each for each in sources if not each.is_guessed], languages)
    whole = [each for each in candidates if each.is_whole]
    return len(whole) or min(1, len(candidates))
