"""Inputs that are made from tests keep what all the tests have in common, and vary the rest."""

import re
from itertools import islice, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.grader.insights.probing.shapes import inputs_like
from pipeline.grader.insights.probing.shapes.inferring import Clues


def made(*tests, **clues):
    return sorted(set(islice(inputs_like(tests, Clues(**clues)), 400)))


def numbers(text):
    return [int(each) for each in text.split()]


def rows(text):
    return [numbers(each) for each in text.splitlines()]


def test_the_same_tests_give_the_same_inputs():
    assert made("3 9", "7 1", "4 4") == made("3 9", "7 1", "4 4")


def test_inputs_end_their_last_line_if_any_test_does():
    assert made("1", "3\n") == ["1\n", "2\n", "3\n"] and made("1", "3") == ["1", "2", "3"]


def test_each_number_keeps_its_own_range_and_reaches_its_edges():
    days, months = zip(*map(numbers, made("5 12", "31 1", "17 6")), strict=True)
    assert (min(days), max(days), min(months), max(months)) == (5, 31, 1, 12)


def test_numbers_whose_order_does_not_matter_share_a_range_and_tie():
    inputs = list(map(numbers, made("6 1 2", "10 6 2", "10 -1 -8", is_symmetric=True)))
    assert all(len(each) == 3 and min(each) >= -8 and max(each) <= 10 for each in inputs)
    assert any(max(each) < 0 for each in inputs) and any(a < b < c for a, b, c in inputs)
    assert any(a == b > c for a, b, c in inputs) and any(a == b == c for a, b, c in inputs)


def test_an_order_that_every_test_has_is_kept():
    assert all(a < b for a, b in map(numbers, made("1 5", "7 20", "3 4")))
    lists = [rows(each)[1] for each in made("5\n1 3 7 9 12", "3\n2 4 40", "4\n-3 0 8 50")]
    assert len(lists) > 100 and all(a < b for each in lists for a, b in pairwise(each))


@pytest.mark.parametrize(
    ("tests", "may_tie"),
    [
        (["3\n5 1 9", "4\n2 8 3 7"], True),
        (["5\n5 1 9 4 2", "6\n2 8 3 7 1 6", "4\n9 3 5 1"], False),
        (["5\n5 1 9 4 2", "6\n2 8 3 7 1 6", "4\n9 3 5 9"], True),
    ],
)
def test_many_values_that_all_differ_stay_distinct(tests, may_tie):
    lists = [rows(each)[1] for each in made(*tests)]
    assert any(len(set(each)) < len(each) for each in lists) is may_tie


def is_matrix(text):
    (height, width), *lines = rows(text)
    return [len(each) for each in lines] == [width] * height


def is_graph(text):
    (nodes, count), *edges = rows(text)
    return len(edges) == count and all(1 <= a <= nodes >= b >= 1 and a != b for a, b in edges)


def has_counted_cases(text):
    (count,), *lines = rows(text)
    cases = list(zip(lines[::2], lines[1::2], strict=True))
    return len(cases) == count and all([len(values)] == length for length, values in cases)


def has_cases_until_zero(text):
    lines = rows(text)
    while lines[0] != [0]:
        (count,), *lines = lines
        if any(len(each) != 2 for each in lines[:count]):
            return False
        lines = lines[count:]
    return lines == [[0]]


def is_grid(text):
    size, *lines = text.splitlines()
    height, width = numbers(size)
    return len(lines) == height and all(re.fullmatch(f"[.#]{{{width}}}", each) for each in lines)


def matches(pattern):
    return re.compile(pattern).fullmatch


SHAPES = {
    "a count and a list": (
        ["3 1 2 3", "2 6 4", "5 5 4 3 4 1"],
        lambda text: numbers(text)[0] == len(numbers(text)) - 1,
    ),
    "a count and pairs": (
        ["2 1 50 3 70", "3 2 90 1 60 4 55", "1 4 80"],
        matches(r"1( [1-4] [5-9]\d)|2( [1-4] [5-9]\d){2}|3( [1-4] [5-9]\d){3}"),
    ),
    "one test": (["5\n3 1 4 1 5"], matches(r"5\n[1-5]( [1-5]){4}")),
    "a matrix": (["2 3\n1 2 3\n4 9 6", "3 2\n9 -1\n0 4\n7 7", "1 1\n5"], is_matrix),
    "a graph": (
        ["4 3\n1 2\n2 3\n4 1", "6 5\n1 6\n5 2\n3 4\n2 1\n6 3", "3 2\n1 3\n3 2"],
        is_graph,
    ),
    "counted cases": (
        ["2\n3\n1 2 3\n1\n9", "1\n2\n5 4", "3\n1\n7\n2\n8 8\n4\n1 5 2 6"],
        has_counted_cases,
    ),
    "cases until 0": (["2\n1 2\n3 4\n1\n5 1\n0", "3\n1 1\n2 9\n4 2\n0"], has_cases_until_zero),
    "numbers until 0": (["4\n-2\n7\n0", "5\n0", "1\n9\n3\n8\n0"], matches(r"(-?[1-9]\n)+0")),
    "numbers to the end": (["10 20 30", "15 4", "99 1 2 3 4"], matches(r"\d\d?( \d\d?){1,4}")),
    "with commas": (["10,20,30", "15,4", "99,1,2,3,4"], matches(r"\d\d?(,\d\d?){1,4}")),
    "with tabs": (["10\t20", "35\t4"], matches(r"\d+\t\d+")),
    "even numbers": (["2 40", "8 6", "14 100", "30 22", "98 8"], matches(r"\d*[02468] \d*[02468]")),
    "decimals": (["1.50 2", "-3.25 7.5", "10.01 3"], matches(r"-?\d+\.\d\d \d(\.[1-9])?")),
    "times": (["08:05", "23:59", "00:30"], matches(r"([01]\d|2[0-3]):[0-5]\d")),
    "a sum": (["8 + 1", "9 - 3 + 2 - 5", "102 + 45 - 123"], matches(r"\d+( [-+] \d+)+")),
    "a grid": (["2 3\n.#.\n##.", "3 4\n....\n#..#\n.##."], is_grid),
    "names and grades": (
        ["2\nAna 7.5\nBruno 10.0", "3\nCarla 0.0\nDavi 6.5\nEva 9.0"],
        matches(r"2(\n[a-zA-Z]{3,5} \d+\.[05]){2}|3(\n[a-zA-Z]{3,5} \d+\.[05]){3}"),
    ),
    "text": (["ola adeus", "abccba", "Hello world!"], matches(r"(?=.{3,12}$)\w+!?( \w+!?)?")),
    "quoted messages": (
        ['"ola"', '"bom dia" "turma"', '"diz \\"sim\\" hoje"'],
        matches(r'"([^"\\]|\\")+"( "[^"]+")?'),
    ),
    "few letters": (["ACGT", "GGCATTA", "TTAC"], matches("[ACGT]{4,7}")),
    "long numbers of one length": (
        ["1 0", "98765432109876543210 12345678901234567890"],
        lambda text: len(set(map(len, text.split()))) == 1 and text.replace(" ", "").isdigit(),
    ),
    "a menu": (["2\n5", "1\n3 4", "2\n47", "1\n10 2"], matches(r"2\n\d+|1\n\d+ \d")),
}


@pytest.mark.parametrize(("tests", "is_valid"), SHAPES.values(), ids=SHAPES)
def test_every_input_has_the_tests_shape(tests, is_valid):
    inputs = made(*tests)
    assert [each for each in inputs if not is_valid(each)] == []
    assert len(inputs) > 40


def test_words_come_mirrored_and_nearly_so():
    words = [each.strip() for each in made("adeus", "abccba", "python")]
    flaws = [sum(a != b for a, b in zip(e, e[::-1], strict=True)) for e in words if len(e) == 6]
    assert flaws.count(0) > 3 and flaws.count(2) > 3


def test_words_that_the_reference_names_are_never_changed():
    tests = ["celsius 10", "kelvin 300", "fahrenheit -4"]
    units = {each.split()[0] for each in made(*tests, keywords={"celsius", "kelvin"})}
    assert units == {"celsius", "kelvin", "fahrenheit"}
    assert len({each.split()[0] for each in made(*tests)}) > 3


@pytest.mark.parametrize(
    "tests",
    [
        ["3\nI 5\nR\nI 2\n", "2\nI 1\nR\n"],  # commands, each with its own arguments
        ["2\n7 8 9\n", "3\n1 5 2 6\n"],  # one more than is counted
    ],
)
def test_no_length_is_guessed(tests):
    def outline(text):
        return text.split()[0], [len(line.split()) for line in text.splitlines()]

    assert all(outline(each) in map(outline, tests) for each in made(*tests))


def test_a_test_that_could_be_read_in_countless_ways_is_given_up_on():
    assert made(" ".join(str(2 + at % 3) for at in range(90))) == []


def test_no_test_gives_no_input():
    assert made() == []


@settings(max_examples=60)
@given(st.lists(st.text('0123 \n\t-.,:"(aZé٣', max_size=14), max_size=4), st.booleans())
def test_any_tests_give_inputs_with_no_new_sign(tests, is_symmetric):
    inputs = islice(inputs_like(tests, Clues(is_symmetric=is_symmetric)), 5)
    signs = set(re.findall(r"[^\w\s]", "".join(inputs)))
    assert signs <= set("".join(tests))
