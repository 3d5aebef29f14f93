"""What is known of an entity from its mentions so far, for the head to weigh."""

from bisect import bisect_left
from collections.abc import Sequence

from fairseq_drs.parsers.anaphora.features import BOUNDS, topic_of
from fairseq_drs.parsers.anaphora.mentions import Kind, Mention
from fairseq_drs.text.pronouns import Agreement

CHAIN_FEATURES = 12
_MOST_NAMES = 8  # Kept for one entity, so that comparing with them takes a bounded time.


class Chain:
    """The mentions of one entity."""

    def __init__(self) -> None:
        self.referents: set[str] = set()
        self.names: set[frozenset[str]] = set()
        self.pronouns: set[Agreement] = set()
        self.titles: set[Agreement | None] = set()
        self.first_names: set[Agreement] = set()  # The sexes that its full names suggest.
        self.stated_names: set[frozenset[str]] = set()
        self.nouns: set[str] = set()  # The lemmas of its common nouns.
        self._lemmas: set[str] = set()
        self._size = self._kinds = self._gender = self._plural = self._topic = 0
        self._subject = -BOUNDS[-1] - 1  # The last segment in which it was one.

    def add(self, mention: Mention, number: int) -> None:
        self._latest, self._number = mention, number
        self._size += 1
        self.referents.add(mention.referent)
        self._subject = mention.segment if mention.is_subject else self._subject
        if len(self.stated_names) < _MOST_NAMES:
            self.stated_names |= mention.stated_names
        if mention.is_pronoun:
            self.pronouns.add(mention.agreement)
            return
        self.titles.add(mention.title)
        if mention.kind == Kind.NOUN:
            self.nouns.update(mention.lemmas)
        self.first_names.update([mention.agreement] * (len(mention.name) > 1))
        self._kinds |= {Kind.NOUN: 1, Kind.NAME: 2}.get(mention.kind, 4)
        self._lemmas.update(mention.lemmas)
        self._gender = self._gender or mention.agreement
        self._plural |= (None, False, True).index(mention.plural)
        if mention.kind == Kind.NOUN or not self._topic:
            self._topic = topic_of(mention.lineage)
        if mention.name and len(self.names) < _MOST_NAMES:
            self.names.add(frozenset(mention.name))

    def features(self, anaphor: Mention, number: int) -> tuple[int, ...]:
        """Each is a number below `FEATURE_VALUES`."""
        latest = self._latest
        return (
            bisect_left(BOUNDS, self._size),
            bisect_left(BOUNDS, number - self._number),
            bisect_left(BOUNDS, anaphor.segment - latest.segment),
            bisect_left(BOUNDS, anaphor.segment - self._subject),
            latest.role,
            latest.kind + 8 * latest.is_subject,
            self._kinds + 8 * bool(self.pronouns),
            sum([1 << each for each in self.pronouns]),
            self._gender + 5 * self._plural,
            self._topic,
            self.name_match(anaphor.name),
            sum(map(self._lemmas.__contains__, anaphor.lemmas[:2])),
        )

    def shows(self, sex: Agreement) -> bool:
        """Whether a pronoun, a title or a first name gives it this sex."""
        return sex in self.pronouns or sex in self.titles or sex in self.first_names

    def has_other_name(self, name: Sequence[str]) -> bool:
        """Whether it has a name that only overlaps this one, as "John Smith" does "Mary Smith"."""
        parts = frozenset(name)
        return any(parts & each and parts - each and each - parts for each in self.names)

    def name_match(self, name: Sequence[str]) -> int:
        """3 if one name is part of the other, 2 if they only overlap, 1 if not, 0 without any."""
        if not (name and self.names):
            return 0
        parts = frozenset(name)
        return max(
            3 if parts <= e or e <= parts else 1 if parts.isdisjoint(e) else 2 for e in self.names
        )
