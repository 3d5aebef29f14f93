"""Leaving pronouns to the resolver.

As in the PMB's clauses, the network often gives no node to a pronoun whose antecedent is in its
sentence, or says that the two are one. But it knows neither the document nor what binding allows.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from fairseq_drs.drs.graph import Link
from fairseq_drs.parsers.pointer.candidates.inventory import CANDIDATE_SLOTS, SLOTS
from fairseq_drs.parsers.pointer.decoding.assembly import Scored
from fairseq_drs.parsers.pointer.decoding.edges import ANAPHORIC
from fairseq_drs.parsers.pointer.decoding.slots import Slots
from fairseq_drs.parsers.pointer.labels import CONCEPT
from fairseq_drs.text.pronouns import PRONOUNS, Form, Pronoun
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.spans import Span

_CONCEPTS = [slot for slot, kind in enumerate(SLOTS) if kind == CONCEPT]
_LISTED = SLOTS.index(CONCEPT, CANDIDATE_SLOTS)
_REFERRING = PRONOUNS["en"].keys() - {"it"}  # In other languages most are also other words.


def give_nodes(slots: Slots, segment: Segment) -> None:
    for place, word in enumerate(segment.words if segment.language == "en" else ()):
        if word.lower() in _REFERRING and not slots.taken[place, _CONCEPTS].any():
            slots.taken[place, _LISTED] = True
            slots.chance[place, _LISTED] /= max(slots.filled[place, _LISTED], 1e-6)
            slots.chance[place, _LISTED] = min(slots.chance[place, _LISTED], 1)


def without_clashes(scored: Scored, segment: Segment) -> Scored:
    """Drop a link between two participants of one verb, unless one is a reflexive."""
    if not any(edge.label in ANAPHORIC for edge, _ in scored.edges):
        return scored
    reflexives = {span for span, each in _pronouns(segment) if each.form == Form.REFLEXIVE}
    parts: dict[int, list[tuple[int, str]]] = defaultdict(list)
    for (source, label, target, _), _ in scored.edges:
        if scored.nodes[source].label.pos == "v":
            parts[target].append((source, label))

    def clashes(one: int, other: int) -> bool:
        pairs = product(parts[one], parts[other])
        fellows = any(a[0] == b[0] and a[1] != b[1] for a, b in pairs)
        return fellows and reflexives.isdisjoint(scored.nodes[n].span for n in (one, other))

    kept = [
        (edge, chance)
        for edge, chance in scored.edges
        if edge.label not in ANAPHORIC or not clashes(edge.source, edge.target)
    ]
    return scored._replace(edges=kept)


def without_guesses(scored: Scored, segment: Segment) -> tuple[Scored, list[Link]]:
    """Turn the edges that resolve pronouns into links, which only inform the resolver."""
    pronouns = {span for span, _ in _pronouns(segment)}
    edges, links = [], []
    for edge, chance in scored.edges if pronouns else ():
        one, other = scored.nodes[edge.source].span, scored.nodes[edge.target].span
        if edge.label in ANAPHORIC and one and other and not pronouns.isdisjoint((one, other)):
            links += [Link(max(one, other), min(one, other), chance)] * (one != other)
        else:
            edges.append((edge, chance))
    return scored._replace(edges=edges) if pronouns else scored, links[::-1]


def _pronouns(segment: Segment) -> Iterator[tuple[Span, Pronoun]]:
    for word, span in zip(segment.words, segment.spans, strict=True):
        if pronoun := PRONOUNS[segment.language].get(word.lower()):
            yield span, pronoun
