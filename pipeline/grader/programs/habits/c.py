"""Corrects beginners' habits in C and C++, such as `void main`, <conio.h> and `fflush(stdin)`."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from pipeline.grader.programs.drivers.teacher import students_files
from pipeline.grader.programs.editing import Correction, Edit, edited, with_header
from pipeline.grader.programs.habits import tips
from pipeline.grader.programs.habits.c_library import DROP_LINE, WINDOWS_HEADERS, own_names
from pipeline.grader.programs.symptoms import Symptoms
from pipeline.grader.sandbox.program import Program
from pipeline.grader.syntax.c import MAIN
from pipeline.grader.syntax.outline import Mention, Outline
from pipeline.grader.syntax.trees import Node
from pipeline.messages.notes import note

_KEY_READS = ("getch", "_getch", "getche", "_getche")
_EMPTYING_CALLS = ("fflush(stdin)", "__fpurge(stdin)", "rewind(stdin)", "setbuf(stdin,NULL)")
# For each way to read a character, the condition that is true until the input ends.
_CHARACTER_READS = {
    **dict.fromkeys(("getchar()", "getc(stdin)", "fgetc(stdin)"), "!feof(stdin)"),
    **dict.fromkeys(("getch()", "_getch()"), "!feof(stdin)"),
    **dict.fromkeys(("cin.get()", "std::cin.get()"), "!std::cin.eof()"),
}
_END = re.compile(r"\s*;")
_WIDE_FORMAT = re.compile(r"%[-+ 0-9]*(I64)[diux]")
_WINDOWS_ENCODING = "cp1252"
_FORGOTTEN_RETURN = re.compile(
    r"(?m)^(.+?):(\d+):\d+: warning: (?:control reaches end|no return s)"
)
_UNDECLARED = re.compile(r"error: .(\w+). (?:was not declared|is not a member of .std)")
_EVERY_HEADER = ("-include", "bits/stdc++.h")
# From gcc 13, an unoptimised C++ function that runs off its end is made to crash.
_FALL_OFF_QUIETLY = '#if __GNUC__ >= 13\n#pragma GCC optimize("no-unreachable-traps")\n#endif\n'


def odd_main(program: Program) -> Correction:
    """Correct `void main`, `_tmain`, and a `return` in them that gives no value or a key."""

    def edits_for(outline: Outline) -> Iterator[Edit]:
        for name in (each for each in outline.nodes("identifier") if each.text in MAIN):
            result = name.parent.parent["type"]  # of a definition, or of a prototype
            if result.text == "void" and name.parent.type == "function_declarator":
                yield Edit.of(result, "int ", tips.void_main())
            if name.text != "main":
                yield Edit.of(name, "main", tips.windows_function(name.text))
        for main in outline.functions_named(*MAIN):
            yield from _odd_returns(main.node, outline)

    return edited(program, edits_for)


def windows_headers(program: Program) -> Correction:
    """Leave out the headers that only Windows has, and write the standard ones in lower case."""
    own = {posixpath.basename(path).lower() for path in program.files}

    def edits_for(outline: Outline) -> Iterator[Edit]:
        for header in (each for each in outline.imports if each.module.lower() not in own):
            name, path = header.module.lower(), header.node["path"]
            if name in WINDOWS_HEADERS:
                yield Edit(header.node.start, path.end, "", tips.windows_header(name))
            elif name != header.module and not header.is_local and "/" not in name:
                advice = note(
                    "habit-header-case",
                    "write <{name}> in lower case: only Windows finds it otherwise",
                    name=name,
                )
                yield Edit.of(path, f"<{name}>", advice)

    return edited(program, edits_for)


def console_commands(program: Program) -> Correction:
    """Leave out `system("pause")`, `system("cls")` and their like."""

    def edits_for(outline: Outline) -> Iterator[Edit]:
        for each in outline.calls_of("system"):
            if each.arguments and (command := tips.command_in(each.arguments[0].text)):
                yield Edit.of(each.call, "0", tips.console_command(command))

    return edited(program, edits_for)


def waits_for_a_key(program: Program) -> Correction:
    """Leave out each `getch();` whose value is not used."""
    own = own_names(program)

    def edits_for(outline: Outline) -> Iterator[Edit]:
        for each in outline.calls_of(*_KEY_READS):
            if each.call.parent.type == "expression_statement" and each.name not in own:
                yield Edit.of(each.call, "(void)0", tips.windows_function(each.name))

    return edited(program, edits_for)


def waits_for_enter(program: Program) -> Correction:
    """Make a loop such as `while (getchar() != '\\n');` stop at the end of the input.

    Such a loop also skips the rest of a line, so it gets advice only if it ends `main`.
    """

    def edits_for(outline: Outline) -> Iterator[Edit]:
        for loop in outline.nodes("while_statement", "do_statement", "for_statement"):
            test = loop["condition"] if loop.type == "for_statement" else loop["condition"].first
            if len(loop["body"].parts) > 1 or test["operator"].text != "!=":
                continue
            calls = [each for each in loop.walk() if each.type == "call_expression"]
            goes_on = _CHARACTER_READS.get(_compact(calls[0])) if len(calls) == 1 else None
            if goes_on and test["right"].text in ("'\\n'", "'\\r'", "10", "13"):
                advice = tips.last_input() if _is_last_in_main(loop) else None
                yield Edit(test.end, test.end, f" && {goes_on}", advice)

    return edited(program, edits_for)


def emptied_input(program: Program) -> Correction:
    """Make `fflush(stdin)` and its like drop the rest of the line, as they do on a console."""

    def edits_for(outline: Outline) -> Iterator[Edit]:
        for each in filter(_empties_input, outline.mentions):
            advice = note(
                "habit-emptied-input",
                "emptying the input, as with `fflush(stdin)`, works only on Windows; read the rest"
                " of the line instead",
            )
            yield Edit.of(each.call, "habit_drop_line()", advice)

    changed, advice = edited(program, edits_for)
    return Correction(with_header(changed, ".input.h", DROP_LINE) if advice else changed, advice)


def wide_formats(program: Program) -> Correction:
    """Write `%I64d` as `%lld`."""

    def edits_for(outline: Outline) -> Iterator[Edit]:
        for string in outline.strings:
            for found in _WIDE_FORMAT.finditer(outline.text, string.start, string.end):
                advice = note("habit-wide-format", "write `%lld`: `%I64d` works only on Windows")
                yield Edit(*found.span(1), "ll", advice)

    return edited(program, edits_for)


def accented_characters(program: Program) -> Correction:
    """Build in Windows-1252 a program with a character such as 'ç'.

    On Windows that is one byte. In UTF-8 it is two, and so equals no `char`.
    """
    literals = (node.text for each in program.outlines().values() for node in each.strings)
    character = next((e for e in literals if e[::2] == "''" and "\xa1" <= e[1] <= "\xff"), None)
    if character is None:
        return Correction(program, [])
    advice = note(
        "habit-accented-character",
        "{character} does not fit in one `char` in UTF-8; keep accented letters in strings",
        character=character,
    )

    def edits_for(outline: Outline) -> Iterator[Edit]:
        narrow = (each for each in outline.strings if each.text.startswith(("'", '"')))
        for literal in (each for each in narrow if each.parent.type != "preproc_include"):
            for at, letter in enumerate(literal.text, literal.start):
                if not letter.isascii():
                    (byte,) = letter.encode(_WINDOWS_ENCODING, "replace")
                    yield Edit(at, at + 1, f"\\{byte:03o}")

    narrowed = edited(program, edits_for).program
    return Correction(replace(narrowed, encoding=_WINDOWS_ENCODING), [advice])


def missing_include(program: Program, symptoms: Symptoms) -> Correction | None:
    """Include every standard header: other compilers' <iostream> brings in <cmath> and more."""
    found = _UNDECLARED.search(symptoms.compiler_output)
    if found is None or _EVERY_HEADER[1] in program.flags:
        return None
    own = students_files(program).values()
    if own and not any(found[1] in text for text in own):  # the driver wants that name
        return None
    advice = note(
        "habit-missing-include",
        "include the header that declares `{name}`: only some compilers bring it in by themselves",
        name=found[1],
    )
    return Correction(replace(program, flags=(*program.flags, *_EVERY_HEADER)), [advice])


def forgotten_return(program: Program, symptoms: Symptoms) -> Correction | None:
    """Build unoptimised, as beginners' tools do: a function then returns what it last computed."""
    found = _FORGOTTEN_RETURN.search(symptoms.compiler_output)
    if found is None or "-O0" in program.flags:
        return None
    program = with_header(program, ".returns.h", _FALL_OFF_QUIETLY)
    advice = note(
        "habit-forgotten-return",
        "{file}, line {line}: a function can end without a `return`; add one, or make the"
        " function `void`",
        file=found[1],
        line=int(found[2]),
    )
    return Correction(replace(program, flags=(*program.flags, "-O0")), [advice])


def _odd_returns(main: Node, outline: Outline) -> Iterator[Edit]:
    lambdas = list(outline.nodes("lambda_expression"))
    words = outline.nodes("return", "identifier")  # after a macro, the parser takes it for a name
    for word in (each for each in words if each.text == "return" and main.holds(each)):
        if _END.match(word.source, word.end) and not any(each.holds(word) for each in lambdas):
            yield Edit.of(word, "return 0", tips.void_main())
        elif (called := word.parent.first["function"].text) in _KEY_READS:
            yield Edit.of(word.parent.first, "0", tips.windows_function(called))


def _compact(node: Node) -> str:
    return "".join(node.text.split())


def _empties_input(mention: Mention) -> bool:
    is_short = len(mention.arguments) <= 2 and not any(e.parts for e in mention.arguments)
    return is_short and _compact(mention.call).removeprefix("std::") in _EMPTYING_CALLS


def _is_last_in_main(statement: Node) -> bool:
    block = statement.parent
    later = (each for each in block.parts if each.start > statement.start)
    is_in_main = block.parent["declarator"]["declarator"].text in MAIN
    return is_in_main and all(each.type == "return_statement" for each in later)
