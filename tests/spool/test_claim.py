import pytest

from pipeline.spool import claim
from pipeline.spool.batch import Batch
from pipeline.spool.inbox import open_dropped
from tests.support.command import write_tree


@pytest.mark.parametrize("name", ["tenta.in", "€" * 84 + ".in"], ids=["short", "255 bytes"])
def test_a_file_that_is_put_back_leaves_its_name_to_a_later_one(tmp_path, monkeypatch, name):
    inbox, batch = write_tree(tmp_path / "inbox", {name: "first"}), Batch.new(f"{tmp_path}/outbox")

    def meet_a_writer_and_a_later_file(descriptor):
        write_tree(inbox, {name: "second"})
        return True

    monkeypatch.setattr(claim, "is_lease_broken", meet_a_writer_and_a_later_file)
    with open_dropped(str(inbox), name) as file:
        assert not claim.claim(file, batch, is_evidence=False)
    assert (inbox / name).read_text() == "second" and batch.names() == []
    assert sorted(path.read_text() for path in inbox.glob("*.in")) == ["first", "second"]
