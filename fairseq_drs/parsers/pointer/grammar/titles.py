"""What a title says of its bearer: a sex, and in "Mr and Mrs Lee" a name."""

from fairseq_drs.parsers.pointer.grammar.draft import Draft
from fairseq_drs.text.syntax.phrases import is_possessor, is_title, shared_surname, title_class
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.words import Token

SEXES: dict[Is | None, str] = {Is.MALE_TITLE: "male.n.02", Is.FEMALE_TITLE: "female.n.02"}


def settle_titles(draft: Draft) -> None:
    """The network guesses a sex from the name, but "Mrs Simpson" is a woman whatever it guesses."""
    for word in (word for word in draft.words if word.tag in ("PROPN", "NOUN")):
        if word.dependents("conj") and (surname := shared_surname(word)):
            _supply_spouse(draft, word, surname)
        elif (sex := SEXES.get(title_class(word))) and (name := _name_after(word)):
            for node in draft.things(name):
                if draft.label(node).text in SEXES.values():
                    draft.relabel(node, sex)


def _name_after(title: Token) -> Token | None:
    """English trees hang a title from its name, and others the name from its title."""
    following = title.text.tokens[title.place + 1 : title.place + 2]
    names = (word for word in following if word.tag == "PROPN" and not is_possessor(word))
    below = (name for name in names if name.head is title or name is title.head)
    return title.head if is_title(title) else next(below, None)


def _supply_spouse(draft: Draft, title: Token, surname: Token) -> None:
    """Adds the person whom the first of two titles stands for, and puts both in their group."""
    things = draft.things(title)
    edges = (edge for node in draft.things(surname) for edge in draft.leaving(node))
    name = next((edge for edge in edges if edge.label == "Name"), None)
    groups = draft.things(draft.text.tokens[title.place + 1])
    is_named = any(edge.label == "Name" for node in things for edge in draft.leaving(node))
    if not name or not things or not groups or is_named:
        return
    box = draft.parents[things[0]] = draft.parents[name.source]
    spouse = draft.add(SEXES.get(title_class(title), "person.n.01"), title.span, box)
    draft.unlink(draft.entering(things[0]))
    draft.link(spouse, "Title", things[0])
    draft.link(spouse, "Name", name.target)
    for person in (spouse, name.source):
        draft.link(groups[0], "Sub", person)
