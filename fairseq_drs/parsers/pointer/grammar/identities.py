"""Keeps two things apart, unless the sentence says that they are one."""

from fairseq_drs.parsers.pointer.grammar.draft import Draft
from fairseq_drs.parsers.pointer.grammar.titles import SEXES
from fairseq_drs.parsers.pointer.target_graph import Edge
from fairseq_drs.text.syntax.signatures import names_person
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.words import Token

_PEOPLE = tuple(SEXES.values())
_NOUNS = ("NOUN", "PROPN")


def settle_identities(draft: Draft) -> None:
    """Drops each equation for which the tree has no construction, and adds an apposition's."""
    for word in draft.words:
        if word.relation == "appos" and word.head:
            _settle_apposition(draft, word.head, word)
    equations = [edge for edge in draft.edges if edge.label == "EQU"]
    rules = (_only_places, _joins_strangers, _joins_neighbours)
    draft.unlink(edge for edge in equations if any(rule(draft, edge) for rule in rules))


def _settle_apposition(draft: Draft, head: Token, apposition: Token) -> None:
    """An apposition is no part of its head, but for the name of a place in "Tulsa, Oklahoma"."""
    ones, others = draft.things(head), draft.things(apposition)
    if not ones or not others:
        return
    edges = [edge for edge in draft.edges if {edge.source, edge.target} == {ones[0], others[0]}]
    if any(edge.label == "EQU" for edge in edges):
        return
    is_one = _is_set_off(head, apposition) or (edges and _bears(draft, head, apposition))
    is_place = head.tag == apposition.tag == "PROPN" and draft.label(ones[0]).text not in _PEOPLE
    draft.unlink(edge for edge in edges if is_one or (edge.label == "PartOf" and not is_place))
    if is_one:
        draft.link(ones[0], "EQU", others[0])


def _is_set_off(name: Token, noun: Token) -> bool:
    """As in "Ann Lind, the mayor, spoke". Without an article it could be an address or a list."""
    first = noun.subtree(lambda word: not word.is_mark)[0]
    is_marked = noun.text.tokens[first.place - 1].form == "," and first.is_a(Is.DETERMINER)
    return name.tag == "PROPN" and is_marked and not _may_be_list(name, noun)


def _may_be_list(head: Token, apposition: Token) -> bool:
    is_joined = head.dependents("conj") or apposition.dependents("conj")
    return bool(is_joined or head.dependents("appos")[1:])


def _bears(draft: Draft, head: Token, apposition: Token) -> bool:
    """Whether one is a name that the other can have, as in "Ann, head of sales" or "his wife Ann".

    An adverb or a preposition picks out a part, as in "his kin, especially Lazaro".
    """
    name, noun = (head, apposition) if head.tag == "PROPN" else (apposition, head)
    if (name.tag, noun.tag) != ("PROPN", "NOUN") or apposition.dependents("case", "advmod"):
        return False
    if noun.form != noun.lemma.lower():  # It is a plural.
        return False
    labels = [draft.label(node) for node in draft.at(noun) if draft.label(node).pos == "n"]
    if draft.label(draft.things(name)[0]).text in _PEOPLE:
        return any(names_person(label.name) for label in labels)
    # In "the city of Troy, Ohio", the name belongs to the nearer noun.
    is_near = all(part.place < head.place for part in head.dependents("nmod"))
    is_thing = all(label.text != "person.n.01" for label in labels)
    return is_thing and is_near and not _may_be_list(head, apposition)


def _only_places(draft: Draft, edge: Edge) -> bool:
    """Who is in Iraq is not Iraq. The "at" of "The price is at 5 dollars" places nothing."""
    subject, predicate = draft.word(edge.source), draft.word(edge.target).top("flat")
    if predicate.tag not in _NOUNS or predicate.dependents("nummod") or subject in predicate.path():
        return False
    is_place = predicate.has(Is.PLACING, "case") and edge.target in draft.things(predicate)
    return is_place and subject.top("flat", "compound").relation == "nsubj"


def _joins_strangers(draft: Draft, edge: Edge) -> bool:
    """Only a copula or an apposition gives one thing two names."""
    nodes = edge.source, edge.target
    names = [_name(draft, node) for node in nodes]
    one, other = (draft.word(node).top("flat") for node in nodes)
    if not all(names) or one is other or _is_subject(one, other) or _is_subject(other, one):
        return False
    if all(draft.label(node).text in _PEOPLE for node in nodes) and all(n[1:] for n in names):
        # A list without "and" has the form of an apposition.
        shorter, longer = sorted(map(set, names), key=len)
        return not shorter <= longer
    return not (_describes(one, other) or _describes(other, one))


def _joins_neighbours(draft: Draft, edge: Edge) -> bool:
    """Of two nouns, one must be said of the other. The week of "How was the week, Alex" is not."""
    nodes = edge.source, edge.target
    one, other = (draft.word(node).top("flat") for node in nodes)
    # "He" and "she" count as nouns. "It" and "that" can stand for a whole clause.
    is_nominal = one.tag in _NOUNS or (one.tag == "PRON" and draft.label(nodes[0]).text in _PEOPLE)
    if one is other or not is_nominal or other.tag not in _NOUNS:
        return False
    are_things = all(node in draft.things(draft.word(node)) for node in nodes)
    return are_things and not any(map(_may_be_said, (one, other), (other, one)))


def _may_be_said(noun: Token, other: Token) -> bool:
    """As a predicate, an apposition or a modifier is, or the noun after "as"."""
    first = noun.top("compound").top("conj")
    if first.tag == "VERB":  # A noun that is conjoined to a verb is no predicate by that.
        first = noun.top("compound")
    if noun.relation == "compound" and other in noun.path():
        return True
    if noun.relation == "nmod" and noun.head is other:
        return True
    is_predicate = any(each.dependents("cop", "nsubj") for each in (noun, first))
    return is_predicate or first.relation in ("xcomp", "appos") or first.has(Is.AS, "case", "mark")


def _name(draft: Draft, node: int) -> list[str]:
    names = (draft.label(edge.target).name for edge in draft.leaving(node) if edge.label == "Name")
    return next((name.split("~") for name in names), [])


def _is_subject(word: Token, predicate: Token) -> bool:
    return word.top("flat", "compound") in predicate.dependents("nsubj")


def _describes(word: Token, noun: Token) -> bool:
    return word in noun.dependents("appos", "compound")
