"""The roles of a noun's modifiers. The expected values are model-labelled."""

import json

import pytest

REPORT = (
    "Officials said on Tuesday that the exact cause of the explosion, which an independent "
    "analysis blames on carbon emissions, has been debated for 75 years by many experts."
)


def triples(drs):
    """Each role between the lemmas or values of its two ends."""
    lemmas = {each.referent: each.concept.lemma for each in drs.graph.predicates}
    return {
        (lemmas.get(role.source), role.label, lemmas.get(role.target, role.target))
        for role in drs.graph.roles
    }


def test_each_modifier_has_the_role_of_its_class(shipped):
    assert triples(shipped("en-small").parse(REPORT)) >= {
        ("cause", "Attribute", "exact"),
        ("analysis", "Attribute", "independent"),
        ("year", "Quantity", '"75"'),
    }


def test_the_noun_of_a_compound_is_no_whole(shipped):
    text = (
        "Several tax experts said that the plan would create pollution credits for local farmers."
    )
    found = triples(shipped("en-small").parse(text))
    assert ("credit", "Theme", "pollution") in found and all(t[1] != "PartOf" for t in found)


def test_sbn_has_the_inverse_role_for_an_adjective(shipped):
    found = triples(shipped("en-small", notation="sbn").parse(REPORT))
    assert found >= {("exact", "AttributeOf", "cause"), ("independent", "AttributeOf", "analysis")}


@pytest.mark.parametrize(
    ("text", "triple"),
    [
        ("Mary massaged my shoulders.", ("shoulder", "PartOf", '"speaker"')),
        ("Tom stopped reading.", ("stop", "PartOf", "read")),
        ("The roof of the house is red.", ("roof", "PartOf", "house")),
    ],
)
def test_a_real_part_stays_one(text, triple, shipped):
    assert triple in triples(shipped("en-small").parse(text))


@pytest.mark.parametrize("notation", ["clauses", "sbn"])
def test_in_news_no_thing_is_part_of_a_quality(notation, shipped, shared):
    lines = (shared / "corpora/news/sources.jsonl").read_text("utf-8").splitlines()[:4]
    texts = [json.loads(line)["text"] for line in lines]
    found = set()
    for drs in shipped("en-small", notation=notation).parse(texts):
        pos = {each.referent: each.concept.pos for each in drs.graph.predicates}
        found |= {(pos.get(r.source), r.label, pos.get(r.target)) for r in drs.graph.roles}
    assert ("n", "PartOf", "n") in found and ("n", "PartOf", "a") not in found
