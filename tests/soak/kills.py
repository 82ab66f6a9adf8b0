"""The daemon and its workers are killed at random while work arrives."""

import os
import random
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from tests.soak.traffic import Traffic, TrafficWithKills
from tests.support.command import wait_for

FLAGS = ("--run-programs", "--settle", 0.1)
WORKER_KILLS = 2  # in one life of the daemon; a job that loses three workers rightly fails
MOST_BACKLOG = 24
LONGEST_PAUSE = 0.8  # seconds between kills
STEADY_ROUNDS = 30


class Usage(NamedTuple):
    megabytes: int
    descriptors: int
    folders: int  # in `.work/` and the temporary folder


def quiet_outcomes(root):
    with Traffic(root) as site:
        daemon = site.start(*FLAGS)
        site.drop_round()
        drain(site)
        stop(daemon)
        return site.outcomes()


def survive(root, count, quiet):
    chance, kills, before = random.Random(1), 0, temporary_folders()
    with TrafficWithKills(root) as site:
        while kills < count:
            is_up = chance.random() < 0.9  # or else it is killed while it starts
            daemon = site.start(*FLAGS, wait=is_up)
            for is_last in [False] * chance.randint(0, WORKER_KILLS if is_up else 0) + [True]:
                if site.backlog() < MOST_BACKLOG:
                    site.drop_round()
                time.sleep(chance.uniform(0, LONGEST_PAUSE))
                assert daemon.poll() is None, site.console()[-2000:]
                for victim in [daemon] if is_last else one_of(daemon.children(), chance):
                    with suppress(psutil.NoSuchProcess):
                        victim.kill()
                        kills += 1
            daemon.wait()

        daemon = site.start(*FLAGS)
        usages = []
        for _ in range(3):  # the first warms it up
            for _ in range(STEADY_ROUNDS):
                site.drop_round()
                wait_for(lambda: site.backlog() < MOST_BACKLOG)
            drain(site)
            usages.append(usage_of(daemon, site))
        stop(daemon)
        site.check(quiet)
    _, first, second = usages
    print(f"{kills} kills, {len(site.dropped)} drops; then {first}, and later {second}")
    assert second.megabytes <= 1.1 * first.megabytes, "memory grows"
    assert second.descriptors <= first.descriptors and second.folders <= first.folders
    assert temporary_folders() <= before, temporary_folders() - before


def one_of(processes, chance):
    return chance.sample(processes, min(1, len(processes)))


def drain(site):
    wait_for(lambda: site.backlog() <= 0, seconds=300)
    wait_for(lambda: len(os.listdir(site.outbox / ".work")) == 2)


def stop(daemon):
    daemon.terminate()
    assert daemon.wait() == 0


def usage_of(daemon, site):
    family = [daemon, *daemon.children()]
    return Usage(
        megabytes=sum(each.memory_full_info().pss for each in family) >> 20,
        descriptors=sum(each.num_fds() for each in family),
        folders=len(os.listdir(site.outbox / ".work")) + len(temporary_folders()),
    )


def temporary_folders():
    return {each.name for each in Path("/tmp").glob("pipeline-*")}
