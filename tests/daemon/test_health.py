"""What `status` says of a daemon, to a person and to a monitor."""

import json
import shutil
import signal
import time

import pytest
from prometheus_client.parser import text_string_to_metric_families

from pipeline.spool.locks import state_of
from pipeline.version import __version__
from tests.support.command import LOTERIA, PIPELINE, pipeline, wait_for, write_tree
from tests.support.daemon import WITHOUT_PRIVILEGE
from tests.support.grading import zipped
from tests.support.lab import SUM


def health():
    done = pipeline("status", "--check", status=None)
    return done.returncode, done.stdout.strip()


def metrics():
    families = text_string_to_metric_families(pipeline("status", "--prometheus").stdout)
    samples = (sample for family in families for sample in family.samples)
    return {" ".join([each.name, *each.labels.values()]): each.value for each in samples}


def test_the_check_fails_with_the_daemon_down_or_a_mistyped_outbox(site):
    daemon = site.start()
    assert health() == (0, "healthy") and site.events("started")[0]["version"] == __version__
    said = pipeline("status", "--check", "--outbox", "outbx", status=1).stdout
    assert "no daemon has used the outbox" in said and not (site.root / "outbx").exists()
    daemon.kill()
    daemon.wait()
    assert wait_for(
        lambda: health() == (1, f"not running: no daemon runs on the outbox {site.outbox}")
    )
    assert pipeline("status").stdout.startswith("not running")


@pytest.mark.needs("setpriv")
def test_the_check_fails_while_the_daemon_is_paused_and_no_longer(site):
    site.start(command=[*WITHOUT_PRIVILEGE, PIPELINE])
    (site.outbox / ".work").chmod(0o555)
    site.drop("loteria.in")
    wait_for(lambda: health()[0])
    assert health()[1].startswith(f"paused: the outbox cannot be written: {site.outbox}/.work/")
    assert (metrics()["pipeline_up"], metrics()["pipeline_working"]) == (1, 0)
    assert "Permission denied" in pipeline("doctor", status=3).stdout
    (site.inbox / "loteria.in").unlink()  # so nothing is written that would show the fault gone
    (site.outbox / ".work").chmod(0o755)
    wait_for(lambda: health() == (0, "healthy"))


def test_the_check_fails_once_the_loop_has_stopped_turning(site):
    daemon = site.start()
    daemon.send_signal(signal.SIGSTOP)
    wait_for(lambda: daemon.status() == "stopped")
    state = state_of(str(site.outbox)).state
    assert health()[0] == 0
    aged = state.model_copy(update={"beat_at": time.time() - 100})
    (site.outbox / ".work/lock").write_bytes(aged.padded())
    assert health()[0] == 1 and health()[1].startswith("stuck: its loop has not turned for 10")
    daemon.send_signal(signal.SIGCONT)
    wait_for(lambda: health() == (0, "healthy"))


def test_the_totals_outlive_the_daemon_and_the_results(site):
    for _ in range(2):
        site.drop("lote.zip", zipped({"loteria.in": LOTERIA, "tenta.in": "", "tenta_2.in": ""}))
        pipeline("run", status=1)
    shutil.rmtree(site.outbox / "lote")
    site.drop("tenta.in", "")
    found = metrics()
    totals = [found[f"pipeline_jobs_total {each}"] for each in ("solved", "rejected", "failed")]
    assert totals == [2, 4, 0] and (found["pipeline_up"], found["pipeline_waiting_jobs"]) == (0, 1)
    assert wait_for(lambda: metrics()["pipeline_oldest_waiting_seconds"]) < 90


@pytest.mark.needs("sandbox", "gcc")
def test_a_judge_error_is_a_failure(site):
    write_tree(site.root, {"problems/ex1/1.in": "2 3\n", "problems/ex1/solution.c": "int main("})
    site.drop("ana/ex1.c", SUM)
    said = pipeline("run", "--run-programs", settle=0, status=3).stdout
    assert site.record("ana/ex1")["verdict"] == "JE" and site.jobs()[0]["level"] == "error"
    assert said == "1 file: 0 solved, 0 graded, 0 rejected, 1 failed\n"
    assert "0 graded), 0 rejected, 1 failed" in pipeline("status").stdout
    assert metrics()["pipeline_jobs_total failed"] == 1


def test_a_long_job_is_logged_and_shown_with_its_age_and_progress(site):
    site.add_tricks()
    site.start()
    site.drop(
        "trick.zip", zipped({f"{n:03}.in": "wait\n" if n == 1 else "x\n" for n in range(500)})
    )
    (event,) = wait_for(lambda: site.events("long job"))

    def jobs():
        return json.loads(pipeline("status", "--json").stdout)["jobs"]

    (job,) = wait_for(lambda: [each for each in jobs() if each["progress"]])
    assert (job["input"], job["progress"]) == ("trick.zip", 0.5) and job["age"] >= 2
    assert "ago, 50% done" in pipeline("status").stdout
    assert metrics()["pipeline_oldest_in_progress_seconds"] >= 2
    (site.root / "go").touch()
    assert site.record("trick")["id"] == event["id"]
