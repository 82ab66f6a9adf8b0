"""Decides which languages an exercise takes. Work in another is for review."""

from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.programs.candidate import Candidate
from pipeline.grader.submissions.submission import NoSubmission
from pipeline.messages.notes import note
from pipeline.messages.text import Text


def languages_of(exercise: Exercise) -> list[str]:
    """Return the languages in its settings, or else those with a driver. Empty means any."""
    return exercise.config.languages or sorted(exercise.programs.build_config.driver_languages)


def needs_a_program(exercise: Exercise) -> bool:
    """Return whether answer files cannot stand for a program in this exercise."""
    asks_for_files = any(each.setup.written for each in exercise.test_cases)
    asks_for_code = bool(languages_of(exercise) or exercise.config.rules)
    return asks_for_code or asks_for_files or exercise.programs.is_interactive


def is_allowed(candidate: Candidate, exercise: Exercise) -> bool:
    """Return whether the exercise takes this program's language.

    A header counts as both C and C++, since it is in the language of the driver that includes it.
    """
    allowed = languages_of(exercise)
    own = ("c", "cpp") if candidate.is_header else (candidate.program.language.name,)
    return not allowed or any(each in allowed for each in own)


def in_another_language(candidate: Candidate, exercise: Exercise) -> NoSubmission:
    """Return the review for a program in a language that the exercise does not take."""
    reason = note(
        "other-language",
        "{file} is in {language}, but the exercise takes only {allowed}",
        file=candidate.file,
        language=candidate.program.language.name,
        allowed=", ".join(languages_of(exercise)),
    )
    return NoSubmission(reason, needs_review=True)


def only_answers(exercise: Exercise) -> NoSubmission:
    """Return the review for answer files where the exercise needs a program."""
    reason = note(
        "answers-not-program",
        "answer files were handed in, but the exercise takes a program in {allowed}",
        allowed=", ".join(languages_of(exercise)) or Text("any language"),
    )
    return NoSubmission(reason, needs_review=True)
