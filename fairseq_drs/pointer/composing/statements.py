"""Kinds of statement that news is full of, and of which the PMB's gold data has a handful."""

from random import Random

from fairseq_drs.pointer.composing.constructions import ROLE_NOUNS, name_label
from fairseq_drs.pointer.composing.phrases import Builder, Phrase
from fairseq_drs.pointer.composing.values import QUANTITY, number
from fairseq_drs.pointer.labels import PRESUPPOSED, TIME, Label

_MEASURED = {
    "prices": "price.n.02",
    "profits": "profit.n.01",
    "exports": "export.n.01",
    "wages": "wage.n.01",
    "costs": "cost.n.01",
    "inflation": "inflation.n.01",
    "revenue": "revenue.n.01",
    "unemployment": "unemployment.n.01",
}
_CHANGES = {
    "rose": "rise.v.02",
    "fell": "fall.v.03",
    "dropped": "drop.v.03",
    "grew": "grow.v.02",
    "increased": "increase.v.01",
}
_PAYMENTS = {
    "paid": "pay.v.01",
    "earned": "earn.v.01",
    "spent": "spend.v.02",
    "raised": "raise.v.04",
}
_CURRENCIES = {"$": "dollar", "€": "euro"}
_GIFTS = "letter medal contract money ticket report scholarship painting".split()
_TRANSFERS = {
    "given": "give.v.03",
    "sent": "send.v.03",
    "sold": "sell.v.01",
    "handed": "hand.v.01",
    "presented": "present.v.07",
    "lent": "lend.v.02",
    "granted": "grant.v.02",
}


def _past(builder: Builder, sense: str, passive: bool = False) -> int:
    first, second = (builder.node(each) for each in (sense, TIME.text)[:: -1 if passive else 1])
    event, time = (second, first) if passive else (first, second)
    builder.edge(event, "Time", time)
    builder.value(time, "TPR", "now")
    return event


def _definite(builder: Builder, concept: str, sbn: bool) -> int:
    return builder.node(concept, 0 if sbn else builder.node(PRESUPPOSED.text))


def _amount(builder: Builder, value: str, unit: str, sbn: bool, unit_first: bool) -> int:
    if not sbn:
        builder.value(measure := builder.node("measure.n.02"), "Quantity", value)
        builder.value(measure, "Unit", unit)
        return measure
    nodes = {e: builder.node(e) for e in (QUANTITY, f"{unit}.n.01")[:: -1 if unit_first else 1]}
    builder.value(nodes[QUANTITY], "EQU", value)
    builder.edge(nodes[f"{unit}.n.01"], "Quantity", nodes[QUANTITY])
    return nodes[f"{unit}.n.01"]


def change(sbn: bool, random: Random) -> Phrase:
    """As in "exports fell 3%"."""
    (noun, concept), (verb, sense) = (random.choice(list(e.items())) for e in (_MEASURED, _CHANGES))
    value = random.choice((str(random.randint(1, 60)), str(random.randrange(1, 200, 2) / 10)))
    builder = Builder()
    subject, event = builder.node(concept), _past(builder, sense)
    builder.edge(event, "Patient", subject)
    builder.edge(event, "Extent", _amount(builder, value, "percent", sbn, unit_first=False))
    extent = random.choice(("", "by ")) + value + random.choice(("%", " percent", " per cent"))
    return Phrase(f"{noun} {verb} {extent}", builder.graph)


def payment(payer: tuple[str, Label], sbn: bool, random: Random) -> Phrase:
    """As in "Nokia paid €4.5m". `payer` is a name with its class."""
    (verb, sense), (sign, unit) = (random.choice(list(e.items())) for e in (_PAYMENTS, _CURRENCIES))
    builder, (written, value) = Builder(), number(random, money=True)
    builder.value(
        agent := _definite(builder, payer[1].text, sbn), "Name", name_label(payer[0]).name
    )
    builder.edge(event := _past(builder, sense), "Agent", agent)
    builder.edge(event, "Asset", _amount(builder, value, unit, sbn, unit_first=True))
    return Phrase(f"{payer[0]} {verb} {sign}{written}", builder.graph)


def transfer(sbn: bool, random: Random) -> Phrase:
    """As in "the medal was given to 12 soldiers"."""
    gift, noun, count = random.choice(_GIFTS), random.choice(ROLE_NOUNS), random.randint(2, 400)
    (verb, sense), builder = random.choice(list(_TRANSFERS.items())), Builder()
    theme, event = _definite(builder, f"{gift}.n.01", sbn), _past(builder, sense, passive=True)
    quantity = builder.node(QUANTITY) if sbn else None
    recipient = builder.bearer(f"{noun}.n.01")
    builder.edge(event, "Theme", theme)
    builder.edge(event, "Recipient", recipient)
    if quantity:
        builder.edge(recipient, "Quantity", quantity)
    builder.value(quantity or recipient, "EQU" if sbn else "Quantity", str(count))
    return Phrase(f"the {gift} was {verb} to {count} {noun}s", builder.graph)
