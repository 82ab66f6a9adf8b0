"""Writes junit.xml for CI systems: a testsuite for each submission, a testcase for each test.

A rule that was broken, at a cost, is a failed testcase too.
"""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from pipeline.grader.judging.results import Results
from pipeline.grader.judging.scoring.submission_scores import passed
from pipeline.grader.reports.phrases import describe_test
from pipeline.grader.reports.standings import standings_of
from pipeline.messages.display import printable_lines
from pipeline.messages.translator import Translator


def junit_xml(results: Results, say: Translator) -> bytes:
    root = Element("testsuites")
    for row in standings_of(results):
        for submission in row.submissions:
            name = f"{row.label} / {submission.problem}" if len(row.submissions) > 1 else row.label
            errors = [test.verdict for test in submission.tests].count("JE")
            broken = [each for each in submission.broken_rules if each.penalty]
            total = len(submission.tests) + len(broken)
            counts = {
                "tests": total,
                "failures": total - passed(submission.tests) - errors,
                "errors": errors,
            }
            suite = SubElement(root, "testsuite", {k: str(n) for k, n in counts.items()}, name=name)
            for key, count in counts.items():
                root.set(key, str(int(root.get(key, 0)) + count))
            for test in submission.tests:
                seconds = f"{(test.cpu_ms or 0) / 1000:.3f}"
                case = SubElement(suite, "testcase", name=test.name, classname=name, time=seconds)
                if test.verdict != "AC":
                    tag = "error" if test.verdict == "JE" else "failure"
                    fault = SubElement(
                        case, tag, type=test.verdict, message=say(describe_test(test))
                    )
                    fault.text = printable_lines(test.stderr or submission.compiler_output)
            for rule in broken:
                case = SubElement(suite, "testcase", name=say(rule.demand), classname=name)
                SubElement(case, "failure", type="rule", message=say(rule.message))
    indent(root)
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"
