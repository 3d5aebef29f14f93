"""Dates, times and numbers in the forms in which real text writes them."""

import re
from dataclasses import replace
from decimal import Decimal
from random import Random
from string import Formatter

from fairseq_drs.parsers.pointer.composing.phrases import Builder, Phrase
from fairseq_drs.parsers.pointer.labels import TIME, Label
from fairseq_drs.parsers.pointer.target_graph import Edge, TargetGraph, TargetNode
from fairseq_drs.text.sentences import tokenize
from fairseq_drs.text.values import values_at
from fairseq_drs.text.word_classes import WordClass, members

WEEKDAY_FORMS = ("on {weekday}", "{weekday}")
_DATE_FORMS = (
    *WEEKDAY_FORMS,
    *["in {year}"] * 2,
    *["at {clock}"] * 3,
    *["on {year}-{mm}-{dd}"] * 2,
    "in {month}",
    "in {month} {year}",
    "on {month} {day}",
    "on {month} {nth}",
    "on {month} {day}, {year}",
    "on {day} {month} {year}",
)
_MONTHS = """January February March April May June July August September October November
    December""".split()
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
_STATES = frozenset("be have like love know want need hate".split())
_QUANTITY = "quantity.n.01"
_SCALES = {"million": 10**6, "billion": 10**9}
_UNIT = re.compile(r" (year|month|week|day|hour|minute|mile|meter|kilometer|pound)s\b(?! old)")
# How a quantity compares with its bound, in clauses and in SBN. A minus sign turns it round.
_BOUNDS = {
    WordClass.LESS_THAN: ("LES", "LES"),
    WordClass.MORE_THAN: ("-LES", "MOR"),
    WordClass.AT_MOST: ("LEQ", "TOP"),
    WordClass.AT_LEAST: ("-LEQ", "BOT"),
}
_COMPARISONS = frozenset("LES LEQ MOR TOP BOT APX".split())
_CANNOT_BOUND = re.compile(r"\b(the|these|those|all|my|your|his|her|our|their|'s) $")


def dated(phrase: Phrase, sbn: bool, random: Random) -> Phrase | None:
    """Says when something happened."""
    if not (event := phrase.event) or phrase.operators:
        return None
    nodes, edges = phrase.graph.nodes, phrase.graph.edges
    if nodes[event[0]].label.name in _STATES or any(e[:2] == (event[1], "EQU") for e in edges):
        return None
    builder, form = Builder(), random.choice(_DATE_FORMS)
    numbers = builder.copy(phrase.graph)
    first_new = len(builder.graph.nodes)
    date = add_date(builder, (numbers[event[0]], numbers[event[1]]), form, sbn, random)
    if random.random() < 0.8:
        return Phrase(f"{phrase.text} {date}", builder.graph)
    builder.move_to_end(range(1, first_new))
    return Phrase(f"{date}, {phrase.text}", builder.graph)


def add_date(builder: Builder, event: tuple[int, int], form: str, sbn: bool, random: Random) -> str:
    """Returns its words. Clauses say a date of the tense, and SBN gives each part a node."""
    parts = _date_parts(random)
    before, role = event[0], "Time"
    for _, field, _, _ in Formatter().parse(form):
        time = builder.node(TIME.text) if sbn else event[1]
        if sbn:
            builder.edge(before, role, time)
        builder.value(time, *parts[field or ""][1:])
        before, role = time, "EQU"
    return form.format_map({field: part[0] for field, part in parts.items()})


def _date_parts(random: Random) -> dict[str, tuple[str, str, str]]:
    """Each as it is written, with its role and its value."""
    year, month, day = random.randint(1850, 2030), random.randint(1, 12), random.randint(1, 28)
    hour, minute = random.randint(1, 23), random.choice((0, 30, random.randrange(60)))
    half = random.choice((("a.m.", "p.m."), ("am", "pm"), ("AM", "PM")))[hour >= 12]
    short = f"{hour % 12 or 12}{f':{minute:02}' if minute else ''} {half}"
    clock = f"{hour:02}:{minute:02}"
    ending = "th" if 3 < day < 21 else {1: "st", 2: "nd", 3: "rd"}.get(day % 10, "th")
    weekday = random.choice(_WEEKDAYS)
    return {
        "year": (str(year), "YearOfCentury", str(year)),
        "month": (_MONTHS[month - 1], "MonthOfYear", f"{month:02}"),
        "mm": (f"{month:02}", "MonthOfYear", f"{month:02}"),
        "day": (str(day), "DayOfMonth", f"{day:02}"),
        "dd": (f"{day:02}", "DayOfMonth", f"{day:02}"),
        "nth": (f"{day}{ending}", "DayOfMonth", f"{day:02}"),
        "weekday": (weekday, "DayOfWeek", weekday.lower()),
        "clock": (random.choice((short, short, clock)), "ClockTime", clock),
    }


def counted(phrase: Phrase) -> tuple[Edge, slice] | None:
    """The edge to a number over one, and where the text has that number."""
    nodes = phrase.graph.nodes
    edges = [
        edge
        for edge in phrase.graph.edges
        if edge.label == "Quantity"
        or (edge.label, nodes[edge.source].label.text) == ("EQU", _QUANTITY)
        if re.fullmatch(r"[2-9]|[1-9]\d+", nodes[edge.target].label.name)
    ]
    if len(edges) != 1:
        return None
    sentence = tokenize(phrase.text, "en")
    words, spans = [word.lower() for word in sentence.words], sentence.spans
    places = (
        slice(spans[first][0], spans[value.last][1])
        for first in range(len(words))
        for value in values_at(words, first, "en")
        if (value.kind, value.text) == ("number", nodes[edges[0].target].label.name)
    )
    place = next(places, None)
    return (edges[0], place) if place else None


def renumbered(phrase: Phrase, sbn: bool, random: Random) -> Phrase | None:
    """The phrase with another number, a half, a bound or a range."""
    if not (found := counted(phrase)):
        return None
    edge, place = found
    graph = TargetGraph([replace(node) for node in phrase.graph.nodes], list(phrase.graph.edges))
    money = phrase.text[: place.start].endswith(("$", "£", "€"))
    before, after, chance = phrase.text[: place.start], phrase.text[place.stop :], random.random()
    if not money and chance < 0.5 and (unit := _UNIT.match(after)):
        count = random.choice((1, 1, 2, 3))
        one = f"{'an' if unit[1] == 'hour' else 'a'} {unit[1]}"
        written = f"{one if count == 1 else f'{count} {unit[1]}s'} and a half"
        graph.nodes[edge.target].label, after = Label.of(f'"{count}.5"'), after[unit.end() :]
    elif not money and chance > 0.6 and edge.label == ("EQU" if sbn else "Quantity"):
        bound, written = random.choice(list(_BOUNDS)), phrase.text[place]
        if _CANNOT_BOUND.search(before) or any(e.label in _COMPARISONS for e in graph.edges):
            return None
        written = f"{random.choice(sorted(members('en', bound))).replace('_', ' ')} {written}"
        _make_bound(graph, edge, _BOUNDS[bound][sbn])
    elif money or chance > 0.1:
        written, value = number(random, money)
        graph.nodes[edge.target].label = Label.of(f'"{value}"')
    else:
        low = random.randint(2, 40)
        ends = low, low + random.randint(1, 30)
        written = random.choice(("{}-{}", "{}–{}", "{} to {}")).format(*ends)
        _make_range(graph, edge, ends, sbn)
    return Phrase(before + written + after, graph)


def number(random: Random, money: bool) -> tuple[str, str]:
    """A random number, as it is written and as its constant."""
    small, large = random.randint(2, 999), random.randint(10, 9999) * random.choice((100, 101))
    decimal = Decimal(random.randrange(11, 400, 2)) / 10
    amount, scale = random.choice((Decimal(small % 97 + 2), decimal)), random.choice(list(_SCALES))
    suffix = {"million": "m", "billion": "bn"}[scale] if money and small % 2 else f" {scale}"
    forms = [
        *[(str(small), str(small))] * 3,
        *[(f"{large:,}", str(large))] * 2,
        *[(f"{amount}{suffix}", str(int(amount * _SCALES[scale])))] * (4 if money else 1),
        (f"{large:,}".replace(",", "\N{NO-BREAK SPACE}"), str(large)),
        (str(decimal), str(decimal)),
        *[(f"\N{MINUS SIGN}{small % 40 + 2}", f"-{small % 40 + 2}")] * (not money),
    ]
    return random.choice(forms)


def _make_bound(graph: TargetGraph, edge: Edge, role: str) -> None:
    """The PMB compares a quantity with a second one, which has the number."""
    nodes, quantity = graph.nodes, edge.source
    place, box = nodes[edge.target].place, nodes[edge.source].parent
    for node in nodes:
        node.place = 4 * node.place + 2
    graph.edges.remove(edge)
    if edge.label == "Quantity":
        first = min(nodes[edge.source].place, 4 * place + 2)
        quantity = graph.add(TargetNode(Label.of(_QUANTITY), first - 2, box))
        graph.edges.append(edge._replace(target=quantity))
    bound = graph.add(TargetNode(Label.of(_QUANTITY), nodes[quantity].place + 1, box))
    ends = (bound, quantity) if role[0] == "-" else (quantity, bound)
    graph.edges += [Edge(ends[0], role.lstrip("-"), ends[1]), Edge(bound, "EQU", edge.target)]


def _make_range(graph: TargetGraph, edge: Edge, ends: tuple[int, int], sbn: bool) -> None:
    """A quantity with two bounds, written as the PMB writes "at least" and "at most"."""
    low, quantity = graph.nodes[edge.target], edge.source
    low.label = Label.of(f'"{ends[0]}"')
    high = graph.add(replace(low, label=Label.of(f'"{ends[1]}"')))
    graph.edges.remove(edge)
    if edge.label == "Quantity":
        quantity = graph.add(
            TargetNode(Label.of(_QUANTITY), low.place, graph.nodes[edge.source].parent)
        )
        graph.edges.append(edge._replace(target=quantity))
    if sbn:
        graph.edges += [Edge(quantity, "BOT", edge.target), Edge(quantity, "TOP", high)]
    else:
        graph.edges += [Edge(edge.target, "LEQ", quantity, True), Edge(quantity, "LEQ", high)]
