"""Links in SBN: an anaphor keeps its node, and points to its antecedent with ``ANA``."""

from __future__ import annotations

from dataclasses import replace

from fairseq_drs.anaphora.discourse import Boxes, Discourse, Mention, Path
from fairseq_drs.drs.clauses import Drs
from fairseq_drs.drs.releases import Release
from fairseq_drs.drs.sbn.graph import PROPOSITION, Acyclic, Role, read, write

_ANA = "ANA"


class InSbn(Discourse):
    def __init__(self, drs: Drs, release: Release) -> None:
        self._drs, self._graph, self._old_style = drs, read(drs), release.name == "4.0.0"
        self._acyclic, nodes = Acyclic(self._graph), self._graph.nodes
        self._chances = list(drs.confidences)
        names: dict[str, str] = {}
        links, concepts, roles, same = {}, [], [], []
        for number, (label, parent, item, _) in enumerate(nodes):
            if nodes[number].is_box and parent is not None:
                links[str(number)] = str(parent), label
            elif parent is not None and (span := drs.spans[item]):
                concepts.append(Mention(str(number), label, str(parent), span, self._chances[item]))
        for source, label, target, _ in self._graph.roles:
            if isinstance(target, str):
                names |= {str(source): target.strip('"').lower()} if label == "Name" else {}
            elif nodes[target].is_box:
                links.setdefault(str(target), (str(nodes[source].parent), PROPOSITION))
            elif label == _ANA:
                same.append((str(source), str(target)))
            else:
                roles.append((str(source), label, str(target)))
        super().__init__(Boxes(links, sbn=True), concepts, roles, names, same)

    def is_presupposed(self, mention: Mention) -> bool:
        return False

    def position(self, mention: Mention) -> Path:
        return self.boxes.path(mention.box)

    def link(self, anaphor: Mention, antecedent: Mention, first: Mention, chance: float) -> bool:
        name = self.names.get(anaphor.referent)
        if name is not None and name == self.names.get(antecedent.referent):
            return True  # In the PMB's SBN an equal name is link enough.
        # The chain's first mention is the one that is known to be within reach.
        target = antecedent if not self.boxes.path(antecedent.box) else first
        if not self._acyclic.add(Role(int(anaphor.referent), _ANA, int(target.referent))):
            return False
        self._chances[self._graph.nodes[int(anaphor.referent)].item] *= chance
        return True

    def result(self) -> Drs:
        clauses = write(self._graph, self._old_style).clauses
        return replace(self._drs, clauses=clauses, confidences=tuple(self._chances))
