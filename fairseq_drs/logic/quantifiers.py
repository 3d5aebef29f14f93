"""Numbers and generalised quantifiers, by their monotonicity.

A bound is a mark on a plural referent, such as ``at_least_3``. What bounds a number from above, as
"few" and "at most" do, denies that there is a larger one of which the same holds.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from fairseq_drs.drs.clauses import Span, is_constant
from fairseq_drs.logic.formulas import predicate
from fairseq_drs.logic.index import Index
from fairseq_drs.logic.knowledge import is_countable
from fairseq_drs.logic.rewriting import enclose, own_phrase
from fairseq_drs.logic.scopes import Atom, Complex, Operator, Scope

AT_LEAST, MORE, AT_MOST, LESS, EXACTLY, ABOUT = "at_least more at_most less exactly about".split()
MANY, FEW, MOST, SOME = "many few most some".split()
# Parsers often lose these words, or give "at most" the bound of "at least".
_WORDS = {
    AT_MOST: "at most|no more than|not more than|up to",
    AT_LEAST: "at least|no fewer than|no less than",
    LESS: "fewer than|less than|under",
    MORE: "more than|over",
    EXACTLY: "exactly|precisely|just|only",
    ABOUT: "about|around|roughly|approximately|nearly|almost",
}
_VAGUE = {
    SOME: "(at least )?(a few|several|some)",
    FEW: "(very )?few",
    MOST: "most( of( the)?)?",
    MANY: "many|much|a lot of|lots of",
}
_BEFORE_NUMBERS = [
    (kind, re.compile(rf"\b({words}) [$£€]?$", re.I)) for kind, words in _WORDS.items()
]
_BEFORE_NOUNS = [(kind, re.compile(rf"\b({words}) $", re.I)) for kind, words in _VAGUE.items()]
_LITTLE = re.compile(r"(?:^|(\S+) )(?:very )?little $", re.IGNORECASE)
_DETERMINER = re.compile(
    r"an?|the|this|that|no|every|each|one|my|y?our|his|her|its|their|.*'s", re.I
)
# For the quantity as the first argument, and as the second.
_COMPARISONS = {"LES": (LESS, MORE), "LEQ": (AT_MOST, AT_LEAST), "APX": (ABOUT, ABOUT)}
_COMPARISONS |= {"BOT": (AT_LEAST, AT_MOST), "TOP": (AT_MOST, AT_LEAST), "EQU": (SOME, SOME)}
_ONE = re.compile(r"\bone $", re.IGNORECASE)
_NUMBER = re.compile(r'"-?\d{1,30}(\.\d{1,30})?"')
_UNITS = frozenset("""second minute hour day week month year percent dollar euro pound meter metre
    kilometer mile foot inch gram kilogram kg liter litre degree""".split())  # fmt: skip


class Bound(NamedTuple):
    kind: str
    number: Decimal

    @property
    def label(self) -> str:
        return f"{self.kind}_{self.number.normalize():f}".replace("-", "minus_").replace(
            ".", "_point_"
        )


class Quantities:
    """`bounds` are all that the reading now has, and `words` the spans that they stand for."""

    def __init__(self, index: Index) -> None:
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
            return [] if replaced or self._gone.intersection(atom.terms) else [atom]

        index.rewrite(change)
        for name, said in found.items():
            for kind, number in said if name in index.concepts else ():
                self._mark(name, kind, number)
        index.refresh()

    def _is_read(self, name: str) -> bool:
        start = self._index.start(name)
        return start is not None and any(first <= start < last for first, last in self.words)

    def _word_before(self, start: int, patterns: list[tuple[str, re.Pattern[str]]]) -> str | None:
        for kind, pattern in patterns:
            if found := pattern.search(self._index.text, max(start - 30, 0), start):
                self.words.append(found.span())
                return kind
        return None

    def _said_of(self, name: str) -> list[tuple[str, Decimal | None]]:
        index = self._index
        if index.lemma(name) == "quantity":
            return []
        values = [
            each for q in index.targets(name, "Quantity") for each in self._values(name, q, 2)
        ]
        numbers: list[tuple[str, Decimal | None]] = []
        for kind, value, spans in values:
            if _NUMBER.fullmatch(value):
                said = self._word_before(spans[0][0], _BEFORE_NUMBERS) if spans else None
                numbers.append((said or kind, Decimal(value[1:-1])))
        if numbers:  # "Two out of ten" are two.
            plain = [each for each in numbers if each[0] == SOME]
            return [each for each in numbers if each[0] != SOME] + sorted(plain)[:1]
        modifiers = (each for each in index.neighbours(name) if index.pos(each) != "v")
        starts = sorted({s for each in (name, *modifiers) if (s := index.start(each)) is not None})
        own = index.start(name) or 0
        near = [
            s for s in starts if s <= own and re.fullmatch(r"([\w-]+ ){0,3}", index.text[s:own])
        ]
        for start in near:  # Parsers take "one" for an article.
            if one := _ONE.search(index.text, max(start - 5, 0), start):
                self.words.append(one.span())
                return [(self._word_before(one.start(), _BEFORE_NUMBERS) or SOME, Decimal(1))]
        said = next(filter(None, (self._word_before(start, _BEFORE_NOUNS) for start in near)), None)
        said = said or self._little(name, near, bool(values))
        vague = [{'"+"': MANY, '"-"': FEW}.get(value) for _, value, _ in values]
        said = said or (vague[0] if vague and not index.text else None)
        return [(said, None)] if said else []

    def _little(self, name: str, starts: list[int], measured: bool) -> str | None:
        """ "Little water" and "a little water" are amounts, and "a little dog" has a size."""
        index = self._index
        for start in starts:
            if found := _LITTLE.search(index.text, max(start - 30, 0), start):
                before, noun = (found[1] or "").lower(), index.text[slice(*index.spans[name][0])]
                bare = not _DETERMINER.fullmatch(before) and noun.lower() == index.lemma(name)
                if (bare and not is_countable(str(index.concept(name)))) or (
                    before == "a" and measured
                ):
                    self.words.append((found.end() - len("little "), found.end()))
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
            for side, roles in enumerate((index.roles(quantity), index.roles_to(quantity))):
                for role, other in roles:
                    if role in _COMPARISONS and other != owner:
                        for inner, value, spans in self._values(quantity, other, depth - 1):
                            kind = _COMPARISONS[role][side]
                            yield inner if kind == SOME else kind, value, spans

    def _mark(self, name: str, kind: str, number: Decimal | None) -> None:
        index = self._index
        if number is None:
            if kind != SOME:
                label = f"{MOST if kind == MOST else MANY}_{self._restrictor(name)}"
                self._deny(name, label, keep=False) if kind == FEW else index.add(
                    [Atom(label, (name,))]
                )
            return
        measure = index.lemma(name) in (*_UNITS, "measure")
        if not measure and number == 1 and kind in (SOME, AT_LEAST):
            return  # Whatever there is, is at least one.
        if measure or kind in (SOME, AT_LEAST, MORE, ABOUT):
            kinds = (AT_LEAST, AT_MOST)[: 1 + measure] if kind in (SOME, EXACTLY) else (kind,)
            index.add(Atom(self._label(each, number, measure), (name,)) for each in kinds)
            return
        larger = self._label(AT_LEAST if kind == LESS else MORE, number, measure)
        self._deny(name, larger, keep=kind == EXACTLY)
        if kind == EXACTLY and number != 1:
            index.add([Atom(self._label(AT_LEAST, number, measure), (name,))])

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
        return "_".join(predicate(f"{lemma}.n.01")[:-5] for lemma in sorted(lemmas))

    def _deny(self, name: str, label: str, keep: bool) -> None:
        """Say that nothing with this mark does what the referent does. With `keep` that does."""
        reading = self._index.reading
        scope, moved = reading.homes[name], own_phrase(self._index, name)
        if not keep:
            enclose(reading, scope, moved, Operator.NOT).atoms.append(Atom(label, (name,)))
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
        referents = [each for each in scope.referents if each in moved]
        copy = Scope(scope, referents, [*atoms, Atom(label, (name,))])
        scope.complexes.append(Complex(Operator.NOT, [copy]))
