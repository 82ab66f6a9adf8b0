"""What the daemon starts next. The test plays the loop, and does each task itself."""

import os
from dataclasses import dataclass
from pathlib import Path

import pytest

from pipeline.daemon.arrivals import Arrivals
from pipeline.daemon.config import DaemonConfig
from pipeline.daemon.retries import Retries
from pipeline.daemon.scheduler import Scheduler
from pipeline.jobs.context import JobContext
from pipeline.jobs.handler import Handler, Limit, Outcome, Scheduling, Split
from pipeline.jobs.tasks import ChildJob, ClaimTask, Done, Queued
from pipeline.jobs.worker import work
from pipeline.pool.local import Lost
from pipeline.spool.batch import Batch
from pipeline.spool.inbox import list_inbox
from tests.support.command import wait_for, write_tree
from tests.support.solving import CATALOG

LARGE = "x" * 300_000
DIED, TIMED_OUT = Lost("its worker died"), Lost("it ran out of time", timed_out=True)


@dataclass
class Noting(Handler):
    """Notes the text of each job that it does. A text with commas is first done in parts."""

    suffix: str
    scheduling: Scheduling
    time_limit: Limit
    done: list[str]
    size_limit = Limit("max_input_size", 1 << 20)

    def accepts(self, name):
        return name.endswith(self.suffix)

    def is_complete(self, job):
        return True

    def run(self, job):
        text = job.source.read(0, 20).decode()
        if "," in text and job.may_split:
            return Split(text.split(","))
        self.done.append(text)
        return Outcome("solved")

    def run_child(self, child, lookups):
        self.done.append(child)


class Loop:
    """A real inbox and outbox, with the tasks that have been started and have yet to end."""

    def __init__(self, workers):
        self.inbox, self.outbox = Path("inbox").absolute(), Path("outbox").absolute()
        self.done, self.running, self.timeouts, self.stuck, self.records = [], [], {}, {}, {}
        self.ages = {}
        handlers = [
            Noting(".c", Scheduling.IN_TURN, Limit("grading_timeout", 900), self.done),
            Noting("", Scheduling.AT_ONCE, Limit("job_timeout", 30), self.done),
        ]
        self.context = JobContext(
            inbox=str(self.inbox),
            outbox=str(self.outbox),
            handlers=handlers,
            read_catalog=lambda: CATALOG,
            lang="en",
            settle=0,
            has_private_folders=False,
        )
        config = DaemonConfig(
            self.context,
            workers,
            extra_workers=3,
            once=False,
            poll=False,
            answer_wait=0,
            tidy_after=60,
            result_days=None,
            archive_days=None,
            broken_problems=[],
            unknown_settings=[],
        )
        self.arrivals = Arrivals(config, self.stuck.__setitem__)
        self.scheduler = Scheduler(config, self.arrivals)
        self.retries = Retries(config, self.arrivals, self.scheduler)

    def drop(self, files):
        write_tree(self.inbox, files)
        self.arrivals.update(list_inbox(str(self.inbox)))

    def queue(self, files):
        """Drop programs one by one, and have each claimed. Any that gets a turn stays running."""
        for name, text in files.items():
            self.drop({name: text})
            (claim,) = [each for each in self.start() if isinstance(each, ClaimTask)]
            self.finish(claim)

    def start(self):
        """Return the tasks that the free workers are given."""
        for task in self.scheduler.overtaken(self._ages()):
            self.running.remove(task)
            del self.ages[task]
            self.retries.put_back(task)
        self.retries.queue_due()
        started = list(self.scheduler.next_tasks(self._ages()))
        self.running += started
        self.timeouts |= {task: self.scheduler.timeout_of(task) for task in started}
        return started

    def let_time_pass(self):
        self.ages = dict.fromkeys(self.running, 60)

    def _ages(self):
        return {task: self.ages.get(task, 0) for task in self.running}

    def finish(self, task):
        self.running.remove(task)
        result = work(self.context, task)
        if isinstance(task, ChildJob):
            self.scheduler.child_ended(task)
        elif isinstance(result, Queued):
            self.scheduler.add_claimed(task)
        elif isinstance(result, Split):
            self.scheduler.add_children(task, result)
        else:
            self._commit(task, result)

    def lose(self, task, loss, after_claiming=True):
        self.running.remove(task)
        if after_claiming and isinstance(task, ClaimTask):
            for name in task.names:
                os.renames(self.inbox / name, task.batch.input_path(name))
            self.inbox.mkdir(exist_ok=True)
        self.retries.lost(task, loss)

    def finish_all(self):
        while self.start() or self.running:
            self.finish(self.running[0])
        assert not (self.scheduler.has_work or self.retries.has_work or self.scheduler.versions)

    def _commit(self, task, done):
        assert isinstance(done, Done), done
        for name, why in done.left.items():
            self.arrivals.give_back(name, why)
        for name in task.batch.names():
            self.records[name] = Path(task.batch.staged_path(name, ".json")).read_text()
            os.remove(task.batch.input_path(name))
            self.retries.note_finished(task.batch, name)
        task.batch.remove_if_empty()


def test_small_files_are_shared_out_in_batches_with_a_short_time_out():
    loop = Loop(workers=1)
    loop.drop({f"{n}.in": str(n) for n in range(500)})
    started = loop.start()
    assert [(len(each.names), loop.timeouts[each]) for each in started] == [(100, 2)] * 2


@pytest.mark.parametrize("workers", [1, 3])
def test_one_worker_is_kept_for_small_files_and_claims(workers):
    loop = Loop(workers)
    loop.drop({f"{n}.in": LARGE for n in range(5)})
    slow = loop.start()
    assert [(len(each.names), loop.timeouts[each]) for each in slow] == [(1, 30)] * workers

    loop.drop({"small.in": "small"})
    (quick,) = loop.start()
    assert loop.start() == []
    loop.finish(quick)
    loop.queue({"ana/1.c": "ana"})
    assert (loop.done, loop.start(), loop.running) == (["small"], [], slow)
    assert not (loop.inbox / "ana/1.c").exists()


def test_a_flood_of_claims_and_one_of_small_files_take_turns():
    loop = Loop(workers=1)
    loop.queue({"first.c": "first"})
    loop.start()
    loop.drop({f"eva/{n}.c": "eva" for n in range(9)})
    loop.finish(*loop.start())
    loop.drop({"small.in": "small"})
    for _ in range(2):
        loop.finish(*loop.start())
    assert loop.done == ["small"] and len(os.listdir(loop.inbox / "eva")) == 7


def test_a_sender_with_one_program_does_not_wait_for_anothers_many():
    loop = Loop(workers=1)
    loop.queue({f"eva/{n}.c": f"eva {n}" for n in range(4)} | {"ana/1.c": "ana"})
    loop.finish_all()
    assert loop.done.index("ana") <= 2 and len(loop.done) == 5


def test_a_new_version_overtakes_a_long_older_one_which_is_still_done():
    loop = Loop(workers=1)
    loop.queue({"ana/ex1.c": "1"})
    (first,) = loop.start()
    for version in "23":
        loop.queue({"ana/ex1.c": version})
    assert (loop.start(), loop.running, len(loop.scheduler.versions)) == ([], [first], 3)
    loop.let_time_pass()
    loop.finish_all()
    assert loop.done == ["3", "2", "1"]


def test_long_tasks_give_others_extra_workers_up_to_a_bound():
    loop = Loop(workers=1)
    loop.queue({f"{student}/1.c": student for student in "abcdef"})
    for count in (1, 2, 3, 4, 4):
        loop.start()
        assert len(loop.running) == count
        loop.let_time_pass()
    loop.drop({"small.in": "small"})
    loop.finish(*loop.start())
    assert loop.done == ["small"]


def test_neither_one_senders_flood_nor_large_inputs_take_the_extra_workers():
    loop = Loop(workers=1)
    loop.queue({f"eva/{n}.c": "eva" for n in range(5)})
    loop.drop({"ivo/1.in": LARGE})
    for _ in range(4):
        loop.start()
        loop.let_time_pass()
    assert [task.sender for task in loop.running] == ["eva", "eva"]
    loop.queue({"ana/1.c": "ana"})
    assert [task.sender for task in loop.start()] == ["ana"]


def test_a_job_is_run_again_only_after_all_its_parts():
    loop = Loop(workers=2)
    loop.queue({"class.c": "a,b,c"})
    loop.finish(*loop.start())
    first, second = loop.start()
    assert (first.part, second.part, loop.timeouts[first]) == ("a", "b", 900)
    loop.finish(second)
    loop.finish(*loop.start())
    assert loop.start() == []
    loop.finish(first)
    loop.finish_all()
    assert loop.done == ["b", "c", "a", "a,b,c"]


def test_parts_go_before_their_senders_other_jobs_and_take_turns_with_other_senders():
    loop = Loop(workers=1)
    loop.queue({"eva/1.c": "a,b,c", "eva/2.c": "later", "ana/1.c": "ana"})
    loop.finish_all()
    assert loop.done.index("ana") < loop.done.index("b")
    assert [each for each in loop.done if each != "ana"] == ["a", "b", "c", "a,b,c", "later"]


@pytest.mark.parametrize("after_claiming", [True, False])
def test_the_files_of_a_lost_batch_go_alone(after_claiming):
    loop = Loop(workers=1)
    loop.drop({f"{n}.in": str(n) for n in range(6)})
    batch, other = loop.start()
    loop.finish(other)
    loop.lose(batch, DIED, after_claiming)
    tasks = []
    while started := loop.start():
        tasks += started
        for task in started:
            loop.finish(task)
    again = [task.names for task in tasks if set(task.names) & set(batch.names)]
    assert len(again) > 1 and sorted(again) == [[name] for name in sorted(batch.names)]
    assert sorted(loop.done) == list("012345")


@pytest.mark.parametrize(
    ("text", "losses", "reason"),
    [
        ("small", [DIED, DIED], None),
        ("small", [DIED, DIED, DIED], "tried again and again: its worker died"),
        ("small", [TIMED_OUT, TIMED_OUT], None),  # the first time-out was only the short one
        ("small", [TIMED_OUT] * 3, "more than 30 s twice (the setting job_timeout)"),
        (LARGE, [TIMED_OUT, DIED], None),
        (LARGE, [TIMED_OUT, TIMED_OUT], "more than 30 s twice (the setting job_timeout)"),
    ],
    ids=lambda value: value[:5] if isinstance(value, str) else None,
)
def test_a_job_is_given_up_after_three_losses_or_two_time_outs(text, losses, reason):
    loop = Loop(workers=1)
    loop.drop({"1.in": text})
    for loss in losses:
        loop.lose(*loop.start(), loss)
    loop.finish_all()
    assert loop.done == ([] if reason else [text[:20]])
    assert (reason or '"solved"') in loop.records["1.in"]


def test_a_name_that_is_dropped_again_is_not_blamed_for_earlier_losses():
    loop = Loop(workers=1)
    for text in ("first", "second"):
        loop.drop({"1.in": text})
        for _ in range(2):
            loop.lose(*loop.start(), DIED)
        loop.finish_all()
    assert loop.done == ["first", "second"]


def test_a_file_that_cannot_even_be_claimed_stays_in_the_inbox_and_is_reported():
    loop = Loop(workers=1)
    loop.drop({"1.in": LARGE})
    for _ in range(3):
        loop.lose(*loop.start(), DIED, after_claiming=False)
    assert loop.start() == [] and (loop.inbox / "1.in").exists()
    assert loop.stuck == {"1.in": "it was tried again and again: its worker died"}


@pytest.mark.parametrize("name", ["1.in", "1.c"])
def test_a_copy_that_the_outbox_stopped_halfway_is_finished_once_it_can_be(name):
    loop = Loop(workers=1)
    loop.drop({name: "text"})
    (task,) = loop.start()
    folder = write_tree(Path(task.batch.folder), {f"copy/{name}": "text", "in": "in the way"})
    (loop.inbox / name).rename(loop.inbox / f".pipeline-{task.batch.job_id(name)}")
    loop.running.remove(task)
    loop.retries.postpone(task, "the outbox cannot be written")
    assert loop.start() == []
    (folder / "in").unlink()
    loop.finish(*wait_for(loop.start, seconds=10))
    assert loop.done == ["text"] and not os.listdir(loop.inbox)


def test_a_restart_finishes_what_was_claimed():
    before = Loop(workers=1)
    for version in "12":
        before.queue({"ana/1.c": version})
    loop = Loop(workers=2)
    for batch in sorted(Batch.all_in(str(loop.outbox)), key=Batch.received):
        loop.retries.recover(batch)
    assert len(loop.start()) == 1
    loop.finish_all()
    assert loop.done == ["2", "1"]
