from pipeline.daemon.fair_queue import FairQueue, Versions
from pipeline.jobs.tasks import RunTask
from pipeline.spool.batch import Batch


def queued(*names):
    queue, versions = FairQueue(), Versions()
    for number, name in enumerate(names):
        task = RunTask(Batch("outbox", str(number)), [name])
        queue.add(task)
        versions.add(name, task.batch)
    return queue, versions


def test_senders_take_turns_however_much_one_has_dropped():
    queue, versions = queued(*(f"eva/{n}.c" for n in range(200)), "ana/1.c", "ana/2.c", "bia/1.c")
    order = [queue.take([], versions.is_newest).sender for _ in range(7)]
    assert order == ["eva", "ana", "bia", "eva", "ana", "eva", "eva"]


def test_a_free_worker_goes_to_whoever_has_none():
    queue, versions = queued("eva/1.c", "eva/2.c", "ana/1.c", "ana/2.c")
    running = [queue.take([], versions.is_newest)]
    assert [queue.take(running, versions.is_newest).sender for _ in range(2)] == ["ana", "ana"]


def test_the_newest_version_of_a_file_is_graded_first():
    queue, versions = queued("ana/1.c", "ana/1.c")
    first = queue.take([], versions.is_newest)
    assert queue.take([first], versions.is_newest) is None
    versions.remove("ana/1.c", first.batch)
    assert queue.take([], versions.is_newest).batch.id == "0"
