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
        pytest.param(
            "Mrs Okafor opened the fair. President Okafor stayed at home.",
            2,
            marks=pytest.mark.xfail(reason="An office shows no sex.", strict=True),
        ),
        ("President Okafor said that she was ill. Mrs Okafor stayed at home.", 1),
        ("President Okafor spoke. Mr Okafor left.", 1),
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


@pytest.mark.parametrize(
    ("first", "second", "is_linked"),
    [("uncle", "buyer", False), ("poodle", "dog", True), ("uncle", "man", True)],
)
def test_a_description_takes_up_only_a_noun_that_it_fits(first, second, is_linked):
    drs = said(
        f"An {first} came. The {second} sang.",
        f"{first}: {first}.n.01 | came: come.v.01 Theme -1 | -: CONTINUATION <1 |"
        f"{second}: {second}.n.01 | sang: sing.v.01 Agent -1",
    )
    assert linked(resolved(drs, **{second: first})) == [(second, first)] * is_linked


@pytest.mark.parametrize(("name", "is_linked"), [("Bo", False), ("Tom", True), ("Abbot", True)])
def test_a_pronoun_joins_no_two_names(name, is_linked):
    drs = parse(
        f"Tom came. He is {name} now.",
        f"""Tom: {he("b2", "x", "b1")}; b2 Name x "tom" | came: {verb("b1", "e", "come", "x")}
        | -: b1 CONTINUATION b3 | He: {he("b4", "y", "b3")} | is: b3 EQU y z
        | {name}: {he("b5", "z", "b3")}; b5 Name z "{name.lower()}" """,
    )
    assert (("He", "Tom") in linked(resolved(drs, he="tom"))) == is_linked


@pytest.mark.parametrize(
    ("classes", "kind"),
    [("company female female", "person"), ("company company female", "organisation")],
)
def test_a_name_has_the_class_of_most_of_its_uses(classes, kind):
    senses = {"company": "n.01", "female": "n.02"}
    sentences = [
        f"""Dior: {thing(f"b{n}1", f"x{n}", lemma, f"b{n}", senses[lemma])};
        b{n}1 Name x{n} "dior" | won: {verb(f"b{n}", f"e{n}", "win", f"x{n}")}"""
        + f"; b{n - 1} CONTINUATION b{n}" * (n > 1)
        for n, lemma in enumerate(classes.split(), 1)
    ]
    drs = resolved(parse("Dior won. Dior won. Dior won.", " | ".join(sentences)), dior="dior")
    assert [each.kind for each in drs.entities()] == [kind]


def test_guesses_do_not_outvote_a_title(shipped):
    drs = shipped("en-small").parse("Mrs Albright came. Albright spoke. Then Albright left.")
    assert [each.concept for each in drs.entities() if each.name] == ["female.n.02"]
