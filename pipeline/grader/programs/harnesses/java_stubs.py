"""Edits the teacher's Java tests until they compile against one student's classes.

A method with an error gets a body that throws the compiler's message, so that it fails the tests
that need it, and no others.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from pipeline.errors import PipelineError
from pipeline.grader.programs.editing import Edit, applied
from pipeline.grader.programs.harnesses.frameworks import FRAMEWORKS
from pipeline.grader.sandbox.calls import UNBUILT, unbuilt_message
from pipeline.grader.sandbox.program import Program
from pipeline.grader.syntax.outline import Outline
from pipeline.grader.syntax.trees import NO_NODE, Node
from pipeline.messages.text import Text

_ERROR = re.compile(
    r"(?m)^(?P<file>.+\.java):(?P<line>\d+): error: (?P<message>.*)\n"
    r"(?: .*\n)*?.*\n(?P<caret>[ \t]*)\^\n(?P<details>(?: .*\n?)*)"
)
_TEST = re.compile(r"@(?:[\w.]+\.)?(?:\w*Test|TestFactory|TestTemplate)\b")
_TYPES = ("class_declaration", "interface_declaration", "enum_declaration", "record_declaration")


class _CompileError(NamedTuple):
    offset: int
    message: str


def with_stubs(program: Program, compiler_output: str) -> Program:
    """Return the program with a stub for each part of the tests that did not compile.

    It is returned unchanged if the student's own files have an error.
    """
    errors = list(_ERROR.finditer(compiler_output + "\n"))
    if any(each["file"] not in program.harness for each in errors):
        return program
    harness = dict(program.harness)
    for file in {each["file"] for each in errors}:
        outline = program.language.outline_of(harness[file].decode())
        own = [each for each in errors if each["file"] == file]
        _reject_teachers_typo(file, outline, own)
        edits = _edits(outline, [_compile_error(each, outline.text) for each in own])
        harness[file] = applied(outline.text, edits).encode()
    return replace(program, harness=harness)


def is_test(member: Node) -> bool:
    """Return whether a member of a class is a method that JUnit runs as a test."""
    is_annotated = bool(_TEST.search(member.child("modifiers").text))
    return member.type == "method_declaration" and is_annotated


def _reject_teachers_typo(file: str, test: Outline, errors: list[re.Match[str]]) -> None:
    """Raise `PipelineError` if a JUnit class calls a method that no student could supply."""
    statics = [each for each in test.imports if each.node.child("static")]
    are_all_junits = all(each.module.startswith(FRAMEWORKS) for each in statics)
    if not (statics and are_all_junits) or any(test.nodes("superclass")):
        return
    unknown = re.compile(rf"symbol:\s+method .*\s+location: class {file.removesuffix('.java')}\b")
    if error := next((each for each in errors if unknown.search(each["details"])), None):
        line = int(error["line"])
        raise PipelineError(Text("{file} has a mistake at line {line}", file=file, line=line))


def _compile_error(error: re.Match[str], text: str) -> _CompileError:
    above = text.split("\n")[: int(error["line"]) - 1]
    offset = sum(len(each) + 1 for each in above) + len(error["caret"])
    details = [each.strip() for each in error["details"].splitlines()]
    kept = [each for each in details if not each.startswith("location: class")]
    return _CompileError(offset, "\n  ".join([error["message"], *kept]))


def _edits(outline: Outline, errors: list[_CompileError]) -> Iterator[Edit]:
    """Yield the edits for each error, and for each use of a member that had to be removed."""
    done: set[Node] = set()
    for offset, message in errors:  # the list grows
        member = _member_at(outline.root, offset)
        if not member or member in done:
            continue
        done.add(member)
        literal = json.dumps(unbuilt_message(message))
        stub, body = f"{{ throw new java.lang.Error({literal}); }}", member["body"]
        can_stay = member.type not in _TYPES and body and UNBUILT not in body.text
        throws = member.child("throws")
        if can_stay and any(each.start <= offset < each.end for each in (body, throws)):
            yield from [
                Edit.of(each, stub if each is body else "") for each in (throws, body) if each
            ]
        elif is_test(member):
            is_jupiter = "org.junit.jupiter" in outline.text
            mark = "@org.junit.jupiter.api.Test" if is_jupiter else "@org.junit.Test"
            yield Edit.of(member, f"{mark} public void {member['name'].text}() {stub}")
        else:
            yield Edit.of(member, "")
            names = {each["name"].text for each in (member, *member.each("declarator"))}
            uses = (
                each
                for each in outline.nodes("identifier", "type_identifier")
                if each.text in names
            )
            errors += (_CompileError(each.start, message) for each in uses)


def _member_at(holder: Node, offset: int) -> Node:
    """Return the import, or the innermost member of a named class, that holds an offset."""
    member = next((each for each in holder.parts if each.start <= offset < each.end), NO_NODE)
    inner = _member_at(member["body"], offset) if member.type in _TYPES else NO_NODE
    return inner or member
