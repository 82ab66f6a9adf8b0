"""Loads tests that are in no package, by pairing input files with answer files by their names."""

import os
import re
from collections import defaultdict
from dataclasses import dataclass, field

from pipeline.archives.tree import Tree
from pipeline.grader.exercises.formats.extras import extras_in
from pipeline.grader.exercises.test_cases import Extras, PairedTests, TestCase
from pipeline.reading.roles import Role, may_be_test, pair_id_of, parse_test_path

_NUMBERED = re.compile(r"\d[^/]*\.[^/]+$")  # caso3.txt; but not notes.txt or BOCA's limits/py3
_NUMBERED_LAST = re.compile(r"\d\.\w+$")


@dataclass
class _TestFiles:
    """The files of one test: their names differ only in the role that they give."""

    by_role: dict[Role, list[str]] = field(default_factory=lambda: defaultdict(list))
    stem: str = ""  # the name that its extras share; empty if it has none
    extras: Extras = field(default_factory=Extras)

    @property
    def is_test_without_input(self) -> bool:
        """Whether its extras make a test. `1.args` alone does, and `javac.args` does not."""
        has_more = self.by_role[Role.ANSWER] or self.extras.files or self.extras.written
        return bool(self.stem and (has_more or self.stem[-1].isdigit()))

    def answers(self) -> list[str]:
        """Return the answer files, the likeliest first.

        Beside 1.sol or 1.ans, 1.out is more likely some program's output, so it comes last.
        """
        return sorted(self.by_role[Role.ANSWER], key=lambda file: file.endswith(".out"))

    def inputs(self, set_marks_inputs: bool) -> list[str]:
        """Return the files that may be its input.

        If other tests' inputs are named as such, a plain file needs an answer or a number.
        """
        if self.by_role[Role.INPUT]:
            return self.by_role[Role.INPUT]
        plain = self.by_role[Role.UNMARKED]
        if set_marks_inputs and not self.by_role[Role.ANSWER]:
            return list(filter(_NUMBERED.search, plain))
        return plain


def detects(tree: Tree) -> bool:
    """Return whether there are marked inputs, or unmarked ones, such as 1.txt, with answers."""
    ids: dict[Role, set[str]] = defaultdict(set)
    for marked in map(parse_test_path, tree.files):
        if marked.role is Role.INPUT:
            return True
        ids[marked.role].add(marked.pair_id)
    return bool(ids[Role.UNMARKED] & ids[Role.ANSWER])


def load(tree: Tree) -> PairedTests:
    """Pair the inputs with their answers.

    Where no name marks an input, plain files are taken for inputs that have no answers. A test
    with extras needs no input.
    """
    extras, rest = extras_in(tree)
    files = rest.files
    test_cases: list[TestCase] = []
    unpaired: list[str] = []
    groups: dict[str, _TestFiles] = defaultdict(_TestFiles)
    for file in files:
        marked = parse_test_path(file)
        if marked.role is not Role.UNMARKED or may_be_test(file):
            groups[marked.pair_id].by_role[marked.role].append(file)
        elif _NUMBERED_LAST.search(file):  # like a test, but with an unknown extension
            unpaired.append(file)

    for stem, own in extras.items():
        group = groups[pair_id_of(f"{stem}.in")]
        group.stem, group.extras = stem, own
    marks_inputs = any(group.by_role[Role.INPUT] for group in groups.values())
    for id, group in groups.items():
        inputs, answers = group.inputs(marks_inputs), group.answers()
        answer = files[answers[0]] if answers else None
        if inputs:
            file, *twins = inputs
            name = file if twins else parse_test_path(file).name or file
            test_cases.append(TestCase(name, id, file, files[file], answer, extras=group.extras))
            test_cases += [TestCase(twin, twin, twin, files[twin], None) for twin in twins]
            unpaired += answers[1:]
        elif group.is_test_without_input:
            stem = group.stem
            name = parse_test_path(f"{stem}.in").name or stem
            test_cases.append(TestCase(name, id, stem, os.devnull, answer, extras=group.extras))
            unpaired += answers[1:]
        else:
            plain = group.by_role[Role.UNMARKED]
            unpaired += [*answers, *(file for file in plain if "." in file.rpartition("/")[2])]
    return PairedTests(test_cases, unpaired)
