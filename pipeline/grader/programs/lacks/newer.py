"""Finds what only a newer version of a language has, by a table."""

import re
from collections.abc import Callable
from typing import NamedTuple

from pipeline.grader.programs.editing import Forgiven, with_header
from pipeline.grader.programs.symptoms import Symptoms
from pipeline.grader.sandbox.program import Program
from pipeline.grader.sandbox.versions import version_of
from pipeline.grader.syntax.outline import Outline
from pipeline.grader.syntax.trees import Node
from pipeline.messages.notes import note
from pipeline.messages.text import Text

_STANDARD_FLAGS = ("-std=", "-ansi", "--release", "-source")
_OUR_OWN_OR_NEWER = re.compile(r"-std=(gnu17|gnu\+\+20|\D+2[3-9a-z])")
_C23_WORD = re.compile(r"error: .*\W(bool|true|false|nullptr|constexpr|static_assert)\W")
_C23_DEFINITIONS = {
    **dict.fromkeys(("bool", "true", "false"), "#include <stdbool.h>"),
    "nullptr": "#define nullptr ((void *)0)",
    "static_assert": "#define static_assert _Static_assert",
}
_JAVA_SYMBOL = re.compile(r"(?m)^ +symbol: +\w+ (\w+)")


class _Feature(NamedTuple):
    """Something that a language's tool has had since some version."""

    language: str
    since: tuple[int, ...]
    sign: str | Callable[[Node], bool]  # a pattern in the errors, or a test of a node of the source


def _is_free_f_string(node: Node) -> bool:
    """Return whether an f-string's expression has the string's own quotes, or a backslash."""
    if node.type != "interpolation":
        return False
    quotes, inside = node.parent.children[-1].text, node["expression"].text
    return quotes in inside or "\\" in inside or ("\n" in inside and len(quotes) == 1)


def _is_generic(node: Node) -> bool:
    return node.type == "type_alias_statement" or node.role == "type_parameters"


def _is_template_string(node: Node) -> bool:
    return node.type == "string_start" and "t" in node.text.lower()


def _is_compact_source(node: Node) -> bool:
    return node.parent.type == "program" and node["name"].text == "main"


def _is_switch_pattern(node: Node) -> bool:
    return node.type == "record_pattern" or (
        node.type == "pattern" and node.parent.type == "switch_label"
    )


def _python(names: str) -> str:
    """Return a pattern for Python's failing to find one of these names in its own library."""
    owners = "|".join(dict.fromkeys(each.partition(".")[0] for each in names.split()))
    members = "|".join(each.partition(".")[2] for each in names.split())
    absent = rf"'({owners})'( object)? has no attribute '({members})'"
    return rf"{absent}|cannot import name '({members})' from '({owners})'"


def _java(methods: str, types: str) -> str:
    """Return a pattern for javac's failing to find one of these methods in one of these types."""
    names, owners = ("|".join(each.split()) for each in (methods, types))
    return rf"symbol: +method (?P<name>{names})\(.*\n +location: .*\b({owners})\b"


def _cpp(names: str) -> str:
    """Return a pattern for g++'s failing to find one of these headers or names of `std`."""
    words = "|".join(names.split())
    return rf"fatal error: ({words}): No such|error: .({words}). is not a member of .std"


_SEQUENCED = (
    "getFirst getLast addFirst addLast removeFirst removeLast reversed firstEntry lastEntry"
)
_FEATURES = (
    _Feature("python", (3, 10), lambda node: node.type == "match_statement"),
    _Feature("python", (3, 10), _python("itertools.pairwise int.bit_count")),
    _Feature("python", (3, 11), _python("math.cbrt math.exp2 typing.Self enum.StrEnum")),
    _Feature("python", (3, 12), _is_free_f_string),
    _Feature("python", (3, 12), _is_generic),
    _Feature("python", (3, 12), _python("itertools.batched math.sumprod typing.override")),
    _Feature("python", (3, 12), _python("int.is_integer random.binomialvariate")),
    _Feature("python", (3, 13), _python("math.fma copy.replace typing.ReadOnly typing.TypeIs")),
    _Feature("python", (3, 14), _is_template_string),
    _Feature("python", (3, 14), lambda node: len(node.each("value")) > 1),  # except A, B:
    _Feature("python", (3, 14), _python("heapq.heappush_max heapq.heappop_max heapq.heapify_max")),
    _Feature("java", (21,), _is_switch_pattern),
    _Feature(
        "java", (21,), _java(_SEQUENCED, "List ArrayList TreeSet LinkedHashSet LinkedHashMap")
    ),
    _Feature("java", (21,), _java("clamp ceilDiv repeat", "Math StringBuilder StringBuffer")),
    _Feature("java", (22,), lambda node: node.type == "underscore_pattern"),
    _Feature("java", (25,), _is_compact_source),
    _Feature("java", (25,), r"(?m)symbol: +variable (?P<name>IO)$|^import module [\w.]+;"),
    _Feature("java", (25,), r"Main method (not found in|is not static in) class"),
    _Feature("c", (13,), r"error: .*\W(constexpr|typeof_unqual|nullptr_t)\W"),
    _Feature("c", (14,), r"fatal error: (stdbit|stdckdint)\.h|error: .*\W_BitInt\W"),
    _Feature("c", (15,), r"invalid preprocessing directive #embed"),
    _Feature("cpp", (13,), _cpp("format stdfloat zip enumerate adjacent chunk slide fold_left")),
    _Feature("cpp", (13,), _cpp("stride cartesian_product")),
    _Feature("cpp", (14,), _cpp("print println generator to")),
    _Feature("cpp", (15,), _cpp("flat_map flat_set")),
    _Feature("javascript", (20,), r"\.(toSorted|toReversed|toSpliced|with) is not a function"),
    _Feature("javascript", (21,), r"(Object|Map)\.groupBy is not a function"),
    _Feature("javascript", (22,), r"\.(union|intersection|difference|isSubsetOf) is not a func"),
)


def needed_by(program: Program, symptoms: Symptoms) -> str | None:
    """Return the version of the language's tool that a failed program needs, if it is newer."""
    version = version_of(program.language)
    if version is None or _has_set_standard(program):
        return None
    newer = [
        e for e in _FEATURES if e.language == program.language.name and e.since > version.numbers
    ]
    said = symptoms.said
    outlines = list(program.used_outlines().values())
    matches = {e: list(re.finditer(e.sign, said)) for e in newer if isinstance(e.sign, str)}
    shown = [each for each in newer if matches.get(each) or _is_in(each, outlines, symptoms)]
    explained = {e.groupdict().get("name") for own in matches.values() for e in own}
    if not shown or not explained.issuperset(_JAVA_SYMBOL.findall(said)):
        return None
    if not symptoms.is_built and not _has_no_other_mistake(outlines, said):
        return None
    if "Main method" in said and not any(each.can_start for each in outlines):
        return None
    needed = version._replace(numbers=max(each.since for each in shown))
    return Text("{version} or later", version=needed)


def with_c23_words(program: Program, symptoms: Symptoms) -> Forgiven | None:
    """Define the words that C23 has with no header, for a compiler that is older."""
    words = _C23_WORD.findall(symptoms.compiler_said) if program.language.name == "c" else []
    definitions = sorted({_C23_DEFINITIONS[each] for each in words if each in _C23_DEFINITIONS})
    if not definitions or _has_set_standard(program):
        return None
    advice = note(
        "newer-word",
        "only C23 knows `{word}` by itself, and the grading machine's compiler is older",
        word=words[0],
    )
    return Forgiven(with_header(program, ".c23.h", "\n".join([*definitions, ""])), [advice])


def _has_set_standard(program: Program) -> bool:
    """Return whether the teacher chose an older standard, so that newer code is a mistake."""
    words = (*program.language.build, *program.flags)
    chosen = (each for each in words if each.startswith(_STANDARD_FLAGS))
    return not all(map(_OUR_OWN_OR_NEWER.fullmatch, chosen))


def _is_in(feature: _Feature, outlines: list[Outline], symptoms: Symptoms) -> bool:
    if isinstance(feature.sign, str) or symptoms.is_built:
        return False
    return any(feature.sign(node) for each in outlines for node in each.root.walk())


def _has_no_other_mistake(outlines: list[Outline], said: str) -> bool:
    """Return whether the sources fit their grammar, which knows the newer syntax."""
    is_python_2 = any(any(each.nodes("print_statement")) for each in outlines)
    return not is_python_2 and ("import module" in said or all(e.is_clean for e in outlines))
