"""What a schema and its `read` can express, read and written back."""

from decimal import Decimal
from typing import Annotated, Literal

import pytest
from pydantic import Field, field_validator, model_validator

from pipeline import Case, Counted, OneCase, Problem, ProblemError, Rule, UntilEnd
from pipeline.kit.generating import clean_form
from pipeline.kit.shrinking import shrink
from pipeline.kit.solving import validate
from pipeline.reading.source import Source
from tests.support.solving import attempt, faults


def problem_of(schema, cases=None, **attributes):
    """Its answer is the case itself."""
    members = {"name": "x", "schema": schema, "cases": cases or OneCase(), **attributes}
    members["solve"] = lambda self, case: repr(list(case.model_dump().values()))
    return type("Echo", (Problem,), members)()


class TestCase(Case):
    a: int = Field(ge=1)
    b: int

    @field_validator("b")
    @classmethod
    def not_below_a(cls, b, info):
        assert b >= info.data["a"], "must not be below a"
        return b

    @model_validator(mode="after")
    def not_unlucky(self):
        if self.a + self.b == 13:
            raise ValueError("a + b must not be 13")
        return self


class Command(Case):
    verb: Literal["PUSH", "POP"]
    value: int | None = Field(None, le=9)

    @classmethod
    def read(cls, reader):
        if reader.values("verb") == "PUSH":
            reader.values("value", same_line=True)


class Script(Case):
    Q: int
    commands: list[Command]

    @classmethod
    def read(cls, reader):
        reader.values("Q")
        reader.rows("commands", "Q")


class Grid(Case):
    R: Annotated[int, Rule(ge=1, le=9)]
    cells: Annotated[list[list[int]], Rule(ge=0, le="R")]

    @classmethod
    def read(cls, reader):
        size = reader.values("R")
        reader.rows("cells", size, width=size + 1)


class Prices(Case):
    prices: list[tuple[Decimal, Annotated[float, Rule(gt=0)]]]

    @classmethod
    def read(cls, reader):
        reader.rows("prices")


class Letter(Case):
    age: int
    name: str
    body: list[str]

    @classmethod
    def read(cls, reader):
        reader.values("age")
        reader.line("name", same_line=True)
        reader.lines("body", 3, keep_blank=True)


class Words(Case):
    words: list[str]

    @classmethod
    def read(cls, reader):
        reader.row("words")


@pytest.mark.parametrize(
    ("problem", "text", "answer", "clean"),
    [
        (problem_of(TestCase, UntilEnd()), "1 2\n\n03 4", "[1, 2]\n[3, 4]\n", "1 2\n3 4\n"),
        (
            problem_of(TestCase, Counted(5), heading="Teste {}"),
            "1 1 2",
            "Teste 1\n[1, 2]\n",
            "1\n1 2\n",
        ),
        (
            problem_of(Script),
            "2\r\nPUSH  5\r\nPOP\r\n",
            "[2, [{'verb': 'PUSH', 'value': 5}, {'verb': 'POP', 'value': None}]]\n",
            "2\nPUSH 5\nPOP\n",
        ),
        (problem_of(Grid), "Mapa\n1\n0;1\n", "[1, [[0, 1]]]\n", "1\n0 1\n"),
        (
            problem_of(Prices),
            "2.50,1e2\n3,.5",
            "[[(Decimal('2.50'), 100.0), (Decimal('3'), 0.5)]]\n",
            "2.50 1e2\n3 .5\n",
        ),
        (
            problem_of(Letter),
            "7 Zé  da Silva \n# a, b; c\n\n  fim\n".encode("cp1252"),
            "[7, 'Zé  da Silva', ['# a, b; c', '', '  fim']]\n",
            "7 Zé  da Silva\n# a, b; c\n\n  fim\n",
        ),
        (problem_of(Words, UntilEnd()), "Título 1,5\n06", "[['Título', '1,5']]\n[['06']]\n", None),
    ],
)
@pytest.mark.parametrize("block_size", [1, 4096])
def test_a_layout_is_read_and_written_back(problem, text, answer, clean, block_size):
    assert attempt(problem, text, block_size)[0] == answer
    data = text if isinstance(text, bytes) else text.encode()
    assert clean_form(problem, Source(data)).decode() == (clean or text + "\n")


@pytest.mark.parametrize(
    ("problem", "text", "place", "said"),
    [
        (problem_of(TestCase), "0 5", (1, 1), "a is 0, but must be at least 1"),
        (problem_of(TestCase), "3\n2", (2, 1), "b is 2: must not be below a"),
        (problem_of(TestCase, UntilEnd()), "1 2\n6 7", (2, 1), "a + b must not be 13"),
        (problem_of(TestCase, UntilEnd()), "1 2\n6", (2, 1), "has 1 number, but must be a b"),
        (problem_of(TestCase, Counted(5)), "6\n1 2", (1, 1), "the number of cases must be 1 to 5"),
        (problem_of(TestCase, Counted(5)), "2\n1 2", (None, None), "ends after 1 of its 2 cases"),
        (problem_of(Script), "2\nPOP\nPUSH 10", (3, 6), "value of command 2 is 10, but must be at"),
        (problem_of(Script), "1\nPEEK", (2, 1), "verb of command 1 is 'PEEK'"),
        (problem_of(Script), "2\nPOP", (2, 1), "ends after 1 command, but Q is 2"),
        (problem_of(Script), "-1\n", (1, 1), "Q is -1, but must be at least 0"),
        (problem_of(Grid), "2\n0 1 2\n0 3 0", (3, 3), "is 3, but must be at most R = 2"),
        (problem_of(Prices), "1 2\n3 -0.5", (2, 3), "is -0.5, but must be greater than 0"),
        (problem_of(Prices), "1,5\n", (1, 1), "could be a decimal"),
        (problem_of(Prices), "1 nan\n", (1, 3), "'nan' is not a number"),
        (problem_of(Letter), "7 Ana\nx\n", (2, 1), "2 are missing"),
    ],
)
def test_a_fault_is_located(problem, text, place, said):
    _, (fault,) = attempt(problem, text)
    assert (fault.line, fault.column) == place
    assert said in fault.message


@pytest.mark.parametrize(
    ("problem", "text", "is_whole"),
    [
        (problem_of(TestCase), "1 2\n", True),
        (problem_of(TestCase), "1 2", False),
        (problem_of(TestCase, UntilEnd()), "1 2\n", False),
        (problem_of(Prices), "1 2\n", False),
    ],
)
def test_an_input_that_could_go_on_is_not_whole(problem, text, is_whole):
    assert validate(problem, Source(text.encode())).is_whole == is_whole


def test_a_bound_must_name_an_earlier_field():
    class Typo(Case):
        N: int
        x: Annotated[int, Rule(le="n")]

    with pytest.raises(ProblemError, match="names 'n', not an earlier field"):
        faults(problem_of(Typo), "1 2")


@pytest.mark.parametrize(
    ("problem", "text", "needle", "smallest"),
    [
        (problem_of(Script), "4\nPUSH 3\nPOP\nPUSH 7\nPOP\n", b"7", "1\nPUSH 7\n"),
        (problem_of(Words, UntilEnd()), "um dois\ntrês quatro cinco\n", b"q", "q\n"),
        (problem_of(Grid), "3\n0 1 2 3\n3 3 3 3\n1 1 1 1\n", b" 1", "1\n0 1\n"),
    ],
)
def test_any_layout_can_be_shrunk(problem, text, needle, smallest):
    assert shrink(problem, text.encode(), lambda each: needle in each, 60).decode() == smallest
