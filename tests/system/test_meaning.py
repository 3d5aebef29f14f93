"""Verdicts on texts, through the default model."""

import csv

import pytest
from examples import ROOT

from fairseq_drs import Parser, entails

WHISTLING = "A man walks in the park. He whistles."
PEDRO = "Pedro is a farmer. Pedro owns a donkey."
DONKEYS = ["If a farmer owns a donkey, he beats it.", "Every farmer who owns a donkey beats it."]


@pytest.fixture
def verdict(shipped):
    return lambda *texts: entails(*shipped("en-small").parse(texts), timeout=60).verdict


@pytest.mark.parametrize(
    ("premise", "hypothesis", "expected"),
    [
        ("John almost died.", "John died.", "unknown"),
        ("Tom is a former president.", "Tom is a president.", "unknown"),
        ("Does John love Mary?", "John loves Mary.", "unknown"),
        ("Few students danced in the garden.", "Few students danced.", "unknown"),
        ("Few students sang.", "Few students sang loudly.", "entailment"),
        ("John loves Mary.", "John loves himself.", "unknown"),
        ("Tom bought a Ferrari.", "Tom did not buy a Porsche.", "unknown"),
        (WHISTLING, "A man whistles.", "entailment"),
        (WHISTLING, "A man who walks in the park whistles.", "entailment"),
    ],
)
def test_hard_pairs(premise, hypothesis, expected, verdict):
    assert verdict(premise, hypothesis) == expected


@pytest.mark.parametrize(
    ("premise", "hypothesis"),
    [
        ("He swung the bat.", "He swung a mammal."),
        ("Tom met a soldier.", "Tom met a man."),
        ("Tom began to build a house.", "Tom built a house."),
        ("Tom ate a slice of the cake.", "Tom ate the cake."),
        ("Tom and Mary weigh 150 kilos.", "Tom weighs 150 kilos."),
        ("The senator voted against the bill.", "The senator voted for the bill."),
        ("Sales rose to 5 percent.", "Sales rose by 5 percent."),
        ("The mayor stole the money, police said.", "The mayor stole the money."),
        ("The fire killed 12 people.", "The fire killed 8 people."),
        ("I love 🍕.", "I love 🐍."),
        ("The poet died before he finished the book.", "The poet finished the book."),
        ("The engine seemed to stop.", "The engine stopped."),
        ("If Ann left, Tom knows that she left.", "Ann left."),
        ("Ann did not sing and dance.", "Ann did not sing."),
        ("The roof was destroyed.", "Someone destroyed the roof."),
        ("A guest complained.", "Some guests complained."),
        ("Ann met Bo and slept.", "Ann met herself."),
        ("Profits rose in May.", "Profits fell in June."),
        ("Ann planned the sale of the house.", "The house was sold."),
        ("Ann won the race in 3 hours and 18 minutes.", "Ann won the race in 3 hours."),
        ("Ann lives in New York.", "Ann lives in York."),
    ],
)
def test_what_does_not_follow_is_left_open(premise, hypothesis, verdict):
    assert verdict(premise, hypothesis) == "unknown"


@pytest.mark.parametrize(
    ("premise", "hypothesis", "expected"),
    [
        ("The fire killed 12 people.", "The fire killed at least 8 people.", "entailment"),
        ("The scan ruled out a fracture.", "There is a fracture.", "contradiction"),
        ("A man has been shot.", "Someone shot a man.", "entailment"),
        ("Profits rose in May.", "Profits fell in May.", "contradiction"),
        ("The baby neither ate nor slept.", "The baby slept.", "contradiction"),
        ("Everyone knows that Ann left.", "Ann left.", "entailment"),
        ("The house was sold by Ann Lee.", "Lee sold the house.", "entailment"),
        ("Ann ran 2 kilometres.", "Ann ran 2,000 metres.", "entailment"),
        (
            "Meanwhile, Peru announced its plan last year: "
            "it's aiming to be No.1 in copper by 2030.",
            "Peru announced a plan.",
            "entailment",
        ),
    ],
)
def test_what_follows_gets_its_verdict(premise, hypothesis, expected, verdict):
    assert verdict(premise, hypothesis) == expected


@pytest.mark.parametrize(
    ("premise", "hypothesis"),
    [
        ("Höchstens drei Männer singen.", "Ein Mann singt."),
        ("Wenn es regnet, bleibt Tom zu Hause.", "Es regnet."),
    ],
)
def test_german_gets_no_false_verdict(premise, hypothesis, shipped):
    parses = shipped("multilingual", "de").parse([premise, hypothesis])
    assert (
        entails(*parses).verdict == "unknown" and entails(parses[0], parses[0]).verdict != "unknown"
    )


def test_the_command_says_why(cli):
    _, output, message = cli("entails", "A poodle is barking.", "A dog is barking.")
    assert output == "entailment\n" and "assumed: poodle.n.01 implies dog.n.01" in message
    assert "evidence: " in message
    assert "unsupported: cat [2...5]" in cli("entails", "A dog barks.", "A cat barks.")[2]


@pytest.mark.parametrize(
    ("text", "verb", "role", "phrases"),
    [
        (
            "Paul fixed the gate. He went home. Peter painted the shed. He fell asleep.",
            "fell",
            "Patient",
            ["Peter"],
        ),
        ("John took Mary to Acapulco. They had a lousy time.", "had", "Pivot", ["John", "Mary"]),
        ("Apple opened a shop. The company hired ten people.", "hired", "Agent", ["Apple"]),
        ("A poodle ran. The dog barked.", "barked", "Agent", ["A poodle"]),
        ("Jones does not own a Porsche. He likes it.", "likes", "Stimulus", ["it"]),
        ("Every man loves his mother.", "loves", "Stimulus", ["his mother"]),
        (
            "Mr. Ford visited the Ford Foundation. The Ford Foundation thanked him.",
            "thanked",
            "Agent",
            ["the Ford Foundation"],
        ),
        (
            "Police are investigating the death of Carl Moss, a teacher. Moss lost his phone.",
            "lost",
            "Agent",
            ["Carl Moss"],
        ),
    ],
)
def test_a_mention_leads_to_its_entity(text, verb, role, phrases, shipped):
    (event,) = (each for each in shipped("en-small").parse(text).events() if each.word == verb)
    assert [each.phrase for each in event.participants[role]] == phrases


@pytest.mark.parametrize("rule", DONKEYS)
def test_a_donkey_sentence_is_about_every_farmer_and_donkey(rule, verdict):
    assert verdict(f"{rule} {PEDRO}", "Pedro beats a donkey.") == "entailment"
    assert verdict(f"{rule} Pedro is a farmer.", "Pedro beats a donkey.") == "unknown"
    assert verdict(rule, "A farmer owns a donkey.") == "unknown"


def test_the_donkey_sentences_mean_the_same(verdict):
    assert verdict(*DONKEYS) == verdict(*DONKEYS[::-1]) == "entailment"


def test_discourses_get_no_false_verdict_and_few_misses(verdict):
    with (ROOT / "scripts/discourses.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    found = [(verdict(row["premise"], row["hypothesis"]), row) for row in rows]
    misses = [(given, row) for given, row in found if given != row["label"]]
    assert len(misses) <= 4 and all(given == "unknown" for given, _ in misses), misses


def test_without_anaphora_the_sentences_are_only_joined(shipped):
    assert shipped("en-small").parse(WHISTLING).links
    joined = Parser.load(anaphora=False).parse([WHISTLING, "A man whistles."])
    assert not joined[0].links and entails(*joined).verdict == "unknown"


@pytest.mark.parametrize(
    ("lang", "text", "anaphor", "antecedent"),
    [
        ("en", "Mary came home. She slept.", "She", "Mary"),
        ("de", "Maria kam nach Hause. Sie schlief.", "Sie", "Maria"),
        ("nl", "Tom kwam thuis. Hij sliep.", "Hij", "Tom"),
    ],
)
def test_the_multilingual_model_resolves_too(lang, text, anaphor, antecedent, shipped):
    (link,) = shipped("multilingual", lang).parse(text).links
    assert (text[slice(*link.anaphor)], text[slice(*link.antecedent)]) == (anaphor, antecedent)
