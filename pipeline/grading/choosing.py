"""Of the programs that were run for one student, which counts for each exercise, and why."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from pipeline.exercises.fitting import NameMatch
from pipeline.exercises.model import Exercise
from pipeline.grading.judging import Judgements
from pipeline.grading.plan import Portfolio, TrialId
from pipeline.grading.scores import score_of
from pipeline.grading.trials import Judged
from pipeline.messages.notes import Note, note
from pipeline.submissions.assembling import Candidate
from pipeline.submissions.submission import Answers, Nothing, Offer, Programs, Unclaimed

_REASONS = {NameMatch.EXACT: "chosen-by-name", NameMatch.PARTIAL: "chosen-by-part-of-name"}


@dataclass(frozen=True)
class Chosen:
    """The work that counts. With no `candidate`, it is answer files."""

    judged: Judged
    why: Note
    candidate: Candidate | None = None
    passed_over: tuple[str, ...] = ()


Choice = Chosen | Nothing


class _Run(NamedTuple):
    """How one program did on one exercise."""

    exercise: Exercise
    offer: Offer
    judged: Judged

    @property
    def candidate(self) -> Candidate:
        return self.offer.candidate

    @property
    def score(self) -> float:
        return score_of(self.judged.tests) or 0

    @property
    def is_unjudged(self) -> bool:
        return score_of(self.judged.tests) is None


def choose(portfolio: Portfolio, judgements: Judgements) -> dict[Exercise, Choice]:
    def runs_of(exercise: Exercise, offers: list[Offer]) -> list[_Run]:
        ids = (TrialId(exercise, offer.candidate.program.digest) for offer in offers)
        return [_Run(exercise, o, judgements[id]) for o, id in zip(offers, ids, strict=True)]

    choices: dict[Exercise, Choice] = {}
    free: dict[Exercise, Nothing] = {}
    spare_runs: list[_Run] = []
    for exercise, submission in portfolio.submissions.items():
        match submission:
            case Nothing():
                choices[exercise] = submission
            case Answers():
                choices[exercise] = _of_answers(submission, judgements[submission])
            case Programs():
                choices[exercise] = _best_of(submission, runs_of(exercise, submission.offers))
            case Unclaimed():
                free[exercise] = submission.otherwise
                spare_runs += runs_of(exercise, submission.offers)
    placed = [
        c.candidate for c in choices.values() if isinstance(c, Chosen) and score_of(c.judged.tests)
    ]
    choices |= _placed_by_running([run for run in spare_runs if run.candidate not in placed], free)
    return {exercise: choices[exercise] for exercise in portfolio.submissions}


def _of_answers(answers: Answers, judged: Judged) -> Choice:
    if answers.doubt and score_of(judged.tests) == 0:
        return Nothing(answers.doubt, needs_review=True)
    return Chosen(judged, note("chosen-answers"))


def _best_of(programs: Programs, runs: list[_Run]) -> Choice:
    best = _best(runs)
    if programs.doubt and not best.judged.is_accepted and not best.is_unjudged:
        return Nothing(programs.doubt, needs_review=True)
    rivals = [run.candidate for run in runs if run is not best and run.candidate.is_whole]
    others = (*(each.file for each in rivals), *programs.passed_over)
    reason = _REASONS.get(best.offer.match, "chosen-likeliest" if others else "chosen-only")
    choice = _chosen(best, "chosen-best" if rivals else reason)
    return replace(choice, passed_over=others) if isinstance(choice, Chosen) else choice


def _best(runs: list[_Run]) -> _Run:
    """One that the judge failed on might have been the best, unless another is accepted."""

    def merit(run: _Run) -> tuple[object, ...]:
        candidate = run.candidate
        is_plain = not candidate.entry.is_guessed and not candidate.is_helper
        likeliness = (is_plain, not candidate.is_test, "CE" not in run.judged.verdicts)
        return run.judged.is_accepted, run.is_unjudged, run.score, *likeliness, candidate.is_main

    return max(reversed(runs), key=merit)


def _chosen(run: _Run, reason: str) -> Choice:
    """Text that only looked like code, and does not build, may be notes about the real work."""
    candidate = run.candidate
    if candidate.is_extracted and "CE" in run.judged.verdicts:
        return Nothing(note("unreadable-code", file=candidate.file), needs_review=True)
    return Chosen(run.judged, note(reason, file=candidate.file), candidate)


def _placed_by_running(runs: list[_Run], free: dict[Exercise, Nothing]) -> dict[Exercise, Choice]:
    """Each program counts for the exercise on which it scores best."""
    choices: dict[Exercise, Choice] = {}
    earning = sorted(filter(_earns_a_place, runs), key=_claim, reverse=True)
    best_claims = {run.candidate: _claim(run) for run in reversed(earning)}
    used: set[Candidate] = set()
    for run in earning:
        is_its_best = _claim(run) == best_claims[run.candidate] and run.candidate not in used
        if run.exercise not in choices and (is_its_best or run.judged.is_accepted):
            choices[run.exercise] = _chosen(run, "chosen-by-running")
            used.add(run.candidate)

    left = {exercise: nothing for exercise, nothing in free.items() if exercise not in choices}
    homeless = [
        run
        for run in runs
        if run.candidate not in best_claims and run.offer.match is not NameMatch.OTHER_EXERCISE
    ]
    return choices | _placed_by_elimination(homeless, left)


def _earns_a_place(run: _Run) -> bool:
    """Against what its name says, only a perfect score is evidence."""
    return run.judged.is_accepted if run.offer.match is NameMatch.OTHER_EXERCISE else run.score > 0


def _claim(run: _Run) -> tuple[bool, bool, NameMatch, float]:
    """A few tests can pass by chance, so among low scores a number in the name weighs more."""
    return run.judged.is_accepted, run.score > 50, run.offer.match, run.score


def _placed_by_elimination(
    runs: list[_Run], left: dict[Exercise, Nothing]
) -> dict[Exercise, Choice]:
    """A program that passes no test goes by a number in its name, or to the last exercise left."""
    choices: dict[Exercise, Choice] = {}
    numbered = [run for run in runs if run.offer.match is NameMatch.STRAY_NUMBER]
    unnumbered = [run for run in runs if all(run.candidate is not n.candidate for n in numbered)]
    for exercise in left:
        if own := [run for run in numbered if run.exercise is exercise]:
            choices[exercise] = _chosen(_best(own), "chosen-by-number")
    rest = [exercise for exercise in left if exercise not in choices]
    for exercise in rest:
        own = [run for run in unnumbered if run.exercise is exercise]
        if not own or left[exercise].needs_review:
            choices[exercise] = left[exercise]
        elif len(rest) == 1 or _best(own).is_unjudged:
            choices[exercise] = _chosen(_best(own), "chosen-by-elimination")
        else:
            files = ", ".join(run.candidate.file for run in own)
            choices[exercise] = Nothing(note("unplaced", files=files), needs_review=True)
    return choices
