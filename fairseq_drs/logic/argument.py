"""A premise and a claim as the formulas that the prover gets."""

from collections.abc import Callable
from typing import NamedTuple

from fairseq_drs.drs.graph import Graph
from fairseq_drs.logic import (
    adjectives,
    alternatives,
    attitudes,
    definites,
    functions,
    orders,
    simplifying,
)
from fairseq_drs.logic.axioms import axioms_for
from fairseq_drs.logic.doubts import LOST, Doubt, doubts_of, keep_lost_words
from fairseq_drs.logic.ellipsis import restore_verbs
from fairseq_drs.logic.formulas import Formula, Translation, constant
from fairseq_drs.logic.index import Index
from fairseq_drs.logic.quantifiers import Quantities
from fairseq_drs.logic.relevance import focus
from fairseq_drs.logic.sameness import abbreviate
from fairseq_drs.logic.scopes import Reading, Scope
from fairseq_drs.text.spans import Span
from fairseq_drs.text.word_classes import WordClass as Is


class Fact(NamedTuple):
    """One condition of the premise, alone in a scope, and its formula."""

    scope: Scope
    formula: Formula


class Argument:
    """Both texts are rewritten in three stages, and their graphs stay as they are.

    1. What the words say and the DRS lacks is added, and each link is named by its words.
    2. With `same_words`, each phrase that both texts have becomes one atom.
    3. Amounts, comparisons and complements get their meanings, over what is left.

    `check_time` is called between the steps, and raises when time is up.
    """

    def __init__(
        self, premise: Graph, claim: Graph, same_words: bool, check_time: Callable[[], None]
    ) -> None:
        self.premise, self.claim = sides = Index(Reading(premise)), Index(Reading(claim))
        focus(*sides)
        worded = all(i.is_worded and i.text.language == self.claim.text.language for i in sides)
        doubts, read = [], []
        ordering = any(word.is_a(Is.BEFORE, Is.AFTER, Is.THEN) for word in self.claim.words())
        for index in sides:
            check_time()
            doubts.append(list(doubts_of(index)))
            read.append(_spell_out(index, worded, index is self.premise, ordering))
        self.phrases = abbreviate(*sides, check_time) if same_words and worded else [[], []]
        bounds = set()
        for index, spans, phrases in zip(sides, read, self.phrases, strict=True):
            check_time()
            quantities = _interpret(index, worded and index is self.premise)
            bounds |= quantities.bounds
            spans += quantities.words + phrases
        self.doubts = [
            [doubt for doubt in found if not _is_settled(doubt, index, spans)]
            for found, index, spans in zip(doubts, sides, read, strict=True)
        ]
        # "Only Tom sang" and "most men sang" say at least what their parses do.
        self.doubts[0] = [
            d for d in self.doubts[0] if not (d.word and d.word.is_a(Is.STRENGTHENING))
        ]
        self._fixed, self.bases = definites.shared(*sides)
        self.axioms = sorted(set(axioms_for(sides, bounds)), key=str)

    def formulas(self) -> list[Formula]:
        """The premise and the claim."""
        return [
            Translation({name: constant(value) for name, value in fixed.items()}).of(i.reading.top)
            for i, fixed in zip((self.premise, self.claim), self._fixed, strict=True)
        ]

    def facts(self) -> list[Fact]:
        """The premise in parts, with a constant for each of its own referents."""
        top = self.premise.reading.top
        names = {name: self._fixed[0].get(name, f'"some~{name}"') for name in top.referents}
        translation = Translation({name: constant(value) for name, value in names.items()})
        scopes = [Scope(atoms=[each]) for each in top.atoms]
        scopes += [Scope(complexes=[each]) for each in top.complexes]
        return [Fact(scope, translation.of(scope)) for scope in scopes]


def _spell_out(index: Index, worded: bool, believed: bool, ordering: bool) -> list[Span]:
    """Returns the words that it took into account, though they may have no node."""
    restore_verbs(index)
    ors = alternatives.dissolve_phrases(index)
    simplifying.roles_to_nouns(index)
    read = orders.order_events(index)
    attitudes.enclose_contents(index, ordering)
    read += adjectives.withhold_heads(index)
    simplifying.collections_to_members(index)
    words = functions.dates_to_events(index, worded)
    read += [word.span for word in words]
    if worded:
        words += functions.name_functions(index)
        keep_lost_words(index, {*words, *(index.text.word_at(start) for start, _ in read)})
    alternatives.withhold_each(index, ors.values())
    read += [word.span for word in ors if not word.is_a(Is.NEGATION)]
    simplifying.tenses_to_events(index, believed)
    return read


def _interpret(index: Index, believed: bool) -> Quantities:
    adjectives.tie_to_nouns(index)
    simplifying.groups_to_members(index)
    simplifying.without_existentials(index)
    quantities = Quantities(index, believed)
    orders.comparatives_to_relations(index)
    simplifying.copulas_to_identities(index)
    definites.without_guessed_classes(index)
    attitudes.draw_implications(index)
    simplifying.without_empty_concepts(index)
    if believed and index.text.lists(Is.AGENT_PREPOSITION):
        functions.give_passives_subjects(index)
    return quantities


def _is_settled(doubt: Doubt, index: Index, read: list[Span]) -> bool:
    if doubt.span is None:
        return False
    kept = {words[0].sentence for words in index.sentences}
    end = doubt.span[1] if doubt.reason != LOST else doubt.span[0] + 1
    within = any(first <= doubt.span[0] and end <= last for first, last in read)
    return within or index.sentence_at(doubt.span[0]) not in kept
