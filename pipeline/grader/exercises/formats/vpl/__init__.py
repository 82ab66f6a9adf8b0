"""Loads Moodle VPL's tests: one file has every case, how to compare it, and what failing costs."""

import re
from collections.abc import Iterator

from pipeline.archives.tree import Tree
from pipeline.compare.vpl import terminal
from pipeline.grader.checking.setups import Setup
from pipeline.grader.exercises.config import NO_CONFIG
from pipeline.grader.exercises.contents import DATA, VPL_CASES, program_role
from pipeline.grader.exercises.formats.root import PackageRoot
from pipeline.grader.exercises.formats.vpl.cases import CasesFile, VplCase, number_in
from pipeline.grader.exercises.formats.vpl.outputs import accepted_by
from pipeline.grader.exercises.formats.vpl.reductions import maximum_of, reduction_of
from pipeline.grader.exercises.formats.vpl.remarks import remarks
from pipeline.grader.exercises.groups import Combination, TestGroup, Worth
from pipeline.grader.exercises.limits import LanguageLimits, PackageLimits
from pipeline.grader.exercises.package import Package
from pipeline.grader.exercises.test_cases import TestCase
from pipeline.grader.programs.sources import may_be_source
from pipeline.grader.sandbox.calls import Call
from pipeline.grader.sandbox.languages import Language
from pipeline.messages.display import printable, shortened
from pipeline.messages.notes import note
from pipeline.messages.text import Text
from pipeline.reading.encoding import decoded
from pipeline.reading.roles import Role, pair_id_of, role_of

SCRIPTS = ("vpl_evaluate.sh", "vpl_run.sh")
_UNSUPPORTED = {"programtorun": "program to run", "variation": "variation"}
_OF_ANOTHER_EVALUATOR = ("timelimit", "multilineend", "programargs")
_ARGUMENT = re.compile(r"""'([^']*)'?|"([^"]*)"?|([^ ]+)""")
_NO_DATA = re.compile(r"(?i)(.*/)?(vpl_.*|readme.*|.*\.(pdf|md|docx?|odt|zip|cases|toml))")


def detects(tree: Tree) -> bool:
    return VPL_CASES in tree.files


def load(root: PackageRoot) -> Package:
    parsed = CasesFile(root.text(VPL_CASES).encode())
    _refuse_other_rules(root, parsed)
    cases = dict(_titled(parsed.cases))
    test_cases = [_test_case(root, title, case) for title, case in cases.items()]
    maximum = maximum_of(root, parsed.cases)
    inferences = [maximum.guess] if maximum.guess else []
    worths = (
        Worth(test_case.name, reduction_of(case, maximum.grade, len(cases)))
        for test_case, case in zip(test_cases, parsed.cases, strict=True)
    )
    others = root.tree.without({DATA, VPL_CASES})
    languages = root.context.languages
    data = data_among(others, languages)
    answers = {name for name in data.files if role_of(name) is Role.ANSWER}
    sources = [n for n in others.files if may_be_source(n, languages) and not program_role(n)]
    if withheld := [*sorted(answers), *sources]:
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
        test_cases,
        TestGroup("", tuple(worths), Combination.DEDUCTION, maximum.grade),
        NO_CONFIG,
        limits=PackageLimits(
            {"": LanguageLimits(output_bytes=terminal.LARGEST, ignores_exit_status=True)}
        ),
        included={"": data.without(answers)},
        # VPL shows a fail message in place of the case's input and outputs.
        hidden=frozenset(test_case.name for test_case in test_cases if test_case.setup.hint),
        unpaired=list(map(root.name_of, unused)),
        inferences=[*inferences, *remarks(root, parsed, cases)],
    )


def data_among(tree: Tree, languages: list[Language]) -> Tree:
    """Return the files that programs may be meant to read.

    A folder that holds sources is someone's work, so all of it is left out.
    """
    sources = [name for name in tree.files if may_be_source(name, languages)]
    rest = tree.without({name.partition("/")[0] for name in sources})
    return rest.where(lambda name: not _NO_DATA.fullmatch(name))


def _refuse_other_rules(root: PackageRoot, parsed: CasesFile) -> None:
    """Raise `UsageError` if the package has no case, or uses a feature that we do not support."""
    for script in (each for each in SCRIPTS if each in root.tree.files):
        if re.search(r"(?m)^\s*[^#\s]", root.text(script)):  # VPL exports them even if empty
            raise root.unsupported(script, Text("a script of your own"))
    for line in parsed.unknown:
        if line.key in _OF_ANOTHER_EVALUATOR:
            raise root.unsupported(VPL_CASES, decoded(line.text))
    for case in parsed.cases:
        for key, name in _UNSUPPORTED.items():
            if value := case.settings.get(key):
                raise root.unsupported(VPL_CASES, f"{name} = {decoded(value)}")
        if (status := case.settings.get("expectedexitcode", b"")).startswith(b"-"):
            raise root.unsupported(VPL_CASES, f"expected exit code = {decoded(status)}")
    if not parsed.cases:
        raise root.fault(VPL_CASES, Text("it has no `case=`, `input=` or `output=` line"))


def _titled(cases: list[VplCase]) -> Iterator[tuple[str, VplCase]]:
    """Yield each case with a unique title, which becomes the test's name."""
    titles: set[str] = set()
    for number, case in enumerate(cases, 1):
        title = printable(shortened(decoded(case.settings.get("case", b"")), 100)) or str(number)
        title = title.replace("/", "\N{DIVISION SLASH}")  # or it would be a test in a folder
        while title in titles:
            title = f"{title} ({number})"
        titles.add(title)
        yield title, case


def _test_case(root: PackageRoot, title: str, case: VplCase) -> TestCase:
    accepted = tuple(accepted_by(root, title, each) for each in case.outputs)
    words = _ARGUMENT.findall(decoded(case.settings.get("programarguments", b"")).replace("\0", ""))
    status = case.settings.get("expectedexitcode")
    setup = Setup(
        Call(tuple(map("".join, words)), is_on_terminal=True),
        accepted=accepted,
        passing_status=None if status is None else int(number_in(status)),
        hint=decoded(case.settings.get("failmessage", b"")),
    )
    answer = b""
    if accepted:
        is_pattern = accepted[0].comparison.mode == "pattern"
        text = case.outputs[0].strip() if is_pattern else accepted[0].text.rstrip(b"\n")
        answer = text + b"\n"
    return TestCase(
        name=root.test_name(title),
        id=pair_id_of(f"{root.name_of(title)}.in"),
        file=f"{root.name_of(VPL_CASES)}: {title}",
        input=root.context.scratch_file(case.input),
        answer=root.context.scratch_file(answer),
        setup=setup,
    )
