"""Writes each amount as its words compute it, in the PMB's way."""

import re
from collections.abc import Sequence

from fairseq_drs.parsers.pointer.grammar.draft import Draft
from fairseq_drs.parsers.pointer.labels import BOX, CONCEPT, CONSTANT, PRESUPPOSED, SOMETHING, TIME
from fairseq_drs.text.calendar import is_year
from fairseq_drs.text.spans import Span
from fairseq_drs.text.syntax.amounts import Amount, Limit, amounts_of, verb_lasting
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.words import AMOUNTS, Token

QUANTITY, MEASURE = "quantity.n.01", "measure.n.02"
_IN_SBN = {Is.AT_MOST: "TOP", Is.AT_LEAST: "BOT", Is.LESS_THAN: "LES", Is.MORE_THAN: "MOR"}
_IN_CLAUSES = {Is.AT_MOST: "LEQ", Is.AT_LEAST: "LEQ", Is.LESS_THAN: "LES", Is.MORE_THAN: "LES"}
_SIGNS = {Is.MANY: '"+"', Is.FEW: '"-"', Is.ONE: '"1"'}
_HYPHENATED = re.compile(r"\w+(-[^\W\d]+)+")
_NO_AMOUNTS = frozenset(
    "Name YearOfCentury MonthOfYear DayOfMonth ClockTime Decade Code Order".split()
)


def settle_amounts(draft: Draft) -> None:
    """Rewrites the amounts that the network cannot be trusted with, and those that it got wrong."""
    earlier: tuple[Amount, int] | None = None
    for amount in amounts_of(draft.words):
        inside = _nodes_of(draft, amount)
        if _counts_others(amount):
            draft.remove([node for node in inside if draft.label(node).kind == CONSTANT])
            continue
        if _is_no_amount(draft, amount, inside) or _is_right(draft, amount, inside):
            continue
        host = _rewrite(draft, amount, inside)
        if earlier and amount.unit and earlier[0].words[-1].place + 1 == amount.words[0].place:
            for edge in draft.entering(earlier[1]):  # "6 ft 2 in" is one participant in two units.
                draft.link(edge.source, edge.label, host)
        earlier = amount, host
    for word in draft.words:
        if word.is_a(Is.ONE, *AMOUNTS) and not draft.things(word):
            _supply_part(draft, word)
        elif word.relation in ("amod", "compound") and _HYPHENATED.fullmatch(word.form):
            # "A six-figure sum" is one sum.
            edges = [
                edge for node in draft.things(word.head or word) for edge in draft.leaving(node)
            ]
            counts = [
                e.target for e in edges if e.label == "Quantity" and e.target in draft.at(word)
            ]
            draft.remove(counts if word.tag != "NUM" else [])


def _counts_others(amount: Amount) -> bool:
    """As in "all but two pupils" and "two fewer pupils", which are not two pupils."""
    tokens, first, last = amount.head.text.tokens, amount.words[0].place, amount.words[-1].place
    is_difference = any(word.is_a(Is.FEWER) for word in tokens[last + 1 : last + 2])
    return is_difference or bool(first and tokens[first - 1].ending(Is.ALL_BUT))


def _supply_part(draft: Draft, word: Token) -> None:
    """In "some of the pupils left", those who left are a thing of their own."""
    nouns = [noun for noun in word.dependents("nmod", "obl") if noun.has(Is.OF, "case")]
    if not (wholes := draft.things(nouns[0]) if nouns else []):
        return
    stand_ins = [node for node in draft.at(word) if draft.label(node).kind == CONSTANT]
    # The network can give the part a node at another word, whose phrase is then that of the whole.
    parts = [edge.source for edge in draft.entering(wholes[0]) if edge.label == "SubOf"]
    stand_ins += [node for node in parts if draft.label(node) == SOMETHING]
    box = next(box for box in draft.above(wholes[0]) if draft.label(box) != PRESUPPOSED)
    part, phrase = draft.add(SOMETHING.text, word.span, box), word.subtree()
    for edge in [edge for node in (wholes[0], *stand_ins) for edge in draft.entering(node)]:
        if draft.word(edge.source) not in phrase:
            draft.redirect(edge, part)
    draft.remove(stand_ins)
    draft.link(part, "SubOf", wholes[0])
    if (cue := word.ending(Is.SOME, *_SIGNS)) and cue.kind in _SIGNS:
        draft.link(part, "Quantity", draft.add(_SIGNS[cue.kind], word.span))


def _span(words: Sequence[Token]) -> Span:
    return words[0].span[0], words[-1].span[1]


def _nodes_of(draft: Draft, amount: Amount) -> list[int]:
    """The nodes of its words, and those of a bound that follows its noun."""
    nodes = draft.at(*amount.words, *amount.trailing)
    return [n for n in nodes if draft.label(n).kind != BOX or draft.label(n).text == "NEGATION"]


def _is_no_amount(draft: Draft, amount: Amount, inside: Sequence[int]) -> bool:
    """Whether the number is a date, a clock time, a rank or part of a name."""
    if amount.unit or amount.is_vague or "/" in amount.limits[0].value:
        return False
    roles = {edge.label for node in inside for edge in draft.entering(node)}
    is_plain = (
        len(amount.words) == len(amount.limits[0].words) and "/" not in amount.limits[0].value
    )
    if not amount.counted and is_year(amount.limits[0].value) and "Quantity" not in roles:
        return True
    if not amount.counted and not roles - {"Time"} and any(draft.label(n) == TIME for n in inside):
        return True
    is_counting = amount.counted and amount.counted.form != amount.counted.lemma.lower()
    return bool(roles & _NO_AMOUNTS) and (is_plain and "Name" in roles or not is_counting)


def _is_right(draft: Draft, amount: Amount, inside: Sequence[int]) -> bool:
    """Whether a bare number, or a sum of money, already stands once and has the right value."""
    (limit, *others), quantities = amount.limits, _quantity_edges(draft, inside)
    if others or limit.kind is not Is.EXACTLY or any(map(_is_prefix, amount.words[:1])):
        return False
    adds_half = limit.words[1:] and limit.words[-1].is_a(Is.HALF)
    if not quantities:
        is_lost = amount.counted and (not inside or amount.head.tag in ("VERB", "ADV"))
        is_part = amount.whole and amount.head.tag == "NUM" and limit.value != "1"
        is_computed = amount.unit or "/" in limit.value or adds_half
        return not (is_computed or is_part or (is_lost and limit.value != "1"))
    labels = [draft.label(node) for node in inside]
    values = {e.name for e in labels if e.kind == CONSTANT and e.name.lstrip("-")[:1].isdigit()}
    if adds_half and "half" in {e.name for e in labels}:
        return False
    names = {label.name for label in labels}
    has_unit = not amount.unit or amount.unit.partition(".")[0] in names
    has_part = not amount.whole or quantities[0] in inside
    return values == {limit.value} and len(quantities) == 1 and has_unit and has_part


def _is_prefix(word: Token) -> bool:
    """Whether this is the "US" of "US$"."""
    return word.form.isalpha() and word.text.string[word.span[1] : word.span[1] + 1] in tuple("$£€")


def _quantity_edges(draft: Draft, inside: Sequence[int]) -> list[int]:
    """The source of each edge that gives one of these nodes as a quantity."""
    return [e.source for e in draft.edges if e.label == "Quantity" and e.target in inside]


def _rewrite(draft: Draft, amount: Amount, inside: Sequence[int]) -> int:
    """Replaces the nodes of an amount's words, and returns the concept that now has it."""
    host, whole = _host(draft, amount, inside), draft.things(amount.whole or draft.text.nothing)
    units = {edge.target for edge in draft.leaving(host) if edge.label in ("Unit", "Role")}
    old = [n for n in inside if n != host and (n not in units or amount.unit)]
    for edge in list(draft.edges):
        is_thematic = edge.label not in ("Quantity", "Time") and not edge.label.isupper()
        is_own = (
            edge.source in old or edge.source == host or draft.label(edge.source).kind != CONCEPT
        )
        if edge.target in old and is_thematic and not is_own:
            if not _is_prefix(draft.word(edge.target)):
                draft.redirect(edge, host)
    draft.remove(old)
    draft.unlink(edge for edge in draft.leaving(host) if edge.label == "Quantity")
    if whole and amount.whole:
        _make_part(draft, amount, host, whole[0])
    if amount.unit and not draft.is_sbn:
        draft.unlink(edge for edge in draft.leaving(host) if edge.label == "Unit")
        unit = draft.add(f'"{amount.unit.partition(".")[0]}"', _span(amount.words))
        draft.link(host, "Unit", unit)
    lasting = verb_lasting(amount.words[-1])
    for event in draft.events(lasting)[:1] if lasting and not draft.entering(host) else ():
        draft.link(event, "Duration", host)
    verb = next((word.head for word in amount.words if word.is_argument), None)
    for event in draft.events(verb)[:1] if verb and not draft.entering(host) else ():
        draft.link(event, (draft.likeliest_role(event, host) or ("Theme",))[0], host)
    draft.link(host, "Quantity", _quantity(draft, amount, draft.parents[host]))
    return host


def _host(draft: Draft, amount: Amount, inside: Sequence[int]) -> int:
    """The concept that the amount is of."""
    concepts = [n for n in inside if draft.label(n).pos == "n"]
    things = [n for n in concepts if draft.label(n).text not in (QUANTITY, TIME.text)]
    bearers = [n for n in _quantity_edges(draft, inside) if draft.label(n).pos == "n"]
    bearers = [n for n in bearers if draft.label(n).text != QUANTITY]
    nouns = draft.things(amount.counted or draft.text.nothing)
    if not amount.unit:
        # The PMB's clauses have "three hours" as a measure, whose node the number may bring.
        measures = [n for n in bearers if draft.label(n).text == MEASURE and amount.counted]
        parts = [n for n in things if n in bearers or amount.whole or amount.is_vague]
        if found := measures or nouns or parts or ([] if amount.whole else bearers):
            if amount.is_vague and draft.label(found[0]).text == MEASURE and not amount.counted:
                draft.relabel(found[0], SOMETHING.text)
            return found[0]
    events = draft.events(amount.head.head or amount.head)
    box = draft.parents[[*concepts, *nouns, *events, 0][0]] if concepts or nouns or events else 0
    label = (amount.unit if draft.is_sbn else MEASURE) if amount.unit else SOMETHING.text
    return draft.add(label, _span(amount.words), box)


def _make_part(draft: Draft, amount: Amount, part: int, whole: int) -> None:
    """In "two of the workers were hurt", the verb's role goes to the two."""
    below = set(amount.head.subtree()).union(amount.words)
    for edge in draft.entering(whole):
        if edge.source != part and draft.word(edge.source) not in below:
            draft.redirect(edge, part)
    links = [edge for edge in draft.leaving(part) if edge.target == whole]
    draft.unlink(e for e in draft.leaving(whole) if e.target == part)
    is_bare = amount.is_vague and amount.whole and not amount.whole.dependents("det", "nummod")
    if is_bare or not links:
        draft.unlink(links)
        draft.link(part, "EQU" if is_bare else "PartOf" if amount.unit else "SubOf", whole)


def _quantity(draft: Draft, amount: Amount, box: int) -> int:
    """The node that stands for the amount's value."""
    first, span = amount.limits[0], _span([*amount.words, *amount.trailing])
    if first.kind is Is.EXACTLY and not draft.is_sbn:
        return _constant(draft, first)
    quantity = draft.add(QUANTITY, span, box)
    for limit in amount.limits:
        other = _constant(draft, limit)
        is_compared = limit.kind is not Is.EXACTLY and not (amount.is_vague or amount.limits[1:])
        if is_compared and (limit.kind is not Is.ABOUT or not draft.is_sbn):
            other, constant = draft.add(QUANTITY, _span(limit.words), box), other
            draft.link(other, "EQU", constant)
        role = (_IN_SBN if draft.is_sbn else _IN_CLAUSES).get(limit.kind)
        if not draft.is_sbn and limit.kind in (Is.AT_LEAST, Is.MORE_THAN) and role:
            draft.link(other, role, quantity)
        else:
            draft.link(quantity, role or ("APX" if limit.kind is Is.ABOUT else "EQU"), other)
    return quantity


def _constant(draft: Draft, limit: Limit) -> int:
    return draft.add(f'"{limit.value}"', _span(limit.words))
