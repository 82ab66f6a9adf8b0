from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.compare.assessing import compare
from pipeline.compare.options import Comparison
from pipeline.reading.source import Source

ANSWER = b"1 2\n\n3 4\n"


def evaluation(expected, got, *how, block_size=4096, **options):
    sources = (Source(each, block_size) for each in (expected, got))
    mismatch = compare(*sources, Comparison(*how, **options), blank_between_cases=True)
    return f"{mismatch.verdict} {mismatch.note}" if mismatch else "AC"


@pytest.mark.parametrize(
    ("mode", "got", "said"),
    [
        ("lines", b"\xef\xbb\xbf1 2 \t\r\n \r\n3 4\r\n\r\n", "AC"),
        ("lines", "1 2\n\n3 4".encode("utf-16"), "AC"),
        ("lines", b"1 2\n3 4\n", "PE line 2: a blank line is missing between cases"),
        ("lines", b"1 2\n\n\n3 4\n", "PE line 3: there is a blank line too many"),
        ("lines", b"\n1 2\n\n3 4\n", "PE line 1: there is a blank line too many"),
        ("lines", b"1  2\n\n3 4\n", "PE line 1: the spaces or tabs between two tokens differ"),
        ("lines", b"1 2\n\n 3 4\n", "PE line 3: the spaces at the start of the line differ"),
        ("lines", b"1\n2\n\n3 4\n", "PE line 1: the line breaks where it should go on"),
        ("lines", b"1 2 3 4\n", "PE line 1: a line break is missing"),
        ("lines", b"1 2\n3 45\n", "WA line 2, token 2: expected '4', got '45'"),
        ("lines", b"12\n\n3 4\n", "WA line 1, token 1: expected '1', got '12'"),
        ("lines", b"1 2\n", "WA line 3, token 1: expected '3', but the output ends"),
        (
            "lines",
            ANSWER + b"\x1b",
            "WA line 4, token 1: expected the end of the output, got '\\x1b'",
        ),
        ("lines", b" \n", "WA the output is empty; expected '1' on line 1"),
        ("exact", ANSWER, "AC"),
        ("exact", ANSWER[:-1], "PE line 3: the last line has no line end"),
        (
            "exact",
            ANSWER + b"\n",
            "PE line 4: there is a line end or a blank line too many at the end",
        ),
        ("exact", ANSWER.replace(b"\n", b"\r\n"), "PE line 1: the line ends differ (CRLF and LF)"),
        (
            "exact",
            ANSWER.replace(b"2", b"2 "),
            "PE line 1: the spaces at the end of the line differ",
        ),
        ("tokens", b"\v1\f2 3\r4", "AC"),
        ("tokens", b"01 2 3 4", "WA line 1, token 1: expected '1', got '01'"),
    ],
)
@pytest.mark.parametrize("block_size", [1, 4096])
def test_the_first_difference_is_put_in_words(mode, got, said, block_size):
    assert evaluation(ANSWER, got, mode, block_size=block_size) == said


@pytest.mark.parametrize(
    ("expected", "got", "options", "verdict"),
    [
        (b"Sim", b"SIM", {}, "AC"),
        (b"Sim", b"SIM", {"case_sensitive": True}, "WA"),
        (b"a b\n", b"A b\n", {"space_change_sensitive": True}, "AC"),
        (b"a b\n", b"a  b\n", {"space_change_sensitive": True}, "PE"),
        (b"1.0", b"1", {}, "WA"),
        (b"100", b"1.004e2", {"absolute_tolerance": 0.5}, "AC"),
        (b"100", b"101", {"absolute_tolerance": 0.5}, "WA"),
        (b"100", b"101", {"relative_tolerance": 0.02}, "AC"),
        (b"100", b"nan", {"relative_tolerance": 9}, "WA"),
        (b"100", b"1e000000002", {"absolute_tolerance": 0}, "AC"),
        (b"1e+000002", b"100", {"absolute_tolerance": 0}, "AC"),
        (b"0", b"1e-99999", {"absolute_tolerance": 1e-6}, "AC"),
        (b"1", b"1e99999", {"relative_tolerance": 9}, "WA"),
        (b"1e99999", b"10.1E99998", {"relative_tolerance": 0.02}, "AC"),
        (b"1e99999", b"2e99999", {"relative_tolerance": 0.02}, "WA"),
        (b"1e" + b"9" * 40, b"2e" + b"9" * 40, {"relative_tolerance": 0.02}, "WA"),
    ],
)
def test_the_options_of_the_icpc_validator(expected, got, options, verdict):
    assert evaluation(expected, got, "tokens", **options)[:2] == verdict


@pytest.mark.parametrize("block_size", [1, 2, 99])
@pytest.mark.parametrize(
    ("got", "verdict"),
    [(b" a \t b \r\n  c\n\n", "AC"), (b"a\nb c", "PE"), (b"a b\n\nc", "PE"), (b"A b\nc", "WA")],
)
def test_cms_keeps_the_lines_and_ignores_the_spaces(got, verdict, block_size):
    assert evaluation(b"a b\nc\n", got, "spaced", block_size=block_size)[:2] == verdict


OUTPUTS = st.lists(st.sampled_from([b"1", b"a", b"A", b" ", b"\t", b"\n", b"\r\n"]), max_size=8)


@settings(max_examples=600)
@given(OUTPUTS, OUTPUTS, OUTPUTS, st.sampled_from(["lines", "exact", "tokens"]), st.integers(1, 9))
def test_streaming_agrees_with_the_plain_definitions(start, left, right, mode, block_size):
    expected, got = b"".join(start + left), b"".join(start + right)
    form = {
        "lines": lambda data: [line.rstrip() for line in data.rstrip().splitlines()],
        "exact": bytes,
        "tokens": lambda data: data.lower().split(),
    }[mode]
    verdict = (
        "AC" if form(expected) == form(got) else "PE" if expected.split() == got.split() else "WA"
    )
    assert evaluation(expected, got, mode, block_size=block_size) == evaluation(expected, got, mode)
    assert evaluation(expected, got, mode)[:2] == verdict


def test_a_giant_token_is_compared_in_pieces():
    token = b"7" * (3 << 20)
    assert evaluation(b"1 " + token, b"1\n\n\n" + token, "tokens") == "AC"
    assert evaluation(token, token[: 1 << 20] + b" " + token[1 << 20 :], "tokens")[:2] == "WA"
    assert evaluation(token, b"8" + token[1:], "tokens")[:2] == "WA"


@pytest.mark.parametrize("block_size", [1, 2, 3, 5, 4096])
@pytest.mark.parametrize("mode", ["lines", "tokens", "spaced", "relaxed", "quoted", "words"])
def test_composed_and_decomposed_accents_are_equal(mode, block_size):
    forms = [normalize(form, f"1 2 é ação {'ệ한' * 40}").encode() for form in ("NFC", "NFD")]
    assert evaluation(*forms, mode, block_size=block_size) == "AC"
    assert evaluation(*reversed(forms), mode, block_size=block_size) == "AC"


def test_a_pattern_finds_either_form_of_an_accent():
    assert evaluation("n\u00e3o".encode(), "na\u0303o".encode(), "pattern") == "AC"
    assert evaluation("na\u0303o".encode(), "n\u00e3o".encode(), "pattern") == "AC"


@pytest.mark.parametrize(
    ("mode", "got"),
    [("exact", b"e\xcc\x81"), ("lines", b"e\xcc\x80"), ("tokens", b"e"), ("tokens", b"\xe9")],
)
def test_another_accent_differs_and_exact_wants_the_same_form(mode, got):
    assert evaluation(b"\xc3\xa9", got, mode, block_size=1).startswith("WA")
