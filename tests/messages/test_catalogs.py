"""Every catalog has every text, and a text keeps its translation wherever it travels."""

import pickle
from string import Formatter

import pytest

from pipeline import Results, UsageError
from pipeline.messages.display import byte_size, printable
from pipeline.messages.notes import KEEP_TEXTS, Note, note
from pipeline.messages.text import Text, joined, plural
from pipeline.messages.translator import LOCALES, Translator
from tests.support import catalogs
from tests.support.command import FIXTURES

PORTUGUESE = Translator("pt")


def forms(text):
    return (text,) if isinstance(text, str) else tuple(text)


def blanks(text):
    return {part[1] for part in Formatter().parse(text) if part[1] and part[1].isidentifier()}


@pytest.mark.parametrize("path", sorted(LOCALES.glob("*.po")), ids=lambda path: path.stem)
def test_a_catalog_translates_every_text_with_the_same_blanks(path):
    catalog = catalogs.read(path)
    messages = [each for each in catalog if each.id]
    wanted = {each.id for each in catalogs.template() if each.id}
    assert wanted
    assert {each.id for each in messages} == wanted, "run `make translations`"
    assert [each.id for each in messages if each.fuzzy or not all(forms(each.string))] == []
    for each in messages:
        assert len(forms(each.string)) == (catalog.num_plurals if each.pluralizable else 1)
        known = [blanks(form) for form in forms(each.id)]
        assert all(blanks(form) in known for form in forms(each.string)), each.id


@pytest.mark.parametrize(
    ("text", "english", "portuguese"),
    [
        (plural("{count} file", "{count} files", 1), "1 file", "1 arquivo"),
        (plural("{count} file", "{count} files", 0), "0 files", "0 arquivos"),
        (plural("{count} file", "{count} files", 1200), "1200 files", "1200 arquivos"),
        (byte_size(1536), "1.5 KiB", "1,5 KiB"),
        (joined(" / ", 1234567.25, 0.0), "1234567.25 / 0", "1234567,25 / 0"),
        (joined(": ", "Name", None, "{x}", Text("Name")), "Name: {x}: Name", "Name: {x}: Nome"),
        (printable(Text("{key} is missing", key="a\x1b")), r"a\x1b is missing", r"falta a\x1b"),
        (Text(""), "", ""),
    ],
)
def test_plurals_numbers_and_users_words(text, english, portuguese):
    assert (text, PORTUGUESE(text)) == (english, portuguese)


def test_a_text_outlives_an_exception_a_process_and_the_cache():
    said = note("output-limit", "it wrote more than {size}", size=byte_size(1536))
    copies = [
        str(UsageError(said.text)),
        str(pickle.loads(pickle.dumps(said))),
        str(Note.model_validate_json(said.model_dump_json(context=KEEP_TEXTS))),
    ]
    assert set(map(PORTUGUESE, copies)) == {"o programa escreveu mais de 1,5 KiB"}
    stored = said.model_dump()
    assert stored["values"] == {"size": "1.5 KiB"} and type(stored["text"]) is str


def test_a_note_that_the_first_release_stored_still_has_its_words():
    results = Results.model_validate_json((FIXTURES / "format-1/results.json").read_bytes())
    assert str(results.problems[0].wrong_keys[0].note) == "line 1, token 1: expected '1', got '2'"
