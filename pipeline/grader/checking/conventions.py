"""The conventions by which a checker is called and reports its result: ICPC, testlib, BOCA, CMS."""

import re
from abc import ABC, abstractmethod
from math import inf, isfinite

from pipeline.compare.verdicts import CheckResult, Mismatch, Verdict
from pipeline.errors import PipelineError
from pipeline.grader.checking.setups import Setup
from pipeline.grader.sandbox.sandbox import Run
from pipeline.messages.notes import note
from pipeline.messages.text import Text, any_of, joined

_MESSAGE_BYTES = 1000
_ROUNDING = 1e-4  # a checker may print 100/6 as 16.6667


class Convention(ABC):
    """How one contest system calls a checker and reads its result.

    Under every convention, the program's output is also the checker's standard input.
    """

    arguments: tuple[str, ...]  # {input}, {key} (the answer) and {output} stand for files
    kept_files: tuple[str, ...] = ()  # files that the checker may write in its working folder

    @abstractmethod
    def check_result(self, run: Run, setup: Setup) -> CheckResult:
        """Read the result from the checker's run. Raise `PipelineError` if it gave none."""


class Icpc(Convention):
    """An ICPC output validator exits with 42 to accept or 43 to reject; details go in files."""

    arguments = ("{input}", "{key}", "./")
    kept_files = ("teammessage.txt", "judgemessage.txt", "score.txt", "score_multiplier.txt")

    def check_result(self, run: Run, setup: Setup) -> CheckResult:
        files = {
            name: content[:_MESSAGE_BYTES].decode(errors="replace")
            for name, content in run.kept_files.items()
        }
        if run.status == 43:
            message = files.get("teammessage.txt") or files.get("judgemessage.txt", "")
            return _rejection("WA", message)
        if run.status != 42:
            raise _unexpected_status(run, 42, 43)
        if not setup.full_points:
            return CheckResult()
        if "score.txt" in files and "score_multiplier.txt" in files:
            raise PipelineError(Text("the checker wrote both score.txt and score_multiplier.txt"))
        if "score.txt" in files:
            points = _points(files["score.txt"], setup.most_points or setup.full_points)
            return CheckResult(credit=points / setup.full_points)
        if "score_multiplier.txt" in files:
            return CheckResult(credit=_share(files["score_multiplier.txt"]))
        return CheckResult()


class Testlib(Convention):
    """A testlib checker gives its verdict as the exit status, and any points on stderr."""

    arguments = ("{input}", "{output}", "{key}")
    _VERDICTS: dict[int, Verdict] = {1: "WA", 2: "PE", 4: "PE", 8: "PE"}

    def check_result(self, run: Run, setup: Setup) -> CheckResult:
        if found := re.search(r"(?m)^partially correct \((-?\d+)\)", run.errors):
            return _partial(_points(found[1], 100) / 100, run.errors)
        if run.status == 7 and (found := re.search(r"(?m)^points (\S+)", run.errors)):
            points = _points(found[1], setup.full_points or inf)
            return _partial(points / (setup.full_points or 1), run.errors)
        if run.status in self._VERDICTS:
            return _rejection(self._VERDICTS[run.status], run.errors)
        if run.status:
            raise _unexpected_status(run, 0, 1, 2)
        return CheckResult()


class Boca(Convention):
    """A BOCA compare script exits with 4 to accept, 5 for PE or 6 for WA."""

    arguments = ("{output}", "{key}", "{input}")
    _VERDICTS: dict[int, Verdict] = {5: "PE", 6: "WA"}

    def check_result(self, run: Run, setup: Setup) -> CheckResult:
        if run.status in self._VERDICTS:
            end = run.output.read(max(0, run.output.size - _MESSAGE_BYTES), _MESSAGE_BYTES)
            return _rejection(self._VERDICTS[run.status], _last_line(end.decode(errors="replace")))
        if run.status != 4:
            raise _unexpected_status(run, 4, 5, 6)
        return CheckResult()


class Cms(Convention):
    """A CMS checker prints a score from 0 to 1 on stdout, and a message on stderr."""

    arguments = ("{input}", "{key}", "{output}")

    def check_result(self, run: Run, setup: Setup) -> CheckResult:
        if run.status:
            raise _unexpected_status(run, 0)
        printed = run.output.read(0, _MESSAGE_BYTES).decode(errors="replace")
        said = run.errors.partition("\n")[0]
        is_a_code = said.startswith("translate:")  # it names one of CMS's stock messages
        return _partial(_share(printed.partition("\n")[0]), "" if is_a_code else said)


def _partial(credit: float, said: str) -> CheckResult:
    """Return the result for a share of the points. Less than all of them is a `WA`."""
    if credit >= 1:
        return CheckResult()
    return _rejection("WA", said)._replace(credit=credit or None)


def _rejection(verdict: Verdict, said: str) -> CheckResult:
    if reason := " ".join(said.split()):
        why = note("checker-says", "the checker says: {reason}", reason=reason)
    else:
        why = note("checker-rejects", "the checker does not accept the output")
    return CheckResult(Mismatch(verdict, why))


def _number(text: str) -> float:
    try:
        number = float(text)
    except ValueError:
        number = -1
    if not isfinite(number) or number < 0:
        raise PipelineError(Text("the checker gave {text!r} as a score", text=text.strip()[:40]))
    return number


def _points(text: str, most: float) -> float:
    """Parse a checker's points. Raise `PipelineError` if they are not from 0 to `most`."""
    if (number := _number(text)) > most * (1 + _ROUNDING):
        why = Text(
            "the checker gave {number} points, but the test is worth at most {most}",
            number=number,
            most=most,
        )
        raise PipelineError(why)
    return min(number, most)


def _share(text: str) -> float:
    if (number := _number(text)) > 1:
        raise PipelineError(Text("the checker gave {number} as a share of 1", number=number))
    return number


def _unexpected_status(run: Run, *usual: int) -> PipelineError:
    said = Text(
        "the checker ended with status {status}, not with {usual}",
        status=run.status,
        usual=any_of(*map(str, usual)),
    )
    return PipelineError(joined(": ", said, _last_line(run.errors)))


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]
