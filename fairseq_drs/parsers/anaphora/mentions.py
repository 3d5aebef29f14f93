"""The words of a parsed document that refer, with what the parse says of each."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from fairseq_drs.drs.concepts import Concept
from fairseq_drs.parsers.anaphora.discourse import Discourse, Thing
from fairseq_drs.parsers.anaphora.quotations import quotations_of
from fairseq_drs.text.pronouns import PRONOUNS, Agreement, is_definite, may_refer
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.spans import Span
from fairseq_drs.text.word_classes import FUNCTION_WORDS, by_language, members
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.wordnet import lexicon

GENDERS = {"male.n.02": Agreement.MALE, "female.n.02": Agreement.FEMALE}
VAGUE = (*GENDERS, "entity.n.01", "person.n.01")
_TITLES = {Is.MALE_TITLE: Agreement.MALE, Is.FEMALE_TITLE: Agreement.FEMALE}
_INDEFINITE = by_language(Is.NEW_MENTION)
# A mention's role is its place here, from 3 on. Before these come none, any other role with a
# verb, and any other with a noun.
_ROLES = """Agent Experiencer Pivot Causer Theme Patient Stimulus Topic Recipient Beneficiary
    Co-Agent Co-Theme Location Destination Source User Owner Of PartOf Creator Sub""".split()


class Kind(IntEnum):
    """A mention's kind. The first four have the numbers of a pronoun's `Form`."""

    NOUN = 0
    PERSONAL = 1
    POSSESSIVE = 2
    REFLEXIVE = 3
    NAME = 4
    GROUP = 5  # "Tom and Mary".
    POINTER = 6  # "That", "which" or "some", without a noun.


_PRONOUNS = frozenset([Kind.PERSONAL, Kind.POSSESSIVE, Kind.REFLEXIVE])


class Article(IntEnum):
    BARE = 0
    DEFINITE = 1
    INDEFINITE = 2
    COUNTING = 3  # A number, or a word like "every".


@dataclass(frozen=True, slots=True)
class Mention:
    """A referring phrase. `words`, `phrase` and `verb` are indices in its sentence."""

    span: Span
    thing: Thing | None  # None for a pronoun whose roles the parser gave to its antecedent.
    kind: Kind
    article: Article
    agreement: Agreement  # Of a pronoun, or the gender of a name.
    plural: bool | None
    segment: int
    words: range
    phrase: range
    verb: int | None
    role: int
    quoted: bool
    name: tuple[str, ...]
    lemmas: tuple[str, ...]  # Its last word, and the lemmas of its nouns and titles.
    lineage: tuple[int, ...]  # The synset of its most telling noun, after its ancestors.
    gender: str | None = None  # The grammatical one.
    title: Agreement | None = None  # The sex that a title like "Mrs" gives a name.
    stated_names: frozenset[frozenset[str]] = frozenset()  # Those of what it is said to be.

    @property
    def is_pronoun(self) -> bool:
        return self.kind in _PRONOUNS

    @property
    def is_subject(self) -> bool:
        return self.verb is not None and self.verb > self.words[0]

    @property
    def referent(self) -> str:
        return self.thing.referent if self.thing else ""


def mentions_of(discourse: Discourse, segments: Sequence[Segment]) -> list[Mention]:
    """A document's mentions in text order, without "I" and "you", which have no antecedent."""
    starts = [segment.spans[0][0] for segment in segments]
    things: dict[int, list[Thing]] = defaultdict(list)
    for thing in discourse.things.values():
        things[bisect_right(starts, thing.span[0]) - 1].append(thing)
    reader = _Reader(discourse, segments)
    return [each for n in range(len(segments)) for each in reader.mentions(n, things[n])]


class _Reader:
    def __init__(self, discourse: Discourse, segments: Sequence[Segment]) -> None:
        self._discourse, self._segments = discourse, segments
        self._forms = {form.span: form for form in discourse.graph.forms}
        self._quotes = [offset for each in quotations_of(segments) for offset in each.span]

    def mentions(self, number: int, things: Sequence[Thing]) -> Iterator[Mention]:
        segment, discourse = self._segments[number], self._discourse
        starts, pronouns = [start for start, _ in segment.spans], PRONOUNS[segment.language]
        ending: dict[int, list[Thing]] = defaultdict(list)
        for thing in things:
            form = self._forms.get(thing.span)
            if not (form and form.tag in ("VERB", "AUX") and thing.concept in VAGUE):
                ending[bisect_left(starts, thing.span[1]) - 1].append(thing)
        for place, word in enumerate(segment.words):
            if ended := ending.get(place):
                # Of a word's things, as in "Parisians", the one without a name is what is meant.
                thing = min(ended, key=lambda each: each.referent in discourse.names)
                if thing.referent not in discourse.persons:
                    yield self._mention(number, starts, place, thing, min(ended, key=_longest))
            elif word.lower() in pronouns:
                yield self._mention(number, starts, place, None, None)

    def _mention(
        self, number: int, starts: list[int], last: int, thing: Thing | None, whole: Thing | None
    ) -> Mention:
        """`whole` is the name that ends in the noun of `thing`, or else `thing` itself."""

        def places(span: Span) -> range:
            return range(min(bisect_left(starts, span[0]), last), bisect_left(starts, span[1]))

        segment, discourse = self._segments[number], self._discourse
        whole = whole if whole and thing and whole.span != thing.span else thing
        referent, word = thing.referent if thing else "", segment.words[last].lower()
        span = thing.span if thing else segment.spans[last]
        words = places(whole.span if whole else span)
        form = self._forms.get(span)
        phrase = places(form.phrase) if form else words
        phrase = range(min(phrase.start, words.start), max(phrase.stop, words.stop))
        name = discourse.names.get(whole.referent, "") if whole else ""
        nouns = [each for each in discourse.descriptions[referent] if str(each) not in VAGUE]
        pronoun = PRONOUNS[segment.language].get(word) if len(words) == 1 and not name else None
        if pronoun and not (nouns and thing and thing.concept not in VAGUE and not form):
            kind, agreement = Kind(pronoun.form), pronoun.agreement
        else:
            kind = self._kind(referent, word, name, segment.language)
            agreement = GENDERS.get(thing.concept if thing else "", Agreement.OPEN)
        if kind == Kind.GROUP and form:
            span = form.phrase
        verb, role = self._role(referent, starts, last)
        concepts = nouns or discourse.descriptions[referent]
        return Mention(
            span,
            thing,
            kind,
            _article(segment, phrase, words, bool(form and form.definite and not name)),
            agreement,
            True if kind == Kind.GROUP else form.plural if form else None,
            number,
            words,
            phrase,
            verb,
            role,
            bisect_right(self._quotes, span[0]) % 2 == 1,
            _parts(name),
            (word, *(each.lemma for each in nouns)),
            _lineage(concepts[0]) if concepts else (),
            form.gender if form else None,
            _title(segment, words) if name else None,
            frozenset(
                frozenset(parts)
                for parts in map(_parts, discourse.stated_names(referent))
                if parts and not _is_office(parts[0])
            ),
        )

    def _kind(self, referent: str, word: str, name: str, language: str) -> Kind:
        if name:
            return Kind.NAME
        if len(self._discourse.members[referent]) > 1:
            return Kind.GROUP
        return Kind.NOUN if may_refer(word, language) else Kind.POINTER

    def _role(self, referent: str, starts: list[int], last: int) -> tuple[int | None, int]:
        """The place of its nearest verb, and its role with that or else with a noun."""
        discourse = self._discourse
        verbs = [
            (bisect_right(starts, span[0]) - 1, role.label)
            for role in discourse.parts(referent)
            if (span := discourse.verbs[role.source].span)
        ]
        if verbs:
            place, label = min(verbs, key=lambda each: abs(each[0] - last))
            return place, _ROLES.index(label) + 3 if label in _ROLES else 1
        labels = [r.label for r in discourse.roles[referent] if r.source in discourse.things]
        labels_to = [r.label for r in discourse.roles[referent] if r.target == referent]
        label = next((each for each in labels_to if each in labels), "")
        return None, _ROLES.index(label) + 3 if label in _ROLES else 2 * bool(label)


def _parts(name: str) -> tuple[str, ...]:
    return tuple(name.replace("~", " ").split())


def _is_office(word: str) -> bool:
    """Capitals make a name of "Abbess" or "Minister of State", but anybody can hold that."""
    synsets = [lexicon.describe(sense.synset) for sense in lexicon.senses(word, "n")[:1]]
    return any(each.topic == lexicon.PERSON and not each.proper for each in synsets)


def _title(segment: Segment, name: range) -> Agreement | None:
    """The title may be the name's own first word, or the one before it."""
    near = {
        word.lower().rstrip(".")
        for word in segment.words[max(name.start - 1, 0) : name.stop - 1][:2]
    }
    sexes = (sex for kind, sex in _TITLES.items() if near & members(segment.language, kind))
    return next(sexes, None)


def _longest(thing: Thing) -> int:
    return thing.span[0]


def _article(segment: Segment, phrase: range, words: range, definite: bool) -> Article:
    """A parser without forms gives no phrase, and the word before the noun then stands in."""
    language, opens = segment.language, phrase.start < words.start
    first = segment.words[phrase.start if opens else max(words.start - 1, 0)].lower()
    if first in _INDEFINITE[language]:
        return Article.INDEFINITE
    if is_definite(segment.words, words.start, language) or (
        opens and (definite or is_definite(segment.words, phrase.start + 1, language))
    ):
        return Article.DEFINITE
    counting = first in FUNCTION_WORDS[language] or first[0].isdigit()
    return Article.COUNTING if opens and counting else Article.BARE


@lru_cache(maxsize=1 << 10)
def _lineage(concept: Concept) -> tuple[int, ...]:
    senses = lexicon.senses(concept.lemma, "n")
    sense = senses[int(concept.sense) - 1 :][:1] or senses[:1]
    return tuple(lexicon.lineage(sense[0].synset))[::-1] if sense else ()
