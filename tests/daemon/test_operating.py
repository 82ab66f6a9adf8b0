"""The log, the status and the archive's retention."""

import json
import os
import pty
import subprocess
from contextlib import suppress

from tests.support.command import LOTERIA, PIPELINE, environment, pipeline, wait_for, write_tree
from tests.support.grading import zipped


def on_a_terminal(*arguments):
    ours, theirs = pty.openpty()
    variables = environment(settle=0) | {"TERM": "xterm"}
    with subprocess.Popen([PIPELINE, *arguments], stdout=theirs, stderr=theirs, env=variables):
        os.close(theirs)
        shown = b""
        with suppress(OSError), open(ours, "rb", buffering=0) as screen:
            while block := screen.read(4096):
                shown += block
    return shown.decode()


def test_status_tells_what_is_running_waiting_done_and_wrong(site):
    assert pipeline("status").stdout.startswith("not running")
    daemon = site.start()
    site.drop("loteria.in")
    site.drop("tenta\x1b[2J.in", "9 1\n")
    with open(site.inbox / "loteria_slow.in", "w"):
        wait_for(lambda: len(site.events("job")) == 2)
        state = json.loads(pipeline("status", "--json").stdout)
        shown = pipeline("status").stdout
    counts = [state[key] for key in ("running", "pid", "waiting", "done", "rejected", "failed")]
    assert counts == [True, daemon.pid, 1, 1, 1, 0]
    assert "rejected: tenta\\x1b[2J.in: n is 9" in shown
    daemon.kill()
    wait_for(lambda: not json.loads(pipeline("status", "--json").stdout)["running"])


def test_status_finds_the_daemons_inbox_though_its_name_is_not_utf_8(site):
    inbox = site.root / os.fsdecode(b"se\xe7\xe3o")
    site.start(inbox=inbox)
    with open(inbox / "loteria.in", "w"):
        assert "1 waiting" in pipeline("status").stdout


def test_the_console_is_readable_on_a_terminal_and_json_elsewhere(site):
    site.drop("tenta\x1b]0;x\x07.in", "")
    site.drop("loteria_1.in")
    site.drop("lote.zip", zipped({"loteria_2.in": LOTERIA}))
    shown = on_a_terminal("run")
    assert "solved    loteria_1.in -> outbox/loteria_1.out" in shown
    assert "lote.zip -> outbox/lote/: 1 solved, 0 rejected, 0 failed" in shown
    assert "Emptying the inbox" in shown and "the file is empty" in shown and "1 rejected" in shown
    assert '"event"' not in shown and "\x07" not in shown
    site.drop("loteria.in")
    events = [json.loads(line) for line in pipeline("run").stderr.splitlines()]
    assert [event["event"] for event in events] == ["started", "job", "stopped"]
    assert events[1]["id"] == site.record("loteria")["id"]


def test_journald_is_given_priorities(site):
    write_tree(site.inbox, {"loteria.in": LOTERIA, "tenta.in": ""})
    with open("stream", "w+") as stream:
        identity = "{0.st_dev}:{0.st_ino}".format(os.stat("stream"))
        variables = environment(settle=0) | {"JOURNAL_STREAM": identity}
        subprocess.run([PIPELINE, "run"], stderr=stream, env=variables)
        stream.seek(0)
        priorities = {json.loads(line[3:]).get("status"): line[:3] for line in stream}
    assert priorities == {None: "<6>", "solved": "<6>", "rejected": "<4>"}


def test_the_log_rotates(site):
    write_tree(site.inbox, {f"loteria_{n}.in": LOTERIA for n in range(40)})
    pipeline("run", log_size=1000, log_backups=2)
    logs = sorted(site.outbox.glob("pipeline.jsonl.*"))
    assert [log.suffix for log in logs] == [".1", ".2"]
    assert all(1000 <= log.stat().st_size < 1400 for log in logs)


def test_a_line_that_a_kill_cut_short_spoils_no_other(site):
    fragment = '{"id": "20260101-120000-0a1b2c3d-4e5f60718293", "input": "lot'
    write_tree(site.outbox, {"pipeline.jsonl": fragment})
    site.drop("loteria.in")
    pipeline("run")
    first, *later = (site.outbox / "pipeline.jsonl").read_text().splitlines()
    assert first == fragment
    assert [json.loads(line)["event"] for line in later] == ["started", "job", "stopped"]


def test_the_archive_is_pruned_only_when_asked(site):
    write_tree(site.outbox, {"_archive/2001-02-03/x/a.in": "", "_archive/notes/a": ""})
    site.drop("loteria.in")
    pipeline("run")
    assert (site.outbox / "_archive/2001-02-03").exists()
    pipeline("run", archive_days=1)
    assert not (site.outbox / "_archive/2001-02-03").exists()
    assert (site.outbox / "_archive/notes/a").exists()
    assert (site.outbox / site.record("loteria")["original"]).exists()


def test_old_results_move_to_the_archive_only_when_asked(site):
    files = {"a/loteria.in": LOTERIA, "tenta.in": "", "lote.zip": zipped({"loteria.in": LOTERIA})}
    write_tree(site.inbox, files | {"loteria_new.in": LOTERIA})
    pipeline("run", settle=0, status=1)
    for stem in ("a/loteria", "tenta", "lote"):
        aged = site.record(stem) | {"finished_at": "2020-01-01T00:00:00Z"}
        (site.outbox / f"{stem}.json").write_text(json.dumps(aged))
    write_tree(site.outbox, {"mine.json": "{}"})
    pipeline("run")
    assert (site.outbox / "tenta.err").exists()
    pipeline("run", result_days=30)
    (moved,) = site.outbox.glob("_archive/*/*.superseded")
    assert sorted(str(path.relative_to(moved)) for path in moved.rglob("*.*")) == [
        *("a/loteria.json", "a/loteria.out", "lote.json", "lote/loteria.json", "lote/loteria.out"),
        *("tenta.err", "tenta.json"),
    ]
    left = sorted(path.name for path in site.outbox.glob("*.json"))
    assert left == ["loteria_new.json", "mine.json"] and not os.listdir(site.outbox / "a")
    site.wait_until_idle()


def test_run_leaves_a_file_that_is_still_open_and_says_so(site):
    with open(site.inbox / "loteria.in", "wb", buffering=0) as writer:
        writer.write(LOTERIA)
        assert "loteria.in: it is still being written" in pipeline("run", settle=0).stdout
