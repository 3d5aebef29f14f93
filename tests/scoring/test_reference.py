"""The scorer against Counter's recorded results."""

import json

import pytest
from examples import GOLD

from fairseq_drs import load, score


@pytest.mark.parametrize("release", ["2.2.0", "3.0.0"])
def test_every_count_and_total_is_counters(release, shared):
    totals = json.loads((shared / "scoring/totals.json").read_text())
    gold = load(GOLD[release] / "dev.txt")
    names = [name for name in totals if release in name]
    assert len(names) >= 5
    for name in names:
        path, expected = shared / "scoring" / name, totals[name]
        result = score(path, gold)
        counts = [f"{d.matched} {d.predicted} {d.gold}" for d in result.documents]
        assert counts == path.with_suffix(".counts").read_text().splitlines()
        for key in ("matched", "predicted", "gold"):
            assert getattr(result, key) == expected[key]
        assert (list(result.ill_formed), result.unproven) == (expected["ill_formed"], {})
        for kind, f1 in expected["f1_by_kind"].items():
            found = result.by_kind[kind]
            # Tied mappings move a few matches between kinds.
            slack = 1 + 0.01 * (found.predicted + found.gold) / 2
            assert abs(f1 * (found.predicted + found.gold) / 2 - found.matched) <= slack, (
                name,
                kind,
            )
