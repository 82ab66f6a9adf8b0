"""Which of the teacher's exercises one dropped file is tried on."""

from typing import NamedTuple

from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.discovery.choosing import namesakes_among
from pipeline.grader.exercises.fitting import NameMatch, fits_of, named_by
from pipeline.grader.exercises.spec import AssignmentSpec, ExerciseSpec
from pipeline.grader.programs.sources import may_be_source
from pipeline.grader.submissions.student import Student
from pipeline.messages.text import Text, joined
from pipeline.problems.catalog import Catalog, which_list
from pipeline.reading.diagnostics import Rejected, error

_MOST_TRIED = 12  # exercises on which to try a program whose name fits none


class Targets(NamedTuple):
    """The exercises and the problems that a student's file may be meant for."""

    exercises: list[ExerciseSpec]  # of the problems folder
    problems: list[ExerciseSpec]  # the Python problems whose names no exercise has

    @classmethod
    def for_path(cls, path: str, catalog: Catalog[AssignmentSpec]) -> "Targets":
        own = [spec for each in catalog.exercises_for(path) for spec in each.content.exercises]
        taken = {each.name for each in own}
        problems = (each for each in catalog.problems if each.name not in taken)
        return cls(own, list(map(ExerciseSpec.of_problem, problems)))

    @property
    def specs(self) -> list[ExerciseSpec]:
        return [*self.exercises, *self.problems]

    def rejection(self) -> Rejected:
        """Return the rejection of work that is for none of these."""
        listed = self.exercises or self.problems
        has_namesakes = bool(namesakes_among(listed))
        names = ", ".join("/".join(e.path) if has_namesakes else e.path[-1] for e in listed)
        message = joined(
            "; ",
            Text("no name says which exercise this is for"),
            Text("there are {names}", names=names),
        )
        hint = Text("name the file in which the program starts after the exercise")
        return Rejected([error("unknown-problem", message, hint=hint)])


class Scope(NamedTuple):
    """The exercises that a drop is tried on."""

    targets: Targets
    named: list[ExerciseSpec]  # those that a file's path names
    guessed: list[ExerciseSpec]  # all the others, if some program's name fits no exercise

    @classmethod
    def of(cls, student: Student, context: GradingContext) -> "Scope":
        """Return one drop's scope. Raise `Rejected` if it is empty, or if a name fits two lists."""
        catalog, label = context.catalog, student.label
        targets = Targets.for_path(
            "/".join([label, *map(student.path_of, student.tree.files)]), catalog
        )
        parts = {file for each in student.candidates for file in each.needed | each.nearby}
        parts -= {each.file for each in student.candidates}
        paths = [student.path_of(file) for file in student.tree.files if file not in parts]
        names = {path: named_by(path, label, targets.specs, catalog) for path in paths}
        named = [each for each in targets.specs if any(each in own for own in names.values())]
        if tie := namesakes_among(named):
            raise which_list(tie)

        def says_nothing(path: str) -> bool:
            """Return whether a path names no exercise, not even one that does not exist."""
            fits = fits_of(path, label, targets.exercises, catalog)
            return not names[path] and NameMatch.FOREIGN not in fits.values()

        guessed = []
        are_few = len(targets.exercises) <= _MOST_TRIED
        can_try_all = are_few and not namesakes_among(targets.exercises)
        sources = (path for path in paths if may_be_source(path, context.languages))
        if can_try_all and any(map(says_nothing, sources)):
            guessed = [each for each in targets.exercises if each not in named]
        if not named and not guessed:
            raise targets.rejection()
        return cls(targets, named, guessed)
