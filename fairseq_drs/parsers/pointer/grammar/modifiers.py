"""Gives a modifier the role that its class has, where the network says "PartOf" for want of one.

A treebank does not say which role a modifier has. A network that learns from trees is free to
choose, and on real text it comes to write "PartOf" for most of them.
"""

from fairseq_drs.parsers.pointer.grammar.draft import Draft
from fairseq_drs.parsers.pointer.labels import CONSTANT, TIME
from fairseq_drs.parsers.pointer.target_graph import Edge
from fairseq_drs.text.syntax.phrases import is_title

_VAGUE_AMOUNTS = ("+", "-")  # The PMB's "many" and "few".
_AMOUNTS = ("quantity.n.01", "measure.n.02")


def settle_modifiers(draft: Draft) -> None:
    """Nothing is part of a quality, a number or a title, and a compound leaves its sense open."""
    for edge in [edge for edge in draft.edges if edge.label == "PartOf"]:
        if (settled := _settled(draft, edge)) != edge:
            chance = draft.edges.pop(edge)
            if settled:
                draft.edges.setdefault(settled, chance)


def _settled(draft: Draft, edge: Edge) -> Edge | None:
    label, word = draft.label(edge.target), draft.word(edge.target)
    if draft.label(edge.source).pos != "n" or word.tag == "PRON":
        return edge  # As in "began to sing" and "my ankle".
    if label.kind == CONSTANT:
        role = _role_of_value(draft, edge)
    elif label.pos == "a" and draft.is_sbn:
        return _reversed(edge, "AttributeOf")
    elif label.pos == "v":
        # The network is asked again, this time for what the noun is to its participle.
        found = draft.likeliest_role(edge.target, edge.source) if word.relation == "amod" else None
        return _reversed(edge, found[0]) if found else None
    elif label.pos in ("a", "r"):
        role = "Attribute" if label.pos == "a" else "Manner"
    elif is_title(word) and draft.word(edge.source) is word.head:
        role = "Title"
    elif word.relation in ("compound", "amod", "nummod") and draft.word(edge.source) in word.path():
        role = _role_of_noun(draft, edge)
    else:
        return edge
    return edge._replace(label=role) if role else None


def _reversed(edge: Edge, role: str) -> Edge:
    return Edge(edge.target, role, edge.source, not edge.in_target_box)


def _role_of_value(draft: Draft, edge: Edge) -> str | None:
    value, word = draft.label(edge.target).name, draft.word(edge.target)
    is_year = len(value) == 4 and word.form.isdecimal()
    if draft.label(edge.source) == TIME:
        return "YearOfCentury" if is_year else None
    if draft.word(edge.source) is not word.head or is_year:
        return None
    if value in _VAGUE_AMOUNTS or (word.relation == "nummod" and word.place < word.head.place):
        return "Quantity"
    return "Order" if word.tag == "ADJ" and value.isdecimal() else None


def _role_of_noun(draft: Draft, edge: Edge) -> str:
    """The PMB's commonest role in a compound is "Theme". Of a name, "Of" says the least."""
    label = draft.label(edge.target)
    if label == TIME:
        return "Time"
    if label.text in _AMOUNTS:
        return "Quantity" if draft.word(edge.target).relation == "nummod" else "Theme"
    is_named = any(each.label == "Name" for each in draft.leaving(edge.target))
    return "Of" if is_named else "Theme"
