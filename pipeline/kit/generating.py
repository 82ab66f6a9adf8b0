"""Makes inputs for a problem: its generated tests, and new mixes of their cases."""

from collections.abc import Iterator
from random import Random
from typing import Any

from pipeline.errors import ProblemError
from pipeline.kit.case import Case
from pipeline.kit.parser import Parser
from pipeline.kit.problem import OneCase, Problem, problem_error
from pipeline.kit.shrinking import cases_in
from pipeline.kit.writer import write
from pipeline.messages.text import Text, joined
from pipeline.reading.diagnostics import Rejected
from pipeline.reading.source import Source

_MOST_CASES = 4  # in one mix


def clean_form(problem: Problem[Any], source: Source) -> bytes:
    """Return a valid input rewritten as a judge would write it."""
    return write(problem, [parsed.fields for parsed in Parser(problem, source)])


def generate(problem: Problem[Any], seed: int) -> Iterator[tuple[str, bytes]]:
    """Yield a numbered name and a valid input for each sample and each generated test.

    A name that the generator gave as a `Text` can be translated.
    """
    for number, (name, text) in enumerate(_inputs(problem, seed), 1):
        try:
            clean = clean_form(problem, Source(text))
        except Rejected as rejected:
            said = Text("{problem}'s test {name} is invalid:", problem=problem.name, name=name)
            raise ProblemError(joined("\n", said, rejected.report(name))) from None
        word = name
        if not isinstance(name, Text):
            word = "".join(c if c.isalnum() else "-" for c in name)
        yield joined("-", f"{number:02}", word), clean


def mixes_of(problem: Problem[Any], inputs: list[bytes], random: Random) -> Iterator[bytes]:
    """Yield an endless series of new inputs, each made of random cases from `inputs`.

    They catch programs that carry state from one case to the next, and are not validated. Nothing
    is yielded if the problem has only one case per input.
    """
    if isinstance(problem.cases, OneCase):
        return
    sources = list(filter(None, (cases_in(problem, each) for each in inputs)))
    while sources:
        count = random.randint(2, _MOST_CASES)
        yield write(problem, [random.choice(random.choice(sources)) for _ in range(count)])


def _inputs(problem: Problem[Any], seed: int) -> Iterator[tuple[str, bytes]]:
    for sample in problem.samples:
        yield Text("sample"), sample.input.encode()
    try:
        for name, made in problem.generate(Random(seed)):
            cases = [made] if isinstance(made, Case) else made
            if isinstance(problem.cases, OneCase) and len(cases) != 1:
                raise ProblemError(
                    Text(
                        "{problem}'s test {name} must have one case",
                        problem=problem.name,
                        name=name,
                    )
                )
            yield str(name), write(problem, [dict(case) for case in cases])
    except (Exception, SystemExit) as cause:
        raise problem_error(problem.name, cause) from cause
