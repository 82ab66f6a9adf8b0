"""Checks the answer files that were handed in for one exercise."""

from pathlib import Path

from pipeline.errors import PipelineError, is_shortage
from pipeline.grader.checking.validator import OutputValidator
from pipeline.grader.exercises.exercise import Exercise, PreparedTest, opened
from pipeline.grader.exercises.programs import started_checker
from pipeline.grader.judging.evaluations import Evaluation
from pipeline.grader.judging.run_results import TestResult, judge_error, outcome
from pipeline.grader.judging.running.outputs import output_digest_of, result_of_output
from pipeline.grader.submissions.submission import AnswerFiles
from pipeline.messages.foreign import cause_of
from pipeline.messages.notes import note
from pipeline.reading.source import Source, open_source


def check_answer_files(folder: Path, answers: AnswerFiles, exercise: Exercise) -> Evaluation:
    def result_of(test: PreparedTest, validator: OutputValidator) -> TestResult:
        if test.fault:
            return outcome(test.name, "JE", judge_error(test.fault))
        if test.name not in answers.by_test:
            return outcome(
                test.name, "NO", note("no-answer", "no answer was handed in for this test")
            )
        try:
            with (
                opened(folder, test) as (given, expected),
                open_source(answers.by_test[test.name]) as got,
            ):
                checked = validator.check(given, expected, got, test.setup)
                if checked.mismatch and test.setup.accepted:
                    # An editor may have dropped the last line end.
                    ended = Source(got.read(0, got.size) + b"\n")
                    again = validator.check(given, expected, ended, test.setup)
                    checked = checked if again.mismatch else again
                result = result_of_output(test.name, checked, expected[0], got)
                if checked.mismatch:
                    normalized = validator.normalized(given, expected[0], got, test.setup)
                    result.output_digest = output_digest_of(normalized)
                return result
        except (PipelineError, OSError) as fault:
            if is_shortage(fault):
                raise
            return outcome(test.name, "JE", judge_error(cause_of(fault)))

    with started_checker(exercise.programs.checker, folder) as checker:
        validator = OutputValidator(exercise.problem, exercise.comparison, checker)
        return Evaluation(tests=[result_of(test, validator) for test in exercise.tests])
