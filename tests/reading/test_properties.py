from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.reading.bulk import in_bulk
from pipeline.reading.tokens import one_by_one
from tests.support.command import LOTERIA
from tests.support.solving import attempt

PROBLEMS = st.sampled_from(["loteria", "terraformacao", "figurinhas"])
SAMPLES = {
    "loteria": LOTERIA,
    "terraformacao": b"3\n5\n1 3 5 2 2\n",
    "figurinhas": b"3 10 -20 30\n2 1 2\n0\n",
}
NOISE = [
    *(bytes([each]) for each in b' \n\r\t,;"-+.0179x#:\x1a\xa0'),
    *(each.encode() for each in ("\r\n", "\xa0", "\u200b", "\u2212", "Título\n", "9" * 20, "")),
]


@st.composite
def damaged_samples(draw):
    problem = draw(PROBLEMS)
    data = bytearray(
        SAMPLES[problem].replace(b" ", draw(st.sampled_from([b" ", b" ", b",", b";"])))
    )
    for _ in range(draw(st.integers(0, 3))):
        at = draw(st.integers(0, len(data)))
        data[at : at + draw(st.integers(0, 2))] = draw(st.sampled_from(NOISE))
    if draw(st.integers(0, 5)) == 0:
        return problem, data.decode(errors="replace").encode("utf-16")
    return problem, bytes(data)


def summary(result):
    answer, diagnostics = result
    return answer, [(d.code, d.line, d.column, d.message) for d in diagnostics]


@settings(max_examples=400)
@given(PROBLEMS, st.binary() | st.lists(st.sampled_from(NOISE), max_size=40).map(b"".join))
def test_any_bytes_give_an_answer_or_a_diagnostic(problem, data):
    answer, diagnostics = attempt(problem, data)
    assert (answer is None) == any(each.severity == "error" for each in diagnostics)


@settings(max_examples=700)
@given(damaged_samples(), st.integers(1, 40))
def test_block_boundaries_change_nothing(sample, block_size):
    assert summary(attempt(*sample, block_size)) == summary(attempt(*sample))


@settings(max_examples=300)
@given(damaged_samples(), st.integers(1024, 1300))
def test_the_fast_path_agrees_with_the_diagnosing_one(sample, block_size):
    """Padding makes the same tokens large enough to be read in bulk."""
    problem, data = sample
    if not data.startswith(b"\xff\xfe") and b"\x1a" not in data:
        padded = data.replace(b"\r\n", b"\n").replace(b"\n", b" " * 600 + b"\n")
        assert summary(attempt(problem, padded, block_size)) == summary(attempt(problem, data))


@settings(max_examples=400)
@given(st.lists(st.text("0123456789", min_size=1, max_size=9) | st.sampled_from(" \n\t")))
def test_both_tokenizers_give_the_same_tokens(parts):
    text = "".join(parts).encode()
    bulk, plain = in_bulk(text), one_by_one(text)
    if any(len(word) > 18 for word in text.split()):
        assert bulk is None
    else:
        assert (bulk.values.tolist(), bulk.ends) == (plain.values, plain.ends)
