"""One student's dropped work, judged on the teacher's exercises and on none that came with it."""

from dataclasses import replace

from pipeline.grader.exercises.fitting import NameMatch, fits_of
from pipeline.grader.exercises.known import Known
from pipeline.grader.exercises.model import Exercise
from pipeline.grader.judging.choosing import choose
from pipeline.grader.judging.judging import Judgements
from pipeline.grader.judging.plan import Plan, StudentSubmissions, plan_on
from pipeline.grader.judging.showings import Chosen
from pipeline.grader.judging.stock import Stock
from pipeline.grader.programs.sources import may_be_source
from pipeline.grader.submissions.student import Student
from pipeline.messages.text import Text, joined
from pipeline.reading.diagnostics import Rejected, error

_MOST_TRIED = 12  # exercises, on each of which a program with no telling name is run


def own_plan(student: Student, known: Known, stock: Stock) -> Plan:
    """For the exercises that its names say; and for all on the shelf, if a program names none."""
    wanted = known.named_by(student.tree.files, student.label)
    languages, shelf = stock.space.options.languages, known.on_shelf
    sources = [name for name in student.tree.files if may_be_source(name, languages)]
    if 0 < len(shelf) <= _MOST_TRIED and any(_says_nothing(e, student, known) for e in sources):
        wanted = list(dict.fromkeys([*wanted, *shelf]))
    if suites := stock.suites(wanted, known):
        return plan_on(suites, student, stock.space)
    raise _unplaced(known)


def narrowed(plan: Plan, judgements: Judgements, known: Known) -> Plan:
    """To the exercises that the work is for: one drop says nothing of the others."""
    (portfolio,) = plan.portfolios
    student = portfolio.student
    named = {each.name for each in known.named_by(student.tree.files, student.label)}
    kept: list[Exercise] = [
        exercise
        for exercise, choice in choose(portfolio, judgements).items()
        if exercise.name in named or (isinstance(choice, Chosen) and not exercise.equipment.fault)
    ]
    if not kept:
        raise _unplaced(known)
    own = StudentSubmissions(student, {each: portfolio.submissions[each] for each in kept})
    return replace(plan, suites={each: plan.suites[each] for each in kept}, portfolios=[own])


def _says_nothing(file: str, student: Student, known: Known) -> bool:
    """ex7.c says something, though there is no such exercise."""
    if known.named_by([file], student.label):
        return False
    fits = fits_of(file, student.label, known.on_shelf, known.registry)
    return NameMatch.FOREIGN not in fits.values()


def _unplaced(known: Known) -> Rejected:
    names = ", ".join(each.name or "" for each in known.on_shelf or known.homes)
    message = joined(
        "; ",
        Text("no name says which exercise this is for"),
        Text("there are {names}", names=names),
    )
    hint = Text(
        "name it after the exercise; put a program of several files in a zip with that name"
    )
    return Rejected([error("unknown-problem", message, hint=hint)])
