"""From a head's scores to links, in one pass from left to right."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from fairseq_drs.anaphora.agreement import unfit_for
from fairseq_drs.anaphora.discourse import Discourse, Path, Thing
from fairseq_drs.anaphora.linking import Coreference, linked
from fairseq_drs.anaphora.pairs import Pairs, Referring
from fairseq_drs.anaphora.stored import HeadSettings
from fairseq_drs.drs.graph import Graph, Link
from fairseq_drs.drs.releases import Release
from fairseq_drs.text.pronouns import Agreement
from fairseq_drs.text.segments import Segment

PairScorer = Callable[[np.ndarray, Pairs], np.ndarray]  # Gets the vectors of the pairs' words.
_ANAPHORS_AT_ONCE = 256
_LEAST_CHANCE = 1e-6
_GENDERS = {"male.n.02": Agreement.MALE, "female.n.02": Agreement.FEMALE}
_PRONOMINAL = (*_GENDERS, "entity.n.01", "person.n.01")


@dataclass(frozen=True)
class Resolver:
    """Links the pronouns, names and descriptions of a graph, in either notation."""

    score: PairScorer
    settings: HeadSettings

    def resolve(
        self,
        graph: Graph,
        segments: Sequence[Segment],
        vectors: Sequence[np.ndarray],
        release: Release,
    ) -> Graph:
        """`vectors` has each segment's words."""
        document = Referring(segments)
        anaphors = [number for number, options in enumerate(document.options) if options]
        if not anaphors:
            return graph
        chances: dict[int, np.ndarray] = {}
        for start in range(0, len(anaphors), _ANAPHORS_AT_ONCE):
            pairs = document.pairs(some := anaphors[start : start + _ANAPHORS_AT_ONCE])
            words = (document.words[number] for number in pairs.words)
            scores = self.score(np.stack([vectors[w.segment][w.place] for w in words]), pairs)
            ends = np.flatnonzero(np.diff(pairs.owners)) + 1
            for anaphor, own in zip(some, np.split(scores, ends), strict=True):
                chances[anaphor] = np.exp(own - np.logaddexp.reduce(own, initial=0))
        starts = [segment.spans[0][0] for segment in segments]
        discourse = Discourse(graph)
        found = list(_Pass(discourse, document, chances, self.settings).coreferences())
        return linked(graph, found, discourse, starts, release)


@dataclass(eq=False)
class _Chain:
    """The mentions of one thing."""

    first: Thing
    presupposed: bool
    referents: set[str] = field(default_factory=set)
    genders: set[Agreement] = field(default_factory=set)
    names: set[frozenset[str]] = field(default_factory=set)
    unfit: frozenset[Agreement] = frozenset()  # The pronouns that cannot stand for it.


class _Pass:
    def __init__(
        self,
        discourse: Discourse,
        document: Referring,
        chances: dict[int, np.ndarray],
        settings: HeadSettings,
    ) -> None:
        self._discourse, self._document = discourse, document
        self._chances, self._settings = chances, settings
        self._chains: dict[str, _Chain] = {}
        self._at: dict[int, Thing] = {}  # By word.

    def coreferences(self) -> Iterator[Coreference]:
        starts = [word.span[0] for word in self._document.words]
        own: dict[int, list[Thing]] = defaultdict(list)
        for thing in self._discourse.things:
            if (first := bisect_left(starts, thing.span[0])) < bisect_left(starts, thing.span[1]):
                own[first].append(thing)
        for number, word in enumerate(self._document.words):
            if word.pronoun and number not in own and number not in self._at:
                yield from self._without_node(number)
            # Of a word's nodes, as in "Parisians", the one without a name is what it refers to.
            for thing in sorted(
                own.get(number, ()), key=lambda m: m.referent in self._discourse.names
            )[:1]:
                words = range(number, bisect_left(starts, thing.span[1]))
                yield from self._resolve(thing, words)
                self._at |= dict.fromkeys(words, thing)

    def _resolve(self, thing: Thing, words: range) -> Iterator[Coreference]:
        word, referent = self._document.words[words[0]], thing.referent
        pronoun = word.pronoun is not None and len(words) == 1 and thing.concept in _PRONOMINAL
        name = self._discourse.names.get(referent)
        definite = self._discourse.is_presupposed(thing) or word.definite
        chain = self._chains.get(referent) or self._chains.get(
            self._discourse.same.get(referent, "")
        )
        if chain and pronoun:  # The parser has resolved it.
            yield Coreference(
                Link(thing.span, chain.first.span, thing.chance),
                thing,
                chain.first,
                chain.first,
                written=True,
            )
        elif not chain and (pronoun or (not word.pronoun and (name or definite))):
            found = (self._antecedent(each, thing) for each in (words if name else words[-1:]))
            best = max(filter(None, found), key=lambda pair: pair[1], default=None)
            if best:
                chain = self._chain(best[0])
                yield Coreference(
                    Link(thing.span, best[0].span, best[1]), thing, best[0], chain.first
                )
        if not chain:
            chain = _Chain(thing, pronoun or definite or name is not None)
            if word.language == "en" and not (name or word.pronoun):
                chain.unfit = unfit_for(self._document.words[words[-1]].text, thing.concept)
        self._chains[referent] = chain
        chain.referents.add(referent)
        chain.genders |= (
            {_GENDERS[thing.concept]} if pronoun and thing.concept in _GENDERS else set()
        )
        chain.names |= {_parts(name)} if name else set()

    def _without_node(self, number: int) -> Iterator[Coreference]:
        word, best = self._document.words[number], self._antecedent(number, None)
        if best and best[0].span[0] >= word.sentence_start:
            self._at[number] = best[0]
            link = Link(word.span, best[0].span, best[1])
            yield Coreference(link, None, best[0], self._chain(best[0]).first)

    def _chain(self, thing: Thing) -> _Chain:
        return self._chains[thing.referent]

    def _antecedent(self, number: int, anaphor: Thing | None) -> tuple[Thing, float] | None:
        """The likeliest chain's likeliest mention. If that is out of reach, no other is taken."""
        pronoun = self._document.words[number].pronoun
        totals: dict[_Chain, float] = defaultdict(float)
        nearest: dict[_Chain, tuple[float, Thing]] = {}
        possible = 1.0
        for option, chance in zip(
            self._document.options[number], self._chances.get(number, ()), strict=True
        ):
            if thing := self._at.get(option):
                if pronoun and pronoun.agreement == Agreement.PLURAL:
                    thing = self._group(thing)
                if pronoun and pronoun.agreement in self._chain(thing).unfit:
                    possible -= float(chance)
                    continue
                totals[chain := self._chain(thing)] += float(chance)
                nearest[chain] = max(nearest.get(chain, (0.0, thing)), (float(chance), thing))
        best = max(totals, key=totals.__getitem__, default=None)
        threshold = self._settings.pronoun_threshold if pronoun else self._settings.noun_threshold
        if best is None or (anaphor and not self._fits(anaphor, best)):
            return None
        chance = min(totals[best] / max(possible, _LEAST_CHANCE), 1.0)
        return (nearest[best][1], chance) if chance >= threshold else None

    def _group(self, member: Thing) -> Thing:
        """A plural pronoun goes back to all of "Tom and Mary"."""
        group = self._discourse.bearers.get(self._discourse.groups.get(member.referent, ""))
        if group is None:
            return member
        presupposed = self._chain(member).presupposed
        self._chains.setdefault(group.referent, _Chain(group, presupposed, {group.referent}))
        return group

    def _fits(self, anaphor: Thing, chain: _Chain) -> bool:
        discourse = self._discourse
        if not discourse.neighbours[anaphor.referent].isdisjoint(chain.referents):
            return False  # Nothing owns itself, or is its own part.
        if name := discourse.names.get(anaphor.referent):
            if chain.names and not any(_parts(name) <= n or n <= _parts(name) for n in chain.names):
                return False
        elif chain.genders - {_GENDERS.get(anaphor.concept)} and anaphor.concept in _GENDERS:
            return False
        scope = self._scope(chain, {chain})
        return discourse.position(anaphor)[: len(scope)] == scope

    def _scope(self, chain: _Chain, seen: set[_Chain]) -> Path:
        """What is presupposed holds everywhere, unless it depends on something that does not."""
        own = self._discourse.boxes.path(chain.first.box)
        if not chain.presupposed or not own:
            return own
        others = {self._chains.get(each) for each in self._discourse.targets[chain.first.referent]}
        scopes = (self._scope(each, seen | {each}) for each in others if each and each not in seen)
        return max(scopes, key=len, default=())


def _parts(name: str) -> frozenset[str]:
    return frozenset(name.replace("~", " ").split(" "))
