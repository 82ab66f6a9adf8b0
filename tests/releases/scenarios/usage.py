"""Wrong requests, each of which gets an exit status and a message."""

from tests.releases.samples import ADDS, PDF, SUBMITTED, SUMS, worksheet
from tests.releases.trees import under, zipped


def usage_of_grade(scratch):
    scratch.write(under("t", SUMS) | {"turma/ana/a.py": ADDS, "a.py": ADDS})
    scratch.write({"sheet.csv": worksheet((1, "Ana", SUBMITTED, "")), "other.csv": "a,b\n1,2\n"})
    scratch.write({"adjust.csv": "student,grade\nZeca,5\n", "taken/grades.csv": "Mine.\n"})
    scratch.write({"bad.zip": zipped(SUMS)[:50]})
    (scratch.folder / "empty").mkdir()
    requests = {
        "nothing": "",
        "no_such_file": "b.py --tests t",
        "no_problem": "--class turma",
        "unknown_problem": "a.py -p lotria",
        "empty_class": "--class empty --tests t",
        "damaged_class": "--class bad.zip --tests t",
        "worksheet_alone": "a.py --tests t --worksheet sheet.csv",
        "not_a_worksheet": "--class turma --tests t --worksheet other.csv",
        "overwrite_alone": "a.py --tests t --overwrite-grades",
        "unknown_student": "--class turma --tests t --adjust adjust.csv",
        "too_late": "a.py --tests t --late 101",
        "no_scale": "a.py --tests t --max-grade 0",
        "dropped_and_class": "--dropped --class turma",
        "deadline_alone": "a.py --tests t --deadline 10:30",
        "late_with_no_deadline": "--dropped --late 10",
        "bad_deadline": "--dropped --deadline soon",
        "no_inbox": "--dropped",
        "taken": "a.py --tests t",
    }
    for step, arguments in requests.items():
        scratch.grade(step, arguments)


def usage_of_tests(scratch):
    sets = {
        "no_inputs": {"enunciado.pdf": PDF},
        "no_keys": {"1.in": "1\n", "1.res": "1\n"},
        "not_toml": SUMS | {"exercise.toml": "weight =\n"},
        "unknown_key": SUMS | {"exercise.toml": "wieght = 2\n"},
        "idle_pattern": SUMS | {"exercise.toml": 'hidden = ["9"]\n'},
        "in_no_group": SUMS | {"exercise.toml": '[[groups]]\ntests = ["1"]\npoints = 1\n'},
        "two_solutions": SUMS | {"solution.py": ADDS, "solution.c": ""},
        "broken_member": under("ex1", SUMS) | {"ex2/exercise.toml": ""},
    }
    scratch.write({"a.py": ADDS})
    for step, files in sets.items():
        scratch.write(under(f"t/{step}", files))
        scratch.grade(step, f"a.py --tests t/{step}")


def usage_of_other_commands(scratch):
    scratch.write({"a.txt": "1\n", "b.txt": "1\n", "made/01-sample.in": "Mine.\n"})
    scratch.call("no_problem", "solve a.txt")
    scratch.call("two_files", "solve -p loteria a.txt b.txt")
    scratch.call("unknown_problem", "problems figurinha5")
    scratch.call("taken", "generate terraformacao -o made", out="made")
    scratch.call("nested_folders", "run --inbox a --outbox a/b")
    scratch.call("bad_variable", "problems", workers="many")
    scratch.write({"pipeline.toml": "setle = 1\n"})
    scratch.call("bad_setting", "run")
