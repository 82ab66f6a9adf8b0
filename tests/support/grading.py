import io
import json
import zipfile

from tests.support.command import BASELINES, LOTERIA, LOTERIA_ANSWER

RIGHT_C = (BASELINES / "loteria.c").read_text()
IGNORES_UNDRAWN_C = RIGHT_C.replace("if (seen[i] < least)", "if (seen[i] && seen[i] < least)")
TWO_TESTS = {
    "1.in": LOTERIA,
    "1.out": LOTERIA_ANSWER,
    "2.in": "1 1 3\n2\n0 0 0\n",
    "2.out": "1 3\n",
}


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def verdicts(results):
    return {each.name: each.verdict for each in results.submissions}


def results_in(folder):
    return json.loads((folder / "results.json").read_text())
