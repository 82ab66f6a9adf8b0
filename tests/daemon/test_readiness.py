"""However a file arrives, it ends in one right result."""

import ctypes
import fcntl
import os
import shutil
import signal
import subprocess
import tempfile
import termios
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

from tests.support.command import LOTERIA, LOTERIA_ANSWER, PIPELINE, pipeline, wait_for, write_tree
from tests.support.daemon import WITHOUT_PRIVILEGE, numbered_input
from tests.support.grading import zipped

COPIES = {
    "cp": "cp source/loteria/1.in inbox/loteria.in",
    "mv": "mv source/loteria/1.in inbox/loteria.in",
    "mv from another filesystem": 'mv "$ELSEWHERE/1.in" inbox/loteria.in',
    "hard link": "ln source/loteria/1.in inbox/loteria.in",
    "rsync": "rsync -a source/ inbox/",
    "unzip": "unzip -q source.zip -d inbox",
    "cp -r": "cp -r source/loteria inbox/",
    "a tree moved in": "mv source/loteria inbox/",
    "an editor": "cd inbox; : >4913; rm 4913; cp ../source/*/1.in .x.swp; mv .x.swp loteria.in",
}


@pytest.fixture
def elsewhere(tmp_path):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        assert os.stat(folder).st_dev != tmp_path.stat().st_dev
        yield Path(folder)


@pytest.mark.needs("rsync", "unzip")
@pytest.mark.parametrize("means", COPIES)
def test_every_means_of_copying(site, elsewhere, means):
    write_tree(
        site.root, {"source/loteria/1.in": LOTERIA, "source.zip": zipped({"loteria/1.in": LOTERIA})}
    )
    write_tree(elsewhere, {"1.in": LOTERIA})
    daemon = site.start(settle=600)  # so only a file that is seen to be whole is taken
    subprocess.run(COPIES[means], shell=True, check=True, env=os.environ | {"ELSEWHERE": elsewhere})
    stem = "loteria" if "loteria.in" in COPIES[means] else "loteria/1"
    assert site.answer(stem) == LOTERIA_ANSWER
    daemon.terminate()
    assert daemon.wait() == 0
    site.assert_one_outcome_each([LOTERIA])
    assert (site.outbox / site.record(stem)["original"]).stat().st_nlink == 1


def test_a_file_held_open_outlasts_every_time_out(site):
    site.start(settle=0.1, job_timeout=3, tidy_after=0.1)
    (site.inbox / "week").mkdir()
    with open(site.inbox / "week/terraformacao.in", "wb", buffering=0) as writer:
        writer.write(b"3\n5\n1 3 5 2 2\n")
        held_until = time.monotonic() + 3.5
        while time.monotonic() < held_until:
            site.pass_a_scan()
        assert not (site.outbox / "week").exists()
        writer.seek(0)
        writer.write(b"4\n5\n1 3 5 2 2\n")
    assert site.answer("week/terraformacao") == b"4\n1\n2\n3\n"


def test_a_script_that_appends_is_not_cut_short(site):
    site.start(settle=600)
    for number, piece in enumerate([b"2\n", b"2\n", b"10 1", b"00", b"\n"]):
        assert not (site.outbox / "terraformacao.json").exists()
        with open(site.inbox / "terraformacao.in", "ab") as file:
            file.write(piece)
        site.drop(f"loteria_{number}.in")
        site.record(f"loteria_{number}")
    assert site.answer("terraformacao") == b"1\n2\n"


@pytest.mark.needs("root", "setpriv")
def test_a_file_that_gives_no_lease_waits_to_settle(site):
    site.drop("loteria_theirs.in")
    os.chown(site.inbox / "loteria_theirs.in", 65534, 65534)
    daemon = site.start(command=[*WITHOUT_PRIVILEGE, PIPELINE], settle=600)
    site.drop("loteria_ours.in")
    assert site.answer("loteria_ours") == LOTERIA_ANSWER
    daemon.terminate()
    daemon.wait()
    assert os.listdir(site.inbox) == ["loteria_theirs.in"]
    site.start(command=[*WITHOUT_PRIVILEGE, PIPELINE])
    assert site.answer("loteria_theirs") == LOTERIA_ANSWER


def test_a_browsers_placeholder_waits_for_its_download(site):
    site.start()
    write_tree(site.inbox, {"loteria.Ab3x.txt.part": LOTERIA, "loteria.txt": ""})
    site.pass_a_scan()
    site.pass_a_scan()
    (site.inbox / "loteria.Ab3x.txt.part").rename(site.inbox / "loteria.txt")
    assert site.answer("loteria") == LOTERIA_ANSWER
    assert "rejected" not in [
        e["status"] for e in site.events("job") if e["input"] == "loteria.txt"
    ]


def test_files_dropped_before_and_during_start_up(site):
    last = 0
    site.drop("tenta_0.in", numbered_input(0)[0])
    site.start(wait=False)

    def drop_until_started():
        nonlocal last
        last += 1
        site.drop(f"tenta_{last}.in", numbered_input(last)[0])
        return site.events("started")

    wait_for(drop_until_started)
    for number in range(last + 1):
        assert site.answer(f"tenta_{number}") == numbered_input(number)[1]


def test_a_name_dropped_again_while_its_first_job_runs(site):
    site.add_tricks()
    daemon = site.start()
    site.drop("trick.in", "wait\n")
    wait_for((site.root / "started-wait").exists)
    site.drop("trick.in", "second\n")
    site.pass_a_scan()
    (site.root / "go").touch()
    wait_for(lambda: len(site.events("job")) == 3)
    daemon.terminate()
    daemon.wait()
    assert site.answer("trick") == b"second\n"
    assert [path.read_text() for path in site.outbox.glob("_archive/**/trick.out")] == ["wait\n"]


def test_temporary_and_system_files_are_left_alone(site):
    names = [
        *(
            "._loteria.in",
            ".DS_Store",
            ".loteria.in.Xq3",
            "~$loteria.in",
            "loteria.in~",
            "Thumbs.db",
        ),
        *("loteria.tmp", "loteria.in.part", "loteria.crdownload", "~syncthing~loteria.in"),
        *("desktop.ini", ".git/loteria.in", "__MACOSX/loteria.in"),
    ]
    write_tree(site.inbox, dict.fromkeys(names, LOTERIA))
    assert pipeline("run", settle=0).stdout.startswith("0 files")
    assert all((site.inbox / name).exists() for name in names)


def test_links_and_special_files_are_reported_once_and_never_opened(site):
    outside = write_tree(site.root / "outside", {"loteria.in": LOTERIA})
    (site.inbox / "loteria_link.in").symlink_to(outside / "loteria.in")
    (site.inbox / "loteria_folder").symlink_to(outside)
    os.mkfifo(outside / "pipe")
    (site.inbox / "loteria_pipe").symlink_to(outside / "pipe")
    os.mkfifo(site.inbox / "loteria_fifo.in")
    site.start()
    site.pass_a_scan()
    site.pass_a_scan()
    reported = sorted(event["input"] for event in site.events("left in the inbox"))
    assert reported == ["loteria_fifo.in", "loteria_folder", "loteria_link.in", "loteria_pipe"]
    assert not list(site.outbox.glob("loteria*")) and (outside / "loteria.in").exists()


@pytest.mark.needs("setpriv")
def test_an_unreadable_or_unmovable_file_is_reported_once_and_tried_again(site):
    write_tree(
        site.inbox, {"loteria.in": LOTERIA, "fixed/loteria.in": LOTERIA, "shut/loteria.in": LOTERIA}
    )
    modes = {"loteria.in": 0, "fixed": 0o555, "shut": 0}
    for name, mode in modes.items():
        (site.inbox / name).chmod(mode)
    site.start(command=[*WITHOUT_PRIVILEGE, PIPELINE])
    site.pass_a_scan()
    site.pass_a_scan()
    reasons = sorted(
        (e["input"], e["reason"].split(":")[0]) for e in site.events("left in the inbox")
    )
    assert reasons == [
        ("fixed/loteria.in", "it cannot be moved"),
        ("loteria.in", "it cannot be read"),
        ("shut/", "the folder cannot be read"),
    ]
    for name in modes:
        (site.inbox / name).chmod(0o755)
    for stem in ("loteria", "fixed/loteria", "shut/loteria"):
        assert site.answer(stem) == LOTERIA_ANSWER


@pytest.mark.parametrize("change", ["deleted", "replaced", "relinked"])
def test_the_inbox_can_be_deleted_replaced_or_a_link(site, change):
    site.inbox.chmod(0o2770)
    if change == "relinked":
        site.inbox.rename(site.root / "first")
        site.inbox.symlink_to("first")
    site.start()
    site.pass_a_scan()
    if change == "deleted":
        site.inbox.rmdir()
        wait_for(lambda: site.inbox.exists() and site.inbox.stat().st_mode & 0o7777 == 0o2770)
    elif change == "replaced":
        (site.root / "second").mkdir()
        (site.root / "second").rename(site.inbox)
    else:
        (site.root / "second").mkdir()
        (site.root / "link").symlink_to("second")
        (site.root / "link").rename(site.inbox)
    for stem in ("loteria_1", "loteria_2"):
        site.drop(f"{stem}.in")
        assert site.answer(stem) == LOTERIA_ANSWER


def test_the_outbox_can_be_deleted(site):
    site.start()
    site.pass_a_scan()
    wait_for(lambda: shutil.rmtree(site.outbox, ignore_errors=True) or not site.outbox.exists())
    site.drop("loteria.in")
    assert site.answer("loteria") == LOTERIA_ANSWER


def overflow_events(folder):
    """Touch files until a queue that is not read, like a stopped daemon's, grows no more."""
    libc, in_attrib, sizes = ctypes.CDLL(None), 4, [0]
    write_tree(folder, {".a": "", ".b": ""})
    with open(libc.inotify_init(), "rb") as queue:
        assert libc.inotify_add_watch(queue.fileno(), bytes(folder), in_attrib) > 0
        for _ in range(200):
            for name in [".a", ".b"] * 1000:
                os.utime(f"{folder}/{name}")
            sizes.append(fcntl.ioctl(queue, termios.FIONREAD, bytes(4)))
            if sizes[-1] == sizes[-2]:
                return


def test_files_are_found_when_events_overflow(site):
    daemon = site.start()
    daemon.send_signal(signal.SIGSTOP)
    overflow_events(site.inbox)
    site.drop("new/loteria.in")
    daemon.send_signal(signal.SIGCONT)
    assert site.answer("new/loteria") == LOTERIA_ANSWER
    site.drop("new/loteria_2.in")  # in a folder whose creation was never announced
    assert site.answer("new/loteria_2") == LOTERIA_ANSWER


def test_polling_needs_no_events(site):
    daemon = site.start("--poll")
    site.drop("loteria.in")
    assert site.answer("loteria") == LOTERIA_ANSWER
    descriptors = list(Path(f"/proc/{daemon.pid}/fd").iterdir())
    assert descriptors and not any("inotify" in os.path.realpath(each) for each in descriptors)


def test_an_inbox_on_another_filesystem(site, elsewhere):
    site.inbox = write_tree(elsewhere, {"a/loteria.in": LOTERIA})
    pipeline("run", "--inbox", elsewhere)
    assert site.answer("a/loteria") == LOTERIA_ANSWER
    site.assert_one_outcome_each([LOTERIA])


def test_an_outbox_inside_the_inbox_is_refused(site):
    (site.root / "link").symlink_to("inbox")
    assert "inside the inbox" in pipeline("watch", "--outbox", "link/out", status=2).stderr


def test_emptied_folders_go_unless_someone_is_at_work_in_them(site):
    for folder in ("shell", "copy/made-early"):
        (site.inbox / folder).mkdir(parents=True)
    site.drop("week/3/loteria.in")
    part = site.inbox / "copy/.slow.tmp"
    with subprocess.Popen(["cat"], cwd=site.inbox / "shell", stdin=subprocess.PIPE):
        site.start(tidy_after=2, wait=False)
        wait_for(lambda: part.write_text("more") and not (site.inbox / "week").exists())
        assert (site.inbox / "shell").exists() and (site.inbox / "copy/made-early").exists()
    assert site.answer("week/3/loteria") == LOTERIA_ANSWER


def test_emptied_folders_go_from_a_tree_that_stays_busy(site):
    site.drop("loteria/week/1.in")
    site.start(tidy_after=0.5)
    busy = site.inbox / "loteria/.busy"
    wait_for(lambda: busy.write_text("more") and not (site.inbox / "loteria/week").exists())
    assert site.answer("loteria/week/1") == LOTERIA_ANSWER


def test_a_bottomless_folder_is_reported_and_stops_nothing(site):
    subprocess.run(["mkdir", "-p", "inbox/" + "a/" * 1100], check=True)
    try:
        site.start()
        site.drop("loteria.in")
        assert site.answer("loteria") == LOTERIA_ANSWER
        assert [e["reason"] for e in site.events("left in the inbox")] == [
            "it is more than 64 folders deep"
        ]
    finally:
        subprocess.run(["rm", "-r", "inbox/a"], check=True)


def test_no_answer_is_lost_to_someone_who_moves_the_outboxs_folders(site):
    write_tree(site.inbox, {f"tenta/{n}.in": numbered_input(n)[0] for n in range(600)})
    site.start(wait=False)
    taken = count()

    def collect():
        with suppress(FileNotFoundError):
            (site.outbox / "tenta").rename(site.root / f"got-{next(taken)}")
        return len(site.events("job")) == 600

    wait_for(collect)
    collect()
    assert sorted(int(path.read_text()) for path in site.root.glob("got-*/*.out")) == list(
        range(600)
    )
