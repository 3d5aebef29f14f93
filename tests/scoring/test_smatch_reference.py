import json

import pytest

from fairseq_drs.corpus.layouts import read_lines
from fairseq_drs.drs.releases import get_release
from fairseq_drs.scoring.alignment import align, side
from fairseq_drs.scoring.counts import Total
from fairseq_drs.scoring.rules import Rules


def test_every_case_gives_its_counts_and_its_verdict(shared):
    cases = list(map(json.loads, (shared / "scoring/sbn-cases.jsonl").read_text().splitlines()))
    rules = Rules(get_release("5.1.0"), count_repeats=True)
    documents = []
    for case in cases:
        pair = list(read_lines([case["predicted"], case["gold"]]))
        found = align(*(side(drs, rules) for drs in pair))
        flat = align(*(side(drs, rules._replace(ignore_depth=True)) for drs in pair))
        ours = {
            "ill_formed": bool(found.predicted.fault) and not found.gold.fault,
            "gold_ill_formed": bool(found.gold.fault),
            "matched": found.counts.matched,
            "predicted_triples": found.counts.predicted,
            "gold_triples": found.counts.gold,
            "matched_no_depth": flat.counts.matched,
        }
        assert case == case | ours and not found.match.gap
        documents.append(found.counts)
    assert len(cases) == 2069
    assert Total.of(documents, averaged=True).f1 == pytest.approx(81.726, abs=1e-3)
