"""From a head's scores to links, in one pass from left to right."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from fairseq_drs.base.overlap import Later
from fairseq_drs.drs.graph import Graph, Link
from fairseq_drs.drs.releases import Release
from fairseq_drs.parsers.anaphora.chains import Chain
from fairseq_drs.parsers.anaphora.constraints import Anchor, Binding, anchor_of, reaches
from fairseq_drs.parsers.anaphora.discourse import Discourse
from fairseq_drs.parsers.anaphora.features import Reading, topic_of
from fairseq_drs.parsers.anaphora.linking import Coreference, Editor, editor_of
from fairseq_drs.parsers.anaphora.mentions import GENDERS, Article, Kind, Mention, mentions_of
from fairseq_drs.parsers.anaphora.options import Head, Options
from fairseq_drs.parsers.anaphora.quotations import voices_of
from fairseq_drs.parsers.anaphora.stored import HeadSettings
from fairseq_drs.text.pronouns import Agreement
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.wordnet.lexicon import PERSON

_HOPELESS = 7.0  # An option that scores this much below the best, or below none, is not weighed.
_BY_GENDER_ALONE = 0.5  # The chance of a link that the head did not choose.
Parsed = tuple[Graph, Sequence[Segment], Sequence[np.ndarray]]  # With each segment's vectors.


@dataclass(frozen=True)
class Resolver:
    """Links the pronouns, names and descriptions of a graph, in either notation."""

    head: Head
    settings: HeadSettings
    scored: Callable[[Sequence[Reading], Head], Iterable[Iterable[Options]]]

    def resolve(self, documents: Sequence[Parsed], release: Release) -> Later[list[Graph]]:
        """A graph's links are the parser's own guesses."""
        readings = []
        for graph, segments, vectors in documents:
            mentions = mentions_of(discourse := Discourse(graph), segments)
            readings.append(Reading(discourse, segments, mentions, vectors))
        open_ones = {n: each for n, each in enumerate(readings) if _leaves_choice(each)}
        scored = self.scored(list(open_ones.values()), self.head) if open_ones else ()

        def finish() -> list[Graph]:
            found = dict(zip(open_ones, scored, strict=True))
            return [
                resolved(discourse, segments, mentions, found.get(n, ()), self.settings, release)
                for n, (discourse, segments, mentions, _) in enumerate(readings)
            ]

        return finish


def _leaves_choice(document: Reading) -> bool:
    """In "Tom ate an apple" nothing can be linked, whatever the head would say."""
    discourse, _, mentions, _ = document
    return any(
        each.agreement == Agreement.PLURAL
        or not Binding(each, discourse).apart.issuperset(m.referent for m in mentions[:number])
        for number, each in enumerate(mentions[1:], 1)
    )


def resolved(
    discourse: Discourse,
    segments: Sequence[Segment],
    mentions: Sequence[Mention],
    found: Iterable[Options],
    settings: HeadSettings,
    release: Release,
) -> Graph:
    """The graph with its links. `found` has each mention's scored candidates, if any."""
    editor = editor_of(discourse, [segment.spans[0][0] for segment in segments], release)
    reading = _Pass(discourse, mentions, settings, editor)
    voices = list(voices_of(discourse))
    for number, options in enumerate(found or [Options()] * len(mentions) * bool(voices)):
        reading.take(number, options)
    for voice in voices:
        anchor = reading.anchors.get(voice.meant.referent)
        if anchor and reaches(discourse.boxes.path(voice.role.box), anchor):
            editor.give_voice(voice, anchor.thing)
    links = tuple(sorted(editor.links))
    if not editor.changed and links == discourse.graph.links:
        return discourse.graph
    nodes = tuple(editor.nodes()) if editor.changed else discourse.graph.nodes
    return replace(discourse.graph, nodes=nodes, links=links)


class _Pass:
    """Each mention joins an entity or starts one. `anchors` is by each mention's referent."""

    def __init__(
        self,
        discourse: Discourse,
        mentions: Sequence[Mention],
        settings: HeadSettings,
        editor: Editor,
    ) -> None:
        self._discourse, self._mentions = discourse, mentions
        self._settings, self._editor = settings, editor
        self._numbers = {each.referent: n for n, each in enumerate(mentions) if each.thing}
        self._chains: dict[int, Chain] = {}
        self._anchors: dict[int, Anchor] = {}
        self.anchors: dict[str, Anchor] = {}

    def take(self, number: int, options: Options) -> None:
        mention, discourse = self._mentions[number], self._discourse
        binding = Binding(mention, discourse)
        antecedent, chance = self._likeliest(number, options, binding)
        if (
            antecedent is None
            and (agreeing := self._agreeing(number, options, binding)) is not None
        ):
            antecedent, chance = agreeing, _BY_GENDER_ALONE
        if antecedent is None and (subject := self._subject_of(number, binding)) is not None:
            antecedent, chance = subject, mention.thing.chance if mention.thing else 0
        anchor = None
        if self._join_group(number, antecedent, chance, binding):
            antecedent = None
        if antecedent is not None:
            anchor, antecedent = self._link(mention, antecedent, chance)
        if mention.thing:
            anchor = anchor or anchor_of(mention, mention.thing, discourse, self.anchors)
            self.anchors[mention.referent] = anchor
        if anchor:
            self._anchors[number] = anchor
            self._chains[number] = Chain() if antecedent is None else self._chains[antecedent]
            self._chains[number].add(mention, number)

    def _likeliest(
        self, number: int, options: Options, binding: Binding
    ) -> tuple[int | None, float]:
        """The best mention of the likeliest entity, or else None with the chance of none."""
        anaphor = self._mentions[number]
        scores, plural = options.scores.tolist(), anaphor.agreement == Agreement.PLURAL
        least = max([0, *scores]) - _HOPELESS if not binding.due else -math.inf
        by_chain: dict[Chain, list[tuple[float, int]]] = defaultdict(list)
        for option, score in zip(options.antecedents, scores, strict=True):
            if score <= least:
                continue
            option = self._whole(option, number) if plural else option
            if (chain := self._chains.get(option)) and binding.allows(
                self._mentions[option], chain, self._anchors[option]
            ):
                by_chain[chain].append((math.exp(min(score, 50)), option))
        odds = {chain: sum(each for each, _ in found) for chain, found in by_chain.items()}
        if odds and options.chain_weights is not None:
            weight = options.chain_weights.item
            for chain in odds:
                known = sum(map(weight, count(), chain.features(anaphor, number)))
                odds[chain] *= math.exp(min(known, 50))
        total = sum(odds.values()) + (not binding.due)
        if not (best := max(odds, key=odds.__getitem__, default=None)) or not total:
            return None, 1.0
        settings = self._settings
        threshold = settings.pronoun_threshold if anaphor.is_pronoun else settings.noun_threshold
        if odds[best] < threshold * total:
            return None, 1 / max(total, 1)
        return max(by_chain[best])[1], odds[best] / total

    def _subject_of(self, number: int, binding: Binding) -> int | None:
        """The earlier mention that a copula says this one is, as in "Tom is a cook"."""
        predicate = self._mentions[number]
        is_full = predicate.thing and predicate.kind in (Kind.NOUN, Kind.NAME)
        subject = self._discourse.subject_of(predicate.referent) if is_full else None
        if (option := self._numbers.get(subject or "")) is None or option not in self._chains:
            return None
        chain, anchor = self._chains[option], self._anchors[option]
        return option if binding.allows(self._mentions[option], chain, anchor) else None

    def _agreeing(self, number: int, options: Options, binding: Binding) -> int | None:
        """The best recent noun of a pronoun's gender. English never teaches "he" for a table.

        A neuter pronoun is too often empty, as in "es regnet".
        """
        anaphor = self._mentions[number]
        if not anaphor.thing or not binding.genders or binding.genders == {"neuter"}:
            return None
        found = [
            (score, option)
            for option, score in zip(options.antecedents, options.scores.tolist(), strict=True)
            if (anchor := self._anchors.get(option)) and anchor.gender in binding.genders
            if anaphor.segment - self._mentions[option].segment <= 1
            if binding.allows(self._mentions[option], self._chains[option], anchor)
        ]
        return max(found)[1] if found else None

    def _whole(self, option: int, number: int) -> int:
        """A plural pronoun that points to the Tom of "Tom and Mary" means both."""
        if (member := self._mentions[option]).plural:
            return option
        roles = self._discourse.roles[member.referent]
        groups = (self._numbers.get(r.source, number) for r in roles if r.label == "Sub")
        return next((n for n in groups if n < number and n != option), option)

    def _link(
        self, anaphor: Mention, antecedent: int, chance: float
    ) -> tuple[Anchor | None, int | None]:
        """The anchor that it comes to share, and its antecedent if the link stands.

        If the likeliest antecedent is out of reach, no other is taken.
        """
        discourse, anchor = self._discourse, self._anchors[antecedent]
        earlier, thing = self._mentions[antecedent], anaphor.thing
        if thing and not reaches(discourse.position(thing), anchor):
            return None, None
        link = Link(anaphor.span, earlier.span, chance)
        stated = not discourse.predicated(anaphor.referent).isdisjoint(
            self._chains[antecedent].referents
        )
        # "Apples" can come up again as a kind, without being the same apples.
        kind = anaphor.kind == Kind.NOUN and anaphor.article != Article.DEFINITE
        if stated or kind or anaphor.kind == Kind.GROUP:
            self._editor.links.append(link)
            return anchor if stated else None, antecedent
        found = Coreference(link, anaphor, earlier.thing or anchor.thing, anchor)
        return (anchor, antecedent) if self._editor.identify(found) else (None, None)

    def _join_group(
        self, number: int, antecedent: int | None, chance: float, binding: Binding
    ) -> bool:
        """Make a plural pronoun a group of its own, where the graph has none for it to mean."""
        anaphor = self._mentions[number]
        if anaphor.agreement != Agreement.PLURAL or not (thing := anaphor.thing):
            return False
        position = self._discourse.position(thing)
        for referents in self._sums(number, antecedent):
            numbers = sorted(n for n in map(self._numbers.get, referents) if n in self._chains)
            members = {
                self._chains[n]: self._anchors[n].thing
                for n in numbers
                if reaches(position, self._anchors[n]) and not binding.is_apart(self._chains[n])
            }
            if len(members) > 1:
                return self._editor.gather(thing, list(members.values()), chance)
        return False

    def _sums(self, number: int, antecedent: int | None) -> Iterator[set[str]]:
        """Those that share an antecedent's role, or else the people of a recent event or group."""
        discourse, mentions = self._discourse, self._mentions
        if antecedent is not None:
            if mentions[antecedent].plural is False:
                referent = mentions[antecedent].referent
                yield {referent} | discourse.sharing(referent)
            return
        for earlier in map(mentions.__getitem__, range(number - 1, -1, -1)):
            if earlier.segment < mentions[number].segment - 1:
                return
            if _is_one_person(earlier):
                others = discourse.fellows(earlier.referent) | discourse.sharing(earlier.referent)
                others |= discourse.joined(earlier.referent)
                known = (mentions[self._numbers[e]] for e in others if e in self._numbers)
                yield {earlier.referent, *(e.referent for e in known if _is_one_person(e))}


def _is_one_person(mention: Mention) -> bool:
    if mention.agreement in GENDERS.values():
        return True
    singular = mention.kind == Kind.NOUN and mention.plural is False
    return singular and topic_of(mention.lineage) == PERSON
