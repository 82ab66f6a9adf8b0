"""Finds the parts of a class, at any depth: its platforms' downloads, and its sections."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from pipeline.archives.isolation import unpack_wanted
from pipeline.archives.names import is_archive, without_archive_suffix
from pipeline.archives.tree import File, Tree
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.fitting import parts_of, stem_of
from pipeline.grader.exercises.folder_names import FolderKind, is_named_like
from pipeline.grader.sandbox.languages import language_of
from pipeline.grader.submissions.downloads import canvas, outside_downloads, read_downloads
from pipeline.grader.submissions.opening import pruning_of_builds, room_after
from pipeline.grader.submissions.plain import person_in, read_plain
from pipeline.grader.submissions.student import Student
from pipeline.messages.text import Text
from pipeline.problems.names import name_of
from pipeline.reading.names import without_copy_number
from pipeline.reading.roles import Role, role_of

_TYPED = "typed-text.txt"
_MANY_PEOPLE = 5  # in one folder; a student may well have fewer projects or archives
_BY_HAND = Text("folders or files named after students")


class ClassPart(NamedTuple):
    """The students that lie directly in one folder of a class."""

    path: str  # empty for the class's own folder
    students: list[Student]
    layouts: list[str]
    ownerless: Tree  # loose files that are no one's work, by their paths in the class


@dataclass(frozen=True)
class PartReader:
    """Reads a class's tree. Any folder that is no part of the class is one student's."""

    exercise_names: Sequence[str]
    is_one_exercise: bool
    context: GradingContext

    def parts_of(self, tree: Tree) -> list[ClassPart]:
        return list(self._parts(self._with_parts_unpacked(tree), ""))

    def _parts(self, tree: Tree, path: str) -> Iterator[ClassPart]:
        downloaded, platforms, rest = read_downloads(tree)
        downloaded = [_with_typed_text(each, self.context.scratch) for each in downloaded]
        inner = self._parts_among(rest)
        plain = read_plain(rest.without(inner), self.exercise_names, self.context.languages)
        layouts = [*platforms, _BY_HAND] if plain.students else platforms
        ownerless = plain.ownerless.placed_in(path) if path else plain.ownerless
        yield ClassPart(path, [*downloaded, *plain.students], layouts, ownerless)
        for name in sorted(inner):
            yield from self._parts(_unwrapped(name, rest.folders[name]), posixpath.join(path, name))

    def _with_parts_unpacked(self, tree: Tree) -> Tree:
        """Replace each archive that may be a part with a folder. Students' own stay closed."""

        def may_be_part(name: str, inside: Tree) -> bool:
            inside = _unwrapped(stem_of(name), inside)
            return self._is_part(stem_of(name), inside) or bool(self._people_in(inside, 2))

        context, room, tried = self.context, self.context.max_class_size, set[str]()
        limits, pruning = context.archive_limits, pruning_of_builds(context.languages)
        for _ in range(limits.depth):  # a part may hold others
            files = outside_downloads(tree).files
            archives = {n: path for n, path in files.items() if is_archive(n) and n not in tried}
            tried.update(archives)
            found = unpack_wanted(
                archives, may_be_part, context.scratch, limits, pruning, context.workers
            )
            for name, opened in found:
                room, folder = room_after(opened, room), without_archive_suffix(name)
                folder = name if tree.only({folder}) else folder
                tree = tree.without({name}) | opened.tree.placed_in(folder)
        return tree

    def _parts_among(self, tree: Tree) -> set[str]:
        """Return the top folders that are parts of the class."""
        folders = {name: _unwrapped(name, inside) for name, inside in tree.folders.items()}
        are_sections = self._are_sections(folders, {*folders, *self._work_in(tree.loose)})
        return {
            name
            for name, inside in folders.items()
            if self._is_part(name, inside) or (are_sections and self._work_of_people(inside))
        }

    def _are_sections(self, folders: dict[str, Tree], entries: set[str]) -> bool:
        """Return whether the class as a whole shows that its folders are sections.

        Most of its `entries` must hold several people's work, and most of those people must be in
        only one. A `soma/` that every student has is no person.
        """
        originals = {without_copy_number(name) for name in entries}
        fewest = 2 if len(originals) == 1 else _MANY_PEOPLE
        people = {name: self._people_in(inside, fewest) for name, inside in folders.items()}
        without_copies = {without_copy_number(name): own for name, own in people.items()}
        uses = Counter(person for own in without_copies.values() for person in own)
        with_people = [name for name, own in people.items() if own]
        in_one_folder = [person for person, count in uses.items() if count == 1]
        return len(with_people) > len(entries) / 2 and len(in_one_folder) > len(uses) / 2

    def _is_part(self, name: str, tree: Tree) -> bool:
        """Return whether a folder holds a download, or people under a section's or list's name."""
        if self._holds_download(tree):
            return True
        words = name_of(name).words
        long = [word.text for word in words if not word.is_short]
        people = set(map(self._person_of, self._work_in(tree))) - {""}
        if long and all(is_named_like(word, FolderKind.SECTION) for word in long):  # Turma A
            return bool(people or self._parts_among(tree))
        if (
            len(words) > 1
            and is_named_like(words[0].text, FolderKind.SECTION)
            and not words[1].is_short
        ):
            return len(people) > 1  # Turma Civil; but `Turma A Ana` is a student
        if len(long) == 1 and name_of(name).is_like_a_list:
            return bool(self._for_shared_exercises(self._work_in(tree)) or self._people_in(tree, 2))
        return False

    def _holds_download(self, tree: Tree) -> bool:
        """Return whether a folder is there to hold a download, and is not one student's.

        A student may keep a download beside their work, or name a file as Canvas would.
        """
        downloaded, platforms, rest = read_downloads(tree)
        if len(downloaded) > 1:
            return True
        inner = {name for name, inside in rest.folders.items() if self._holds_download(inside)}
        has_one = bool(inner) or bool(downloaded and platforms != [canvas.NAME])
        return has_one and not self._work_in(rest.without(inner))

    def _people_in(self, tree: Tree, fewest: int) -> set[str]:
        """Return the people whose folders or archives hold work for the same exercise.

        Where the files' names do not show that, at least `fewest` people must have such work.
        """
        files = self._work_of_people(tree)
        named = set(map(self._person_of, self._for_shared_exercises(files)))
        if len(named) > 1:
            return named
        possible = files if self.is_one_exercise else filter(is_archive, files)
        people = set(map(self._person_of, possible))
        return people if len(people) >= fewest else set()

    def _work_of_people(self, tree: Tree) -> list[str]:
        """Return the work that lies in folders or archives which may be named after people."""
        held = (name for name in self._work_in(tree) if "/" in name or is_archive(name))
        return list(filter(self._person_of, held))

    def _for_shared_exercises(self, files: list[str]) -> list[str]:
        """Return the files that are named for an exercise that another top entry also has."""
        by_exercise = defaultdict(list)
        known = list(map(name_of, self.exercise_names))
        for file in files:
            for part in parts_of(file):
                for exercise in (*part.exercise_numbers, *filter(part.is_same_as, known)):
                    by_exercise[exercise].append(file)
        shared = (own for own in by_exercise.values() if len(set(map(_top_of, own))) > 1)
        return [file for own in shared for file in own]

    def _work_in(self, tree: Tree) -> list[str]:
        """Return the sources, archives and answer files in a tree."""
        languages = self.context.languages
        return [
            name
            for name in tree.files
            if language_of(name, languages) or is_archive(name) or role_of(name) is Role.ANSWER
        ]

    def _person_of(self, file: str) -> str:
        return person_in(_top_of(file) if "/" in file else stem_of(file), self.exercise_names)


def _with_typed_text(student: Student, scratch: Path) -> Student:
    """Return the student with what they typed into the platform's page as one more file."""
    if not student.typed_text.strip():
        return student
    path = Path(mkdtemp(dir=scratch), _TYPED)
    path.write_text(student.typed_text, encoding="utf-8", errors="replace")
    return replace(student, tree=Tree({_TYPED: File(str(path))}) | student.tree, typed_text="")


def _top_of(file: str) -> str:
    return file.partition("/")[0]


def _unwrapped(name: str, tree: Tree) -> Tree:
    """Return a folder's contents without a second folder of its name, as unzipping makes."""
    wrapper = tree.wrapper
    return tree.folders[wrapper] if wrapper and name_of(name).is_same_as(name_of(wrapper)) else tree
