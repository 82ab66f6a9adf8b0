"""Of the programs that were run for one student, which counts for each exercise, and why."""

from dataclasses import replace

from pipeline.grader.exercises.fitting import NameMatch
from pipeline.grader.exercises.model import Exercise
from pipeline.grader.judging.evaluations import Judged
from pipeline.grader.judging.judging import Judgements
from pipeline.grader.judging.placing import place
from pipeline.grader.judging.plan import Portfolio, TrialId
from pipeline.grader.judging.scores import passed
from pipeline.grader.judging.showings import Choice, Chosen, Reason, Showing, best_of
from pipeline.grader.submissions.submission import Answers, Nothing, Offer, Programs, Unclaimed
from pipeline.messages.notes import note

_REASONS = {NameMatch.EXACT: Reason.BY_NAME, NameMatch.PARTIAL: Reason.BY_PART_OF_NAME}


def choose(portfolio: Portfolio, judgements: Judgements) -> dict[Exercise, Choice]:
    def showings(exercise: Exercise, offers: list[Offer]) -> list[Showing]:
        return [
            Showing(exercise, candidate, match, judgements[TrialId(exercise, candidate)])
            for candidate, match in offers
        ]

    choices: dict[Exercise, Choice] = {}
    free: dict[Exercise, Nothing] = {}
    spare: list[Showing] = []
    for exercise, submission in portfolio.submissions.items():
        match submission:
            case Nothing():
                choices[exercise] = submission
            case Answers():
                choices[exercise] = _of_answers(submission, judgements[submission])
            case Programs():
                choices[exercise] = _of_programs(submission, showings(exercise, submission.offers))
            case Unclaimed():
                free[exercise] = submission.otherwise
                spare += showings(exercise, submission.offers)
    chosen = [each for each in choices.values() if isinstance(each, Chosen)]
    scoring = [each.candidate for each in chosen if passed(each.judged.tests)]
    choices |= place([each for each in spare if each.candidate not in scoring], free)
    return {exercise: choices[exercise] for exercise in portfolio.submissions}


def _of_answers(answers: Answers, judged: Judged) -> Choice:
    if answers.doubt and judged.verdicts.isdisjoint({"AC", "PE", "JE"}):
        return Nothing(answers.doubt, needs_review=True)
    return Chosen(judged, note("chosen-answers", "answer files, with no program"))


def _of_programs(programs: Programs, showings: list[Showing]) -> Choice:
    best = best_of(showings)
    if programs.doubt and not best.judged.is_accepted and not best.is_unjudged:
        return Nothing(programs.doubt, needs_review=True)
    rivals = [each.candidate for each in showings if each is not best]
    beaten, not_run = tuple(each.file for each in rivals if each.is_whole), tuple(programs.not_run)
    reason = _REASONS.get(best.match, Reason.LIKELIEST if not_run else Reason.ONLY)
    choice = best.chosen(Reason.BEST if beaten else reason)
    return replace(choice, beaten=beaten, not_run=not_run) if isinstance(choice, Chosen) else choice
