"""The scored sentences of a document as one DRS."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from fairseq_drs.drs.boxes import BoxOrder
from fairseq_drs.drs.clauses import PLACEHOLDERS, SBN, Clause, Drs
from fairseq_drs.drs.releases import Release
from fairseq_drs.drs.repair import repair
from fairseq_drs.pointer.decoding.assembly import SENTENCE_LINK_CHANCE, Assembly, Line, Scored
from fairseq_drs.pointer.decoding.sbn_assembly import assemble_sbn
from fairseq_drs.pointer.labels import SEGMENT

_NEXT = "CONTINUATION"
_DISCOURSE = "b0"


def assemble(sentences: Sequence[Scored], text: str, release: Release) -> Drs:
    if not sentences:
        return PLACEHOLDERS[release.notation]
    if release.notation == SBN:
        return assemble_sbn(sentences, text, release)
    names: Counter[str] = Counter()
    assemblies = (Assembly(scored, release, names) for scored in sentences)
    return _joined([(each.main, each.lines) for each in assemblies], release)


def _joined(sentences: Sequence[tuple[str, list[Line]]], release: Release) -> Drs:
    """Each sentence comes as its main box and its clauses, and continues the one before it."""
    if release.segmented:
        sentences = [_with_one_main_box(lines, release) for _, lines in sentences]
    lines = list(sentences[0][1])
    for (before, _), (main, following) in pairwise(sentences):
        links: list[Clause] = [(before, _NEXT, main)]
        if release.segmented:
            segments = [(_DISCOURSE, SEGMENT.name, box) for box in (before, main)]
            links = [*segments[before != sentences[0][0] :], (_DISCOURSE, _NEXT, before, main)]
        lines += [*(Line(link, None, SENTENCE_LINK_CHANCE) for link in links), *following]
    return Drs(
        tuple(line.clause for line in lines),
        spans=tuple(line.span for line in lines),
        confidences=tuple(line.chance for line in lines),
        confidence=fmean(
            line.chance for line in lines if line.clause[1] != "REF" or len(lines) < 2
        ),
    )


def _with_one_main_box(lines: list[Line], release: Release) -> tuple[str, list[Line]]:
    """In PMB 2.2.0 a presupposed box whose referents go unused is loose, so repair merges it."""
    clauses = repair(Drs(tuple(line.clause for line in lines)), release).clauses
    origins = {line.clause[1:]: line for line in lines}
    merged = [origins.get(c[1:], Line(c, None, 0.0))._replace(clause=c) for c in clauses]
    return BoxOrder(clauses, release).main_candidates()[0], merged
