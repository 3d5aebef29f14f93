"""The scored sentences of a document as one graph."""

from collections.abc import Sequence
from itertools import pairwise

from fairseq_drs.drs.boxes import BoxOrder
from fairseq_drs.drs.clauses import CLAUSES, SBN
from fairseq_drs.drs.graph import BoxLink, Graph, Node, mean_confidence, node_of
from fairseq_drs.drs.releases import Release
from fairseq_drs.drs.repair import repair
from fairseq_drs.parsers.pointer.decoding.assembly import SENTENCE_LINK_CHANCE, Assembly, Scored
from fairseq_drs.parsers.pointer.decoding.sbn_assembly import assemble_sbn
from fairseq_drs.parsers.pointer.labels import SEGMENT
from fairseq_drs.text.words import Text

_NEXT = "CONTINUATION"
_DISCOURSE = "b0"


def assemble(sentences: Sequence[Scored], text: Text, release: Release) -> Graph:
    """Join at least one scored sentence into a graph, in which each continues the last."""
    if release.notation == SBN:
        return assemble_sbn(sentences, text)
    names: dict[str, int] = {}
    parts = [(each.main, each.written) for each in (Assembly(s, release, names) for s in sentences)]
    if release.segmented:
        parts = [_with_one_main_box(nodes, release) for _, nodes in parts]
    nodes = list(parts[0][1])
    for (before, _), (main, following) in pairwise(parts):
        links = [BoxLink(before, _NEXT, (main,))]
        if release.segmented:
            links = [BoxLink(_DISCOURSE, SEGMENT.name, (box,)) for box in (before, main)]
            links = [*links[before != parts[0][0] :], BoxLink(_DISCOURSE, _NEXT, (before, main))]
        nodes += [*(each._replace(confidence=SENTENCE_LINK_CHANCE) for each in links), *following]
    return Graph(tuple(nodes), CLAUSES, text, mean_confidence(nodes))


def _with_one_main_box(nodes: list[Node], release: Release) -> tuple[str, list[Node]]:
    """In PMB 2.2.0 a presupposed box whose referents go unused is loose, so repair merges it."""
    clauses = repair([node.clause for node in nodes], release)
    known = {node.clause[1:]: (node.span, node.confidence) for node in nodes}
    merged = [node_of(each, release, *known.get(each[1:], (None, 0.0))) for each in clauses]
    return BoxOrder(clauses, release).main_candidates()[0], merged
