"""Makes the harnesses of an exercise whose inputs are code."""

import re
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from pipeline.errors import PipelineError, UsageError
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.exercises.exercise import Exercise, PreparedTest
from pipeline.grader.exercises.preparation.building import candidate_for
from pipeline.grader.exercises.test_cases import TestCase
from pipeline.grader.programs.drivers.harness import CodeTests
from pipeline.grader.programs.harnesses import CODE_LANGUAGES, java
from pipeline.grader.programs.sources import SourceFile
from pipeline.grader.sandbox.languages import Language
from pipeline.grader.syntax.outline import Kind
from pipeline.messages.display import printable
from pipeline.messages.notes import note
from pipeline.messages.text import Text, joined
from pipeline.reading.encoding import decoded

# The first pattern that the tests show says which languages they are in.
_SIGNS = {
    r"\bSystem\.(?:out|err)\.": ["java"],
    r"\b(?:cout|cerr)\s*<<|\bstd::": ["cpp"],
    r"(?m)\b(?:f?printf|puts|putchar|assert)\s*\(.*;": ["c", "cpp"],
    "": ["python"],
}
_IN_A_FUNCTION = {"python": "{}\n", "java": "class T {{ void t() {{\n{}\n}} }}\n"}
_PRINTING = frozenset({"print", "repr", "str", "printf", "puts", "putchar", "assert"})
_IN_C = "void tests(void) {{\n{}\n}}\n"


def with_code_tests(exercise: Exercise, context: GradingContext) -> Exercise:
    """Return the exercise with each input's statements in a harness, if its inputs are code."""
    tests = [each for each in exercise.test_cases if not each.is_unit]
    if exercise.config.input != "code" or not tests:
        return exercise
    _check_kind(exercise)
    texts = {each.name: decoded(Path(each.input).read_bytes()) for each in tests}
    solution = candidate_for(exercise, "solution", context)
    of_solution = [solution.program.language.name] if solution else []
    whole = "\n".join(texts.values())
    shown = next(names for sign, names in _SIGNS.items() if re.search(sign, whole))
    names = exercise.config.languages or (shown if set(of_solution) <= set(shown) else of_solution)
    if others := [each for each in names if each not in CODE_LANGUAGES]:
        said = Text(
            'input = "code" is for python, c, cpp and java, and not for {name}', name=others[0]
        )
        raise UsageError(joined(": ", exercise.spec.origin, said))
    languages = [
        each
        for each in context.languages
        if each.name in {*names, *of_solution} & {*CODE_LANGUAGES}
    ]
    if solution is None:
        _check_syntax({each.file: texts[each.name] for each in tests}, languages)
    outlines = solution.program.used_outlines().values() if solution else ()
    functions = {name for each in outlines for name in each.top_level_names(Kind.FUNCTION)}
    programs = replace(
        exercise.programs,
        build_config=exercise.programs.build_config.with_harness(_harness_of(texts, languages)),
        harnesses=list(_harnesses(texts, exercise.hidden, languages)),
    )
    inferred = note(
        "code-language",
        "the tests of {name} were taken to be in {languages}; to say it yourself, write `languages`"
        " in exercise.toml",
        name=exercise.name or Text("the exercise"),
        languages=", ".join(names),
    )
    is_said = exercise.config.languages or of_solution
    return replace(
        exercise,
        programs=programs,
        test_cases=[_selected(each, texts[each.name], functions) for each in tests],
        inferences=exercise.inferences if is_said else [*exercise.inferences, inferred],
    )


def with_calls_required(exercise: Exercise, free: Collection[str]) -> Exercise:
    """Make the one function that each `free` test calls the student's to write.

    An empty submission passes those tests, so a library has a function of that name, as with C++'s
    `swap`. This is for an exercise with no solution to say which functions are asked for.
    """
    harness = exercise.programs.build_config.harness
    if not isinstance(harness, CodeTests) or "solution" in exercise.roles:
        return exercise

    def requiring(test: PreparedTest) -> PreparedTest:
        called = _called_in(harness.statements[test.setup.call.selector or 0]) - _PRINTING
        if len(called) != 1:
            return test
        return test._replace(setup=replace(test.setup, functions=tuple(called)))

    return replace(exercise, tests=[requiring(e) if e.name in free else e for e in exercise.tests])


def _harness_of(texts: Mapping[str, str], languages: Sequence[Language]) -> CodeTests:
    """Return a harness for these tests' statements, which are given by the tests' names."""

    def caller_in(language: Language) -> SourceFile:
        text = "".join(map(_IN_A_FUNCTION.get(language.name, _IN_C).format, texts.values()))
        return SourceFile("tests", "tests", text, language)

    return CodeTests(
        callers=list(map(caller_in, languages)),
        tests=tuple(map(printable, texts)),
        statements={_selector_of(text): text for text in texts.values()},
    )


def _selector_of(statements: str) -> int:
    """Return the number that selects a test. It stays when others are added, as the cache needs."""
    return zlib.crc32(statements.encode())


def _check_kind(exercise: Exercise) -> None:
    has_other_way = exercise.problem or exercise.is_package or "interactor" in exercise.roles
    if has_other_way or exercise.has_unit_tests:
        said = Text(
            'input = "code" does not go with unit tests, a problem, a package or an interactor'
        )
        raise UsageError(joined(": ", exercise.spec.file_of("input").name, said))


def _harnesses(
    texts: Mapping[str, str], hidden: frozenset[str], languages: Sequence[Language]
) -> Iterator[CodeTests]:
    for is_hidden in (False, True):
        own = {
            name: text for name, text in texts.items() if (printable(name) in hidden) == is_hidden
        }
        if own:
            yield replace(_harness_of(own, languages), is_hidden=is_hidden)


def _check_syntax(texts: Mapping[str, str], languages: Sequence[Language]) -> None:
    """Raise `PipelineError` for a test that no language takes, and so would fail everyone."""
    for name, text in texts.items():
        callers = _harness_of({name: java.IMPORT.sub("", text)}, languages).callers
        if not any(each.outline.is_clean for each in callers):
            raise PipelineError(Text("{path} has a mistake of syntax", path=printable(name)))


def _selected(test: TestCase, statements: str, functions: set[str]) -> TestCase:
    """Return a test with its selector, and those of the solution's `functions` that it calls."""
    call = replace(test.setup.call, selector=_selector_of(statements))
    return test._replace(
        setup=replace(
            test.setup, call=call, functions=tuple(sorted(functions & _called_in(statements)))
        )
    )


def _called_in(statements: str) -> set[str]:
    """Return the names that are called with no object or namespace before them."""
    code = re.sub(r""" "[^"\n]*" | '[^'\n]*' """, "", statements, flags=re.VERBOSE)
    return set(
        re.findall(r"(?<![\w.:>])(?!(?:if|for|while|switch|sizeof|return)\b)(\w+)\s*\(", code)
    )
