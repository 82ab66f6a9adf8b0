"""Finds a feature that a program uses, and that only a newer compiler or interpreter has."""

import re
from collections.abc import Callable
from typing import NamedTuple

from pipeline.grader.programs.editing import Correction, with_header
from pipeline.grader.programs.symptoms import Symptoms
from pipeline.grader.sandbox.program import Program
from pipeline.grader.sandbox.versions import version_of
from pipeline.grader.syntax.outline import Outline
from pipeline.grader.syntax.trees import Node
from pipeline.messages.notes import note
from pipeline.messages.text import Text

_STANDARD_FLAGS = ("-std=", "-ansi", "--release", "-source")
_OUR_OWN_OR_NEWER = re.compile(r"-std=(gnu17|gnu\+\+20|\D+2[3-9a-z])")
_C23_WORD = re.compile(r"(?<=unknown type name .)bool\b|\b(?:true|false|nullptr)(?=. undeclared)")
_C23_DEFINITIONS = "#include <stdbool.h>\n#define nullptr ((void *)0)\n"
_JAVA_SYMBOL = re.compile(r"(?m)^ +symbol: +\w+ (\w+)")


class _Feature(NamedTuple):
    """Something that a language's tool has had since some version."""

    language: str
    since: tuple[int, ...]
    error: str = ""  # a pattern for an older tool's error; with none, any failed build counts
    syntax: Callable[[Node], bool] | None = None  # whether a node of the source uses it


def _is_nested_f_string(node: Node) -> bool:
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


def _is_instance_main(node: Node) -> bool:
    """Return whether a node is a `main` that Java 25 can start, with or without `static`."""
    if node["name"].text != "main" or node["type"].text != "void":
        return False
    parameters = [each.text for each in node["parameters"].parts]
    return not parameters or (len(parameters) == 1 and bool(re.search(r"\[|\.{3}", parameters[0])))


def _is_module_import(node: Node) -> bool:
    return node.type == "import_declaration" and node.text.split()[1:2] == ["module"]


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
    _Feature("python", (3, 10), syntax=lambda node: node.type == "match_statement"),
    _Feature("python", (3, 10), _python("itertools.pairwise int.bit_count")),
    _Feature("python", (3, 11), _python("math.cbrt math.exp2 typing.Self enum.StrEnum")),
    _Feature("python", (3, 12), syntax=_is_nested_f_string),
    _Feature("python", (3, 12), syntax=_is_generic),
    _Feature("python", (3, 12), _python("itertools.batched math.sumprod typing.override")),
    _Feature("python", (3, 12), _python("int.is_integer random.binomialvariate")),
    _Feature("python", (3, 13), _python("math.fma copy.replace typing.ReadOnly typing.TypeIs")),
    _Feature("python", (3, 14), syntax=_is_template_string),
    _Feature("python", (3, 14), syntax=lambda node: len(node.each("value")) > 1),  # except A, B:
    _Feature("python", (3, 14), _python("heapq.heappush_max heapq.heappop_max heapq.heapify_max")),
    _Feature("java", (21,), syntax=_is_switch_pattern),
    _Feature(
        "java", (21,), _java(_SEQUENCED, "List ArrayList TreeSet LinkedHashSet LinkedHashMap")
    ),
    _Feature("java", (21,), _java("clamp ceilDiv repeat", "Math StringBuilder StringBuffer")),
    _Feature("java", (22,), syntax=lambda node: node.type == "underscore_pattern"),
    _Feature("java", (25,), syntax=_is_compact_source),
    _Feature("java", (25,), r"(?m)symbol: +variable (?P<name>IO)$"),
    _Feature("java", (25,), syntax=_is_module_import),
    _Feature(
        "java", (25,), r"Main method (not found in|is not static in) class", _is_instance_main
    ),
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
    outlines = list(program.used_outlines().values())
    features = (each for each in _FEATURES if each.language == program.language.name)
    used = [e for e in features if e.since > version.numbers and _fails_on(e, outlines, symptoms)]
    if not used or (not symptoms.is_built and _has_other_mistake(used, outlines, symptoms.errors)):
        return None
    needed = version._replace(numbers=max(each.since for each in used))
    return Text("{version} or later", version=needed)


def with_c23_words(program: Program, symptoms: Symptoms) -> Correction | None:
    """Define the words that C23 has with no header, for a compiler that is older."""
    word = _C23_WORD.search(symptoms.compiler_output) if program.language.name == "c" else None
    if word is None or _has_set_standard(program):
        return None
    advice = note(
        "newer-word",
        "only C23 knows `{word}` by itself, and the grading machine's compiler is older",
        word=word[0],
    )
    return Correction(with_header(program, ".c23.h", _C23_DEFINITIONS), [advice])


def _has_set_standard(program: Program) -> bool:
    """Return whether the teacher chose an older standard, so that newer code is a mistake."""
    words = (*program.language.build, *program.flags)
    chosen = (each for each in words if each.startswith(_STANDARD_FLAGS))
    return not all(map(_OUR_OWN_OR_NEWER.fullmatch, chosen))


def _fails_on(feature: _Feature, outlines: list[Outline], symptoms: Symptoms) -> bool:
    is_seen = re.search(feature.error, symptoms.errors) if feature.error else not symptoms.is_built
    nodes = (node for each in outlines for node in each.all_nodes)
    return bool(is_seen) and (feature.syntax is None or any(map(feature.syntax, nodes)))


def _has_other_mistake(used: list[_Feature], outlines: list[Outline], errors: str) -> bool:
    """Return whether no version would build a program: its syntax is bad, or a name is unknown."""
    matches = (found for each in used if each.error for found in re.finditer(each.error, errors))
    explained = {each.groupdict().get("name") for each in matches}
    return not explained.issuperset(_JAVA_SYMBOL.findall(errors)) or any(map(_is_invalid, outlines))


def _is_invalid(outline: Outline) -> bool:
    """Return whether no version parses a source. The grammars know Python 2, but not Java 25."""
    if outline.is_clean:
        return any(outline.nodes("print_statement"))
    return not any(map(_is_module_import, outline.root.parts))
