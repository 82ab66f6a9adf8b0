from pipeline.daemon.fair_queue import FairQueue, Gradings
from pipeline.jobs.tasks import Task
from pipeline.spool.batch import Batch


def queued(*names):
    turns, gradings = FairQueue(), Gradings()
    for number, name in enumerate(names):
        task = Task(Batch("outbox", str(number)), claimed=[name])
        turns.add(task)
        gradings.add(name, task.batch)
    return turns, gradings


def test_senders_take_turns_however_much_one_has_dropped():
    turns, gradings = queued(*(f"eva/{n}.c" for n in range(200)), "ana/1.c", "ana/2.c", "bia/1.c")
    order = [turns.take([], gradings.may_start).sender for _ in range(7)]
    assert order == ["eva", "ana", "bia", "eva", "ana", "eva", "eva"]


def test_a_free_worker_goes_to_whoever_has_none():
    turns, gradings = queued("eva/1.c", "eva/2.c", "ana/1.c", "ana/2.c")
    running = [turns.take([], gradings.may_start)]
    assert [turns.take(running, gradings.may_start).sender for _ in range(2)] == ["ana", "ana"]


def test_versions_of_one_file_are_graded_in_their_order():
    turns, gradings = queued("ana/1.c", "ana/1.c")
    first = turns.take([], gradings.may_start)
    assert turns.take([first], gradings.may_start) is None
    gradings.remove("ana/1.c", first.batch)
    assert turns.take([], gradings.may_start).batch.id == "1"
