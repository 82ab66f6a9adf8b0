"""Warns of lines that we read just as VPL does, but that the teacher may have meant otherwise."""

from collections.abc import Iterator

from pipeline.grader.exercises.contents import VPL_CASES
from pipeline.grader.exercises.formats.root import PackageRoot
from pipeline.grader.exercises.formats.vpl.cases import CasesFile, IgnoredLine, VplCase
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text, joined
from pipeline.reading.encoding import decoded


def remarks(root: PackageRoot, parsed: CasesFile, cases: dict[str, VplCase]) -> Iterator[Note]:
    """Yield notes on unknown keys, settings swallowed by a value, and cases with no output."""

    def lines(ignored: list[IgnoredLine]) -> Text:
        return joined("; ", *(f"{each.number}: {decoded(each.text)[:60]}" for each in ignored[:5]))

    file = root.shown(VPL_CASES)
    if parsed.unknown:
        yield note(
            "vpl-unknown-keys",
            "{file} has lines with no effect, as in VPL, since their keys are unknown: {lines}",
            file=file,
            lines=lines(parsed.unknown),
        )
    if parsed.swallowed:
        yield note(
            "vpl-swallowed-keys",
            "{file} has lines that are part of the input or the output above them, as in VPL; move"
            " each to just below its `case=`: {lines}",
            file=file,
            lines=lines(parsed.swallowed),
        )
    with_none = (title for title, case in cases.items() if not case.outputs)
    if titles := [each for each in with_none if "expectedexitcode" not in cases[each].settings]:
        yield note(
            "vpl-no-output",
            "{file} has cases with no output, which everyone fails, as in VPL: {titles}",
            file=file,
            titles=", ".join(titles),
        )
