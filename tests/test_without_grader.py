"""The drop folder stands alone."""

import shutil
import subprocess
import sys

from tests.support.command import LOTERIA, LOTERIA_ANSWER, ROOT, environment, write_tree


def test_a_copy_with_no_grader_solves_an_input_and_checks_its_answer(tmp_path, site):
    left_out = shutil.ignore_patterns("grader", "__pycache__")
    shutil.copytree(ROOT / "pipeline", tmp_path / "copy/pipeline", ignore=left_out)
    write_tree(tmp_path, {"problems/ex1/1.in": "1", "problems/ex1/1.out": "1"})
    write_tree(site.inbox, {"loteria_1.in": LOTERIA, "loteria_1.sol": LOTERIA_ANSWER})
    script = (
        "import importlib.util, pipeline.cli\n"
        "assert importlib.util.find_spec('pipeline.grader') is None\n"
        "pipeline.cli.main()"
    )
    variables = environment(settle=0) | {"PYTHONPATH": str(tmp_path / "copy")}
    for command in ("run", "status", "problems", "doctor"):
        subprocess.run([sys.executable, "-c", script, command], env=variables, check=True)
    assert site.answer("loteria_1") == LOTERIA_ANSWER
    assert site.record("loteria_1.sol")["verdict"] == "AC"
