"""Gold DRS, to targets, to assembly. docs/figures.md has these figures."""

import pytest
from benchmarks.ceiling import ceiling


def test_the_sample_corpus_survives_whole(pmb):
    assert ceiling(pmb).f1 == 100


@pytest.mark.parametrize(("release", "f1"), [("pmb_exp_data_3.0.0", 99.52), ("pmb-5.1.0", 98.97)])
def test_the_ceiling_on_dev(release, f1, shared):
    found = ceiling(shared / "pmb" / release)
    assert found.f1 == pytest.approx(f1, abs=0.05) and not found.ill_formed
