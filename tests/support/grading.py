import io
import json
import tarfile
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
OPERANDS = [(2, 3), (10, 4), (9, 1), (2, 2)]


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def tarred(files, links=(), compression="gz"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=f"w:{compression}") as archive:
        for name, content in files.items():
            data = content if isinstance(content, bytes) else content.encode()
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
        for name, target in links:
            member = tarfile.TarInfo(name)
            member.type, member.linkname = tarfile.SYMTYPE, target
            archive.addfile(member)
    return packed.getvalue()


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def verdicts(results):
    return {each.name: each.verdict for each in results.submissions}


def results_in(folder):
    return json.loads((folder / "results.json").read_text())


def c_program(body):
    return f"#include <stdio.h>\nint main(void) {{ {body} return 0; }}\n"


def python(expression):
    return f"a, b = map(int, input().split())\nprint({expression})\n"


def exercise(expression, folder="t"):
    """Four tests. On the last, 2 and 2, the sum and the product agree."""
    files = {}
    for number, (a, b) in enumerate(OPERANDS, 1):
        key = eval(expression, {"a": a, "b": b})
        files |= {f"{folder}/{number}.in": f"{a} {b}\n", f"{folder}/{number}.out": f"{key}\n"}
    return files


SUM = exercise("a + b")
LIST = exercise("a + b", "t/ex1") | exercise("a * b", "t/ex2") | exercise("a - b", "t/ex3")


def scores(results, name):
    return [each.score for each in results.submissions if each.name == name]
