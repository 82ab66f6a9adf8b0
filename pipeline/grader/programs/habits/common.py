"""Habits that students have in several languages."""

from collections.abc import Iterator
from dataclasses import replace

from pipeline.grader.programs import scripts
from pipeline.grader.programs.drivers.teacher import students_files
from pipeline.grader.programs.editing import Correction, Edit, edited
from pipeline.grader.programs.symptoms import Symptoms
from pipeline.grader.sandbox.program import Program
from pipeline.grader.syntax.outline import Outline
from pipeline.grader.syntax.trees import ODD_SPACES
from pipeline.messages.notes import Note, note

_ZERO_WIDTH = "\u200b\u200c\u200d\u2060\ufeff"


def misnamed_file(program: Program) -> Correction:
    """Advise on a file with another language's extension. `sources` has already corrected it."""
    return Correction(program, [advice_on_extension(program)] if program.misnamed else [])


def advice_on_extension(program: Program) -> Note:
    return note(
        "habit-misnamed",
        "{file} is written in {language}, so its name should end in {extension}",
        file=program.misnamed,
        language=program.language.name,
        extension=program.language.extensions[0],
    )


def odd_spaces(program: Program) -> Correction:
    """Replace the no-break and invisible spaces outside strings and comments."""

    def edits_for(outline: Outline) -> Iterator[Edit]:
        if outline.text.isascii() or not outline.root:
            return
        advice = note(
            "habit-odd-space",
            "the code has spaces that only look like spaces, as text pasted from a page or a PDF"
            " does; type them again",
        )
        for found in ODD_SPACES.finditer(outline.code()):
            yield Edit(*found.span(), "" if found[0] in _ZERO_WIDTH else " ", advice)

    return edited(program, edits_for)


def exit_status(program: Program, symptoms: Symptoms) -> Correction | None:
    """Judge by its output a program that ends with a status other than 0."""
    if not symptoms.has_bad_status:
        return None
    advice = note(
        "habit-exit-status",
        "end the program with status 0, as `return 0;` does: any other says that it failed",
    )
    return Correction(replace(program, ignores_exit_status=True), [advice])


def own_trials(program: Program) -> Correction:
    """Leave out what a student's script prints or tests at its top level, under a driver."""
    if program.is_run_as_script:
        return Correction(program, [])
    is_python = program.language.grammar == "python"
    advice = note(
        "habit-own-trials",
        "put your own trials under `{guard}`, so that they do not run when your functions are"
        " tested",
        guard='if __name__ == "__main__":' if is_python else "if (require.main === module)",
    )

    def edits_for(outline: Outline) -> Iterator[Edit]:
        trials = (each for each in scripts.own_trials(outline) if not scripts.is_guarded(each))
        return (scripts.removal_of(each, advice) for each in trials)

    changed = edited(replace(program, files=students_files(program)), edits_for)
    return changed._replace(program=replace(program, files=program.files | changed.program.files))
