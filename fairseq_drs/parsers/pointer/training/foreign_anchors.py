"""Which German, Italian or Dutch word brings a tense, a dropped subject or a report's box.

Left to learning, these waver between words, and trees need one answer.
"""

from collections.abc import Sequence

from fairseq_drs.drs.sbn.items import PROPOSITION
from fairseq_drs.parsers.pointer.labels import Kind
from fairseq_drs.parsers.pointer.target_graph import TargetGraph
from fairseq_drs.parsers.pointer.training.anchoring import Anchor, tenses_of
from fairseq_drs.parsers.pointer.training.conventions import UNSAID_SUBJECTS

_FINITE_AUXILIARIES = {
    "de": """bin bist ist sind seid war warst waren wart wäre wären sei habe hab hast hat haben habt
        hatte hattest hatten hätte hätten werde wirst wird werden werdet wurde wurdest wurden würde
        würdest würden kann kannst können könnt konnte konnten könnte könnten muss muß musst müssen
        müsst musste mussten soll sollst sollen sollte solltest sollten darf darfst dürfen""",
    "it": """sono sei è siamo siete ero eri era eravamo erano fu furono sarò sarà saranno sia ho hai
        ha abbiamo avete hanno avevo aveva avevano sto stai sta stiamo state stanno stavo stava
        stavano posso puoi può possiamo potete possono poteva devo devi deve dobbiamo dovete devono
        doveva dovrebbe dovresti potrebbe viene vengono venne sarebbe avrebbe""",
    "nl": """ben bent is zijn was waren heb hebt heeft hebben had hadden word wordt worden werd
        werden zal zult zullen zou zouden kan kun kunt kunnen kon konden moet moeten moest moesten
        mag mogen mocht""",
}
_FINITE = {language: frozenset(words.split()) for language, words in _FINITE_AUXILIARIES.items()}
_CLAUSE_ENDS = frozenset(", . ; : ? ! und e en aber ma maar".split())


def by_convention(
    graph: TargetGraph, anchors: Sequence[Anchor], words: Sequence[str], language: str
) -> list[Anchor]:
    """Anchor a tense to its clause's first finite auxiliary, or else to the verb."""
    anchors, words, tenses = list(anchors), [word.lower() for word in words], tenses_of(graph)
    verbs = {
        e.target: e.source for e in graph.edges[::-1] if e.label == "Time" and e.target in tenses
    }
    taken = {anchors[verb].word for verb in verbs.values()}

    def move(node: int, word: int) -> None:
        values = (e.target for e in graph.edges if e.source == node)
        for each in (node, *(n for n in values if graph.nodes[n].kind == Kind.CONSTANT)):
            anchors[each] = anchors[each] if anchors[each].candidate is not None else Anchor(word)

    for tense, verb in sorted(verbs.items(), key=lambda pair: anchors[pair[1]].word):
        verb_word = anchors[verb].word
        if verb_word >= len(words):
            continue
        ends = [place for place, word in enumerate(words) if word in _CLAUSE_ENDS]
        first = max((place + 1 for place in ends if place < verb_word), default=0)
        last = min((place for place in ends if place > verb_word), default=len(words))
        free = (w for w in range(first, last) if w == verb_word or w not in taken)
        taken.add(finite := next((w for w in free if words[w] in _FINITE[language]), verb_word))
        move(tense, finite)
        for node in (e.target for e in graph.edges if e.source == verb and language == "it"):
            earlier = graph.nodes[node].place < graph.nodes[verb].place
            at = anchors[node].word
            if graph.nodes[node].label.text in UNSAID_SUBJECTS and earlier and at < len(words):
                if at == verb_word or words[at] == "non":
                    move(node, finite)
    for number, node_ in enumerate(graph.nodes):
        if node_.label.text == PROPOSITION and node_.parent:
            anchors[number] = Anchor(anchors[node_.parent].word)
    return anchors
