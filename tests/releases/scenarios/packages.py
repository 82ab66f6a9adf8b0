"""Packages of each format: as they are, overruled, with their own solutions, and in a list."""

from operator import add

from tests.releases.samples import (
    ADDS,
    CHECKER,
    GUESSES,
    INTERACTOR,
    MULTIPLIES,
    NEARLY_ADDS,
    SUMS,
    c,
    cases,
    python,
)
from tests.releases.trees import under, zipped

VPL = {
    "vpl_evaluate.cases": "case=Pequeno\ninput=2 3\noutput=5\ngrade reduction=2\n\n"
    'case=Grande\nfail message=Tente com dez\ninput=10 4\noutput="14"\ngrade reduction=30%\n\n'
    "case=Padrão\ninput=2 2\noutput=/4/\noutput=quatro\n"
}
ICPC_TESTS = {
    **under("data/sample", cases(add, key="{}.ans", names="1")),
    **under("data/secret/a", cases(add, key="{}.ans", names="2")),
    **under("data/secret/b", cases(add, key="{}.ans", names="3")),
}
ICPC = ICPC_TESTS | {
    "problem.yaml": "problem_format_version: 2025-09\nname: Soma\ntype: scoring\n"
    "limits: {time_limit: 3, memory: 128}\n",
    "data/secret/a/test_group.yaml": "max_score: 30\n",
    "data/secret/b/test_group.yaml": "max_score: 70\n",
    "submissions/accepted/a.py": ADDS,
    "submissions/accepted/b.rs": "fn main() {}\n",
    "submissions/wrong_answer/near.py": NEARLY_ADDS,
    "submissions/run_time_error/right.py": ADDS,
}
BOCA = cases(add, "input/{}", "output/{}") | {
    "description/problem.info": 'basename=soma\nfullname="A soma"\n',
    "limits/c": "#!/bin/bash\necho 4\necho 2\necho 64\necho 8\nexit 0\n",
    "limits/py3": "echo 3\necho 1\necho 128\necho 1024\n",
    "compare/c": '#!/bin/bash\ncmp -s "$1" "$2" && exit 4\necho "not the sum"; exit 6\n',
}
POLYGON = cases(add, "tests/0{}", "tests/0{}.a") | {
    "problem.xml": """<problem short-name="soma"><judging><testset name="tests">
<time-limit>2500</time-limit><memory-limit>134217728</memory-limit><test-count>3</test-count>
<input-path-pattern>tests/%02d</input-path-pattern>
<answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests><test sample="true" group="0"/><test group="1" points="30"/><test group="2" points="70"/>
</tests><groups><group name="0" points-policy="complete-group"/>
<group name="1" points-policy="each-test"/><group name="2" points-policy="complete-group">
<dependencies><dependency group="0"/></dependencies></group></groups></testset></judging>
<assets><checker type="testlib"><source path="files/check.cpp"/></checker><solutions>
<solution tag="main"><source path="solutions/a.py"/></solution>
<solution tag="wrong-answer"><source path="solutions/b.py"/></solution></solutions></assets>
</problem>""",
    "files/check.cpp": """#include <stdio.h>
int main(int, char **files) {
    int got = 0, key = 0;
    fscanf(fopen(files[2], "r"), "%d", &got);
    fscanf(fopen(files[3], "r"), "%d", &key);
    fputs(got == key ? "ok" : got == key + 1 ? "points 5 nearly" : "wrong answer", stderr);
    return got == key ? 0 : got == key + 1 ? 7 : 1;
}
""",
    "solutions/a.py": ADDS,
    "solutions/b.py": MULTIPLIES,
}
CMS_TESTS = {
    name.replace("3.txt", "0.txt"): text
    for name, text in cases(add, "input/input{}.txt", "output/output{}.txt").items()
}
CMS = CMS_TESTS | {
    "task.yaml": "name: soma\ntime_limit: 2\ninfile: ''\noutfile: ''\npublic_testcases: 0\n",
    "gen/GEN": "#ST: 30\n1\n2\n#ST: 70\n3\n",
    "sol/solution.py": ADDS,
}
OBI = under("1", cases(add, key="{}.sol", names="1")) | under(
    "2", cases(add, key="{}.sol", names="23")
)

FOR_BEGINNERS = (
    'time_limit = 1\nstrict = false\nhidden = []\n[[groups]]\ntests = ["*"]\npoints = 100\n'
)
STUDENTS = {
    "ana.py": ADDS,
    "bia.py": NEARLY_ADDS,
    "caio.c": "#include <conio.h>\n" + c("a + b"),
    "davi.py": python("'Soma:', a + b"),
}


def _as_it_is_and_overruled(scratch, package):
    scratch.write(under("turma", STUDENTS) | {"soma.zip": zipped(under("soma", package))})
    scratch.write(under("edited", package | {"exercise.toml": FOR_BEGINNERS}))
    scratch.grade("as_it_is", "--class turma --tests soma.zip")
    scratch.grade("by_its_file", "turma/bia.py turma/caio.c --tests edited")
    flags = "--compare relaxed --time-limit 2 --memory-limit 99"
    scratch.grade("by_flags", f"turma/davi.py --tests soma.zip {flags}")
    scratch.grade("own_solutions", "--tests soma.zip")


def package_from_vpl(scratch):
    _as_it_is_and_overruled(scratch, VPL)
    scratch.write(VPL)
    scratch.grade("one_file", "turma/bia.py --tests vpl_evaluate.cases --max-grade 20")


def package_from_icpc(scratch):
    _as_it_is_and_overruled(scratch, ICPC)


def package_from_legacy_icpc(scratch):
    checked = {"problem.yaml": "validation: custom\n", "output_validators/v/check.py": CHECKER}
    interactive = {
        "problem.yaml": "validation: custom interactive\n",
        "domjudge-problem.ini": "timelimit='3'\n",
        "data/sample/1.in": "37\n",
        "output_validators/judge.py": INTERACTOR,
        "submissions/accepted/a.py": GUESSES,
    }
    scratch.write(
        under("a", ICPC_TESTS | checked | {".timelimit": "2\n"}) | under("b", interactive)
    )
    scratch.write(STUDENTS)
    scratch.grade("validator", "bia.py davi.py --tests a")
    scratch.grade("interaction", "--tests b")


def package_from_boca(scratch):
    _as_it_is_and_overruled(scratch, BOCA)


def package_from_polygon(scratch):
    _as_it_is_and_overruled(scratch, POLYGON)


def package_from_cms(scratch):
    _as_it_is_and_overruled(scratch, CMS)
    by_files = (
        "print(sum(map(int, open('input.txt').read().split())), file=open('output.txt', 'w'))"
    )
    scratch.write(under("files", CMS_TESTS | {"task.yaml": "name: soma\nn_input: 3\n"}))
    scratch.write({"eva.py": by_files})
    scratch.grade("with_files", "eva.py turma/ana.py --tests files")


def package_from_obi(scratch):
    _as_it_is_and_overruled(scratch, OBI)


def packages_in_a_list(scratch):
    members = [VPL, ICPC, BOCA, CMS, OBI, SUMS]
    for number, package in enumerate(members, 1):
        scratch.write(under(f"problems/prova/ex{number}", package))
        scratch.write({f"turma/ana/ex{number}.py": NEARLY_ADDS})
    scratch.write({"problems/prova/exercise.toml": "time_limit = 1\nmemory_limit = 100\n"})
    scratch.grade("by_tests", "--class turma --tests problems/prova")
    scratch.grade("by_name", "--class turma -p prova")
    scratch.grade("own_solutions", "--tests problems/prova")
    scratch.call("listed", "problems")
    scratch.call("verified", "problems --verify prova")


def packages_in_the_problems_folder(scratch):
    scratch.write(under("problems/ex1", ICPC) | under("problems/ex2", CMS) | {"a.py": NEARLY_ADDS})
    scratch.write(under("problems/ex3", VPL) | under("t", SUMS))
    scratch.call("shown", "problems ex1")
    scratch.call("verified", "problems --verify ex2")
    scratch.call("generated", "generate ex1 -o made", out="made")
    scratch.grade("graded", "a.py -p ex1")
    scratch.grade("on_other_tests", "a.py -p ex2 --tests t")
    scratch.drop(
        "dropped", {"ana/ex1.py": NEARLY_ADDS, "ana/ex3.py": NEARLY_ADDS}, "--run-programs"
    )


def packages_that_are_refused(scratch):
    packages = {
        "vpl": VPL | {"vpl_evaluate.sh": "#!/bin/sh\necho 'Grade :=>> 10'\n"},
        "icpc": ICPC | {"problem.yaml": "problem_format_version: 2025-09\ntype: multi-pass\n"},
        "boca": BOCA | {"run/c": "./interactor.exe\n"},
        "polygon": {name: text for name, text in POLYGON.items() if "03" not in name},
        "cms": CMS | {"check/manager.cpp": ""},
    }
    scratch.write({"a.py": ADDS})
    for name, package in packages.items():
        scratch.write(under(f"t/{name}", package))
        scratch.grade(name, f"a.py --tests t/{name}")
