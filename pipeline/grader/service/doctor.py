"""Checks the sandbox and each language, and says how to fix what fails."""

from collections.abc import Iterator

from pipeline.daemon.doctor import Check
from pipeline.errors import PipelineError
from pipeline.grader.exercises.context import GradingContext
from pipeline.grader.sandbox.building import require_sandbox, self_test
from pipeline.grader.sandbox.languages import Language
from pipeline.grader.sandbox.versions import missing_runner, version_of
from pipeline.messages.text import Text, joined


def check_grader(context: GradingContext, is_needed: bool) -> Iterator[Check]:
    """Yield the checks. A missing sandbox is a failure only where it `is_needed`."""
    try:
        require_sandbox()
    except PipelineError as fault:
        is_sandboxed = False
        yield Check("fail" if is_needed else "note", Text("sandbox"), str(fault))
    else:
        is_sandboxed = True
        yield Check("ok", Text("sandbox"), Text("bubblewrap works"))
    for language in (*context.languages, *context.missing_languages):
        yield _language(language, is_sandboxed)
        if language.test_runner and not language.shortage():
            lack = missing_runner(language)
            said = lack or Text("it is there for unit tests")
            yield Check("note" if lack else "ok", language.test_runner, said)


def _language(language: Language, is_sandboxed: bool) -> Check:
    if shortage := language.shortage():
        return Check("note", language.name, str(shortage))
    version = version_of(language)
    if language.self_test is None:
        said = Text("its tools are there, but it has no self_test")
        return Check("note", language.name, joined("; ", version, said))
    if fault := self_test(language, is_sandboxed):
        remedy = Text(
            "if it needs files outside /usr, list them in languages.{language}.folders",
            language=language.name,
        )
        return Check("fail", language.name, joined("; ", version, fault, remedy))
    return Check("ok", language.name, joined("; ", version, Text("its self-test passes")))
