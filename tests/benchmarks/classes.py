"""A whole class, against the unsafe shell loop that a teacher would otherwise write."""

from typing import NamedTuple

from tests.benchmarks.measuring import Figure, peak_megabytes, ratio, timed
from tests.support.command import write_tree

GRADE = "pipeline grade --class ../class --tests ../tests -o out"


class Course(NamedTuple):
    """Each student's program differs from the others' in `SALT`."""

    title: str
    students: int
    target: float
    file: str
    source: str
    build: str
    run: str


C = Course(
    "C",
    60,
    0.85,
    "main.c",
    """#include <stdio.h>
int main(void) {
    long total = SALT, n, each;
    scanf("%ld", &n);
    while (n-- && scanf("%ld", &each) == 1) total += each;
    printf("%ld\\n", total - SALT);
}
""",
    "gcc -O2 -w $s/main.c",
    "./a.out",
)
CPP = Course(
    "C++",
    16,
    0.45,
    "main.cpp",
    """#include <bits/stdc++.h>
using namespace std;
int main() {
    int n;
    cin >> n;
    vector<long> values(n);
    for (auto &each : values) cin >> each;
    cout << accumulate(values.begin(), values.end(), SALTL) - SALT << endl;
}
""",
    "g++ -O2 $s/main.cpp",
    "./a.out",
)
PYTHON = Course(
    "Python",
    60,
    0.8,
    "main.py",
    "input()\nprint(sum(map(int, input().split()), SALT) - SALT)\n",
    "true",
    "/usr/bin/python3 $s/main.py",  # the one that the sandbox has
)
JAVA = Course(
    "Java",
    16,
    0.55,
    "Main.java",
    """import java.util.Scanner;
public class Main {
    public static void main(String[] unused) {
        Scanner in = new Scanner(System.in);
        long total = SALT;
        for (int n = in.nextInt(); n > 0; n--) total += in.nextLong();
        System.out.println(total - SALT);
    }
}
""",
    "/usr/bin/javac -d . $s/Main.java",
    "/usr/bin/java Main",
)


def make_course(folder, course, students):
    files = {
        f"class/student{n}/{course.file}": course.source.replace("SALT", str(n))
        for n in range(students)
    }
    for n in range(1, 6):
        files[f"tests/{n}.in"] = f"{n}\n{' '.join(map(str, range(n)))}\n"
        files[f"tests/{n}.out"] = f"{sum(range(n))}\n"
    write_tree(folder, files)


def against_a_loop(folder, course):
    make_course(folder, course, course.students)
    tests = f"for f in ../tests/*.in; do {course.run} <$f | cmp - ${{f%.in}}.out; done"
    loop = f"for s in ../class/*; do {course.build}; {tests}; done"
    name = f"grade, {course.students} programs in {course.title}"
    yield ratio(name, course.target, folder, GRADE, loop, rounds=3)


def class_c(folder, programs):
    return against_a_loop(folder, C)


def class_cpp(folder, programs):
    return against_a_loop(folder, CPP)


def class_python(folder, programs):
    return against_a_loop(folder, PYTHON)


def class_java(folder, programs):
    return against_a_loop(folder, JAVA)


def growth(folder, programs):
    seconds = {}
    for students in (100, 1000):
        here = folder / str(students) / "here"
        make_course(here.parent, C, students)
        here.mkdir()
        seconds[students] = timed(GRADE, here)
    detail = f"{seconds[1000]:.1f} s over {seconds[100]:.1f} s"
    yield Figure("grade, a class of 1,000 over 100", seconds[1000] / seconds[100], 11, detail)
    peak = peak_megabytes(f"{GRADE}2", here)
    yield Figure("grade, peak MB of one process for that class", peak, 500)


ALL = [class_c, class_cpp, class_python, class_java, growth]
