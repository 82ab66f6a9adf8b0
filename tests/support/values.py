"""Exercises and students as plain values, made with no process and no sandbox."""

from pathlib import Path
from tempfile import mkdtemp

from pipeline.archives.tree import File, Tree
from pipeline.grader.exercises.config import ExerciseConfig
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.spec import ExerciseSpec
from pipeline.grader.programs.assembling import candidates_in
from pipeline.grader.sandbox.languages import load_languages
from pipeline.grader.submissions.student import Student
from tests.support.command import write_tree

LANGUAGES = load_languages({})


def exercise_named(name, **config):
    return Exercise(ExerciseSpec(name), config=ExerciseConfig(**config))


def student_with(files, **facts):
    """Return a student with these files, written in a new folder, and the programs they make."""
    folder = write_tree(Path(mkdtemp(dir=Path.cwd())), files)
    tree = Tree({name: File(str(folder / name)) for name in sorted(files)})
    candidates = candidates_in(tree, LANGUAGES)
    return Student("ana", tree=tree, candidates=candidates, **facts)
