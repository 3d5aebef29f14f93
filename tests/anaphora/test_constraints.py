"""What no head can make the resolver do. The parses are model-labelled."""

from itertools import count
from random import Random

import pytest
from examples import anchored as parse
from examples import said
from resolving import he, linked, resolved, scored_by, thing, verb

from fairseq_drs import Drs

SERVING = (
    "man: man.n.01 | came: come.v.01 Theme -1 | -: CONTINUATION <1 | Bill: NAME |"
    "served: serve.v.01 Agent -1 Recipient +1 | {}: male.n.02"
)


@pytest.mark.parametrize(
    ("pronoun", "wanted", "found"),
    [("him", "bill man", "man"), ("himself", "man bill", "Bill"), ("himself", "", "Bill")],
)
def test_only_a_reflexive_is_its_verbs_subject(pronoun, wanted, found):
    drs = said(f"A man came. Bill served {pronoun}.", SERVING.format(pronoun))
    assert linked(resolved(drs, **{pronoun: wanted})) == [(pronoun, found)]


def test_an_owner_is_not_what_it_owns():
    drs = said(
        "Tom came. His father sang.",
        "Tom: NAME | came: come.v.01 Theme -1 | -: CONTINUATION <1 | His: male.n.02 |"
        "father: person.n.01 Role +1; father.n.01 Of -2 | sang: sing.v.01 Agent -2",
    )
    assert linked(resolved(drs, his="tom", father="his tom")) == [("His", "Tom")]


def test_a_name_with_an_indefinite_article_stays_under_its_negation():
    drs = parse(
        "I do not own a Porsche. It stinks.",
        f"""not: b1 NEGATION b2 | own: {verb("b2", "e", "own", '"speaker"', "x")}
        | Porsche: {thing("b5", "x", "car", "b2")}; b5 Name x "porsche" | -: b1 CONTINUATION b3
        | It: {thing("b4", "y", "entity", "b3")} | stinks: {verb("b3", "f", "stink", "y")}""",
    )
    assert linked(resolved(drs, it="porsche")) == []


def random_document(random):
    """With whether each verb is reflexive, and where the scope of each shielded "a man" ends."""
    text, parts, verbs, shielded, numbers = "", [], [], {}, count(1)

    def word(form, clauses):
        nonlocal text
        span = len(text), len(text) + len(form)
        text += f"{form} "
        parts.extend((tuple(each.split()), span) for each in clauses.split(";") if each)
        return span

    def phrase(name, box, choices):
        own = f"b{next(numbers)}"
        match kind := random.choice(choices):
            case "Tom" | "Bo":
                return word(kind, f'{he(own, name, box)}; {own} Name {name} "{kind.lower()}"')
            case "a" | "the":
                word(kind, "")
                return word(
                    "man", thing(box, name, "man") if kind == "a" else thing(own, name, "man", box)
                )
        return word(kind, he(own, name, box))

    before = None
    for sentence in range(random.randint(2, 5)):
        box = main = f"b{next(numbers)}"
        parts += [((before, "CONTINUATION", main), None)] * bool(before)
        word("Then", "")
        if operator := random.choice(["", "", "NEGATION", "POSSIBILITY"]):
            word("maybe", f"{main} {operator} {(box := f'b{next(numbers)}')}")
        x, y, e = (f"{letter}{sentence}" for letter in "xye")
        subject = phrase(x, box, ["Tom", "Bo", "a", "the", "he"])
        word("saw", verb(box, e, "see", x, y))
        other = phrase(y, box, ["Tom", "Bo", "a", "the", "him", "himself"])
        verbs.append((e, text[slice(*other)] == "himself"))
        for span in (subject, other):
            if operator and text[: span[1]].endswith(" a man"):
                shielded[span] = len(text)
        text, before = f"{text.rstrip()}. ", main
    clauses, spans = zip(*parts, strict=True)
    drs = Drs(clauses, text=text.rstrip(), spans=spans, confidences=(1.0,) * len(spans))
    return drs, verbs, shielded


@pytest.mark.parametrize("seed", range(4))
def test_no_link_breaks_accessibility_or_binding(seed):
    random, links = Random(seed), 0
    for _ in range(50):
        before, verbs, shielded = random_document(random)
        drs = scored_by(before, lambda *_: random.gauss(1, 4))
        links += len(drs.links)
        for event, reflexive in verbs:
            participants = {
                c[3] for c in drs.clauses if c[1] in ("Agent", "Theme") and c[2] == event
            }
            assert len(participants) == (1 if reflexive else 2), drs.text
        for entity in drs.entities():
            ends = [each.end for each in entity.mentions]
            for (_, end), limit in shielded.items():
                assert end not in ends or max(ends) <= limit, drs.text
    assert links > 100


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("Mrs. Olsen owns the bakery. Mr. Olsen bakes the bread.", 2),
        ("Michelle Obama spoke. Mr. Obama listened.", 2),
        ("John Smith spoke. Smith left. Mary Smith stayed.", 2),
        ("Michelle Obama spoke. Mrs. Obama left.", 1),
    ],
)
def test_titles_and_full_names_that_exclude_each_other_are_two_people(text, people, shipped):
    assert sum(bool(each.name) for each in shipped("en-small").parse(text).entities()) == people


def test_they_are_the_people_of_a_group_and_not_the_things_beside_it(shipped):
    _, sold = (
        shipped("en-small").parse("Nina and Oscar picked some plums. They sold them.").events()
    )
    found = {role: {each.phrase for each in found} for role, found in sold.participants.items()}
    assert found == {"Agent": {"Nina", "Oscar"}, "Theme": {"some plums"}}
