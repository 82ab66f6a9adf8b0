"""Applies an exercise's rules to a program that has been run."""

from dataclasses import replace

from pipeline.grader.exercises.exercise import Exercise
from pipeline.grader.judging.evaluations import Evaluation
from pipeline.grader.judging.run_results import BrokenRule
from pipeline.grader.rules.checking import CONSTRUCTS, Breach, breaches_of
from pipeline.grader.rules.code import StudentCode
from pipeline.grader.rules.config import RuleConfig, Subjects
from pipeline.grader.sandbox.program import Program
from pipeline.messages.display import printable, shortened
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text

NOT_AS_EXPECTED = "construct-expected"  # the id of a remark that changes no grade
_LONGEST_MESSAGE = 1000


def with_rules(evaluation: Evaluation, program: Program, exercise: Exercise) -> Evaluation:
    """Return the evaluation with the rules that the program, as it was written, breaks."""
    rules, expected = exercise.config.rules, _expected_of(exercise)
    if not (rules or expected) or not evaluation.verdicts - {"CE", "JE"}:
        return evaluation
    config = exercise.programs.build_config
    given = config.given_for(program.language).without(config.left_out_of(program))
    if any(test.setup.kind == "input" for test in exercise.tests):  # the whole program counts
        given = replace(given, harness=None)
    code = StudentCode(program, given)
    breaches = breaches_of(rules, code)
    doubts = (_doubt_of(each) for each in breaches if each.doubt and each.rule.penalty)
    remarks = (_remark_on(each) for each in breaches_of(expected, code) if not each.doubt)
    return evaluation.model_copy(
        update={
            "broken_rules": [_broken(each) for each in breaches if not each.doubt],
            "doubt_of_rules": next(doubts, None),
            "advice": [*evaluation.advice, *remarks],
        }
    )


def _expected_of(exercise: Exercise) -> list[RuleConfig]:
    """Return a rule for each construct that the problem expects and the teacher's rules lack."""
    subjects = (e for rule in exercise.config.rules for e in (rule.forbid, rule.require) if e)
    settled = {construct for each in subjects for construct in each.constructs}
    wanted = exercise.problem.expected_constructs if exercise.problem else ()
    constructs = [each for each in CONSTRUCTS if each in wanted and each not in settled]
    return [RuleConfig(require=Subjects(constructs=[each]), penalty=0) for each in constructs]


def _broken(breach: Breach) -> BrokenRule:
    own_words = breach.rule.message and printable(shortened(breach.rule.message, _LONGEST_MESSAGE))
    return BrokenRule(
        message=own_words or breach.demand,
        demand=breach.demand,
        file=printable(breach.file),
        line=breach.line,
        penalty=breach.rule.penalty,
    )


def _doubt_of(breach: Breach) -> Note:
    place: str = printable(breach.file)
    if breach.line:
        place = Text("{file}, line {line}", file=place, line=breach.line)
    return note(
        "rule-in-doubt",
        "{demand}, and only a person can tell whether it does; see {place}: {doubt}",
        demand=breach.demand,
        place=place,
        doubt=breach.doubt,
    )


def _remark_on(breach: Breach) -> Note:
    assert breach.rule.require
    return note(
        NOT_AS_EXPECTED,
        "the statement asks for {subject}, and the program shows no sign of that",
        subject=CONSTRUCTS[breach.rule.require.constructs[0]],
    )
