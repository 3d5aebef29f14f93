"""A premise and a hypothesis as the formulas that the prover gets."""

from collections.abc import Callable, Iterator

from fairseq_drs.drs.graph import Graph
from fairseq_drs.logic import definites, ellipsis, likeness, modifiers, orders, simplifying
from fairseq_drs.logic.attitudes import resolve_attitudes
from fairseq_drs.logic.axioms import axioms_for
from fairseq_drs.logic.doubts import LOST, Doubt, doubts_of, obscure
from fairseq_drs.logic.formulas import Formula, Translation
from fairseq_drs.logic.index import Index
from fairseq_drs.logic.narrowing import narrow_scopes
from fairseq_drs.logic.parallels import share_readings
from fairseq_drs.logic.quantifiers import Quantities
from fairseq_drs.logic.rewriting import lower_modals, restore_connectives
from fairseq_drs.logic.scopes import Reading, Scope


class _Side:
    """One text, rewritten in three stages. Each needs what the next takes away.

    1. What the words say and the DRS lacks is added, while nouns and verbs are as they were parsed.
    2. What the PMB says in several ways is said in one. Tenses go last, as the others read them.
    3. Amounts and comparisons become marks, which name the concepts that the second stage left.
    """

    def __init__(self, index: Index, doubts: list[Doubt], check_time: Callable[[], None]) -> None:
        self.index = index
        self.subjects = definites.definite_subjects(index)
        for step in (narrow_scopes, ellipsis.restore_verbs, ellipsis.restore_nouns):
            check_time()
            step(index)
        read = orders.order_events(index) + modifiers.withholding_words(index)
        for step in (
            simplifying.roles_to_nouns,
            ellipsis.compare_amounts,
            resolve_attitudes,
            modifiers.withhold_heads,
            simplifying.parts_to_wholes,
            modifiers.tie_to_nouns,
            likeness.name_directions,
            simplifying.groups_to_members,
            simplifying.tenses_to_events,
            simplifying.without_existentials,
        ):
            check_time()
            step(index)
        quantities = Quantities(index)
        orders.comparatives_to_relations(index)
        self.bounds, read = quantities.bounds, read + quantities.words
        self.doubts = [
            doubt
            for doubt in doubts
            if doubt.reason != LOST or not any(a <= (doubt.span or (0, 0))[0] < b for a, b in read)
        ]

    def has_other_copulas(self) -> bool:
        """Whether the text has a copula in the past or the future."""
        copulas = set(simplifying.copulas(self.index))
        atoms = (atom for scope in self.index.reading.top.walk() for atom in scope.atoms)
        return any(
            a.label in (simplifying.PAST, simplifying.FUTURE) and a.terms[0] in copulas
            for a in atoms
        )


class Argument:
    """A premise and a hypothesis. The rewritings change its own scopes, and never the graphs.

    `check_time` is called between the steps, and raises when time is up.
    """

    def __init__(self, premise: Graph, hypothesis: Graph, check_time: Callable[[], None]) -> None:
        self._indices = [Index(Reading(premise)), Index(Reading(hypothesis))]
        for index in self._indices:
            restore_connectives(index.reading)
            lower_modals(index.reading)
        doubts = [list(doubts_of(index)) for index in self._indices]
        check_time()
        share_readings(*self._indices)
        self._sides = sides = [
            _Side(*each, check_time) for each in zip(self._indices, doubts, strict=True)
        ]
        keep = any(side.has_other_copulas() for side in sides)
        for index in self._indices:
            check_time()
            simplifying.copulas_to_identities(index, keep)
            simplifying.without_empty_concepts(index)
        likeness.align_roles(self._indices)
        self._fixed = definites.shared(self._indices, [side.subjects for side in sides])
        self._given = definites.classes_of_names(self._indices[1])
        given = set(self._given)
        self._indices[1].rewrite(lambda atom: [] if atom in given else [atom])
        self._check_time = check_time

    def formulas(self) -> Iterator[Formula]:
        """The premise, the hypothesis, and then the axioms."""
        for index, fixed in zip(self._indices, self._fixed, strict=True):
            self._check_time()
            yield Translation(fixed).of(index.reading.top)
        if self._given:
            yield Translation(self._fixed[1]).of(Scope(atoms=self._given))
        for axiom in axioms_for(self._indices, self._sides[0].bounds | self._sides[1].bounds):
            self._check_time()
            yield axiom

    def doubts(self, entailed: bool) -> tuple[list[Doubt], list[Doubt]]:
        """Each side's doubts that bear on an entailment, or on a contradiction."""
        found = []
        for number, (side, other) in enumerate((self._sides, self._sides[::-1])):
            shared = {doubt.word for doubt in other.doubts if not doubt.logical}
            # Without operators, a sentence that lacks a word says less, and still is true.
            plain = not side.index.reading.top.complexes and (number == 0 or not entailed)
            found.append([d for d in side.doubts if d.logical or not (plain or d.word in shared)])
        return found[0], found[1]

    def set_aside(self, doubts: list[Doubt]) -> None:
        """Make the premise's sentences with these doubts useless for a proof."""
        obscure(self._indices[0], [doubt.span for doubt in doubts])
