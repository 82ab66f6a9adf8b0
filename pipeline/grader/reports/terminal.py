"""Shows the results on one screen: what needs attention, and as much of the grades as fits."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, compress, zip_longest
from math import ceil, inf
from textwrap import shorten

from pipeline.grader.judging.results import Results, SubmissionResult
from pipeline.grader.judging.scales import Scale
from pipeline.grader.judging.scoring.submission_scores import passed
from pipeline.grader.reports.findings import Finding, findings
from pipeline.grader.reports.grade_phrases import format_grade, score_suffix
from pipeline.grader.reports.hiding import for_students
from pipeline.grader.reports.overview import opening_line, run_conditions
from pipeline.grader.reports.phrases import exercise_name, remark_on
from pipeline.grader.reports.standings import Standing, standings_of
from pipeline.messages.display import wrapped
from pipeline.messages.text import Text
from pipeline.messages.translator import Translator

_PIPE = os.terminal_size((120, 50))  # where there is no terminal; prose is then not wrapped
_SPARE_LINES = 2  # for the report's path and the prompt
_ALWAYS_LISTED = 60  # up to this many students are listed even if they do not fit
_MANY, _FEW = 10, 3  # lines to show of each finding
_NAME_WIDTHS = (inf, 30, 16)
_GAP = "  "
_SLACK = 30  # characters left free in a two-line finding, for wrapping and "and N more"
_NARROWEST_REMARK = 30

_Lines = list[str]


def screen_of(results: Results, say: Translator, size: os.terminal_size | None) -> str:
    """Return the fullest summary that fits, or else the briefest. `size` is None for a pipe."""
    results = for_students(results)  # a terminal's text often ends in a log
    screen = _Summary(results, standings_of(results), findings(results), say, size)
    height = (size or _PIPE).lines - _SPARE_LINES
    lines: _Lines = []
    for lines in screen.layouts():
        if len(lines) <= height:
            break
    return "\n".join(lines)


@dataclass(frozen=True)
class _Summary:
    results: Results
    standings: list[Standing]
    findings: list[Finding]
    say: Translator
    size: os.terminal_size | None

    @property
    def width(self) -> int:
        return (self.size or _PIPE).columns

    def layouts(self) -> Iterator[_Lines]:
        """Yield the possible screens, from the fullest to the briefest."""
        labels = [each.label for each in self.standings]
        whole, short, shortest = (_shortened(labels, width) for width in _NAME_WIDTHS)
        for table in filter(
            None, [self._by_submission(), self._by_student(whole), self._by_student(short)]
        ):
            yield from (self._around(table, detail) for detail in (_MANY, _FEW))
        for names in (whole, short, shortest):
            yield from (self._around(self._in_columns(names), detail) for detail in (_FEW, 1))
        if len(self.standings) > _ALWAYS_LISTED:
            elsewhere = self._prose(
                Text("Each student's grade is in the report and in grades.csv.")
            )
            yield from (self._around(elsewhere, detail) for detail in (_FEW, 1))
        else:  # nothing fits, so the findings go last, where they stay on the screen
            yield [*self._in_columns(short), "", *self._around([], 1)]

    def _around(self, grades: _Lines, detail: int) -> _Lines:
        """Put the overview and the findings around the grades, with `detail` lines per finding."""
        urgent, others = self._prose(opening_line(self.results)), []
        closing: _Lines = []
        for finding in self.findings:
            if finding.is_urgent:
                urgent += self._finding(finding, detail)
            else:
                others += self._finding(finding, detail if detail > _FEW else 0)
        if detail > _FEW or not self.results.is_sandboxed:
            closing += chain.from_iterable(map(self._prose, run_conditions(self.results)))
        parts = filter(None, [urgent, grades, others, closing])
        return [line for part in parts for line in ["", *part]][1:]

    def _finding(self, finding: Finding, most: int) -> _Lines:
        count = len(finding.lines)
        if not most:
            return self._prose(f"{self.say(finding.heading)} ({count})")
        shown = [self.say(each) for each in finding.lines[:most]]
        if most == 1:
            shown = [shorten(shown[0], max(_SLACK, 2 * self.width - _SLACK), placeholder=" …")]
        if count > most:
            shown[-1] += f"; {self.say(Text('{count} more in the report', count=count - most))}"
        below = (line for each in shown for line in self._prose(f"  {each}"))
        return [*self._prose(f"{self.say(finding.heading)}:"), *below]

    def _by_submission(self) -> _Lines | None:
        """Return a row for each submission, with its first failure; None if that cannot fit."""
        results, say = self.results, self.say
        if len(results.submissions) > (self.size or _PIPE).lines:
            return None
        is_list = len(results.problems) > 1
        has_grades = is_list or results.max_grade is not None or results.scale != Scale()
        titles = [
            Text("Name"),
            Text("Grade"),
            Text("Problem"),
            Text("Verdict"),
            Text("Score"),
            Text("Tests"),
        ]
        rows, remarks = [list(map(say, titles))], [say(Text("Remark"))]
        for standing in self.standings:
            who = [standing.label, self._grade(standing)]
            for each, suite in zip(standing.submissions, results.problems, strict=True):
                tally = f"{passed(each.tests)}/{len(each.tests)}"
                rows.append(
                    [
                        *who,
                        say(exercise_name(each.problem)),
                        each.verdict,
                        self._score(each),
                        tally,
                    ]
                )
                remarks.append(say(remark_on(each, suite)))
                who = ["", ""]
        is_wanted = (True, has_grades, is_list, True, True, True)
        table = _aligned([list(compress(row, is_wanted)) for row in rows])
        if len(table[0]) > self.width:
            return None
        return [line for pair in zip(table, remarks, strict=True) for line in self._beside(*pair)]

    def _beside(self, row: str, remark: str) -> _Lines:
        room = self.width - len(row + _GAP)
        if self.size is None or len(remark) <= room:
            return [(row + _GAP + remark).rstrip()]
        first, *rest = parts = (
            wrapped(remark, room, hang=0) if room >= _NARROWEST_REMARK else [remark]
        )
        if max(map(len, parts)) > room:
            return [row.rstrip(), *self._prose(f"    {remark}")]
        return [row + _GAP + first, *(" " * len(row) + _GAP + each for each in rest)]

    def _by_student(self, names: list[str]) -> _Lines | None:
        """Return a row for each student and a column for each exercise; None if too wide."""
        exercises = [exercise_name(each.problem) for each in self.results.problems]
        rows = [list(map(self.say, [Text("Name"), Text("Grade"), *exercises]))]
        for name, standing in zip(names, self.standings, strict=True):
            cells = [self._cell(each, standing) for each in standing.submissions]
            rows.append([name, self._grade(standing), *cells])
        table = _aligned(rows)
        return [each.rstrip() for each in table] if len(table[0]) <= self.width else None

    def _in_columns(self, names: list[str]) -> _Lines:
        """Return only the names and the grades, in as many columns as fit."""
        rows = [[name, self._grade(each)] for name, each in zip(names, self.standings, strict=True)]
        lines: _Lines = []
        for count in range(self.width // 10 or 1, 0, -1):
            height = ceil(len(rows) / count)
            columns = [_aligned(rows[at : at + height], " ") for at in range(0, len(rows), height)]
            lines = [" | ".join(filter(None, each)).rstrip() for each in zip_longest(*columns)]
            if max(map(len, lines)) <= self.width:
                break
        return lines

    def _grade(self, standing: Standing) -> str:
        grade = format_grade(self.results.scale, standing.student.grade)
        return self.say(grade or (Text("review") if standing.needs_review else "-"))

    def _cell(self, submission: SubmissionResult, standing: Standing) -> str:
        mark = score_suffix(submission, standing, self.results.scale)
        return f"{self._score(submission)} {self.say(mark)}".rstrip()

    def _score(self, submission: SubmissionResult) -> str:
        return self.say(Text("review")) if submission.review else self.say.number(submission.score)

    def _prose(self, text: str) -> _Lines:
        return wrapped(self.say(text), self.width) if self.size else [self.say(text)]


def _aligned(rows: list[list[str]], gap: str = _GAP) -> _Lines:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [gap.join(map(str.ljust, row, widths)) for row in rows]


def _shortened(names: list[str], width: float) -> list[str]:
    """Shorten the names to `width`, except those that would then be the same."""
    cut = [_cut(each, width) for each in names]
    uses = Counter(cut)
    return [short if uses[short] == 1 else name for name, short in zip(names, cut, strict=True)]


def _cut(name: str, width: float) -> str:
    """Shorten a name by its middle words: the last may be the id that tells namesakes apart."""
    *first, last = name.split(" ")
    while len(name) > width and len(first) > 1:
        first.pop()
        name = f"{' '.join(first)}… {last}"
    if len(name) > width and first and last.isalpha():
        name = f"{first[0]}… {last[: max(1, int(width) - len(first[0]) - 3)]}."
    return name
