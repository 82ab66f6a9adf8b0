"""Builds an exercise's own programs, and gathers the files that students' programs are given."""

import posixpath
import shutil
from collections.abc import Collection
from dataclasses import replace

from pipeline.archives.tree import Tree
from pipeline.errors import PipelineError, UsageError
from pipeline.grader.digests import digest_of_values
from pipeline.grader.exercises import compiling
from pipeline.grader.exercises.contents import DATA, PROBLEM, PROGRAM_ROLES, program_role
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.exercises.programs import USERS_PROBLEMS, Programs, SavedProgram
from pipeline.grader.exercises.spec import ExerciseSpec
from pipeline.grader.programs.assembling import candidates_among
from pipeline.grader.programs.build_config import TeacherFiles
from pipeline.grader.programs.candidate import Candidate
from pipeline.grader.programs.drivers.teacher import TeacherSources
from pipeline.grader.programs.habits import forgive
from pipeline.grader.sandbox.languages import language_of
from pipeline.messages.suggestions import close_or_all
from pipeline.messages.text import Text, joined


def with_build_config(exercise: Exercise, context: GradingContext) -> Exercise:
    """Return the exercise with the flags, drivers and data that programs are built with."""
    spec = exercise.spec
    _check_language_names(spec, context)

    def without_tests(tree: Tree) -> dict[str, str]:
        return {name: path for name, path in tree.files.items() if path not in exercise.test_files}

    def included(tree: Tree) -> TeacherFiles:
        data = compiling.copied_data(without_tests(tree), f"{spec.origin}/{DATA}", context)
        return TeacherFiles(
            TeacherSources(compiling.sources_among(tree, spec.origin, context)), data
        )

    trees = _included_trees(exercise)
    build_config = replace(
        context.build_config(exercise.limits),
        included={language: included(tree) for language, tree in trees.items()},
        flags=exercise.config.flags,
    )
    has_package_checker = bool(exercise.package and exercise.package.checker)
    folder_digest = compiling.digest_of_files(without_tests(spec.tree))
    programs = Programs(
        build_config=build_config,
        files=without_tests(trees[""]),
        problem_file=_copied_problem(exercise, context),
        digest=digest_of_values(exercise.config, has_package_checker, folder_digest),
    )
    return replace(exercise, programs=programs)


def build_programs(exercise: Exercise, roles: Collection[str], context: GradingContext) -> Programs:
    """Return the exercise's programs, with those in `roles` built.

    Raises `PipelineError` if one cannot be built.
    """
    built = {role: _program(exercise, role, context) for role in PROGRAM_ROLES if role in roles}
    checker, interactor = built.get("checker"), built.get("interactor")
    if checker and interactor:
        message = Text("an interactor gives the verdict itself, so it takes no checker")
        raise UsageError(joined(": ", exercise.spec.origin, message))
    if interactor:
        checker = replace(interactor, is_interactor=True)
    return replace(
        exercise.programs,
        solution=built.get("solution"),
        checker=checker or _package_checker(exercise, context),
        generator=built.get("generator"),
    )


def _included_trees(exercise: Exercise) -> dict[str, Tree]:
    """Return the files that are added to a program, by language. "" stands for any other."""
    package, own = exercise.package, exercise.spec.tree.inside(DATA)
    if package is None:
        return {"": own}
    own = Tree() if package.has_other_files else own
    return {"": own} | {language: tree | own for language, tree in package.included.items()}


def _copied_problem(exercise: Exercise, context: GradingContext) -> str | None:
    """Copy a problem's file to where a cluster's workers will find it.

    Return the copy's name if it is the exercise's own `problem.py`.
    """
    if exercise.problem is None:
        return None
    if exercise.spec.problem is None:
        name = f"{compiling.new_folder(context).name}/{PROBLEM}"
        shutil.copyfile(exercise.spec.tree.files[PROBLEM], context.prepared / name)
        return name
    if file := context.catalog.registry.files.get(exercise.problem.name):
        (context.prepared / USERS_PROBLEMS).mkdir(exist_ok=True)
        shutil.copyfile(file, context.prepared / USERS_PROBLEMS / file.name)
    return None


def _package_checker(exercise: Exercise, context: GradingContext) -> SavedProgram | None:
    source = exercise.package.checker if exercise.package else None
    if source is None:
        return None
    path = f"{exercise.spec.origin}/{source.name}"
    return replace(
        compiling.package_program(source.tree, source.name, path, context),
        convention=source.convention,
        is_interactor=source.is_interactor,
        seconds=source.seconds,
    )


def candidate_for(exercise: Exercise, role: str, context: GradingContext) -> Candidate | None:
    """Return the program with a role, such as `solution`; or None if the exercise has none."""
    languages, loose, origin = context.languages, exercise.spec.tree.loose, exercise.spec.origin
    files = [name for name in loose.files if program_role(name) == role]
    if not files:
        return None
    file = next((name for name in files if language_of(name, languages)), files[0])
    path = f"{origin}/{file}"
    if not language_of(file, languages):
        raise PipelineError(Text("{path} is in no language that is set up", path=path))
    others = {name for name in loose.files if program_role(name) and name != file}
    others |= {posixpath.basename(each.file) for each in exercise.test_cases if each.is_unit}
    sources = compiling.sources_among(loose.without(others | {PROBLEM}), origin, context)
    own = (each for each in candidates_among(sources, languages) if each.file == file)
    candidate = next(own, None)
    if candidate is None:
        raise PipelineError(Text("{path} is not a program", path=path))
    return candidate


def _program(exercise: Exercise, role: str, context: GradingContext) -> SavedProgram | None:
    candidate = candidate_for(exercise, role, context)
    if candidate is None:
        return None
    path = f"{exercise.spec.origin}/{candidate.file}"
    program, build_config = candidate.program, exercise.programs.build_config
    if role == "solution":  # it is built as the students' programs are
        program = build_config.completed(program)
        program = program if exercise.config.strict else forgive(program).program
    saved = compiling.saved_program(candidate.file, path, program, build_config, context)
    return replace(saved, as_written=candidate.program)


def _check_language_names(spec: ExerciseSpec, context: GradingContext) -> None:
    """Raise `UsageError` if an `exercise.toml` names a language that does not exist."""
    known = sorted(each.name for each in (*context.languages, *context.missing_languages))
    for file in spec.config_files:
        named = {"languages": file.config.languages or [], "flags": list(file.config.flags)}
        for key, names in named.items():
            if unknown := [name for name in names if name not in known]:
                message = Text("{key} has {name!r}, which is no language", key=key, name=unknown[0])
                advice = close_or_all(unknown[0].replace("+", "p"), known)
                raise UsageError(joined(": ", file.name, joined("; ", message, advice)))
