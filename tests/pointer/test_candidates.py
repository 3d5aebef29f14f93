from collections import Counter

import pytest

from fairseq_drs.parsers.pointer.candidates import bridge
from fairseq_drs.parsers.pointer.candidates.candidate import HeldOut
from fairseq_drs.parsers.pointer.candidates.cognates import cognates
from fairseq_drs.parsers.pointer.candidates.inventory import Inventory
from fairseq_drs.parsers.pointer.candidates.proposer import LATEST_VERSION, RULES, Proposer
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.sentences import tokenize


def proposed(text, language, version=LATEST_VERSION, nearest=None):
    """`nearest` is the English lemma that the encoder finds for every word."""
    segment = Segment.whole(tokenize(text, language))
    proposer = Proposer(version, Inventory((), (), (), {}, {}, [nearest]))
    near = [[(0, 1.0)] if nearest else [] for _ in segment.words]
    return {each.label.text for each in proposer.without_glossary(segment, near)}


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
@pytest.mark.parametrize("version", range(1, LATEST_VERSION + 1))
def test_english_words_propose(text, label, version):
    assert label in proposed(text, "en", version)


def test_cognates():
    assert "electric" in cognates("elettrico") and "culture" in cognates("kultur")


def test_the_bridge_has_four_sources_and_forgets_a_documents_own_glosses():
    inventory = Inventory((), (), (), {}, {"de hund": {"dog.n.01": 4}}, ["otter", "three"])

    def labels(word, glosses, wordnets=False):
        held_out = HeldOut(Counter(), glosses)
        segment = Segment.whole(tokenize(word, "de"))
        found = bridge.propose_concepts(
            segment, [[(0, 0.5)]], inventory, held_out, RULES[3 + wordnets]
        )
        return {each.label.text for each in found}

    assert {"dog.n.01", "otter.n.01", "hund.n.01"} <= labels("Hund", {})
    assert "dog.n.01" not in labels("Hund", {"de hund": Counter({"dog.n.01": 4})})
    assert "culture.n.01" in labels("Kultur", {})
    assert "horse.n.01" in labels("Pferde", {}, True) - labels("Pferde", {})


@pytest.mark.parametrize(
    ("language", "text", "values"),
    [
        ("en", "The meeting starts at 1:45 p.m.", "13:45"),
        ("en", "The balance is \u221220 dollars.", "-20"),
        ("en", "Tom ate 3/4 of the cake.", "3/4"),
        ("en", "The dog weighs 4-15 kg.", "4 15"),
        ("en", "Tom won $3bn.", "3000000000 dollar"),
        ("en", "Tom paid 10\xa0000 dollars.", "10000"),
        ("en", "Tom was born on 2001-03-04.", "2001 03 04"),
        ("en", "Today is January 2nd.", "01 02"),
        ("en", "Shares rose 5%.", "5 percent"),
        ("de", "Tom kam am 3. Mai.", "03 05"),
        ("it", "giugno, luglio", "06 07"),
        ("nl", "juli", "07"),
        ("it", "Tom ha venti cani.", "20"),
        ("it", "undici, tredici", "11 13"),
        ("de", "dreizehn", "13"),
        ("nl", "dertien", "13"),
    ],
)
def test_the_right_values_are_candidates(language, text, values):
    assert {f'"{value}"' for value in values.split()} <= proposed(text, language)


def test_only_version_1_takes_values_from_the_encoder():
    assert '"30"' in proposed("venti", "it", 1, nearest="thirty")
    assert '"3.5"' in proposed("3,5", "it", 1)
    assert '"30"' not in proposed("venti", "it", nearest="thirty")
    assert '"08"' not in proposed("giugno", "it", nearest="august")
    assert '"germany"' in proposed("tedesco", "it", nearest="german")
