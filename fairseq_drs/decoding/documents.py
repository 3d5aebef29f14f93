"""The assembled sentences of a document as one DRS."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from fairseq_drs.codec.graph import SEGMENT
from fairseq_drs.decoding.assembly import Line
from fairseq_drs.drs.boxes import BoxOrder
from fairseq_drs.drs.clauses import Clause, Drs
from fairseq_drs.drs.releases import Release
from fairseq_drs.drs.repair import repair

_NEXT = "CONTINUATION"
_DISCOURSE = "b0"


def joined(sentences: Sequence[tuple[str, list[Line]]], release: Release) -> Drs:
    """Each sentence comes as its main box and its clauses, and continues the one before it."""
    if release.segmented:
        sentences = [_with_one_main_box(lines, release) for _, lines in sentences]
    lines = list(sentences[0][1])
    for (before, _), (main, own) in pairwise(sentences):
        links: list[Clause] = [(before, _NEXT, main)]
        if release.segmented:
            segments = [(_DISCOURSE, SEGMENT, box) for box in (before, main)]
            links = [*segments[before != sentences[0][0] :], (_DISCOURSE, _NEXT, before, main)]
        lines += [*(Line(link, None, 1.0) for link in links), *own]
    return Drs(
        tuple(line.clause for line in lines),
        spans=tuple(line.span for line in lines),
        confidence=fmean(
            line.chance for line in lines if line.clause[1] != "REF" or len(lines) < 2
        ),
    )


def _with_one_main_box(lines: list[Line], release: Release) -> tuple[str, list[Line]]:
    """PMB 2.2.0 links a presupposed box only by using its referents. One unused is merged."""
    clauses = repair(Drs(tuple(line.clause for line in lines)), release).clauses
    origins = {line.clause[1:]: line for line in lines}
    merged = [origins.get(c[1:], Line(c, None, 0.0))._replace(clause=c) for c in clauses]
    return BoxOrder(clauses, release).main_candidates()[0], merged
