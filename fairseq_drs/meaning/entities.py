"""The things that a DRS talks about, each with all of its referents and mentions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.drs.concepts import Concept
from fairseq_drs.logic.index import PERSONS
from fairseq_drs.meaning.amounts import Amount, amount_of
from fairseq_drs.meaning.facts import Facts
from fairseq_drs.meaning.kinds import kind_of
from fairseq_drs.meaning.values import PROPOSITION, Entity, Kind, Mention
from fairseq_drs.text.pronouns import PRONOUNS
from fairseq_drs.text.spans import Span
from fairseq_drs.text.syntax.phrases import is_title, phrase_of
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.words import Token

VAGUE = ("entity.n.01", "person.n.01", "male.n.02", "female.n.02")  # The vaguest first.
_DAY = "day.n.03"
_NO_THINGS = ("time.n.08", "quantity.n.01", PROPOSITION)


class Entities:
    """`of` gives each referent's entity. Referents that are said to be one share theirs.

    One that only a link joins to the others, as "cars" to "three cars", keeps its own phrase and
    quantity there. `speaker` is the name of who "I" is.
    """

    def __init__(self, facts: Facts, speaker: str | None = None) -> None:
        self._facts, self._speaker = facts, speaker
        self._firsts: dict[str, str] = {}
        things = [name for name in facts.concepts if self._is_thing(name)]
        things += [name for name in PERSONS if facts.roles(name) or facts.roles_to(name)]
        self.of: dict[str, Entity] = {}
        for first, names in self._classes(things, self._identical(things)).items():
            self.of |= dict.fromkeys(names, self._entity(first, names))
        entities = []
        for first, names in self._classes(things, self._linked(things)).items():
            parts = {self.of[name].id for name in names}
            whole = self._entity(first, names) if len(parts) > 1 else self.of[first]
            entities.append(whole)
            for name in names if len(parts) > 1 else ():
                part = self.of[name]
                vague = part.concept in VAGUE and not part.name and not _precedes(part, whole)
                amount = {"quantity": part.quantity, "number": part.number, "unit": part.unit}
                self.of[name] = whole if vague else replace(whole, phrase=part.phrase, **amount)  # type: ignore[arg-type]
        starts = {e.id: e.mentions[0].start if e.mentions else 0 for e in entities}
        self.all = sorted(entities, key=lambda each: starts[each.id])

    def at(self, word: Token) -> Entity | None:
        """The entity of a mention whose head is this word."""
        return next((self.of[name] for name in self._by_word[word] if name in self.of), None)

    def speakers(self, subject: Token | None) -> tuple[Entity, ...]:
        """The entities that a subject names. Words that brought none stand as one of their own."""
        found: dict[str, Entity] = {}
        for word in (subject, *subject.dependents("conj")) if subject else ():
            known = (self.at(part) for part in (word, *word.dependents("appos")))
            if not (entity := next(filter(None, known), None)):
                entity = Entity(f"w{word.place}", self._facts.text.shown(phrase_of(word)), VAGUE[0])
            found.setdefault(entity.phrase, entity)
        return tuple(found.values())

    @cached_property
    def _by_word(self) -> dict[Token, list[str]]:
        found = self._facts.by_word()
        for name in self.of.keys() & PERSONS:
            for span in self._words(name):
                found[self._facts.text.head_of(span)].append(name)
        for word, names in list(found.items()):
            names += [
                bearer for name in names for bearer in self._facts.sources(name, "Role", "Title")
            ]
            found[word.top("flat", "compound")] += names
        return found

    def members(self, name: str) -> Iterator[str]:
        """The members of a group like "Tom and Mary". Anything else is its own only member."""
        parts = [each for each in self._facts.targets(name, "Sub") if not is_constant(each)]
        if len(parts) < 2:
            yield name
        else:
            yield from (each for each in parts if each in self.of)

    def _is_thing(self, name: str) -> bool:
        facts = self._facts
        if is_constant(name) or facts.is_a(name, *_NO_THINGS):
            return False
        if any(each.pos != "n" for each in facts.concepts[name]):
            return False
        described = facts.sources(name, "Role", "Title", "Unit")
        group = sum(not is_constant(each) for each in facts.targets(name, "Sub")) > 1
        # The verb of "asked whether" brings a question, which only holds a clause.
        asked = facts.is_a(name, "question.n.01") and any(map(facts.is_verbal, facts.spans[name]))
        return not (described or group or asked)

    def _classes(
        self, things: Sequence[str], pairs: Iterable[tuple[str, str]]
    ) -> dict[str, list[str]]:
        """The things that these pairs, and those of earlier calls, make one."""
        known, same = set(things), defaultdict(list)
        for one, other in pairs:
            if one in known and other in known:
                self._firsts[self._first(one)] = self._first(other)
        for name in things:
            same[self._first(name)].append(name)
        return same

    def _first(self, name: str) -> str:
        while (earlier := self._firsts.get(name, name)) != name:
            self._firsts[name] = name = self._firsts.get(earlier, earlier)  # Halves a long chain.
        return name

    def _identical(self, things: Sequence[str]) -> Iterator[tuple[str, str]]:
        """Pairs of referents that are one thing, unless that is denied or only an alternative."""
        facts, homes = self._facts, self._facts.reading.homes
        for name in things:
            for other in facts.targets(name, "EQU"):
                pronoun = facts.is_a(name, *VAGUE) and not facts.targets(name, "Role")
                if pronoun or other in PERSONS or homes.get(name) is homes.get(other):
                    yield name, other
        days = [name for name in things if facts.spans[name] and facts.is_a(name, _DAY)]
        first = {(facts.spans[name][0], facts.concept(name)): name for name in days}
        for name in days:  # The PMB gives "yesterday" two days.
            yield name, first[facts.spans[name][0], facts.concept(name)]
        # The last word of "the Ford Foundation" can bring a referent beside that of the name.
        named = {
            facts.spans[n][0][1]: n for n in things if facts.spans[n] and facts.targets(n, "Name")
        }
        for name in things:
            for start, end in facts.spans[name][:1]:
                if end in named and facts.spans[named[end]][0][0] < start:
                    yield name, named[end]

    def _linked(self, things: Sequence[str]) -> Iterator[tuple[str, str]]:
        facts = self._facts
        # Of a word's things, as in "Parisians", the one without a name is what is meant.
        ordered = sorted(things, key=lambda name: not facts.targets(name, "Name"))
        at = {span: name for name in ordered for span in facts.spans[name]}
        for anaphor, antecedent, _ in facts.reading.graph.links:
            yield at.get(anaphor, ""), at.get(antecedent, "")

    def _entity(self, first: str, names: Sequence[str]) -> Entity:
        facts = self._facts
        roles = [role for name in names for role in facts.targets(name, "Role")]
        concepts = [str(each) for name in (*roles, *names) for each in facts.concepts.get(name, ())]
        concept = max(concepts or ["person.n.01"], key=lambda c: [*VAGUE, c].index(c))
        values = [(name, value) for name in names for value in facts.targets(name, "Name")]
        # An apposition describes the phrase before it, even if it holds a name of its own.
        values = [
            v for v in values if facts.word(v[0]).top("compound").relation != "appos"
        ] or values
        spelled = {facts.spelled(*each): each for each in values[::-1] if each[1] != '"?"'}
        name = max(reversed(spelled), key=len, default=None)
        heads = sorted({(span, each) for each in (*names, *roles) for span in self._words(each)})
        quantities = [quantity for each in names for quantity in facts.targets(each, "Quantity")]
        phrases = [
            (self._phrase(quantities, span), facts.is_pronoun(referent, span))
            for span, referent in heads
        ]
        spans = _outermost([span for span, _ in phrases])
        mentions = tuple(Mention(facts.text.shown(span), *span) for span in spans)
        # The best mention is the first with the fullest name, or else the first with a noun.
        written = facts.value_spans[spelled[name]] if name else []
        holding = ([s for s, _ in phrases if s[0] <= a and b <= s[1]] for a, b in written)
        named: list[Span] = next(filter(None, holding), [])
        nouns = [span for span, pronoun in phrases if not pronoun]
        full = list(map(facts.text.shown, (sorted(named, key=_length) + nouns)[:1]))
        plain = first.strip('"') if is_constant(first) else concept.rsplit(".", 2)[0]
        # Of two pronouns, the "she" of a tag says more than the "I" of its quotation.
        third = PRONOUNS[facts.text.language]
        pronouns = sorted((each.phrase for each in mentions), key=lambda p: p.lower() not in third)
        phrase = [*full, *pronouns, name or plain.replace("_", " ")][0]
        if self._speaker and PERSONS[0] in names:
            phrase = name = self._speaker
        quantity, number, unit = next(filter(any, (amount_of(facts, n) for n in names)), Amount())
        about = first.strip('"'), phrase, concept, name, quantity, mentions, number, unit
        spellings = tuple(each for each in reversed(spelled) if each != name)
        kind, words = self._kind(names, roles), {*(name or "").lower().split()}
        if values and all(facts.word(bearer).is_in_address for bearer, _ in values):
            kind = "other"
        # A wrong link can join two people, and the title of one is not that of the other.
        own_names = [each for each in values if words >= {*each[1].strip('"').split("~")}]
        return Entity(*about, kind, spellings, self._titles(own_names) if kind == "person" else ())

    def _phrase(self, quantities: Sequence[str], span: Span) -> Span:
        """A noun's phrase has all of its amount, wherever the tree has "fewer than one in ten"."""
        facts = self._facts
        start, end = facts.phrase(span)
        amounts = [other for each in quantities for other in facts.beside(span, each)]
        return min([start] + [first for first, last in amounts if start - 1 <= last <= end]), end

    def _kind(self, names: Sequence[str], roles: Sequence[str]) -> Kind:
        """The kind that most of its concepts have. Who speaks or has a role is a person."""
        concepts = (
            each for name in (*roles, *names) for each in self._facts.concepts.get(name, ())
        )
        kinds = [kind_of(each) for each in concepts] + ["person" for n in names if n in PERSONS]
        return max((kind for kind in kinds if kind != "other"), key=kinds.count, default="other")

    def _titles(self, values: Iterable[tuple[str, str]]) -> tuple[str, ...]:
        """The nouns for a person that stand right before a name, or in apposition to it."""
        text, found = self._facts.text, []
        for start, end in (span for each in values for span in self._facts.value_spans[each]):
            name = text.head_of((start, end)).top("flat", "compound")
            nouns = [word for word in name.children if is_title(word)]
            nouns += [
                word for word in (name, *name.dependents("compound")) if word.span[1] <= start
            ]
            beside = [*name.dependents("appos"), *[name.head or name] * (name.relation == "appos")]
            for word in filter(_names_a_person, [*nouns, *(w for w in beside if w.tag == "NOUN")]):
                first, last = phrase_of(word)
                found.append(text.shown((first, min(last, start) if first < start else last)))
        return tuple(dict.fromkeys(each.strip(" ,") for each in found))

    def _words(self, name: str) -> list[Span]:
        if not is_constant(name):
            return [span for span in self._facts.spans[name] if not self._facts.is_verbal(span)]
        pairs = [(other, name) for _, other in self._facts.roles_to(name)]
        pairs += [(name, other) for _, other in self._facts.roles(name)]
        spans = (span for pair in pairs for span in self._facts.value_spans[pair])
        return [span for span in spans if self._facts.is_pronoun(name, span)]


def _names_a_person(noun: Token) -> bool:
    """Whether a word is a title like "Dr.", or chiefly a noun like "mayor"."""
    if noun.form.endswith(".") or noun.is_a(Is.MALE_TITLE, Is.FEMALE_TITLE):
        return True
    senses = (Concept(noun.lemma.lower(), "n", sense) for sense in ("01", "02"))
    return noun.text.language != "en" or any(kind_of(each) == "person" for each in senses)


def _precedes(part: Entity, whole: Entity) -> bool:
    """Whether a pronoun comes before its entity's only description, as in "He is a cook"."""
    is_first = bool(part.mentions) and part.mentions[0] == whole.mentions[0]
    return is_first and not whole.name and whole.concept not in VAGUE


def _length(span: Span) -> int:
    return span[1] - span[0]


def _outermost(spans: Sequence[Span]) -> list[Span]:
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span[0], -span[1])):
        if not kept or span[1] > kept[-1][1]:
            kept.append(span)
    return kept
