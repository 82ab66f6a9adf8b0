"""Writes a C or C++ driver that holds each test's statements as a function."""

import json
import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from pipeline.grader.programs.dependencies import reachable
from pipeline.grader.programs.drivers import c
from pipeline.grader.programs.drivers.harness import CodeTests
from pipeline.grader.programs.drivers.teacher import TeacherSources, file_under_test
from pipeline.grader.programs.editing import Edit, applied
from pipeline.grader.programs.sources import SourceFile
from pipeline.grader.sandbox.calls import FINISHED, unbuilt_message
from pipeline.grader.sandbox.program import Program
from pipeline.grader.syntax.outline import Definition, Kind, Outline

_DRIVER, _ALIAS, _TEST = "pipeline-tests", "pipeline-student", "pipeline_test_"
_OWN_CODE = f'#include "{_ALIAS}"\n'  # `drivers.c` points this at the student's file
_INCLUDE = re.compile(r'(?m)^[ \t]*#[ \t]*include[ \t]*[<"](.+)[>"].*$')
_ERROR = re.compile(r"(?m)^.+?:[\d:]+ (?:fatal )?error: (.*)")
_PLACE = re.compile(rf"{_DRIVER}:(\d+)")
_UNDEFINED = re.compile(r"undefined reference to `(?:[^(']*::)?(~?\w+)[^']*'")
_IN_FUNCTION = re.compile(r"in function `(?P<test>\w+).*\n.*?(?P<error>undefined reference.*)")
# A header is included only if a test uses one of its names, since the student may define them too.
_C_HEADERS = {
    "stdio.h": "",
    "stdlib.h": "malloc calloc realloc free exit abs atoi atof qsort rand srand",
    "string.h": "strlen strcpy strncpy strcat strcmp strncmp strchr strstr memset memcpy memcmp",
    "math.h": "sqrt pow fabs floor ceil round sin cos tan exp log isnan M_PI INFINITY",
    "ctype.h": "isalpha isdigit isspace isupper islower toupper tolower",
    "stdbool.h": "bool true false",
    "stdint.h": "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t",
    "limits.h": "INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN LLONG_MAX LLONG_MIN",
    "assert.h": "assert",
}
_CPP_HEADERS = {
    "iostream": "",
    "string": "",
    "iomanip": "setprecision setw setfill",
    "sstream": "stringstream istringstream ostringstream",
    "fstream": "ifstream ofstream",
    "algorithm": "sort reverse find count min_element max_element",
    "memory": "unique_ptr shared_ptr make_unique make_shared",
    "stdexcept": "runtime_error invalid_argument out_of_range logic_error",
    **{name: name for name in ("vector", "list", "deque", "stack", "queue", "map", "set", "array")},
}
# Where a student's function has one of these names, the tests mean theirs.
_ALSO_IN_STDIO = {"remove", "rename", "getline"}
_ALSO_IN_STD = {"max", "min", "swap", "count", "find", "sort", "reverse", "gcd", "lcm", "distance"}
# It is valid under any standard, and any warnings, that the teacher's flags may ask for.
_MAIN = """typedef int pipeline_int;
{prototypes}
int main(void) {{
    unsigned long number = 0;
    if (scanf("%lu", &number) != 1) return 1;
{choices}
    else return 1;
    fputs({finished}, stderr);
    return 0;
}}
"""


def overlay(program: Program, given: TeacherSources) -> Program:
    """Return the program with a driver that includes the student's file, and so sees its types."""
    assert isinstance(given.harness, CodeTests)
    libraries = [each for each in given.sources if not each.can_start]
    language = program.language
    if c.is_lone_header(program):
        language = given.harness.callers[-1].language or language
    others = _other_files(program, given.harness.callers[0])
    text = _driver_text(
        given.harness.statements, program, libraries, others, language.name == "cpp"
    )
    driver = SourceFile(_DRIVER, _DRIVER, text, language)
    program = c.overlay(program, TeacherSources([driver, *libraries]))
    files = dict(program.files)
    harness = {
        path: files.pop(path).encode()
        for path in program.files
        if path in (_DRIVER, _ALIAS, *others)
    }
    flags = (*program.flags, "-Wno-unused-function")  # one that only the student's `main` called
    return replace(program, files=files, harness=harness, flags=flags)


def with_stubs(program: Program, compiler_output: str) -> Program:
    """Return the program with a stub for each test that has an error.

    An error in the driver that no test explains, as after a missing `}`, is in the student's file.
    That is then built alone, so that the messages name it.
    """
    outline = program.language.outline_of(program.harness[_DRIVER].decode())
    text = applied(outline.text, _stubs(outline, compiler_output))
    if text == outline.text and re.search(rf"(?m)^{_DRIVER}:[\d:]+ error", compiler_output):
        own = program.harness[_ALIAS].decode().split('"')[1]
        return replace(program, harness={}, builds=[[own]])
    return replace(program, harness=program.harness | {_DRIVER: text.encode()})


def _other_files(program: Program, caller: SourceFile) -> list[str]:
    """Return the student's files that have what the tests call and the file under test lacks."""
    outlines = {posixpath.basename(path): each for path, each in program.outlines().items()}

    names = {file: each.offered | each.declared for file, each in outlines.items()}

    def included_by(file: str) -> set[str]:
        return {posixpath.basename(each.module) for each in outlines[file].imports} & names.keys()

    def visible_from(file: str) -> set[str]:
        return {name for each in reachable([file], included_by) for name in names[each]}

    first = posixpath.basename(file_under_test(program, caller))
    lacking, others = caller.outline.mentioned - visible_from(first), []
    headers = tuple(program.language.companions)
    for file in sorted(names, key=lambda each: not each.endswith(headers)):
        if lacking & names[file]:
            others.append(file)
            lacking -= visible_from(file)
    return others


def _driver_text(
    statements: Mapping[int, str],
    program: Program,
    libraries: list[SourceFile],
    others: list[str],
    is_cpp: bool,
) -> str:
    whole = "\n".join(statements.values())
    own = {name for each in program.outlines().values() for name in each.by_name}
    words = set(re.findall(r"\w+", whole)) - own
    headers = _C_HEADERS | _CPP_HEADERS if is_cpp else _C_HEADERS
    needed = [h for h, names in headers.items() if not names or not words.isdisjoint(names.split())]
    included, supplied = list(_INCLUDE.finditer(whole)), {each.path for each in libraries}
    needed += (each[1] for each in included if "<" in each[0])
    main = _MAIN.format(
        prototypes="\n".join(f"pipeline_int {_TEST}{number}(void);" for number in statements),
        choices="\n".join(f"    else if (number == {n}UL) {_TEST}{n}();" for n in statements),
        finished=json.dumps(FINISHED),
    )
    outlines = program.used_outlines().values()
    top = {name for each in outlines for name in each.top_level_names(Kind.FUNCTION)}
    before_std = "".join(f" using ::{each};" for each in sorted(top & _ALSO_IN_STD))
    opening = f"{{ using namespace std;{before_std}" if is_cpp else "{"
    hidden = [] if is_cpp else sorted(top & _ALSO_IN_STDIO)
    return "".join(
        [
            *(f"#define {each} pipeline_{each}\n" for each in hidden),
            *(f"#include <{each}>\n" for each in dict.fromkeys(needed)),
            *(f"#undef {each}\n" for each in hidden),
            main,
            _OWN_CODE,
            *(f'#include "{each}"\n' for each in others),
            *dict.fromkeys(f"{each[0]}\n" for each in included if each[1] in supplied),
            *(
                f"pipeline_int {_TEST}{number}(void) {opening}\n"
                f"{_INCLUDE.sub('', text)}\nreturn 0; }}\n"
                for number, text in statements.items()
            ),
        ]
    )


def _stubs(outline: Outline, compiler_output: str) -> Iterator[Edit]:
    """Yield a stub for each test that a message of the compiler or of the linker points at."""
    tests = [e for e in outline.definitions if e.is_callable and e.name.startswith(_TEST)]
    messages: dict[Definition, str] = {}
    for found in _UNDEFINED.finditer(compiler_output):
        users = (e.scope for e in outline.mentions if e.name == found[1] and e.scope in tests)
        messages |= {each: found[0] for each in users if each}
    # A student's function that was inlined into a test is reported as that test.
    for found in _IN_FUNCTION.finditer(compiler_output):
        messages |= {each: found["error"] for each in tests if each.name == found["test"]}
    errors = list(_ERROR.finditer(compiler_output))
    for place in _PLACE.finditer(compiler_output):
        # A template's error comes after the place that needs it, and a macro's before.
        line = compiler_output[place.start() :].partition("\n")[0]
        before = [each for each in errors if each.start() <= place.start()]
        error = errors[len(before) :][:1] if "required from" in line else before[-1:]
        holders = [each for each in tests if each.node.line <= int(place[1])]
        if error and holders:
            messages.setdefault(holders[-1], error[0][1])
    for test, message in messages.items():
        literal = json.dumps(unbuilt_message(message), ensure_ascii=False).replace("?", "\\?")
        yield Edit.of(test.node["body"], f"{{ fputs({literal}, stderr); return 0; }}")
