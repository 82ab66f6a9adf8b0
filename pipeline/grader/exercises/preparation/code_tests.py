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

# The first of these patterns that is found in the tests says which languages they are in.
_LANGUAGES_BY_SIGN = {
    r"\bSystem\.(?:out|err)\.": ["java"],
    r"\b(?:cout|cerr)\s*<<|\bstd::": ["cpp"],
    r"(?m)\b(?:f?printf|puts|putchar|assert)\s*\(.*;": ["c", "cpp"],
    "": ["python"],
}
_IN_A_FUNCTION = {"python": "{}\n", "java": "class T {{ void t() {{\n{}\n}} }}\n"}
_IN_C = "void tests(void) {{\n{}\n}}\n"
_PRINTING = frozenset({"print", "repr", "str", "printf", "puts", "putchar", "assert"})


def with_code_tests(exercise: Exercise, context: GradingContext) -> Exercise:
    """Return the exercise with each input's statements in a harness, if its inputs are code."""
    tests = [each for each in exercise.test_cases if not each.is_unit]
    if exercise.config.input != "code" or not tests:
        return exercise
    _check_has_no_other_tests(exercise)
    texts = {each.name: decoded(Path(each.input).read_bytes()) for each in tests}
    solution = candidate_for(exercise, "solution", context)
    solution_language = solution.program.language.name if solution else None
    names = _language_names(exercise, "\n".join(texts.values()), solution_language)
    used = {*names, solution_language}.intersection(CODE_LANGUAGES)
    languages = [each for each in context.languages if each.name in used]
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
        name=exercise.shown_name,
        languages=", ".join(names),
    )
    is_stated = exercise.config.languages or solution
    return replace(
        exercise,
        programs=programs,
        test_cases=[_with_selector(each, texts[each.name], functions) for each in tests],
        inferences=exercise.inferences if is_stated else [*exercise.inferences, inferred],
    )


def with_calls_required(exercise: Exercise, free: Collection[str]) -> Exercise:
    """Require the student to define the one function that each `free` test calls.

    A free test is one that an empty submission passes, because a library has a function of that
    name, such as C++'s `swap`. Where there is a solution, it says which functions are required.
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


def _language_names(exercise: Exercise, code: str, of_solution: str | None) -> list[str]:
    """Return the tests' languages: from the settings, or else from their code and the solution."""
    names = next(own for sign, own in _LANGUAGES_BY_SIGN.items() if re.search(sign, code))
    if of_solution and of_solution not in names:
        names = [of_solution]
    names = exercise.config.languages or names
    if others := [each for each in names if each not in CODE_LANGUAGES]:
        message = Text(
            'input = "code" is for python, c, cpp and java, and not for {name}', name=others[0]
        )
        raise UsageError(joined(": ", exercise.spec.origin, message))
    return names


def _harness_of(texts: Mapping[str, str], languages: Sequence[Language]) -> CodeTests:
    """Return a harness for some tests. `texts` has each one's statements, by its name."""

    def caller_in(language: Language) -> SourceFile:
        text = "".join(map(_IN_A_FUNCTION.get(language.name, _IN_C).format, texts.values()))
        return SourceFile("tests", "tests", text, language)

    return CodeTests(
        callers=list(map(caller_in, languages)),
        tests=tuple(map(printable, texts)),
        statements={_selector_of(text): text for text in texts.values()},
    )


def _selector_of(statements: str) -> int:
    """Return the number that selects a test. The cache needs one that new tests do not change."""
    return zlib.crc32(statements.encode())


def _check_has_no_other_tests(exercise: Exercise) -> None:
    needs_text = exercise.problem or exercise.is_package or "interactor" in exercise.roles
    if needs_text or exercise.has_unit_tests:
        message = Text(
            'input = "code" does not go with unit tests, a problem, a package or an interactor'
        )
        raise UsageError(joined(": ", exercise.spec.file_of("input").name, message))


def _harnesses(
    texts: Mapping[str, str], hidden: frozenset[str], languages: Sequence[Language]
) -> Iterator[CodeTests]:
    """Yield a harness for the visible tests and another for the hidden, where there are any."""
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


def _with_selector(test: TestCase, statements: str, functions: set[str]) -> TestCase:
    """Return a test with its selector, and those of the solution's `functions` that it calls."""
    call = replace(test.setup.call, selector=_selector_of(statements))
    called = tuple(sorted(functions & _called_in(statements)))
    return test._replace(setup=replace(test.setup, call=call, functions=called))


def _called_in(statements: str) -> set[str]:
    """Return the names that are called with no object or namespace before them."""
    code = re.sub(r""" "[^"\n]*" | '[^'\n]*' """, "", statements, flags=re.VERBOSE)
    return set(
        re.findall(r"(?<![\w.:>])(?!(?:if|for|while|switch|sizeof|return)\b)(\w+)\s*\(", code)
    )
