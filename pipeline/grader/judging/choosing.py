"""Of the programs that were run for one student, which counts for each exercise, and why."""

from dataclasses import replace

from pipeline.grader.exercises.fitting import NameMatch
from pipeline.grader.exercises.model import Exercise
from pipeline.grader.judging.evaluations import Evaluation
from pipeline.grader.judging.judging import Judgements
from pipeline.grader.judging.placing import place
from pipeline.grader.judging.plan import StudentSubmissions, TrialId
from pipeline.grader.judging.scores import passed
from pipeline.grader.judging.showings import Choice, Chosen, Reason, ScoredCandidate, best_of
from pipeline.grader.submissions.submission import (
    AnswerFiles,
    Match,
    NamedPrograms,
    NoSubmission,
    SparePrograms,
)
from pipeline.messages.notes import note

_REASONS = {NameMatch.EXACT: Reason.BY_NAME, NameMatch.PARTIAL: Reason.BY_PART_OF_NAME}


def choose(portfolio: StudentSubmissions, judgements: Judgements) -> dict[Exercise, Choice]:
    def showings(exercise: Exercise, offers: list[Match]) -> list[ScoredCandidate]:
        return [
            ScoredCandidate(exercise, candidate, match, judgements[TrialId(exercise, candidate)])
            for candidate, match in offers
        ]

    choices: dict[Exercise, Choice] = {}
    free: dict[Exercise, NoSubmission] = {}
    spare: list[ScoredCandidate] = []
    for exercise, submission in portfolio.submissions.items():
        match submission:
            case NoSubmission():
                choices[exercise] = submission
            case AnswerFiles():
                choices[exercise] = _of_answers(submission, judgements[submission])
            case NamedPrograms():
                choices[exercise] = _of_programs(submission, showings(exercise, submission.offers))
            case SparePrograms():
                free[exercise] = submission.otherwise
                spare += showings(exercise, submission.offers)
    chosen = [each for each in choices.values() if isinstance(each, Chosen)]
    scoring = [each.candidate for each in chosen if passed(each.evaluation.tests)]
    choices |= place([each for each in spare if each.candidate not in scoring], free)
    return {exercise: choices[exercise] for exercise in portfolio.submissions}


def _of_answers(answers: AnswerFiles, evaluation: Evaluation) -> Choice:
    if answers.doubt and evaluation.verdicts.isdisjoint({"AC", "PE", "JE"}):
        return NoSubmission(answers.doubt, needs_review=True)
    return Chosen(evaluation, note("chosen-answers", "answer files, with no program"))


def _of_programs(programs: NamedPrograms, showings: list[ScoredCandidate]) -> Choice:
    best = best_of(showings)
    if programs.doubt and not best.evaluation.is_accepted and not best.is_unjudged:
        return NoSubmission(programs.doubt, needs_review=True)
    rivals = [each.candidate for each in showings if each is not best]
    beaten, not_run = tuple(each.file for each in rivals if each.is_whole), tuple(programs.not_run)
    reason = _REASONS.get(best.match, Reason.LIKELIEST if not_run else Reason.ONLY)
    choice = best.chosen(Reason.BEST if beaten else reason)
    return replace(choice, beaten=beaten, not_run=not_run) if isinstance(choice, Chosen) else choice
