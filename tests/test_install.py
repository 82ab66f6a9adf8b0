import re
import subprocess
import sys
import zipfile

from tests.support.command import LOTERIA, ROOT, environment, write_tree
from tests.support.grading import TWO_TESTS, zipped


def test_the_wheel_holds_every_file_and_works_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall("site")
    sources = {p.relative_to(ROOT) for p in (ROOT / "pipeline").rglob("*.*") if p.suffix != ".pyc"}
    assert sources
    assert [
        name
        for name in sources
        if "__pycache__" not in name.parts and not (tmp_path / "site" / name).exists()
    ] == []

    write_tree(tmp_path, {"inbox/loteria.in": LOTERIA, "inbox/loteria_keys.zip": zipped(TWO_TESTS)})
    script = "import pipeline.cli; assert '/site/' in pipeline.__file__; pipeline.cli.main()"
    variables = environment(settle=0) | {"PYTHONPATH": str(tmp_path / "site")}
    subprocess.run([sys.executable, "-c", script, "run"], env=variables, check=True)
    assert (tmp_path / "outbox/loteria_keys/report.html").exists()


def test_no_pattern_has_a_possessive_group_on_which_debian_12s_python_never_ends():
    sources = [each for each in (ROOT / "pipeline").rglob("*") if each.suffix in (".py", ".toml")]
    assert sources
    assert [each for each in sources if re.search(r"\)[*+?]\+", each.read_text())] == []
