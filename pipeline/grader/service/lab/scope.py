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

_MOST_TRIED = 12  # exercises, on each of which a program with no telling name is run


class Scope(NamedTuple):
    """The exercises that a drop is tried on, among all those that it could be for."""

    wanted: list[ExerciseSpec]
    named: set[tuple[str, ...]]  # the paths of those that its names say
    known: list[ExerciseSpec]

    @classmethod
    def of(cls, student: Student, context: GradingContext) -> "Scope":
        """Take the exercises that are named; and all of the teacher's, if a program names none."""
        catalog = context.catalog
        paths = [student.path_of(file) for file in student.tree.files]
        known = known_for("/".join([student.label, *paths]), catalog)
        parts = {file for each in student.candidates for file in each.needed | each.nearby}
        parts -= {each.file for each in student.candidates}
        telling = [student.path_of(file) for file in student.tree.files if file not in parts]
        names = {path: named_by(path, student.label, known, catalog) for path in telling}
        named = [each for each in known if any(each in own for own in names.values())]
        if tie := namesakes_among(named):
            raise which_list(tie)

        def says_nothing(path: str) -> bool:
            """Return whether a path names no exercise, not even one that does not exist."""
            fits = fits_of(path, student.label, _teachers(known), catalog)
            return not names[path] and NameMatch.FOREIGN not in fits.values()

        wanted, teachers = named, _teachers(known)
        can_try_all = len(teachers) <= _MOST_TRIED and not namesakes_among(teachers)
        sources = (path for path in telling if may_be_source(path, context.languages))
        if can_try_all and any(map(says_nothing, sources)):
            wanted = list(dict.fromkeys([*named, *teachers]))
        scope = cls(wanted, {each.path for each in named}, known)
        if not wanted:
            raise scope.unplaced()
        return scope

    def unplaced(self) -> Rejected:
        """Return the rejection of work that is for none of the exercises."""
        listed = _teachers(self.known) or self.known
        has_namesakes = bool(namesakes_among(listed))
        names = ", ".join("/".join(e.path) if has_namesakes else e.path[-1] for e in listed)
        message = joined(
            "; ",
            Text("no name says which exercise this is for"),
            Text("there are {names}", names=names),
        )
        hint = Text("name the file in which the program starts after the exercise")
        return Rejected([error("unknown-problem", message, hint=hint)])


def known_for(path: str, catalog: Catalog[AssignmentSpec]) -> list[ExerciseSpec]:
    """Return all that a student's file may be for. An exercise comes before a Python problem."""
    teachers = [spec for each in catalog.exercises_for(path) for spec in each.content.exercises]
    taken = {each.name for each in teachers}
    problems = (each for each in catalog.problems if each.name not in taken)
    return [*teachers, *map(ExerciseSpec.of_problem, problems)]


def _teachers(known: list[ExerciseSpec]) -> list[ExerciseSpec]:
    """Return those that are folders of the problems folder."""
    return [each for each in known if each.label or each.fault]
