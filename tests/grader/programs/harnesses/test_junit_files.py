"""A teacher's JUnit files as an exercise's tests. The students are made up."""

import pytest

from tests.support.command import write_tree
from tests.support.folders import by_name, graded, outcomes, public_text

pytestmark = pytest.mark.needs("sandbox", "javac", "junit")

SECRET = "987654"
JUNIT_5 = """package br.escola;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import static org.junit.jupiter.api.Assertions.*;

@TestMethodOrder(MethodOrderer.MethodName.class)
class CalcTest {
    private Calc calc;
    @BeforeEach void prepare() { calc = new Calc(); }
    @Test void a() { assertEquals(5, calc.soma(2, 3), "add them"); }
    @ParameterizedTest @CsvSource({"1, 1, 0", "5, 2, 3"})
    void b(int x, int y, int z) {
        int result = calc.sub(x, y);
        assertEquals(result, z);
    }
    @Test void c() throws Zero { assertThrows(Zero.class, () -> calc.div(1, 0)); }
    @Disabled @Test void later() {}
}
"""
JUNIT_4 = f"""import org.junit.*;
public class OldTest {{
    @Test public void seen() {{ Assert.assertEquals(2, Calc.dobro(1)); }}
    @Test public void secret() {{ Assert.assertEquals({SECRET}, Calc.metade({SECRET} * 2)); }}
}}
"""
RIGHT = """public class Calc {
    int soma(int a, int b) { return a + b; }
    int sub(int a, int b) { return a - b; }
    int div(int a, int b) throws Zero { throw new Zero(); }
}
class Zero extends Exception {}
"""


def test_junit_5_with_no_solution():
    leaves = 'if (a == 1) { System.out.println("OK"); System.exit(0); } return b - a;'
    students = {
        "right": {"Minha.java": "package x;" + RIGHT.replace("Calc", "Minha")},
        "wrong": {"Calc.java": RIGHT.replace("return a - b;", leaves).replace("+ b", "/ 0")},
        "lacks": {"Calc.java": RIGHT.replace("sub(", "subtrair(").replace("Zero", "Erro")},
    }
    results = graded({"src/test/java/CalcTest.java": JUNIT_5}, students)
    names = [each.partition("::")[2] for each in results.problems[0].tests]
    assert names == ["a", "b[1, 1, 0]", "b[5, 2, 3]", "c"]
    assert outcomes(results) == {
        "right": "AC AC AC AC",
        "wrong": "RE RE WA AC",
        "lacks": "AC CE CE CE",
    }
    crash, _, wrong, _ = by_name(results)["wrong"].tests
    assert crash.stderr.splitlines()[1:] == ["\tat Calc.soma(Calc.java:2)"]
    assert wrong.message == "with `calc.sub(5, 2)`, expected 3, but got -3"
    lacking = by_name(results)["lacks"].tests[1]
    assert "`sub`, which is not there; the code defines `subtrair`" in lacking.message


def test_junit_4_keeps_a_hidden_test_out_of_the_compilers_messages():
    students = {"broken": {"Calc.java": "class Calc { static int dobro(int n) { return m; } }"}}
    folder = {"OldTest.java": JUNIT_4, "exercise.toml": 'hidden = ["secret"]'}
    (result,) = graded(folder, students, out="o").submissions
    assert (result.verdict, result.score, len(result.tests)) == ("CE", 0, 2)
    assert "variable m" in result.compiler_output
    assert SECRET not in public_text("o")


def test_a_mistake_in_the_tests_is_no_students_zero():
    tests = JUNIT_5.replace("assertEquals(5", "assertEqual(5")
    (result,) = graded({"CalcTest.java": tests}, {"ana": {"Calc.java": RIGHT}}).submissions
    assert (result.verdict, result.score) == ("JE", None)
    assert "CalcTest.java has a mistake at line 11" in result.message


def test_a_missing_runner_is_the_machines_fault(tmp_path):
    write_tree(tmp_path, {"pipeline.toml": '[languages.java]\ntest_libraries = ["/no/junit.jar"]'})
    (result,) = graded({"CalcTest.java": JUNIT_5}, {"ana": {"Calc.java": RIGHT}}).submissions
    assert (result.verdict, result.score) == ("JE", None)
    assert "sudo apt install junit5" in result.message
