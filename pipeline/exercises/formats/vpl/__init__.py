"""Moodle VPL keeps every test in one file, with how to compare it and what failing it costs."""

import re
from collections.abc import Iterator

from pipeline.archives.tree import Tree
from pipeline.checking.options import Comparison
from pipeline.checking.screens import numbers, pattern, shown
from pipeline.checking.setups import Accepted, Setup
from pipeline.exercises.contents import DATA, VPL_CASES, tool_file
from pipeline.exercises.formats.vpl.cases import Case, Cases, Stray
from pipeline.exercises.groups import Combination, Group, Worth
from pipeline.exercises.package import Package, Root
from pipeline.exercises.pairs import Pair
from pipeline.exercises.roles import Role, mark
from pipeline.exercises.rules import Rules
from pipeline.exercises.terms import Allowance, Stated
from pipeline.messages.display import printable, shortened
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text, joined
from pipeline.programs.sources import may_be_source
from pipeline.reading.encoding import decoded
from pipeline.sandbox.calls import Call
from pipeline.sandbox.languages import Language

SCRIPTS = ("vpl_evaluate.sh", "vpl_run.sh")
_UNSUPPORTED = {"programtorun": "program to run", "variation": "variation"}
_OF_ANOTHER_EVALUATOR = ("timelimit", "multilineend", "programargs")
_LEADING_NUMBER = re.compile(rb"[+-]?(?:[0-9]{1,9}\.?[0-9]*|\.[0-9]+)")
_ARGUMENT = re.compile(r"""'([^']*)'?|"([^"]*)"?|([^ ]+)""")
_VPLS_OWN_SCALE = 10
_NO_DATA = re.compile(r"(?i)(.*/)?(vpl_.*|readme.*|.*\.(pdf|md|docx?|odt|zip|cases|toml))")


def detects(tree: Tree) -> bool:
    return VPL_CASES in tree.files


def load(root: Root) -> Package:
    read = Cases(root.text(VPL_CASES).encode())
    _refuse_other_rules(root, read)
    cases = dict(_titled(read.cases))
    pairs = [_pair(root, title, case) for title, case in cases.items()]
    scale, inferences = _scale(root, read.cases)
    worths = (
        Worth(pair.name, _reduction(case, scale, len(cases)))
        for pair, case in zip(pairs, read.cases, strict=True)
    )
    others = root.tree.without({DATA, VPL_CASES})
    data = data_among(others, root.shop.languages)
    keys = {name for name in data.files if mark(name).role is Role.ANSWER}
    languages = root.shop.languages
    sources = [n for n in others.files if may_be_source(n, languages) and not tool_file(n)]
    if withheld := [*sorted(keys), *sources]:
        inferences.append(
            note(
                "vpl-files-not-used",
                "sources beside {file}, and files named like keys, were not used; if programs need"
                " them, move them to a folder files/: {names}",
                file=root.shown(VPL_CASES),
                names=", ".join(withheld),
            )
        )
    unused = [name for name in others.files if name.endswith(VPL_CASES)]
    return Package(
        pairs,
        Group("", tuple(worths), Combination.DEDUCTION, scale),
        Rules.model_construct(),
        limits=Stated({"": Allowance(output_bytes=shown.LARGEST, ignores_exit_status=True)}),
        included={"": data.without(keys)},
        # VPL shows a fail message in place of the case's input and outputs.
        hidden=frozenset(pair.name for pair in pairs if pair.setup.hint),
        unpaired=list(map(root.name_of, unused)),
        inferences=[*inferences, *_remarks(root, read, cases)],
    )


def data_among(tree: Tree, languages: list[Language]) -> Tree:
    """What programs may be meant to read. A folder with sources is someone's work."""
    sources = [name for name in tree.files if may_be_source(name, languages)]
    rest = tree.without({name.partition("/")[0] for name in sources})
    return rest.where(lambda name: not _NO_DATA.fullmatch(name))


def _refuse_other_rules(root: Root, read: Cases) -> None:
    for script in (each for each in SCRIPTS if each in root.tree.files):
        if re.search(r"(?m)^\s*[^#\s]", root.text(script)):  # VPL exports them even if empty
            raise root.unsupported(script, Text("a script of your own"))
    for stray in read.unknown:
        if stray.key in _OF_ANOTHER_EVALUATOR:
            raise root.unsupported(VPL_CASES, decoded(stray.text))
    for case in read.cases:
        for key, name in _UNSUPPORTED.items():
            if value := case.settings.get(key):
                raise root.unsupported(VPL_CASES, f"{name} = {decoded(value)}")
        if (status := case.settings.get("expectedexitcode", b"")).startswith(b"-"):
            raise root.unsupported(VPL_CASES, f"expected exit code = {decoded(status)}")
    if not read.cases:
        raise root.fault(VPL_CASES, Text("it has no `case=`, `input=` or `output=` line"))


def _titled(cases: list[Case]) -> Iterator[tuple[str, Case]]:
    titles: set[str] = set()
    for number, case in enumerate(cases, 1):
        title = printable(shortened(decoded(case.settings.get("case", b"")), 100)) or str(number)
        title = title.replace("/", "\N{DIVISION SLASH}")  # or it would be a test in a folder
        while title in titles:
            title = f"{title} ({number})"
        titles.add(title)
        yield title, case


def _pair(root: Root, title: str, case: Case) -> Pair:
    accepted = tuple(_accepted(root, title, each) for each in case.outputs)
    words = _ARGUMENT.findall(decoded(case.settings.get("programarguments", b"")).replace("\0", ""))
    status = case.settings.get("expectedexitcode")
    setup = Setup(
        Call(tuple(map("".join, words)), is_on_terminal=True),
        accepted=accepted,
        passing_status=None if status is None else int(_number_in(status)),
        hint=decoded(case.settings.get("failmessage", b"")),
    )
    key = b""
    if accepted:
        is_pattern = accepted[0].comparison.mode == "pattern"
        key = (case.outputs[0].strip() if is_pattern else accepted[0].text.rstrip(b"\n")) + b"\n"
    name, files = root.name_of(title), (root.saved(each).path for each in (case.input, key))
    id, file = mark(f"{name}.in").pair_id, f"{root.name_of(VPL_CASES)}: {title}"
    return Pair(printable(name), id, file, next(files), next(files), setup)


def _accepted(root: Root, title: str, output: bytes) -> Accepted:
    """How it is written says how it is compared."""
    text = output.strip()
    if found := re.fullmatch(rb'(?s)"(.*)"|\*"(.+)"', text):
        return Accepted(found[2] or found[1], Comparison("quoted", at_end=bool(found[2])))
    if len(text) > 2 and (found := re.fullmatch(rb"(?s)/(.*)/([^/]*)", text)):
        source, flags = found.groups()
        how = Comparison("pattern", case_sensitive=b"i" not in flags, by_lines=b"m" in flags)
        if flags.strip(b"im ") or not pattern.is_valid(source, how):
            why = Text(
                "in the case {title}, {pattern} is not a POSIX pattern with the flags i or m",
                title=title,
                pattern=shortened(decoded(text), 100),
            )
            raise root.fault(VPL_CASES, why)
        return Accepted(source, how)
    if all(map(numbers.is_number, text.replace(b"*", b" ").split())):
        at_end = text.startswith(b"*")
        return Accepted(text.removeprefix(b"*").strip(), Comparison("numbers", at_end=at_end))
    return Accepted(text, Comparison("words"))


def _scale(root: Root, cases: list[Case]) -> tuple[float, list[Note]]:
    """The activity's maximum grade, which reductions in points are taken from."""
    reductions = (case.settings.get("gradereduction", b"%") for case in cases)
    points = sum(_number_in(each) for each in reductions if not each.endswith(b"%"))
    if root.shop.max_grade or not points:
        return root.shop.max_grade or 100, []
    scale = _VPLS_OWN_SCALE if round(points, 1) <= _VPLS_OWN_SCALE else 100
    guess = note(
        "vpl-scale",
        "the grade reductions of {file} were taken as points out of {scale}; to say the"
        " activity's maximum grade yourself, use --max-grade",
        file=root.shown(VPL_CASES),
        scale=scale,
    )
    return scale, [guess]


def _reduction(case: Case, scale: float, count: int) -> float:
    said = case.settings.get("gradereduction")
    if said is None:
        return scale / count
    return _number_in(said) * scale / 100 if said.endswith(b"%") else _number_in(said)


def _number_in(text: bytes) -> float:
    """As C's atof reads it."""
    found = _LEADING_NUMBER.match(text)
    return float(found[0]) if found else 0


def _remarks(root: Root, read: Cases, cases: dict[str, Case]) -> Iterator[Note]:
    """What is done as VPL does it, though the teacher may not have meant it."""

    def lines(strays: list[Stray]) -> Text:
        return joined("; ", *(f"{each.number}: {decoded(each.text[:60])}" for each in strays[:5]))

    file = root.shown(VPL_CASES)
    if read.unknown:
        yield note(
            "vpl-unknown-keys",
            "{file} has lines with no effect, as in VPL, since their keys are unknown: {lines}",
            file=file,
            lines=lines(read.unknown),
        )
    if read.swallowed:
        yield note(
            "vpl-swallowed-keys",
            "{file} has lines that are part of the input or the output above them, as in VPL; move"
            " each to just below its `case=`: {lines}",
            file=file,
            lines=lines(read.swallowed),
        )
    with_none = (title for title, case in cases.items() if not case.outputs)
    if titles := [each for each in with_none if "expectedexitcode" not in cases[each].settings]:
        yield note(
            "vpl-no-output",
            "{file} has cases with no output, which everyone fails, as in VPL: {titles}",
            file=file,
            titles=", ".join(titles),
        )
