import pytest

from pipeline.grader.judging.scales import Scale

STEPS = Scale(steps=("Insuficiente", "Bom", "Ótimo"))


@pytest.mark.parametrize(
    ("scale", "score", "grade"),
    [
        (Scale(), 75, 75),
        (Scale(10), 200 / 3, 6.67),
        (STEPS, 24.9, 1),
        (STEPS, 25, 2),
        (STEPS, 100, 3),
    ],
)
def test_a_score_becomes_a_number_or_the_nearest_step(scale, score, grade):
    assert scale.grade_for(score) == grade


@pytest.mark.parametrize(
    ("scale", "written", "score"),
    [(Scale(10), "7,5", 75), (Scale(20), ".5", 2.5), (STEPS, "otimo", 100), (STEPS, "Bom", 50)],
)
def test_a_written_grade_becomes_a_score(scale, written, score):
    assert scale.score_for(written) == score


@pytest.mark.parametrize(
    ("scale", "written", "wanted"),
    [
        *((Scale(10), each, "a number from 0 to 10") for each in ("10,1", "-1", "nan", "1e0")),
        (STEPS, "2", "one of Insuficiente, Bom, Ótimo"),
    ],
)
def test_what_is_no_grade_is_refused_with_what_would_be(scale, written, wanted):
    with pytest.raises(ValueError, match=wanted):
        scale.score_for(written)
