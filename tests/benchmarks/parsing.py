"""What reading sources as code costs, for a usual program and for sources that are not usual."""

import time
from statistics import median

from pipeline.grader.programs.drivers.teacher import TeacherSources
from pipeline.grader.programs.habits import forgive
from pipeline.grader.rules.checking import CONSTRUCTS, breaches_of
from pipeline.grader.rules.code import StudentCode
from pipeline.grader.rules.config import RuleConfig, Subjects
from pipeline.grader.sandbox.program import Program
from pipeline.grader.syntax import outline_of
from tests.benchmarks.measuring import Figure
from tests.support.command import ROOT
from tests.support.values import LANGUAGES

EXAMPLES = ROOT / "docs/example"
RULES = [RuleConfig(forbid=Subjects(names=["sort"], constructs=list(CONSTRUCTS)))]
UNUSUAL = {
    "4 MiB": ("c", "int v[] = {" + "1," * (2 << 20) + "};"),
    "the largest that is read": ("c", "void f() {" + "g(a);\n" * 19_000 + "}"),
    "one name, 13,000 times": ("python", "x = x + 1\n" * 13_000),
    "100,000 levels": ("python", "(" * 100_000 + ")" * 100_000),
    "50 nested functions": ("javascript", "function f() {" * 50 + "g(a);" * 19_000 + "}" * 50),
    "Java that would take gigabytes": ("java", "a<" * 32_000),
}


def seconds_to_read(language, text, rules=RULES):
    """As a grading does: parse it to link it; then again, for its habits and for any rules."""
    began = time.perf_counter()
    for _ in range(2):
        outline_of.cache_clear()
        language.outline_of(text)
    program = Program.of_one_file(language, text)
    forgive(program)
    if rules:
        breaches_of(rules, StudentCode(program, TeacherSources()))
    return time.perf_counter() - began


def parsing(folder, programs):
    for language in LANGUAGES:
        files = [each for each in EXAMPLES.rglob("*") if each.suffix in language.extensions]
        if files:
            text = max((each.read_text(errors="replace") for each in files), key=len)
            plain, ruled = (
                1000 * median(seconds_to_read(language, text, rules) for _ in range(101))
                for rules in ([], RULES)
            )
            detail = f"{len(text.splitlines())} lines; {ruled:.1f} with a rule on every construct"
            yield Figure(f"reading a program in {language.name}, ms", plain, 5, detail)
    for name, (grammar, text) in UNUSUAL.items():
        language = next(each for each in LANGUAGES if each.name == grammar)
        yield Figure(f"reading {name}, s", seconds_to_read(language, text), 15)


ALL = [parsing]
