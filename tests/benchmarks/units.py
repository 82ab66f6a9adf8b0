"""A whole class on unit tests, against a serial loop over the same runner with no sandbox."""

from tests.benchmarks.classes import GRADE
from tests.benchmarks.measuring import ratio
from tests.support.command import write_tree

TESTS = 20
JUNIT = "/usr/share/java/junit-platform-console-standalone.jar"


def class_pytest(folder, programs):
    tests = [f"def test_{n}():\n    assert total([{n}, 1]) == {n + 1}\n" for n in range(TESTS)]
    source = "def total(values):\n    return sum(values, {0}) - {0}\n"
    files = {f"class/student{n}/calc.py": source.format(n) for n in range(60)}
    files["tests/test_calc.py"] = "\n".join(["from calc import total\n", *tests])
    write_tree(folder, files | {"tests/solution.py": source.format(1000)})
    pytest = "/usr/bin/python3 -B -m pytest -q -p no:cacheprovider ../tests/test_calc.py"
    loop = f"for s in ../class/*; do PYTHONPATH=$s {pytest}; done"
    yield ratio(f"grade, 60 students on {TESTS} pytest tests", 0.8, folder, GRADE, loop, rounds=3)


def class_junit(folder, programs):
    test = "    @Test void test{0}() {{ assertEquals({0} + 1, Calc.total({0}, 1)); }}\n"
    source = (
        "public class Calc {{ static int total(int a, int b) {{ return a + b + {0} - {0}; }} }}"
    )
    files = {f"class/student{n}/Calc.java": source.format(n) for n in range(16)}
    files["tests/CalcTest.java"] = (
        "import org.junit.jupiter.api.Test;\n"
        "import static org.junit.jupiter.api.Assertions.assertEquals;\n"
        f"class CalcTest {{\n{''.join(map(test.format, range(TESTS)))}}}\n"
    )
    write_tree(folder, files | {"tests/solution.java": source.format(1000)})
    build = f"/usr/bin/javac -cp {JUNIT} -d . $s/Calc.java ../tests/CalcTest.java"
    loop = f"for s in ../class/*; do {build}; /usr/bin/java -jar {JUNIT} -cp . -c CalcTest; done"
    yield ratio(f"grade, 16 students on {TESTS} JUnit tests", 0.8, folder, GRADE, loop, rounds=3)


ALL = [class_pytest, class_junit]
