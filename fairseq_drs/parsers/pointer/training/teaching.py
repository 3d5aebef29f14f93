"""Distillation: a teacher's parses as training graphs, with the word of each node and the tree."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from fairseq_drs.corpus.value import Drs
from fairseq_drs.drs.releases import Release
from fairseq_drs.drs.wellformed import find_fault
from fairseq_drs.parsers.pointer.labels import Kind
from fairseq_drs.parsers.pointer.training.added import SILVER, Arc, Whole, graph_of
from fairseq_drs.text.pieces import sentence_spans

Teacher = Callable[[Sequence[str], Release], Iterable[Drs]]
_LONGEST = 80  # In words. A longer sentence costs more than it teaches.


def sentences_of(texts: Iterable[str]) -> list[str]:
    """Each distinct sentence of these texts, since the parser reads one at a time."""
    found = (text[start:end] for text in texts for start, end in sentence_spans(text, "en"))
    return [each for each in dict.fromkeys(found) if len(each.split()) <= _LONGEST]


def taught(
    sentences: Sequence[str], teacher: Teacher, releases: Sequence[Release]
) -> Iterator[tuple[str, Whole]]:
    """The releases take turns."""
    for number, release in enumerate(releases):
        for drs in teacher(sentences[number :: len(releases)], release):
            if drs.text and drs.confidences and not find_fault(drs, release):
                graph = graph_of(drs, release)
                # In SBN a constant has only the span of its concept.
                spans = [
                    None if n.kind == Kind.CONSTANT else drs.spans[n.place] for n in graph.nodes
                ]
                starts = [span[0] if span else None for span in spans]
                arcs = [Arc(word.head, word.relation, word.tag) for word in drs.own_words or ()]
                yield drs.text, Whole(graph, release.notation, SILVER, starts, arcs)
