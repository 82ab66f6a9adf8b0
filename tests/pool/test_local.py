import os
import signal

import psutil

from pipeline.pool.local import Lost, Workers, map_in_batches


def square_or_die(number):
    if number == 13:
        os.kill(os.getpid(), signal.SIGKILL)
    return 1 // 0 if number == 17 else number * number


def test_a_death_or_an_exception_costs_only_its_own_task():
    results = dict(map_in_batches(square_or_die, list(range(400)), workers=2))
    assert "signal 9" in results.pop(13).reason
    assert "ZeroDivisionError" in results.pop(17).reason
    assert results == {number: number * number for number in range(400) if number not in (13, 17)}


def test_a_worker_that_is_killed_or_stopped_while_idle_is_replaced():
    with Workers(lambda _: os.getpid()) as pool:
        pool.start("first")
        ((_, first),) = pool.collect(60)
        os.kill(first, signal.SIGKILL)
        os.waitid(os.P_PID, first, os.WEXITED | os.WNOWAIT)
        pool.start("second")
        ((_, second),) = pool.collect(60)
        os.kill(second, signal.SIGSTOP)
        pool.start("third", timeout=0.05)
        assert pool.collect(60) == [("third", Lost("it ran out of time", timed_out=True))]
        pool.start("fourth")
        ((_, fourth),) = pool.collect(60)
    assert not any(map(psutil.pid_exists, (first, second, fourth)))


def test_a_second_request_to_end_does_not_cut_a_workers_clean_up_short(tmp_path):
    def finish():
        os.kill(os.getpid(), signal.SIGTERM)
        (tmp_path / "finished").touch()

    with Workers(abs, finish) as pool:
        pool.start(1)
        assert pool.collect(60) == [(1, 1)]
    assert (tmp_path / "finished").exists()
