"""Deals with programs that set a locale, such as pt_BR, or that need one for decimal commas."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pipeline.grader.programs.editing import Correction, Edit, edited
from pipeline.grader.programs.symptoms import FailedProgram, Symptoms
from pipeline.grader.sandbox.program import Program
from pipeline.grader.syntax.outline import Outline
from pipeline.grader.syntax.trees import Node
from pipeline.messages.notes import note
from pipeline.messages.text import Text

_REFUSALS = ("unsupported locale setting", "locale::facet::_S_create_c_locale")
# The functions whose results depend on the locale.
_CALLS = {"currency", "format_string", "atof", "strcoll", "strxfrm", "strftime", "localeconv"}
_JAVA_IN_BRAZIL = ("-Duser.language=pt", "-Duser.country=BR")  # Java brings its own locales


def with_a_locale(program: Program, symptoms: Symptoms) -> Correction | None:
    """Replace a missing locale with "C"; or run Java in one with the tests' decimal commas."""
    if program.language.name == "java":
        return _in_brazil(program) if symptoms.has_decimal_commas and symptoms.is_built else None

    def edits_for(outline: Outline) -> Iterator[Edit]:
        for name in _locale_names(outline):
            advice = note(
                "unused-locale",
                "the grading machine lacks the locale {name}, so the program ran without it",
                name=name.text,
            )
            yield Edit.of(name, '"C"', advice)

    return edited(program, edits_for) if _is_refused(symptoms) else None


def needed_by(versions: Sequence[FailedProgram]) -> str | None:
    """Return the locale that a program sets, if its failure may come of not having it."""
    outlines = versions[0].program.used_outlines().values()
    name = next((each for outline in outlines for each in _locale_names(outline)), None)
    was_refused = any(_is_refused(each.symptoms) for each in versions)
    is_used = was_refused and any(each.mentioned & _CALLS for each in outlines)
    symptoms = versions[-1].symptoms
    if name and symptoms.is_built and (is_used or symptoms.has_decimal_commas):
        return Text("the locale {name}", name=name.text)
    return None


def _is_refused(symptoms: Symptoms) -> bool:
    return any(each in symptoms.stderr for each in _REFUSALS)


def _locale_names(outline: Outline) -> Iterator[Node]:
    """Yield the argument that names the locale, in each call that sets one other than "C"."""
    for each in outline.calls_of("setlocale", "locale"):
        names = each.arguments[1:] if each.name == "setlocale" else each.arguments
        if names and names[0].text.strip("\"'") not in ("C", "POSIX", "NULL", "None"):
            yield names[0]
    for variable in outline.definitions:  # `std::locale brazil("pt_BR")`
        if variable.type == "locale" and variable.node["value"].type == "argument_list":
            yield from variable.node["value"].parts[:1]


def _in_brazil(program: Program) -> Correction:
    tool, *arguments = program.language.run
    language = program.language.model_copy(update={"run": [tool, *_JAVA_IN_BRAZIL, *arguments]})
    advice = note(
        "brazilian-locale", "the tests have decimal commas, so the program ran in the locale pt_BR"
    )
    return Correction(replace(program, language=language), [advice])
