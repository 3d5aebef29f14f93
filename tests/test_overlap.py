import gc
import sys
import threading

import pytest

from fairseq_drs.overlap import ahead, sharing_cores, started, uncollected


@pytest.mark.parametrize("helpers", [0, 1])
def test_what_is_started_runs_on_a_helper_if_there_is_one(helpers):
    with sharing_cores(helpers):
        assert (started(threading.get_ident)() != threading.get_ident()) == bool(helpers)
    assert started(threading.get_ident)() == threading.get_ident()


@pytest.mark.parametrize("count", [0, 1, 4])
def test_ahead_gives_every_item_and_makes_just_one_more(count):
    made = []
    found = [(item, len(made)) for item in ahead(made.append(n) or n for n in range(count))]
    assert found == [(n, min(n + 2, count)) for n in range(count)]


def test_an_error_arrives_and_the_process_is_left_as_it_was():
    before = sys.getswitchinterval(), gc.isenabled(), threading.active_count()
    with pytest.raises(ZeroDivisionError), uncollected(), sharing_cores(2):
        started(lambda: 1 / 0)()
    assert (sys.getswitchinterval(), gc.isenabled(), threading.active_count()) == before
