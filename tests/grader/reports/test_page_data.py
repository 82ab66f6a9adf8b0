"""The data of the teacher's page, on plain values."""

from pipeline.compare.verdicts import FailureKind
from pipeline.grader.judging.run_results import outcome
from pipeline.grader.reports.page.data import page_data
from pipeline.messages.notes import note
from pipeline.messages.translator import Translator
from tests.support.results import results_of


def test_programs_that_fail_alike_with_no_output_keep_their_own_hints():
    said = note("exit-status", "it exited with status 1")
    tests = [outcome("1", "RE", said, failure_kind=FailureKind.EXIT_STATUS)]
    work = {each: ("RE", {"language": each, "tests": tests}) for each in ("c", "python")}
    data = page_data(results_of(work), Translator("en"), workers=1)
    cells = (each["submissions"][0]["cells"][0] for each in data["students"])
    hints = [data["blocks"][data["explanations"][cell[1]][-1]].text for cell in cells]
    assert hints == [
        "`int main` must end with `return 0;`",
        "let the program run to its end, or leave with `sys.exit(0)`",
    ]
