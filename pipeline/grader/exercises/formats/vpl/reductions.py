"""Works out what failing each VPL case costs, and the maximum grade that it is taken from."""

from typing import NamedTuple

from pipeline.grader.exercises.contents import VPL_CASES
from pipeline.grader.exercises.formats.root import PackageRoot
from pipeline.grader.exercises.formats.vpl.cases import VplCase, number_in
from pipeline.messages.notes import Note, note

_VPLS_OWN_SCALE = 10


class Maximum(NamedTuple):
    """The activity's maximum grade, which reductions in points are taken from."""

    grade: float
    guess: Note | None = None


def maximum_of(root: PackageRoot, cases: list[VplCase]) -> Maximum:
    """Return the maximum grade: the teacher's, or else a guess from the reductions in points."""
    reductions = (case.settings.get("gradereduction", b"%") for case in cases)
    points = sum(number_in(each) for each in reductions if not each.endswith(b"%"))
    if root.context.max_grade or not points:
        return Maximum(root.context.max_grade or 100)
    scale = _VPLS_OWN_SCALE if round(points, 1) <= _VPLS_OWN_SCALE else 100
    guess = note(
        "vpl-scale",
        "the grade reductions of {file} were taken as points out of {scale}; to say the"
        " activity's maximum grade yourself, use --max-grade",
        file=root.shown(VPL_CASES),
        scale=scale,
    )
    return Maximum(scale, guess)


def reduction_of(case: VplCase, scale: float, count: int) -> float:
    """Return the points that failing a case costs: by default, an equal share of `scale`."""
    written = case.settings.get("gradereduction")
    if written is None:
        return scale / count
    return number_in(written) * scale / 100 if written.endswith(b"%") else number_in(written)
