"""Drawing gold sentences at random, and putting them into constructions."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import Any

from fairseq_drs.parsers.pointer.composing import (
    constructions,
    ellipsis,
    nouns,
    pronouns,
    subjects,
    values,
)
from fairseq_drs.parsers.pointer.composing.constructions import COPULA, capitalised, name_label
from fairseq_drs.parsers.pointer.composing.phrases import GENDERS, Phrase, subject_of
from fairseq_drs.parsers.pointer.labels import Kind, Label
from fairseq_drs.parsers.pointer.target_graph import TargetGraph

Construction = Callable[[Phrase, Phrase, bool, Random], Phrase | None]

_STATEMENT = re.compile(r"[^\W\d][^.?!\";:]*\.")
_OPERATORS = frozenset(["NEGATION", "POSSIBILITY", "NECESSITY"])
_NEUTER = frozenset("it its they them their".split())
_TRIES = 6
_FROM_GOLD_SUBJECTS = 0.7  # The share of sentences that keep their subjects. They come first.
_MODIFIERS: Sequence[Construction] = (*[constructions.relative] * 3, constructions.apposition)
_JOINS: Sequence[Construction] = (
    *[constructions.connected] * 8,
    *[constructions.shared_subject] * 4,
    *[constructions.conditional] * 2,
    *[constructions.simultaneous] * 4,
    constructions.alternative,
)
_TAKING_UP: Sequence[Construction] = (
    *[pronouns.supposing] * 2,
    *[pronouns.successive] * 6,  # Few of these fit.
    constructions.quantified,
)
_FIRMS = ("company.n.01", "organization.n.01")


class Composer:
    """Makes long sentences, with their graphs, from short gold ones."""

    def __init__(self, gold: Iterable[tuple[str, TargetGraph]], sbn: bool, seed: int = 1) -> None:
        self._sbn, self._random = sbn, Random(seed)
        self._phrases = [phrase for each in gold if (phrase := _statement(*each))]
        with_subject = [(each, noun) for each in self._phrases if (noun := subject_of(each))]
        self._pools: dict[Construction, list[Phrase]] = {
            constructions.relative: [each for each, _ in with_subject],
            constructions.about_the_speaker: [each for each, _ in with_subject],
            constructions.shared_subject: [each for each, _ in with_subject],
            constructions.apposition: [e for e, n in with_subject if COPULA.match(e.text, n.end)],
        }
        names = defaultdict(set)
        for phrase in self._phrases:
            for bearer, _, place in phrase.names():
                names[phrase.graph.nodes[bearer].label].add(place[0])
        self._names = {label: sorted(each) for label, each in names.items()}
        self._people, self._firms = (
            [
                (name, label)
                for label in map(Label.of, labels)
                for name in self._names.get(label, ())
            ]
            for labels in (GENDERS, _FIRMS)
        )
        self._details = self._detailers()
        self._about_anyone = list(filter(subjects.fits, self._phrases))
        self._about_things = list(filter(pronouns.ends_in_a_thing, self._about_anyone))

    def sentences(self, count: int) -> Iterator[tuple[str, TargetGraph]]:
        """Fewer, if the gold sentences allow no more."""
        seen: set[str] = set()
        for _ in range(3 * count if self._phrases else 0):
            general = len(seen) >= count * _FROM_GOLD_SUBJECTS and self._about_anyone
            phrase, composed = self._generalisation() if general else self._sentence()
            if composed and phrase.text not in seen:
                seen.add(phrase.text)
                text = capitalised(phrase.text)
                yield re.sub(r'\.?("?)$', r".\1", text, count=1), phrase.graph
            if len(seen) == count:
                return

    def _sentence(self) -> tuple[Phrase, bool]:
        """A new sentence, and whether it is more than a gold one with other names."""
        plain = self._statement(self._phrases)
        phrase = self._detailed(plain)
        if phrase is not plain and self._random.random() < 0.4:
            return phrase, True
        phrase = self._modified(phrase)
        if self._random.random() < 0.6:
            phrase = self._applied(self._random.choice(_JOINS), phrase)
        if self._random.random() < 0.3 and self._people:
            speaker = self._random.choice(self._people)
            if speaker[0] not in phrase.text and not _pronouns(phrase):
                phrase = constructions.reported(phrase, speaker, self._sbn, self._random)
                if self._random.random() < 0.4:
                    phrase = self._applied(constructions.about_the_speaker, phrase)
        return self._titled(phrase), phrase is not plain

    def _generalisation(self) -> tuple[Phrase, bool]:
        one, other = (self._statement(self._about_anyone) for _ in range(2))
        chance = self._random.random()
        if chance > 0.45 and self._about_things:
            made = self._taking_up()
        elif chance < 0.05:
            made = subjects.neuter(one, self._sbn)
        elif chance < 0.1 and self._people:
            made = subjects.either(one, self._people, self._sbn, self._random)
        else:
            strangers = _are_strangers(one, other)
            made = subjects.quantity(one, other, self._sbn, self._random) if strangers else None
        return made or one, made is not None

    def _taking_up(self) -> Phrase | None:
        one, other = (self._statement(self._about_things) for _ in range(2))
        if not _are_strangers(one, other):
            return None
        if self._random.random() < 0.7:
            other = pronouns.with_it(other, self._sbn)
        return self._random.choice(_TAKING_UP)(one, other, self._sbn, self._random)

    def _detailed(self, plain: Phrase) -> Phrase:
        """At times another statement, of a kind that the gold data has too few of."""
        kinds, shares = zip(*self._details.items(), strict=True)
        if self._random.random() < sum(shares):
            plain = self._random.choices(kinds, shares)[0]() or plain
        return self._dated(plain)

    def _detailers(self) -> dict[Callable[[], Phrase | None], float]:
        """Each way to make such a statement, with its share of all statements."""
        sbn, random = self._sbn, self._random

        def changed(
            change: Any, test: Callable[[Phrase], object], count: int = 1
        ) -> Callable[[], Phrase | None]:
            pool = list(filter(test, self._phrases))
            return lambda: (
                change(*(self._statement(pool) for _ in range(count)), sbn, random)
                if pool
                else None
            )

        def elided() -> Phrase | None:
            if not self._people:
                return None
            person = random.choice(self._people)
            if random.random() < 0.5:
                return ellipsis.elided(person, sbn, random)
            return ellipsis.echoed(self._statement(self._phrases), person, sbn, random)

        return {
            elided: 0.09,
            changed(ellipsis.with_one, nouns.indefinite_object): 0.04,
            changed(values.renumbered, values.counted): 0.08,
            changed(nouns.indefinite, nouns.is_progressive): 0.04,
            changed(nouns.indefinite, lambda p: p.operators and nouns.is_progressive(p)): 0.03,
            changed(nouns.undergoing, nouns.is_passive): 0.025,
            changed(nouns.disjoined, nouns.indefinite_object, 2): 0.02,
            changed(constructions.quantified, subject_of, 2): 0.09,
        }

    def _dated(self, phrase: Phrase) -> Phrase:
        if self._random.random() < 0.35:
            return values.dated(phrase, self._sbn, self._random) or phrase
        return phrase

    def _titled(self, phrase: Phrase) -> Phrase:
        if self._random.random() < 0.12:
            return nouns.titled(phrase, self._firms, self._sbn, self._random) or phrase
        return phrase

    def _modified(self, phrase: Phrase) -> Phrase:
        if self._random.random() < 0.6:
            return self._applied(self._random.choice(_MODIFIERS), phrase)
        return phrase

    def _applied(self, construction: Construction, phrase: Phrase) -> Phrase:
        """The phrase as it was, if no other is found that fits it."""
        pool = self._pools.get(construction, self._phrases)
        for _ in range(_TRIES if pool else 0):
            other = self._statement(pool)
            other = other if construction is constructions.apposition else self._dated(other)
            other = self._modified(other) if construction in _JOINS else other
            if _are_strangers(phrase, other):
                if made := construction(phrase, other, self._sbn, self._random):
                    return made
        return phrase

    def _statement(self, pool: Sequence[Phrase]) -> Phrase:
        """A gold statement with other names, since in the PMB most people are Tom or Mary."""
        text, graph = phrase = self._random.choice(pool)
        graph = TargetGraph([replace(node) for node in graph.nodes], graph.edges)
        for bearer, node, place in sorted(phrase.names(), key=lambda name: -name[2].start()):
            name = self._name(graph.nodes[bearer].label)
            if name not in text:
                text = text[: place.start()] + name + text[place.end() :]
                graph.nodes[node].label = name_label(name)
        return Phrase(text, graph)

    def _name(self, kind: Label) -> str:
        name = self._random.choice(self._names[kind])
        if kind.text in GENDERS and " " not in name and self._random.random() < 0.3:
            surname = self._random.choice(self._people)[0].rpartition(" ")[2]
            return name if surname == name else f"{name} {surname}"
        return name


def _statement(text: str, graph: TargetGraph) -> Phrase | None:
    """One plain statement with a tense, as it would stand inside a sentence."""
    phrase = Phrase(text.strip()[:-1], graph)
    constants = {node.label.name for node in graph.nodes if node.kind == Kind.CONSTANT}
    order = "hearer" in constants and not re.search(r"\byou", text, re.I)
    if not _STATEMENT.fullmatch(text.strip()) or "now" not in constants or order:
        return None
    if not phrase.operators <= _OPERATORS or "," in text or "?" in constants:
        return None
    if len(names := [place[0] for *_, place in phrase.names()]) > len(set(names)):
        return None  # One word names two nodes, as in a sentence that shares its object.
    first = re.split(r"\W", phrase.text)[0]
    if first == "I" or any(place.start() == 0 for *_, place in phrase.names()):
        return phrase
    return phrase._replace(text=phrase.text[0].lower() + phrase.text[1:])


def _pronouns(phrase: Phrase) -> set[str]:
    third_person = _NEUTER.union(*map(str.split, GENDERS.values()))
    return set(third_person.intersection(re.findall(r"\w+", phrase.text.lower())))


def _are_strangers(one: Phrase, other: Phrase) -> bool:
    """Whether nothing in the second would be read as going back to the first."""
    if any(place[0] in one.text for *_, place in other.names()):
        return False
    labels = {node.label.text for node in one.graph.nodes}
    taken = _NEUTER.union(*(GENDERS[label].split() for label in labels & GENDERS.keys()))
    return not _pronouns(other) & taken
