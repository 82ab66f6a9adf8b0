"""The problems folder is read only for a name that it could change the meaning of."""

import pytest

from pipeline import Rejected
from pipeline.problems.catalog import Catalog
from pipeline.problems.entries import Entry
from pipeline.problems.folders import names_of_folder
from pipeline.problems.registry import Registry
from pipeline.reading.source import Source
from tests.support.command import write_tree

EMPTY = Source(b"")


def test_a_python_problem_is_found_without_reading_unrelated_folders():
    catalog = Catalog(Registry(), lambda: pytest.fail("it was read"), ["lista1", "soma"])
    assert catalog.named("tenta").name == "figurinhas"
    assert catalog.of_file("lista1/loteria/01.txt", EMPTY).name == "loteria"


@pytest.mark.parametrize("folder", ["Loteria", "sorteio"])
def test_a_folder_takes_a_problems_name_by_its_own_or_by_an_alias(tmp_path, folder):
    write_tree(tmp_path, {"Loteria/1.in": "", "sorteio/exercise.toml": 'aliases = ["loteria"]'})
    own, *aliases = names = names_of_folder(tmp_path / folder)
    entry = Entry((own,), tuple(aliases), False, None)
    catalog = Catalog(Registry(), lambda: [entry], names)
    assert catalog.named("loteria") is catalog.of_file("loteria_01.txt", EMPTY) is entry


@pytest.mark.parametrize("top_names", [[], ["soma"]])
def test_an_unrelated_folder_does_not_change_which_problem_an_input_is_for(top_names):
    catalog = Catalog(Registry(), list, top_names)
    assert catalog.of_file("loteria/figurinha_1.txt", EMPTY).name == "loteria"


def test_an_unknown_name_is_told_of_the_folders_too():
    catalog = Catalog(Registry(), lambda: [Entry(("soma",), (), False, None)], ["soma"])
    with pytest.raises(Rejected, match="are figurinhas, loteria, soma, terraformacao"):
        catalog.of_file("respostas.pdf", EMPTY)
