"""The confidence of a row, from those of the clauses and links that it rests on."""

from fairseq_drs.drs.graph import BoxLink, Referent
from fairseq_drs.meaning.facts import Facts

_DIGITS = 3


class Chances:
    """Each is None for a DRS without confidences."""

    def __init__(self, facts: Facts) -> None:
        self._facts, graph = facts, facts.reading.graph
        self._links = {link.anaphor: round(link.confidence, _DIGITS) for link in graph.links}
        self._nodes: dict[frozenset[str], float] = {}  # By their terms.
        self._contents: dict[object, float] = {}  # By their words.
        for node in graph.nodes:
            if node.confidence is not None and not isinstance(node, Referent):
                if isinstance(node, BoxLink):
                    self._contents[node.span] = round(node.confidence, _DIGITS)
                elif node.confidence >= self._nodes.get(key := frozenset(node.terms), 0):
                    self._nodes[key] = node.confidence

    def of_event(self, name: str) -> float | None:
        return self._between(name)

    def _between(self, *terms: str) -> float | None:
        chance = self._nodes.get(frozenset(terms))
        return chance and round(chance, _DIGITS)

    def of_content(self, name: str) -> float | None:
        return self._contents.get(next(iter(self._facts.spans[name]), ()), self.of_event(name))

    def of_role(self, event: str, target: str, member: str) -> float | None:
        """The probability of a role, times that of its link if a pronoun fills it."""
        facts, chance = self._facts, self._between(event, target)
        if chance is None or not facts.spans[event]:
            return chance
        verb = facts.spans[event][0]
        mentions = facts.beside(verb, member)
        near = min(mentions, key=lambda span: abs(span[0] - verb[0]), default=verb)
        pronoun = facts.text.word_at(near[0]).is_function_word
        return round(chance * (self._links.get(near, 1) if pronoun else 1), _DIGITS)
