import json
import os
import signal
import subprocess

import pytest

from tests.support.command import LOTERIA, LOTERIA_ANSWER, PIPELINE, pipeline, wait_for, write_tree
from tests.support.daemon import WITHOUT_PRIVILEGE, is_gone, own_filesystem


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        ("die", "its worker died (signal 9"),
        ("die-reading", "its worker died (status 9)"),
        ("wait", "more than 1 s twice (the setting job_timeout)"),
        ("raise", "trick.py:22: ZeroDivisionError"),
    ],
)
def test_a_bad_job_is_set_aside_and_its_neighbours_are_not_blamed(site, action, reason):
    site.add_tricks()
    contents = {f"trick_{n}.in": f"{action if n == 7 else n}\n".encode() for n in range(20)}
    write_tree(site.inbox, contents)
    summary = pipeline(
        "run", job_timeout=1 if action == "wait" else 99, settle=0.1, status=3
    ).stdout
    assert summary == "20 files: 19 solved, 0 graded, 0 rejected, 1 failed\n"
    assert reason in (site.outbox / "trick_7.err").read_text()
    assert not (site.outbox / "trick_7.out").exists()
    site.assert_one_outcome_each(contents.values())


def test_a_job_is_not_blamed_for_the_daemons_deaths_and_no_worker_outlives_it(site):
    site.add_tricks()
    site.drop("trick.in", "wait\n")
    started = site.root / "started-wait"
    for _ in range(4):
        started.unlink(missing_ok=True)
        daemon = site.start()
        wait_for(started.exists)
        workers = daemon.children(recursive=True)
        daemon.kill()
        assert workers and wait_for(lambda workers=workers: all(map(is_gone, workers)))
    (site.root / "go").touch()
    pipeline("run")
    assert site.answer("trick") == b"wait\n"


def test_slow_jobs_do_not_hold_up_small_ones(site):
    site.add_tricks()
    site.start(workers=1)
    for number in range(2):
        site.drop(f"trick_{number}.in", f"wait{number}\n")
        wait_for((site.root / f"started-wait{number}").exists)
    site.drop("loteria.in")
    assert site.answer("loteria") == LOTERIA_ANSWER
    (site.root / "go").touch()
    assert [site.answer(f"trick_{number}") for number in range(2)] == [b"wait0\n", b"wait1\n"]


def test_limits_are_refused_by_name(site):
    bomb = "8 1 2 3 4 5 6 7 8\n" * 4000 + "0\n"
    write_tree(site.inbox, {"tenta.in": bomb, "loteria.in": LOTERIA + b" " * 200_000})
    pipeline("run", settle=0, max_input_size="100KiB", status=1)
    said = (site.outbox / "tenta.err").read_text()
    assert "would have more than 2 GiB by case 3329" in said and "max_answer_size" in said
    said = (site.outbox / "loteria.err").read_text()
    assert "the limit is 100 KiB" in said and "max_input_size" in said


@pytest.mark.needs("namespaces")
def test_a_full_outbox_pauses_the_daemon_and_loses_nothing(site):
    with own_filesystem(site, megabytes=1) as inside:
        daemon = site.start(command=[*inside, PIPELINE])
        with pytest.raises(OSError, match="No space"):
            (site.outbox / "filler").write_bytes(bytes(2 << 20))
        site.drop("loteria.in")
        assert "No space left" in wait_for(lambda: site.events("paused"))[0]["reason"]
        status = subprocess.check_output([*inside, PIPELINE, "status", "--json"])
        assert json.loads(status)["outbox_trouble"] == "its filesystem is full"
        assert (site.inbox / "loteria.in").read_bytes() == LOTERIA
        (site.outbox / "filler").unlink()
        assert site.answer("loteria") == LOTERIA_ANSWER
        wait_for(lambda: site.events("resumed"))
        daemon.terminate()
        daemon.wait()
        site.assert_one_outcome_each([LOTERIA])


@pytest.mark.needs("namespaces")
def test_an_answer_that_does_not_fit_waits_for_room_and_lets_others_by(site):
    with own_filesystem(site, megabytes=1) as inside:
        site.start(command=[*inside, PIPELINE])
        site.drop("tenta.in", "8 11 12 13 14 15 16 17 1000000\n0\n")
        wait_for(lambda: site.events("paused"))
        site.drop("loteria.in")
        assert site.answer("loteria") == LOTERIA_ANSWER
        assert not list(site.outbox.glob("tenta*"))
        subprocess.run([*inside, "mount", "-o", "remount,size=9m", "tmpfs", "outbox"], check=True)
        assert len(site.answer("tenta")) == 40320 * 29


@pytest.mark.needs("setpriv")
@pytest.mark.parametrize("locked", [".", ".work"])
def test_a_read_only_outbox_pauses_the_daemon(site, locked):
    (site.outbox / locked).mkdir(parents=True)
    (site.outbox / locked).chmod(0o555)
    site.drop("loteria.in")
    once = subprocess.run([*WITHOUT_PRIVILEGE, PIPELINE, "run"], capture_output=True, text=True)
    assert once.returncode == 3 and "Permission denied" in once.stderr
    site.start(command=[*WITHOUT_PRIVILEGE, PIPELINE], wait=False)
    wait_for(lambda: site.events("paused"))
    (site.outbox / locked).chmod(0o755)
    assert site.answer("loteria") == LOTERIA_ANSWER


@pytest.mark.parametrize("other", ["--inbox", "--outbox"])
def test_a_second_daemon_refuses_and_names_the_first(site, other):
    first = site.start()
    assert f"pid {first.pid}" in pipeline("run", other, "other", status=2).stderr


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_stop_lets_a_running_job_finish(site, stop):
    site.add_tricks()
    site.drop("trick.in", b"wait\n" + b" " * 300_000)  # large, so it has no short time-out
    daemon = site.start()
    wait_for((site.root / "started-wait").exists)
    daemon.send_signal(stop) if stop == signal.SIGTERM else os.killpg(daemon.pid, stop)
    (site.root / "go").touch()
    assert daemon.wait() == 0
    assert [job["status"] for job in site.jobs()] == ["solved"]


def test_a_second_ctrl_c_stops_it_at_once(site):
    site.add_tricks()
    site.drop("trick.in", "wait\n")
    daemon = site.start()
    wait_for((site.root / "started-wait").exists)
    wait_for(lambda: daemon.poll() is not None or os.killpg(daemon.pid, signal.SIGINT))
    assert daemon.returncode == 130
    (site.root / "go").touch()
    pipeline("run")
    site.assert_one_outcome_each([b"wait\n"])


@pytest.mark.needs("setpriv")
def test_one_forbidden_folder_of_the_outbox_holds_up_no_other_file(site):
    (site.outbox / "week").mkdir(0o555, parents=True)
    for round in range(2):
        write_tree(
            site.inbox, {f"week/loteria_{round}.in": LOTERIA, f"loteria_{round}.in": LOTERIA}
        )
        done = subprocess.run([*WITHOUT_PRIVILEGE, PIPELINE, "run"], capture_output=True, text=True)
        assert done.returncode == 3 and (site.outbox / f"loteria_{round}.out").exists()
    (site.outbox / "week").chmod(0o755)
    pipeline("run")
    site.assert_one_outcome_each([LOTERIA] * 4)


def test_a_name_is_free_again_if_its_job_in_progress_is_deleted(site):
    site.add_tricks()
    write_tree(site.outbox, {".work/20260101-000000-00000000/in/trick.in": "wait\n"})
    site.start()
    wait_for((site.root / "started-wait").exists)
    (site.outbox / ".work").rename(site.root / "trash")
    (site.root / "go").touch()
    site.drop("trick.in", "again\n")
    assert site.answer("trick") == b"again\n"


@pytest.mark.needs("namespaces")
def test_an_oversized_file_that_the_archive_has_no_room_for_stays(site):
    with own_filesystem(site, megabytes=1) as inside:
        site.drop("loteria.in", bytes(2 << 20))
        site.start(command=[*inside, PIPELINE], max_input_size="1MiB")
        assert "max_input_size" in wait_for(lambda: site.events("left in the inbox"))[0]["reason"]
