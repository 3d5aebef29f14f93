"""The links that the theory rules out, however likely a head finds them."""

from itertools import product
from typing import NamedTuple

from fairseq_drs.parsers.anaphora.agreement import PLURAL, can_take_up, genders_of, unfit_for
from fairseq_drs.parsers.anaphora.chains import Chain
from fairseq_drs.parsers.anaphora.discourse import Discourse, Thing
from fairseq_drs.parsers.anaphora.features import topic_of
from fairseq_drs.parsers.anaphora.mentions import Article, Kind, Mention
from fairseq_drs.parsers.anaphora.reach import Path
from fairseq_drs.text.pronouns import Agreement
from fairseq_drs.text.wordnet.lexicon import PERSON

_OTHER_GENDER = {Agreement.MALE: Agreement.FEMALE, Agreement.FEMALE: Agreement.MALE}
_UNRELATED_NAMES, _CLASHING_NAMES = 1, 2  # "John Smith" with "Ann", and with "Mary Smith".


class Anchor(NamedTuple):
    """The mention that brought a referent, which later ones share."""

    thing: Thing
    scope: Path  # It can be taken up only within these boxes.
    unfit: frozenset[Agreement]  # The pronouns that cannot stand for it.
    gender: str | None = None  # That of a common noun, which its pronouns must have.


def anchor_of(
    mention: Mention, thing: Thing, discourse: Discourse, earlier: dict[str, Anchor]
) -> Anchor:
    """A mention's anchor. A definite one is accessible wherever its possessor is."""
    scope = discourse.boxes.path(thing.box)
    if mention.article == Article.INDEFINITE:
        scope = max(scope, discourse.position(thing), key=len)
    elif mention.kind == Kind.GROUP:
        members = filter(None, map(discourse.things.get, discourse.members[thing.referent]))
        scope = scope if not all(each.referent in discourse.names for each in members) else ()
    elif (
        mention.kind != Kind.NOUN
        or mention.article == Article.DEFINITE
        or discourse.is_presupposed(thing)
    ):
        owners = (earlier.get(role.target) for role in discourse.roles[thing.referent])
        scope = max((each.scope for each in owners if each), key=len, default=())
    english, unfit = discourse.graph.text.language == "en", frozenset[Agreement]()
    if english and mention.kind == Kind.NOUN:
        unfit = unfit_for(mention.lemmas[0], thing.concept)
    elif not english and (mention.kind, mention.agreement) == (Kind.NAME, Agreement.FEMALE):
        # A head takes "er" for a person, as "he" is. A male name is too often a guess to bar "sie".
        unfit = frozenset([Agreement.MALE])
    gender = mention.gender if mention.kind == Kind.NOUN else None
    if gender and mention.plural:
        gender = PLURAL
    elif gender == "neuter" and topic_of(mention.lineage) == PERSON:
        gender = None  # "Das Mädchen" can be "sie".
    return Anchor(thing, scope, unfit, gender)


def reaches(position: Path, anchor: Anchor) -> bool:
    return position[: len(anchor.scope)] == anchor.scope


class Binding:
    """What one anaphor may stand for."""

    def __init__(self, anaphor: Mention, discourse: Discourse) -> None:
        self._anaphor, referent = anaphor, anaphor.referent
        language = discourse.graph.text.language
        self.genders = (
            genders_of(anaphor.lemmas[0], language) if anaphor.is_pronoun else frozenset()
        )
        fellows, reflexive = discourse.fellows(referent), anaphor.kind == Kind.REFLEXIVE
        # A reflexive is one of its verb's other participants, and nothing else is.
        self.due = fellows if reflexive else set()
        # Nothing owns itself, is its own part, or is in a group with itself.
        self.apart = discourse.neighbours(referent) | discourse.joined(referent)
        self.apart |= fellows - self.due
        if anaphor.is_pronoun:  # People do not call themselves by name.
            self.apart |= discourse.named_by.get(anaphor.span, set())
        self._predicated = discourse.predicated(referent)
        # One with "a" is new, unless it is said of something.
        self._local = reflexive or anaphor.article == Article.INDEFINITE or anaphor.thing is None

    def is_apart(self, chain: Chain) -> bool:
        return not self.apart.isdisjoint(chain.referents)

    def allows(self, antecedent: Mention, chain: Chain, anchor: Anchor) -> bool:
        anaphor = self._anaphor
        if self.is_apart(chain) or (self.due and self.due.isdisjoint(chain.referents)):
            return False
        if self._local and antecedent.segment != anaphor.segment:
            return False
        if self.genders and anchor.gender and anchor.gender not in self.genders:
            return False
        is_stated = not self._predicated.isdisjoint(chain.referents)
        if not is_stated and (
            _is_named_otherwise(anaphor, chain) or _is_described_otherwise(anaphor, chain)
        ):
            return False
        if anaphor.is_pronoun:
            other = _OTHER_GENDER.get(anaphor.agreement)
            return anaphor.agreement not in anchor.unfit and (
                not other or other not in {*chain.pronouns, *chain.titles}
            )
        if not anaphor.name:
            return True
        if (other := _OTHER_GENDER.get(anaphor.title or Agreement.OPEN)) and chain.shows(other):
            return False
        if anaphor.agreement in _OTHER_GENDER and chain.has_other_name(anaphor.name):
            return False
        match = chain.name_match(anaphor.name)
        # A company has other names, but a person's needs saying, as in "Ali is Clay".
        renamed = anaphor.agreement in _OTHER_GENDER and not is_stated
        return match != _CLASHING_NAMES and not (renamed and match == _UNRELATED_NAMES)


def _is_named_otherwise(anaphor: Mention, chain: Chain) -> bool:
    """Whether a link would join two unrelated names by way of a copula or an apposition."""
    if not (anaphor.stated_names or chain.stated_names - chain.names):
        return False
    ours = {*anaphor.stated_names, frozenset(anaphor.name)} - {frozenset()}
    pairs = product(ours, chain.names | chain.stated_names)
    related = [one <= other or other <= one for one, other in pairs]
    return bool(related) and not any(related)


def _is_described_otherwise(anaphor: Mention, chain: Chain) -> bool:
    """ "The dog" can take up a poodle, but nothing says that "the buyer" is an uncle."""
    if anaphor.kind != Kind.NOUN or anaphor.article != Article.DEFINITE:
        return False
    if chain.names or chain.stated_names or not chain.nouns:
        return False
    return chain.nouns.isdisjoint(anaphor.lemmas) and not any(
        can_take_up(*pair) for pair in product(anaphor.lemmas, chain.nouns)
    )
