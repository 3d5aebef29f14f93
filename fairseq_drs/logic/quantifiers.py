"""Numbers and generalised quantifiers, by their monotonicity.

A bound is a mark on a plural referent, such as ``at_least_3``. What bounds a number from above, as
"few" and "at most" do, denies that there is a larger one of which the same holds.
"""

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from fairseq_drs.drs.clauses import is_constant, is_number
from fairseq_drs.logic.formulas import predicate
from fairseq_drs.logic.index import MEASURE, Index
from fairseq_drs.logic.knowledge import is_countable
from fairseq_drs.logic.rewriting import Enclosing, own_phrase
from fairseq_drs.logic.scopes import Atom, Complex, Operator
from fairseq_drs.text.spans import Span
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.words import Cue, Token

AT_LEAST, MORE, AT_MOST, LESS, EXACTLY, ABOUT = "at_least more at_most less exactly about".split()
MANY, FEW, MOST, SOME = "many few most some".split()
# The PMB has no way to tell these apart, so their words are read.
_KINDS = {Is.EXACTLY: EXACTLY, Is.SOME: SOME, Is.FEW: FEW, Is.MOST: MOST, Is.MANY: MANY}
_DEEPEST = 2  # Quantities that are compared with further quantities.
# For the quantity as the first argument, and as the second.
_COMPARISONS = {"LES": (LESS, MORE), "LEQ": (AT_MOST, AT_LEAST), "APX": (ABOUT, ABOUT)}
_COMPARISONS |= {"EQU": (SOME, SOME)}
_UNITS = {  # Each with the unit that it is measured in here.
    name: (base, Decimal(factor))
    for base, sizes in {
        "second": "second:1 minute:60 hour:3600 day:86400 week:604800",
        "month": "month:1 year:12 decade:120 century:1200",
        "meter": "millimeter:.001 centimeter:.01 cm:.01 meter:1 metre:1 kilometer:1000 km:1000"
        " kilometre:1000 inch:.0254 foot:.3048 yard:.9144 mile:1609.344",
        "gram": "milligram:.001 mg:.001 gram:1 kilogram:1000 kilo:1000 kg:1000 tonne:1000000",
        "liter": "milliliter:.001 ml:.001 liter:1 litre:1",
        **{each: f"{each}:1" for each in "percent dollar euro pound degree".split()},
    }.items()
    for name, factor in (size.split(":") for size in sizes.split())
}


class Bound(NamedTuple):
    """A limit on an amount, such as at least 3."""

    kind: str
    number: Decimal

    @property
    def label(self) -> str:
        return f"{self.kind}_{self.number.normalize():f}".replace("-", "minus_").replace(
            ".", "_point_"
        )


class Quantities:
    """Rewrites a reading's amounts. `words` are the spans that its `bounds` stand for."""

    def __init__(self, index: Index, believed: bool) -> None:
        self._index = index
        self.bounds: set[Bound] = set()
        self.words: list[Span] = []
        self._gone: set[str] = set()
        nouns = [
            name for name in index.concepts if index.pos(name) == "n" and not is_constant(name)
        ]
        found = {name: said for name in nouns if (said := self._said_of(name))}
        self._gone |= {n for n in index.concepts if index.pos(n) in "ar" and self._is_read(n)}

        def change(atom: Atom) -> list[Atom]:
            replaced = atom.label == "Quantity" and atom.terms[0] in found
            unit = units.get(atom.terms[0]) if atom.concept or atom.label == "Unit" else None
            if unit and unit[0]:
                return [
                    Atom(MEASURE, atom.terms[:1]),
                    Atom("Unit", (atom.terms[0], f'"{unit[0]}"')),
                ]
            return [] if replaced or self._gone.intersection(atom.terms) else [atom]

        units = {name: self._unit(name) for name, said in found.items() if said[0][1] is not None}
        index.rewrite(change)
        for name, said in found.items():
            for kind, number in said if name in index.concepts else ():
                unit = units.get(name)
                self._mark(name, kind, number * unit[1] if unit and number else number, bool(unit))
        # A claim's bare plural can be of a kind, so only its "some" asks for more than one.
        for name in index.reading.top.referents:
            form = index.form(name)
            if form and form.plural and (believed or found.get(name) == [(SOME, None)]):
                index.add([Atom("plural", (name,))])
        index.refresh()

    def _unit(self, name: str) -> tuple[str, Decimal] | None:
        index = self._index
        units = [index.lemma(each) or each.strip('"') for each in index.targets(name, "Unit")]
        unknown = ("", Decimal(1)) if index.is_a(name, MEASURE) else None
        return _UNITS.get([*units, index.lemma(name)][0], unknown)

    def _is_read(self, name: str) -> bool:
        start = self._index.start(name)
        return start is not None and any(first <= start < last for first, last in self.words)

    def _read(self, cue: Cue | None) -> str | None:
        """The kind of a cue, whose words from then on count as read."""
        self.words += [cue.span] if cue else []
        return _KINDS[cue.kind] if cue else None

    def _bound(self, number: Token) -> str | None:
        words = [*number.children, *(number.head.children if number.head else ())]
        cues = (word.ending(Is.EXACTLY) for word in words if word.place < number.place)
        return self._read(next(filter(None, cues), None))

    def _said_of(self, name: str) -> list[tuple[str, Decimal | None]]:
        index = self._index
        if index.lemma(name) == "quantity":
            return []
        values = [
            each
            for q in index.targets(name, "Quantity")
            for each in self._values(name, q, _DEEPEST)
        ]
        numbers: list[tuple[str, Decimal | None]] = []
        for kind, value, spans in values:
            if is_number(value):
                said = self._bound(index.text.word_at(spans[0][0])) if spans else None
                numbers.append((said or kind, Decimal(value[1:-1])))
        if numbers:  # Two bare ones, as in "three to four", are no amount.
            return list(dict.fromkeys(numbers)) * (len({n for k, n in numbers if k == SOME}) < 2)
        noun = index.word(name)
        for one in noun.dependents("nummod", "det"):  # Parsers take "one" for an article.
            if one.is_a(Is.ONE):
                self.words.append(one.span)
                return [(self._bound(one) or SOME, Decimal(1))]
        said = self._read(index.text.amounts.get(noun))
        said = said or self._little(name, noun, bool(values))
        vague = [{'"+"': MANY, '"-"': FEW}.get(value) for _, value, _ in values]
        said = said or (vague[0] if vague and not index.text.string else None)
        return [(said, None)] if said else []

    def _little(self, name: str, noun: Token, measured: bool) -> str | None:
        """In "little water" and "a little water" it is an amount, and in "a little dog" a size."""
        index = self._index
        for word in noun.dependents("amod", "det", "advmod"):
            if word.is_a(Is.LITTLE):
                determiners = [*noun.dependents("det", "nmod"), *word.dependents("det")]
                counted = any(
                    d.is_a(Is.SINGULAR_DETERMINER) or d.has(Is.OWNING, "case") for d in determiners
                )
                bare = noun.form == index.lemma(name) and not counted
                mass = bare and not is_countable(index.concept(name))
                if mass or (measured and any(d.is_a(Is.INDEFINITE_ARTICLE) for d in determiners)):
                    self.words.append(word.span)
                    return FEW if bare else SOME
        return None

    def _values(
        self, owner: str, quantity: str, depth: int
    ) -> Iterator[tuple[str, str, list[Span]]]:
        """Each bound's kind, its constant, and where that stands."""
        index = self._index
        if is_constant(quantity):
            yield (
                SOME,
                quantity,
                index.value_spans[owner, quantity] or index.value_spans[quantity, owner],
            )
        elif index.lemma(quantity) == "quantity" and depth:
            self._gone.add(quantity)
            self.words += index.spans[quantity]
            for side, roles in enumerate((index.roles(quantity), index.roles_to(quantity))):
                for role, other in roles:
                    if role in _COMPARISONS and other != owner:
                        for inner, value, spans in self._values(quantity, other, depth - 1):
                            kind = _COMPARISONS[role][side]
                            yield inner if kind == SOME else kind, value, spans

    def _mark(self, name: str, kind: str, number: Decimal | None, measure: bool) -> None:
        index = self._index
        if number is None:
            if kind != SOME:
                label = f"{MOST if kind == MOST else MANY}_{self._restrictor(name)}"
                if kind == FEW:
                    self._deny(name, label, keep=False)
                else:
                    index.add([Atom(label, (name,))])
            return
        if not measure and number == 1 and kind == AT_LEAST:
            return  # Whatever there is, is at least one.
        if not measure and kind in (AT_MOST, LESS, EXACTLY):
            larger = self._label(AT_LEAST if kind == LESS else MORE, number, measure)
            self._deny(name, larger, keep=kind == EXACTLY)
            if kind != EXACTLY:
                return
        kinds = (AT_LEAST, AT_MOST) if kind in (SOME, EXACTLY) else (kind,)
        index.add(Atom(self._label(each, number, measure), (name,)) for each in kinds)

    def _label(self, kind: str, number: Decimal, measure: bool) -> str:
        """Things that are counted come in whole numbers."""
        whole = kind == MORE and not measure and number == number.to_integral_value()
        self.bounds.add(bound := Bound(AT_LEAST, number + 1) if whole else Bound(kind, number))
        return bound.label

    def _restrictor(self, name: str) -> str:
        """Most dogs need not be most animals, so the mark names all that it counts among."""
        index = self._index
        parts = [name, *(each for each in index.neighbours(name) if index.pos(each) != "v")]
        verbs = sorted(
            (each for each in index.neighbours(name) if index.pos(each) == "v"),
            key=lambda each: index.start(each) or 0,
        )
        lemmas = {c.lemma for each in (*parts, *verbs[:-1]) for c in index.concepts.get(each, ())}
        return "_".join(
            predicate(f"{lemma}.n.01").removesuffix("_n_01") for lemma in sorted(lemmas)
        )

    def _deny(self, name: str, label: str, keep: bool) -> None:
        """Say that nothing with this mark does what the referent does. With `keep` that does."""
        reading = self._index.reading
        scope, moved = reading.homes[name], own_phrase(self._index, name)
        if not keep:
            enclosing = Enclosing(reading, scope)
            enclosing.enclose(moved, Operator.NOT).atoms.append(Atom(label, (name,)))
            enclosing.finish()
            return
        # Of "exactly two men and a woman sang", the limit is on men, whoever sang with them.
        index = self._index
        heads = [head for _, head in index.roles_to(name)]
        partners = {x for role, head in index.roles_to(name) for x in index.targets(head, role)}
        partners.discard(name)
        for each in partners & moved:
            moved -= {each, *index.neighbours(each)}.difference(heads, [name])
        atoms = [
            atom
            for atom in scope.atoms
            if moved.intersection(atom.terms) and partners.isdisjoint(atom.terms)
        ]
        names = [each for each in scope.referents if each in moved]
        copy = index.copy(scope, names, [*atoms, Atom(label, (name,))])
        scope.complexes.append(Complex(Operator.NOT, [copy]))
