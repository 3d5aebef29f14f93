import gc
import multiprocessing
import queue
import sys
import threading

import numpy  # noqa: F401 (it loads the library whose threads are counted)
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from fairseq_drs.base.overlap import ahead, sharing_cores, started, uncollected


def test_a_helper_starts_at_once_and_whoever_waits_takes_the_next_call():
    begun, second = threading.Event(), threading.Event()
    with sharing_cores(1):
        first = started(lambda: begun.set() or second.wait(60))
        assert begun.wait(60)
        other = started(lambda: second.set() or threading.get_ident())
        assert first() and other() == threading.get_ident()


def test_without_helpers_a_call_waits_until_it_is_needed():
    done = []
    with sharing_cores(0):
        result = started(lambda: done.append(1))
        assert done == [] and result() is None and done == [1]


@pytest.mark.parametrize("count", [0, 1, 4])
def test_ahead_gives_every_item_and_makes_just_one_more(count):
    made = []
    found = [(item, len(made)) for item in ahead(made.append(n) or n for n in range(count))]
    assert found == [(n, min(n + 2, count)) for n in range(count)]


def test_an_error_arrives_and_the_process_is_left_as_it_was():
    before = sys.getswitchinterval(), gc.isenabled()
    with pytest.raises(ZeroDivisionError), uncollected(), sharing_cores(2):
        started(lambda: 1 / 0)()
    assert (sys.getswitchinterval(), gc.isenabled()) == before


def test_every_batch_has_the_same_helper():
    def helper():
        done = queue.SimpleQueue()
        with sharing_cores(1):
            started(lambda: done.put(threading.current_thread()))
            return done.get(timeout=60)

    assert helper() is helper() is not threading.current_thread()


def test_an_early_call_gives_way_to_a_later_one():
    begun, release, order = threading.Event(), threading.Event(), queue.SimpleQueue()
    with sharing_cores(1):
        started(lambda: begun.set() or release.wait(60))
        assert begun.wait(60)
        started(lambda: order.put("early"), early=True)
        started(lambda: order.put("needed"))
        release.set()
        assert [order.get(timeout=60) for _ in range(2)] == ["needed", "early"]


def test_a_worker_leaves_the_other_cores_to_its_siblings(monkeypatch):
    monkeypatch.setattr(multiprocessing, "parent_process", object)
    with threadpool_limits(2, "blas"), sharing_cores(0):
        found = [each for each in threadpool_info() if "numpy" in each["filepath"]]
        assert {each["num_threads"] for each in found} == {1}
