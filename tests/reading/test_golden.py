"""The wording of the diagnostics. After a deliberate change, run with UPDATE_GOLDEN=1."""

import os
import shutil

from tests.support.command import FIXTURES, pipeline, write_tree

MORE = {
    "loteria_missing_draw.in": "3 2 5\n1 2\n3 4\n0 0 0\n",
    "loteria_extra_draw.in": "1 2 5\n1 2\n3 4\n0 0 0\n",
    "loteria_several.in": "3 2 5\n1 1\n2 9\n1.5 2\n0 0 0\n",
    "loteria_tenta.in": "0\n",
    "loteria_pdf.in": "%PDF-1.4",
    "notes.in": "3\n5\n1 3 5 2 2\n",
    "tenta_title.in": "Entrada: 3 10 20 30\n0\n",
    "tenta_wrapped.in": "3 1 2\n3\n0\n",
    "tenta_untidy.in": "\ufeff2\t01  2 \r\n\r\n0",
}


def test_the_messages_are_as_pinned(tmp_path):
    shutil.copytree(FIXTURES / "inputs/rejected", tmp_path / "in")
    write_tree(tmp_path / "in", MORE)
    said = pipeline("check", "--strict", "in", status=1).stderr
    golden = FIXTURES / "diagnostics.txt"
    if os.environ.get("UPDATE_GOLDEN"):
        golden.write_text(said)
    assert said == golden.read_text()
