"""A fault names its own cause, and the daemon goes on when the cause has gone."""

import json
import os
import signal
import subprocess

import pytest
from watchdog.observers.inotify import InotifyEmitter

from pipeline.daemon.wakeups import Wakeups
from tests.support.command import (
    LOTERIA,
    LOTERIA_ANSWER,
    PIPELINE,
    environment,
    pipeline,
    wait_for,
    write_tree,
)
from tests.support.daemon import numbered_input
from tests.support.lab import SUM, write_problems

BIG_ANSWER = "8 1 2 3 4 5 6 7 8\n0\n"


def limited(limit, *arguments, **options):
    command = ["sh", "-c", f'ulimit {limit}; exec "$@"', "sh", PIPELINE, *arguments]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run(command, env=environment(), text=True, **options)


@pytest.mark.needs("sandbox", "gcc")
def test_a_missing_temporary_folder_is_named_and_costs_no_grade(site, monkeypatch):
    write_problems(site)
    (temporary := site.root / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    site.start("--run-programs", time_limit=600)
    temporary.rmdir()
    site.drop("ana/ex1.c", SUM)
    site.drop("eva/ex1.py", "import time; time.sleep(999)")  # it must not keep the alert on
    reason = wait_for(lambda: site.events("paused"))[0]["reason"]
    assert reason.startswith(f"the temporary folder (TMPDIR) cannot be used: {temporary}")
    said = pipeline("doctor", status=3).stdout
    assert f"(TMPDIR) cannot be used: {temporary}: No such file" in said
    site.drop("loteria.in")
    assert site.answer("loteria") == LOTERIA_ANSWER
    temporary.mkdir()
    assert site.record("ana/ex1")["verdict"] == "AC"
    wait_for(lambda: site.events("resumed"))


def test_a_low_limit_on_open_files_is_kept_to(site):
    contents = {f"d{n % 90}/tenta_{n}.in": numbered_input(n)[0] for n in range(400)}
    write_tree(site.inbox, contents)
    done = limited("-n 64", "run", "--workers", "2")
    assert done.returncode == 0 and "paused" not in done.stderr
    site.assert_one_outcome_each(contents.values())


def test_a_limit_on_open_files_that_is_too_low_is_named(site):
    site.drop("loteria.in")
    done = limited("-n 9", "run")
    assert done.returncode == 3 and "Too many open files (see ulimit -n)" in done.stderr
    pipeline("run")
    site.assert_one_outcome_each([LOTERIA])


def test_a_file_that_is_too_large_is_named(site):
    write_tree(site.root, {"tenta.in": BIG_ANSWER, "inbox/tenta.in": BIG_ANSWER})
    assert (
        "out/tenta.out: File too large" in limited("-f 99", "solve", "tenta.in", "-o", "out").stderr
    )
    with open("answer", "w") as answer:
        assert (
            "stdout: File too large" in limited("-f 99", "solve", "tenta.in", stdout=answer).stderr
        )
    said = limited("-f 99", "run").stderr.splitlines()[-1]
    assert f"{site.outbox}/.work/" in said and "ulimit -f" in said


@pytest.mark.parametrize("moment", [50, 300])
def test_an_outbox_that_is_renamed_in_a_burst_strands_no_job(site, moment):
    site.add_tricks()
    site.start()
    site.drop("trick.in", b"wait\n" + b" " * 300_000)
    wait_for((site.root / "started-wait").exists)
    write_tree(site.root / "burst", {f"tenta_{n}.in": numbered_input(n)[0] for n in range(600)})
    (site.root / "burst").rename(site.inbox / "burst")
    wait_for(lambda: len(os.listdir(site.inbox / "burst")) <= 600 - moment)
    old = site.outbox.rename(site.root / "old")
    assert f"it is now {old}" in wait_for(lambda: site.events("outbox moved"))[0]["reason"]
    (site.root / "go").touch()
    wait_for(lambda: len(site.events("job")) >= 601)
    site.wait_until_idle()
    assert site.answer("trick") == b"wait\n"
    assert sorted(os.listdir(old / ".work")) == ["format", "lock"]
    numbers = []
    for outbox in (old, site.outbox):
        for path in outbox.glob("burst/*.json"):
            original = outbox / json.loads(path.read_text())["original"]
            numbers.append(int(path.with_suffix(".out").read_text()))
            assert original.read_bytes() == numbered_input(numbers[-1])[0]
    assert not site.events("paused")
    assert sorted(numbers) == list(range(600)) and len(site.events("job")) == 601


def test_an_outbox_that_goes_away_and_comes_back_is_used_again(site):
    daemon = site.start()
    daemon.suspend()
    old = site.outbox.rename(site.root / "old")
    site.outbox.touch()
    daemon.resume()
    wait_for(lambda: site.events("paused"))
    daemon.suspend()
    site.outbox.unlink()
    old.rename(site.outbox)
    daemon.resume()
    site.drop("loteria.in")
    assert site.answer("loteria") == LOTERIA_ANSWER


def test_sighup_reads_the_settings_again_and_a_bad_file_keeps_the_old_ones(site):
    daemon = site.start()

    def reload(settings, event):
        earlier = len(site.events(event))
        write_tree(site.root, {"pipeline.toml": settings})
        daemon.send_signal(signal.SIGHUP)
        return wait_for(lambda: site.events(event)[earlier:])[0]

    site.drop("loteria_1.in")
    assert site.answer("loteria_1") == LOTERIA_ANSWER
    site.add_tricks()
    reload("max_input_size = 20", "reloaded")
    assert (
        "max_input_size in pipeline.toml" in reload("max_input_size = 0", "not reloaded")["reason"]
    )
    assert "warning" in pipeline("status", "--check", "--outbox", "outbox").stderr
    assert "needs a restart" in reload('outbox = "other"', "not reloaded")["reason"]
    site.drop("loteria_2.in")
    site.drop("trick.in", "new\n")
    assert site.record("loteria_2")["diagnostics"][0]["code"] == "input-too-large"
    assert site.answer("trick") == b"new\n" and len(site.events("started")) == 1


def test_a_mistyped_variable_is_named_and_a_foreign_one_is_let_be(site):
    typed = {"outbx": "x", "workspace": "/ci"}
    warning = "PIPELINE_OUTBX is not a setting; the closest is PIPELINE_OUTBOX"
    assert pipeline("status", **typed).stderr == f"pipeline: warning: {warning}\n"
    events = [json.loads(line) for line in pipeline("run", **typed).stderr.splitlines()]
    assert [each["reason"] for each in events if each["level"] == "warning"] == [warning]
    assert "PIPELINE_WORKSPACE is not a setting" in pipeline("doctor", **typed).stdout


def test_watchdog_still_lets_the_daemon_choose_its_events(tmp_path):
    """The daemon overrides a method that watchdog does not promise to keep."""
    assert callable(InotifyEmitter.get_event_mask_from_filter)
    write_tree(tmp_path, {"inbox/claimed": "", "inbox/a/kept": ""})
    wakeups, seen = Wakeups(), []
    wakeups.dispatch = lambda event: seen.append(os.path.basename(event.src_path))
    wakeups.watch(str(tmp_path / "inbox"))
    try:
        (tmp_path / "inbox/claimed").rename(tmp_path / "claimed")
        (tmp_path / "inbox/a/new").write_text("x")
        wait_for(lambda: "new" in seen)
        assert "claimed" not in seen and wakeups.is_watching()
        for path in ("a/kept", "a/new"):
            (tmp_path / "inbox" / path).unlink()
        (tmp_path / "inbox/a").rmdir()
        (tmp_path / "inbox").rmdir()
        wait_for(lambda: not wakeups.is_watching())
    finally:
        wakeups.stop()
