from collections import Counter

import pytest

from fairseq_drs.pointer.candidates import bridge
from fairseq_drs.pointer.candidates.candidate import HeldOut
from fairseq_drs.pointer.candidates.cognates import cognates
from fairseq_drs.pointer.candidates.english import propose
from fairseq_drs.pointer.candidates.inventory import Inventory
from fairseq_drs.text.sentences import tokenize


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("geese", "goose.n.01"),
        ("She gave it up", "give_up.v.01"),
        ("blorfs", "blorf.n.01"),
        ("Bo Lind", '"bo~lind"'),
        ("Austrian", '"austria"'),
        ("two hundred and twenty-one", '"221"'),
        ("1,250.5", '"1250.5"'),
        ("a quarter to eight", '"19:45"'),
        ("the 1960s", '"196X"'),
        ("March", '"03"'),
    ],
)
def test_english_words_propose(text, label):
    sentence = tokenize(text, "en")
    assert label in {each.label.text for each in propose(sentence.words, sentence.spaced)}


def test_cognates():
    assert "electric" in cognates("elettrico") and "culture" in cognates("kultur")


def test_the_bridge_has_three_sources_and_forgets_a_documents_own_glosses():
    inventory = Inventory((), (), (), {}, {"de hund": {"dog.n.01": 4}}, ["otter", "three"])

    def labels(word, glosses):
        held_out = HeldOut(Counter(), glosses)
        found = bridge.propose_concepts([word], "de", [[(0, 0.5)]], inventory, held_out)
        return {each.label.text for each in found}

    assert {"dog.n.01", "otter.n.01", "hund.n.01"} <= labels("Hund", {})
    assert "dog.n.01" not in labels("Hund", {"de hund": Counter({"dog.n.01": 4})})
    assert "culture.n.01" in labels("Kultur", {})
    constants = bridge.propose_constants(
        ["drei", "3,5"], [False, True], [[(1, 1)], []], inventory.lemmas
    )
    assert {'"3"', '"3.5"'} <= {each.label.text for each in constants}
