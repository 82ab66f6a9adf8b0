"""Loads a BOCA package: `input/X`, `output/X`, and scripts by language in `limits/`, `compare/`."""

import re

from pipeline.archives.tree import Tree
from pipeline.compare.options import Comparison
from pipeline.grader.checking.conventions import Boca
from pipeline.grader.exercises.compiling import printed_by
from pipeline.grader.exercises.formats.root import PackageRoot
from pipeline.grader.exercises.groups import TestGroup
from pipeline.grader.exercises.limits import LanguageLimits, PackageLimits
from pipeline.grader.exercises.package import CheckerSource, Package, contest_config
from pipeline.messages.notes import Note, note
from pipeline.messages.text import Text

_INFO = "description/problem.info"
_LANGUAGES = {"c": "c", "cc": "cpp", "cpp": "cpp", "java": "java", "py3": "python", "pas": "pascal"}
_ANY_EXIT_STATUS = ("c", "cpp")  # BOCA's own run scripts ignore the exit status of these
_PLAIN_LINE = re.compile(r"\s*(?:echo\s+([0-9.]+)|exit(?:\s+0)?)?\s*(?:#.*)?")
_LIMITS = re.compile(
    r"\s*([0-9]{1,4}(?:\.[0-9]+)?)\s+([0-9]{1,4})\s+([0-9]{1,6})\s+([0-9]{1,7})\s*"
)


def detects(tree: Tree) -> bool:
    if not {"input", "output"} <= tree.folders.keys():
        return _INFO in tree.files
    scripts = (f"{folder}/{code}" for folder in ("limits", "compare") for code in _LANGUAGES)
    return any(each in tree.files for each in (_INFO, *scripts))


def load(root: PackageRoot) -> Package:
    inputs, answers = (root.tree.inside(each).files for each in ("input", "output"))
    test_cases = [
        root.test_case(each, f"input/{each}", f"output/{each}")
        for each in inputs
        if each in answers
    ]
    if not test_cases:
        raise root.fault("", Text("no file in input/ has one of the same name in output/"))
    unpaired = [f"input/{each}" for each in inputs if each not in answers]
    unpaired += [f"output/{each}" for each in answers if each not in inputs]
    info = root.text(_INFO) if _INFO in root.tree.files else ""
    info_keys = dict(re.findall(r'(?m)^(\w+)="?(.*?)"?\s*$', info))
    limits = {
        _LANGUAGES[code]: _limits_in(root, file, _LANGUAGES[code])
        for code, file in _scripts(root, "limits").items()
    }
    return Package(
        test_cases,
        TestGroup.pass_fail(each.name for each in test_cases),
        contest_config(
            info_keys.get("fullname"), info_keys.get("basename"), languages=list(limits)
        ),
        limits=PackageLimits(limits),
        comparison=Comparison("exact"),
        checker=_compare_program(root),
        unpaired=list(map(root.name_of, unpaired)),
        inferences=_notes_on_scripts(root),
    )


def _scripts(root: PackageRoot, folder: str) -> dict[str, str]:
    """Return the scripts in a folder for the languages that we run, by BOCA's name for each."""
    return {code: file for code in _LANGUAGES if (file := f"{folder}/{code}") in root.tree.files}


def _limits_in(root: PackageRoot, file: str, language: str) -> LanguageLimits:
    """Return the limits that a script in `limits/` prints, running it only if it is not plain.

    Its seconds cover all the repetitions of a test, so one run gets its share of them.
    """
    lines = [_PLAIN_LINE.fullmatch(line) for line in root.text(file).splitlines()]
    if all(lines):
        printed = "\n".join(each[1] for each in lines if each and each[1])
    else:
        printed = printed_by(root.alone(file, "run"), root.shown(file), root.context)
    found = _LIMITS.fullmatch(printed)
    if not found or not all(map(float, found.groups())):
        raise root.fault(
            file, Text("it must print four numbers: seconds, repetitions, memory and output")
        )
    seconds, repetitions, memory_mb, output_kb = found.groups()
    return LanguageLimits(
        float(seconds) / int(repetitions),
        int(memory_mb),
        int(output_kb) << 10,
        ignores_exit_status=language in _ANY_EXIT_STATUS,
    )


def _compare_program(root: PackageRoot) -> CheckerSource | None:
    files = list(_scripts(root, "compare").values())
    if len({root.data(each) for each in files}) > 1:
        raise root.unsupported("compare/", Text("a different program for each language"))
    return CheckerSource(files[0], root.alone(files[0], "run"), Boca()) if files else None


def _notes_on_scripts(root: PackageRoot) -> list[Note]:
    """Return a note on any custom compile or run scripts, which we do not use.

    BOCA's stock scripts only build and run a program, through `safeexec`, and need no note. A
    script that mentions an interactor is refused.
    """
    texts = {
        file: root.text(file)
        for folder in ("compile", "run")
        for file in _scripts(root, folder).values()
    }
    for file, text in texts.items():
        if "interact" in text.lower():
            raise root.unsupported(file, "interactor")
    own = [file for file, text in texts.items() if "safeexec" not in text]
    unused = note(
        "scripts-not-used",
        "{folder} has scripts of its own that were not used, since programs are built and run as"
        " any other is: {files}",
        folder=root.shown(),
        files=", ".join(own),
    )
    return [unused] if own else []
