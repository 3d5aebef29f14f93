"""How much or how many of something there is, in words and as a number that sorts."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.logic.knowledge import is_unit
from fairseq_drs.meaning.facts import Facts
from fairseq_drs.text.syntax.amounts import amounts_of

_DEEPEST = 2  # Quantities that are compared with further quantities.
_MOST_DIGITS = 100
_AMOUNTS = {"+": "many", "-": "few"}
# For the quantity as the first argument, and as the second.
_BOUNDS = {
    "EQU": ("", ""),
    "APX": ("about ", "about "),
    "LES": ("less than ", "more than "),
    "LEQ": ("at most ", "at least "),
}


class Amount(NamedTuple):
    """The fields of an `Entity` with these names."""

    quantity: str | None = None
    number: float | None = None
    unit: str | None = None


def amount_of(facts: Facts, name: str) -> Amount:
    """A range has its lower end as its number."""
    values = [each for q in facts.targets(name, "Quantity") for each in _values(facts, q, _DEEPEST)]
    if not values:
        return Amount()
    vague = [span for q in facts.targets(name, "Quantity") for span in facts.spans[q]]
    words = facts.text.words_in(*vague[0]) if vague else ()
    if words and any(amount.is_vague for amount in amounts_of(words)):
        return Amount(facts.text.shown(vague[0]).lower())
    values = sorted(set(values), key=lambda each: _number(each[1]) or 0)
    units = [facts.lemma(each) or each.strip('"') for each in facts.targets(name, "Unit")][:1]
    quantity = " and ".join(bound + _AMOUNTS.get(value, value) for bound, value in values)
    number = min((n for _, value in values if (n := _number(value)) is not None), default=None)
    if sum(not bound for bound, _ in values) > 1:  # As for "from 10 to 20 percent".
        number = None
    unit_nouns = [each.lemma for each in facts.concepts.get(name, ()) if is_unit(each)]
    unit = next(iter(units or unit_nouns), None) if number is not None else None
    unit = unit and unit.replace("_", " ")
    return Amount(" ".join([quantity, *(units or filter(None, [unit]))]), number, unit)


def _values(facts: Facts, quantity: str, depth: int) -> Iterator[tuple[str, str]]:
    """Each with the words of its bound."""
    if is_constant(quantity):
        yield "", quantity[1:-1]
        return
    for side, roles in enumerate(
        (facts.roles(quantity), facts.roles_to(quantity)) if depth else ()
    ):
        for role, other in roles:
            words = _BOUNDS.get(role, (None, None))[side]
            if words is not None and (depth > 1 or is_constant(other)):
                yield from ((words + more, v) for more, v in _values(facts, other, depth - 1))


def _number(value: str) -> float | None:
    if len(value) > _MOST_DIGITS or any(map(str.isalpha, value)):
        return None
    try:
        exact = Fraction(value)
    except (ValueError, ZeroDivisionError):
        return None
    return int(exact) if exact.denominator == 1 else float(exact)
