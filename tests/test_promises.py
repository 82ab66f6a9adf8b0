"""What later releases must keep. Add to these pins freely; never take from them."""

import inspect
import json
import shutil
from operator import attrgetter

import pipeline as api
from pipeline.cli.commands import pipeline as commands
from tests.support.command import FIXTURES, LOTERIA_ANSWER, pipeline

STORED = FIXTURES / "format-1"
DAEMON = "--inbox --outbox --workers --settle --poll --run-programs --cluster"
OPTIONS = {
    "watch": DAEMON,
    "run": DAEMON,
    "service": f"--user {DAEMON}",
    "solve": "-p --problem paths -o --out --force --workers",
    "check": "-p --problem --strict paths --workers",
    "generate": "problem -o --out --seed --force",
    "grade": "submissions --tests --class -p --problem -o --out --compare --case-sensitive"
    " --space-change-sensitive --float-tolerance --float-absolute-tolerance"
    " --float-relative-tolerance --time-limit --memory-limit --workers --lang --worksheet"
    " --gradebook --column --no-sandbox --cluster --overwrite-grades --max-grade --late"
    " --grace --adjust"
    " --dropped --deadline --since --inbox --outbox --probe --similarity --similarity-with",
    "problems": "name --verify",
    "new": "name --language --kind",
    "review": "folder --port --no-browser --as --tests --lang",
    "status": "--check --json --prometheus --inbox --outbox",
    "doctor": "--inbox --outbox",
}
PARAMETERS = {
    "solve": "problem input",
    "check": "problem input strict",
    "grade": "submissions tests class_ problem out worksheet compare time_limit memory_limit"
    " workers lang sandbox cluster overwrite_grades max_grade late adjust dropped deadline"
    " probe similarity since gradebook column grace similarity_with",
    "Rule": "ge gt le lt distinct",
    "Sample": "input output",
    "ClosedBy": "terminator",
    "Counted": "at_most",
    "Reader.values": "names same_line",
    "Reader.row": "name count same_line",
    "Reader.rows": "name count width",
    "Reader.line": "name same_line keep_blank",
    "Reader.lines": "name count keep_blank",
    "Case.read": "reader",
    "Problem.solve": "case",
    "Problem.generate": "random",
    "Problem.check": "case answer",
    "Problem.answer_size": "case",
    "Answer.integers": "count",
    **dict.fromkeys(["OneCase", "UntilEnd", "Answer.word", "Answer.integer"], ""),
    **dict.fromkeys(["Answer.decimal", "Answer.line", "Answer.peek"], ""),
}
OTHER_NAMES = "Diagnostic IntArray PipelineError ProblemError Record Rejected Results UsageError"


def holds(current, stored):
    """Whether all that was stored is still there; fields may have been added."""
    if isinstance(stored, dict):
        return all(holds(current[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(current) == len(stored) and all(map(holds, current, stored))
    return current == stored


def test_the_commands_options():
    found = {
        name: " ".join(option for each in command.params for option in each.opts)
        for name, command in commands.commands.items()
    }
    assert found == OPTIONS


def test_the_python_api():
    assert set(api.__all__) == {name.split(".")[0] for name in [*PARAMETERS, *OTHER_NAMES.split()]}
    assert all(hasattr(api, name) for name in api.__all__)
    for name, parameters in PARAMETERS.items():
        found = inspect.signature(attrgetter(name)(api)).parameters
        assert " ".join(each for each in found if each != "self") == parameters


def test_stored_records_and_results_open_whole():
    records = list(STORED.glob("outbox/*.json"))
    assert {json.loads(p.read_text())["status"] for p in records} == {
        "solved",
        "rejected",
        "graded",
    }
    for model, path in [
        (api.Results, STORED / "results.json"),
        *((api.Record, p) for p in records),
    ]:
        opened = model.model_validate_json(path.read_bytes())
        assert holds(opened.model_dump(mode="json"), json.loads(path.read_text()))


def test_a_stored_outbox_is_carried_on(site):
    """One job was only claimed, and another was half published."""
    shutil.copytree(STORED / "outbox", site.outbox)
    shutil.copy(STORED / "pipeline.toml", site.root)
    assert json.loads(pipeline("status", "--json").stdout)["in_progress"] == 1
    site.drop("loteria_done.out", LOTERIA_ANSWER)
    assert pipeline("run", settle=0).stdout.startswith("3 files: 2 solved, 1 graded")
    assert site.answer("loteria_claimed") == site.answer("loteria_planned") == LOTERIA_ANSWER
    assert site.record("loteria_done.out")["verdict"] == "AC"
    assert len({job["id"] for job in site.jobs()}) == len(site.jobs()) == 6
