import pytest

from pipeline.errors import PipelineError
from pipeline.grader.checking import conventions
from pipeline.grader.checking.setups import Setup
from pipeline.grader.sandbox.sandbox import Run
from pipeline.reading.source import Source

TEN = Setup(full_points=10)


def run(status, output="", errors="", **files):
    kept = {f"{name}.txt": text.encode() for name, text in files.items()}
    return Run(status, None, 0, 0, 0, 0, Source(output.encode()), errors, kept)


@pytest.mark.parametrize(
    ("setup", "score", "credit"),
    [
        (TEN, "2.5\n", 0.25),
        (TEN, "10", 1),
        (Setup(full_points=100 / 6), "16.6667", 1),
        (Setup(full_points=1, most_points=30), "30", 30),
        (Setup(), "50", None),
    ],
)
def test_a_score_up_to_the_maximum_is_credit(setup, score, credit):
    assert conventions.Icpc().check_result(run(42, score=score), setup).credit == credit


@pytest.mark.parametrize(
    ("convention", "ended", "said"),
    [
        (conventions.Icpc, run(42, score="10.1"), "gave 10.1 points, but .* at most 10$"),
        *((conventions.Icpc, run(42, score=s), "as a score") for s in ("-1", "nan", "inf", "")),
        (conventions.Icpc, run(42, score_multiplier="1.5"), "as a share of 1"),
        (conventions.Icpc, run(42, score="1", score_multiplier="1"), "wrote both"),
        (conventions.Testlib, run(7, errors="points 11"), "at most 10$"),
        (conventions.Testlib, run(7, errors="points -1"), "as a score"),
        (conventions.Testlib, run(7, errors="points nan"), "as a score"),
        (conventions.Testlib, run(150, errors="partially correct (150)"), "at most 100$"),
        (conventions.Testlib, run(1, errors="partially correct (-5)"), "as a score"),
        (conventions.Cms, run(0, "1.5"), "as a share of 1"),
        (conventions.Cms, run(0, "nan"), "as a score"),
    ],
)
def test_a_score_out_of_range_is_the_judges_error(convention, ended, said):
    with pytest.raises(PipelineError, match=said):
        convention().check_result(ended, TEN)
