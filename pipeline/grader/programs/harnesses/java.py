"""Adds to a Java program the teacher's JUnit classes and their runner, or its tests' statements."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from pipeline.grader.programs.dependencies import reachable
from pipeline.grader.programs.drivers import java
from pipeline.grader.programs.drivers.harness import (
    TESTS,
    CodeTests,
    CompiledRunner,
    UnitTests,
    data_files,
)
from pipeline.grader.programs.drivers.teacher import TeacherSources, file_under_test
from pipeline.grader.programs.editing import Edit, applied
from pipeline.grader.programs.harnesses.java_packages import in_one_package
from pipeline.grader.programs.sources import SourceFile
from pipeline.grader.sandbox.building import Executable
from pipeline.grader.sandbox.calls import FINISHED
from pipeline.grader.sandbox.languages import Language
from pipeline.grader.sandbox.program import Program
from pipeline.grader.sandbox.versions import version_of
from pipeline.grader.syntax.outline import Kind, Outline

_INSIDE = Path(__file__).with_name("inside")
_PACKAGE, _COMPILED = "pipeline_harness", ".runner"
IMPORT = re.compile(r"(?m)^[ \t]*import[ \t][^;\n]+;")  # these must move out of the test's method
_CODE_DRIVER = """import java.util.*; {imports}
public class PipelineTests {{
    public static void main(String[] unused) throws Throwable {{
        try {{
            switch (new String(System.in.readAllBytes())) {{ {choices} }}
        }} catch (Throwable error) {{
            error.setStackTrace(java.util.Arrays.stream(error.getStackTrace())
                .filter(each -> !each.getClassName().contains("PipelineTests"))
                .filter(each -> each.getModuleName() == null)
                .limit(12).toArray(StackTraceElement[]::new));
            throw error;
        }}
        System.out.flush();
        System.err.print({finished});
    }}
{tests}}}
"""


def overlay(program: Program, given: TeacherSources) -> Program:
    """Return the tests' program, with those of the student's classes that they reach."""
    harness, language, caller = given.harness, program.language, given.driver_in(program.language)
    assert caller
    if isinstance(harness, CodeTests):
        texts = {"": _code_driver(harness.statements, program)}
    else:
        assert isinstance(harness, UnitTests)
        texts = dict(harness.files)
    libraries = [each for each in given.in_language(language) if not each.can_start]
    outlines = {path: language.outline_of(text) for path, text in texts.items()}
    packaged = in_one_package(program, outlines, [each.outline for each in libraries])
    reached = _reached(program, file_under_test(program, caller), caller.outline)
    program = replace(program, files=reached, builds=[list(reached)], spare=())
    # Given as libraries, the tests replace any copies of them that the student handed in.
    sources = [SourceFile(path, path, text, language) for path, text in packaged.tests.items()]
    program = java.overlay(program, TeacherSources([*sources, *libraries]))
    program = replace(
        program,
        files={path: text for path, text in program.files.items() if path not in packaged.tests},
        harness={path: text.encode() for path, text in (packaged.tests | packaged.apart).items()},
        builds=[[*program.builds[0], *packaged.apart]],
        flags=(*program.flags, "-Xmaxerrs", "1000"),
    )
    if isinstance(harness, UnitTests):
        return _with_junit(program, harness, packaged.package)
    return program


def compiled_runner(built: Executable) -> CompiledRunner:
    """Return the runner's classes, out of a build that has them, for other builds to use."""
    files = sorted(built.folder.rglob(f"{_PACKAGE}/*.class"))
    classes = {f"{_COMPILED}/{_PACKAGE}/{each.name}": each.read_bytes() for each in files}
    return CompiledRunner(version_of(built.program.language), classes)


def _with_junit(program: Program, harness: UnitTests, package: str) -> Program:
    language, files, sources = program.language, harness.runner.files, program.builds[0]
    if not files or harness.runner.version != version_of(language):  # a cluster's may differ
        files = {f"{_PACKAGE}/{e.name}": e.read_bytes() for e in sorted(_INSIDE.glob("*.java"))}
        sources = [*sources, *files]
    teachers = [path for path in (*program.harness, *program.files) if "/" not in path]
    options = [
        f"-Dpipeline.prefix={package}." if package else "-Dpipeline.prefix=",
        f"-Dpipeline.teachers=/{'/'.join(teachers)}/",
        "-XX:CompileThresholdScaling=4",  # or a quarter of the time goes to compiling JUnit itself
    ]
    class_path = ":".join(_class_path(harness, language))
    run = []
    for last, word in pairwise(["", *language.run]):
        run += [f"{word}:{class_path}", *options] if last in ("-cp", "-classpath") else [word]
    return replace(
        program,
        language=language.model_copy(update={"run": run}),
        harness=program.harness | data_files(harness) | files,
        builds=[sources],
        main=f"{_PACKAGE}.PipelineJUnit",
        flags=(*program.flags, "-cp", class_path, "-XDstringConcat=inline"),  # it starts faster
    )


def _class_path(harness: UnitTests, language: Language) -> Iterator[str]:
    """Yield the runner, the exercise's own jars, the machine's, and the folders of resources."""
    yield f"{{folder}}/{_COMPILED}"
    jars = (each for each in harness.data if each.endswith(".jar") and "junit" not in each.lower())
    yield from (f"{{folder}}/{TESTS}/{each}" for each in jars)
    yield from language.installed_test_libraries()
    roots = (
        "".join(each.partition("resources/")[:2]) for each in harness.data if "resources/" in each
    )
    yield from (f"{{folder}}/{TESTS}/{each}" for each in sorted({"", *roots}))


def _code_driver(statements: Mapping[int, str], program: Program) -> str:
    imports = dict.fromkeys(IMPORT.findall("\n".join(statements.values())))
    tests = (
        f"    static void test{number}() throws Throwable {{\n{IMPORT.sub('', text)}\n    }}\n"
        for number, text in statements.items()
    )
    text = _CODE_DRIVER.format(
        imports=" ".join(imports),
        choices=" ".join(f'case "{number}": test{number}(); break;' for number in statements),
        finished=json.dumps(FINISHED),
        tests="".join(tests),
    )
    return _with_classes_named(program.language.outline_of(text), program)


def _with_classes_named(driver: Outline, program: Program) -> str:
    """Put the student's class before each bare call of a static method of theirs."""
    methods = (e for own in program.outlines().values() for e in own.definitions if e.is_static)
    owners = {each.name: each.scope.name for each in methods if each.scope}
    bare = (each for each in driver.calls_of(*owners) if not each.qualifiers)
    return applied(
        driver.text,
        (Edit.of(e.node, f"{java.STUDENTS_CLASS}{owners[e.name]}.{e.name}") for e in bare),
    )


def _reached(program: Program, subject: str, tests: Outline) -> dict[str, str]:
    """Return the student's files that the tests need, directly or not, each by its path."""
    in_strings = (re.findall(r"\w+", each.text) for each in tests.strings)  # for reflection
    outlines, mentioned = program.outlines(), tests.mentioned.union(*in_strings)
    homes: dict[str, str] = {}  # the file of each class
    for path in dict.fromkeys([subject, *program.files]):
        for name in outlines[path].names_of(Kind.TYPE):
            homes.setdefault(name, path)

    def files_with(names: set[str]) -> list[str]:
        return [path for name, path in homes.items() if name in names]

    starts = [subject, *files_with(mentioned)]
    paths = reachable(starts, lambda path: files_with(outlines[path].mentioned))
    return {path: program.files[path] for path in paths}
