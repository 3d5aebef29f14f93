"""The DRS that the baseline SPAR gives for any text. It can replace an ill-formed one."""

from fairseq_drs.corpus.value import Drs
from fairseq_drs.drs.releases import Release

_HE_SMILED = """b1 REF x1; b1 male "n.02" x1; b3 REF t1; b3 TPR t1 "now"; b3 time "n.08" t1;
    b0 REF e1; b0 Agent e1 x1; b0 Time e1 t1; b0 smile "v.01" e1"""
_HE_BRAGGED = """b1 REF x1; b1 PRESUPPOSITION b2; b1 male "n.02" x1; b2 REF e1; b2 REF t1;
    b2 Agent e1 x1; b2 TPR t1 "now"; b2 Time e1 t1; b2 brag "v.01" e1; b2 time "n.08" t1;
    b2 Theme e1 x2; b3 REF x2; b3 PRESUPPOSITION b2; b3 entity "n.01" x2"""


def baseline_drs(release: Release) -> Drs:
    """The one DRS that Counter's baseline gives for every text."""
    text = _HE_SMILED if release.segmented else _HE_BRAGGED
    return Drs(tuple(tuple(clause.split()) for clause in text.split(";")))
