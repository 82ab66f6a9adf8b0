"""The lab's set-up, as `pipeline service` prints it, under separate user ids."""

import os
import re
import shlex
import subprocess
import tempfile
from itertools import product
from pathlib import Path

import pytest

from tests.support.command import PIPELINE, pipeline, wait_for, write_tree
from tests.support.daemon import Site
from tests.support.lab import SUM, WRONG, write_problems

pytestmark = pytest.mark.needs("root", "sandbox", "gcc", "setfacl")
SERVICE, ANA, BIA = "61000", "61001", "61002"
POWERS = "+dac_override,+lease"  # the system unit's
PRIVATE = "top secret\n"


def as_user(user):
    return ["setpriv", f"--reuid={user}", f"--regid={user}", "--clear-groups"]


def shell(user, script, lab):
    return subprocess.run(
        [*as_user(user), "sh", "-ec", script], cwd=lab.root, capture_output=True, text=True
    )


def set_up_commands(unit, root):
    """Return the unit's commands for both students, or fail if one has a path outside `root`.

    They are for root to run, with no shell. Any word but a known option counts as a path.
    """
    lines = re.findall(r"(?m)^#   ((?:install|setfacl) .*)", unit)
    assert lines
    commands = []
    for student, line in product((ANA, BIA), lines):
        line = re.sub(r"(?<=-[og] )pipeline", SERVICE, line).replace("$student", student)
        commands.append(shlex.split(line))
        words = iter(commands[-1][1:])
        for word in words:
            if word in ("-o", "-g", "-m"):
                next(words)
            elif word != "-d":
                is_inside = os.path.isabs(word) and root.resolve() in Path(word).resolve().parents
                assert is_inside, f"{word} is outside the test's folder: {line}"
    return commands


@pytest.mark.parametrize(
    "words", ["{root}/../other", "{root}-2/a", "{root}/link/a", "a", "{root}/a {root}", "-t{root}"]
)
def test_a_command_that_reaches_outside_the_tests_folder_is_refused(tmp_path, words):
    (root := tmp_path / "lab").mkdir()
    (root / "link").symlink_to(tmp_path)
    inside = f"#   install -d -o pipeline {root}/inbox\n"
    assert set_up_commands(inside, root)[0] == ["install", "-d", "-o", SERVICE, f"{root}/inbox"]
    with pytest.raises(AssertionError, match="outside the test's folder"):
        set_up_commands(f"{inside}#   install -d {words.format(root=root)}\n", root)


@pytest.fixture(scope="module")
def lab():
    with tempfile.TemporaryDirectory(dir="/tmp") as root, Site(Path(root)) as site:
        os.chmod(root, 0o755)
        write_problems(site)
        flags = ["--run-programs", "--inbox", site.inbox, "--outbox", site.outbox]
        unit = pipeline("service", *flags, cwd=root).stdout
        for command in set_up_commands(unit, site.root):
            subprocess.run(command, check=True)
        powers = [f"--inh-caps={POWERS}", f"--ambient-caps={POWERS}"]
        umask = ["sh", "-c", 'umask 027; exec "$@"', "sh"]
        site.start(*flags, command=[*as_user(SERVICE), *powers, *umask, PIPELINE])
        os.chmod(site.root / "console", 0o600)  # it stands for the journal
        write_tree(site.root, {"sum.c": SUM, "wrong.c": WRONG})
        yield site


def test_a_student_reads_their_own_results_and_nothing_else(lab):
    for user, source in ((ANA, "wrong.c"), (BIA, "sum.c")):
        assert shell(user, f"umask 077; cp {source} inbox/{user}/ex1.c", lab).returncode == 0
    assert [lab.record(f"{user}/ex1")["verdict"] for user in (ANA, BIA)] == ["WA", "AC"]
    write_tree(lab.inbox, {f"{BIA}/.draft.c": SUM})
    lab.wait_until_idle()

    def readable_by(user):
        tops = (lab.inbox, lab.outbox, lab.root / "problems")
        files = [str(each) for top in tops for each in top.rglob("*") if each.is_file()]
        script = "".join(f"if test -r '{each}'; then echo '{each}'; fi\n" for each in files)
        return {Path(each) for each in shell(user, script, lab).stdout.splitlines()}

    own = {each for each in (lab.outbox / ANA).rglob("*") if each.is_file()}
    assert readable_by(ANA) == own and lab.outbox / ANA / "ex1/feedback.txt" in own
    assert "ex1.json" in shell(ANA, f"ls outbox/{ANA}", lab).stdout
    for forbidden in ("ls inbox", "ls outbox", f"cp sum.c inbox/{BIA}", f"touch outbox/{ANA}/x"):
        assert shell(ANA, forbidden, lab).returncode != 0


def test_an_original_cannot_be_changed_through_a_link_that_its_author_kept(lab):
    shell(BIA, f"cd inbox/{BIA}; cp ../../wrong.c .kept; ln .kept ex2.c", lab)
    original = lab.outbox / lab.record(f"{BIA}/ex2")["original"]
    assert shell(BIA, f"cat sum.c > inbox/{BIA}/.kept", lab).returncode == 0
    assert original.read_text() == WRONG


def test_nobody_borrows_the_daemons_right_to_read(lab):
    files = ["vault/linked.c", "vault/aim.c", "open/moved.c", "open/shut/in.c", "open/ajar/in.c"]
    write_tree(lab.root, dict.fromkeys(files, PRIVATE))
    modes = {"vault": 0o700, "open": 0o777, "open/shut": 0o722, "open/ajar": 0o777}
    for name, mode in (dict.fromkeys(files, 0o600) | modes).items():
        os.chmod(lab.root / name, mode)
    os.chmod(lab.root / "open/shut/in.c", 0o644)
    # As she could where the kernel does not protect hard links.
    os.link(lab.root / "vault/linked.c", lab.inbox / ANA / "linked.c")
    script = f"""
        mv open/moved.c open/ajar open/shut inbox/{ANA}
        ln -s "$PWD/vault" inbox/{ANA}/swapped; ln -s "$PWD/vault/aim.c" inbox/{ANA}/aim.c"""
    assert shell(ANA, script, lab).stderr == ""

    names = ("linked.c", "moved.c", "ajar/in.c", "shut/in.c", "swapped", "aim.c")
    wanted = {f"{ANA}/{name}" for name in names}
    wait_for(lambda: {each["input"] for each in lab.events("left in the inbox")} == wanted)
    lab.pass_a_scan()
    lab.wait_until_idle()
    assert all(os.path.lexists(lab.inbox / name) for name in wanted)
    published = list(filter(Path.is_file, lab.outbox.rglob("*")))
    assert published
    for path in published:
        assert PRIVATE.encode() not in path.read_bytes(), path
