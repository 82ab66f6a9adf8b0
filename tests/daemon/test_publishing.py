import pytest

from pipeline.cli.logs import make_logger
from pipeline.daemon.publishing import Publisher
from pipeline.spool.batch import Batch
from pipeline.spool.commit import Plan
from pipeline.spool.journal import Journal, recent_events


@pytest.mark.parametrize("earlier", ["job", "long job"])
def test_a_recovered_job_has_one_outcome_in_the_log(tmp_path, earlier):
    outbox = str(tmp_path)
    log = make_logger(Journal(outbox, size=1 << 20, backups=1), show=None)
    batch = Batch.new(outbox)
    summary = {"id": batch.job_id("tenta.in"), "status": "solved"}
    log.info(earlier, id=summary["id"])

    publisher = Publisher(log, [outbox])
    publisher.add(batch, Plan([], ["tenta.in"], [summary]), is_recovered=True)
    list(publisher.publish())

    outcomes = [event["id"] for event in recent_events(outbox) if event["event"] == "job"]
    assert outcomes == [summary["id"]]
