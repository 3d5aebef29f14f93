"""What case and the verb's place settle in German and Dutch. The trees are model-labelled."""

import pytest
from real_text import text_with_tree

from fairseq_drs.text.syntax.clauses import is_condition
from fairseq_drs.text.syntax.mending import mended
from fairseq_drs.text.syntax.verb_second import is_quotative


@pytest.mark.parametrize(
    ("tree", "subject"),
    [
        ("Den DET 2 det; Mann NOUN 3 nsubj; biss VERB 0 root; Rex PROPN 3 obj", "rex"),
        ("Ihn PRON 2 nsubj; rief VERB 0 root; Anna PROPN 2 obj", "anna"),
        ("Brot NOUN 2 nsubj; kauft VERB 0 root; er PRON 2 obj", "er"),
        ("Anna PROPN 2 nsubj; hilft VERB 0 root; der DET 4 det; Frau NOUN 2 obj", "anna"),
        ("Den DET 2 det; Haag PROPN 3 nsubj; schickt VERB 0 root; Truppen NOUN 3 obj", "haag"),
        ("Lass VERB 0 root; ihn PRON 4 nsubj; Brot NOUN 4 obj; essen VERB 1 xcomp", "ihn"),
    ],
)
def test_case_tells_the_subject_only_where_it_shows(tree, subject):
    words = mended(text_with_tree(tree, "de")).tokens
    assert [word.form for word in words if word.relation == "nsubj"] == [subject]


@pytest.mark.parametrize(
    ("lang", "opening", "rest", "is_supposed"),
    [
        ("de", "Regnet VERB 0 root; es PRON 1 nsubj", "bleibt VERB 1 conj; er PRON 4 nsubj", True),
        ("nl", "Lukt VERB 0 root; dat PRON 1 obj", "dan ADV 5 advmod; ga VERB 1 parataxis", True),
        ("de", "Komm VERB 0 root; du PRON 1 nsubj", "sagen VERB 1 conj; sie PRON 4 nsubj", False),
        ("de", "Komm VERB 0 root; du PRON 1 nsubj", "iss VERB 1 conj; Brot NOUN 4 obj", False),
        ("de", "Es PRON 2 nsubj; regnet VERB 0 root", "dann ADV 5 advmod; taut VERB 2 conj", False),
        ("de", "Gebaut VERB 0 root; wird AUX 1 aux", "so ADV 5 advmod; heißt VERB 1 conj", False),
        ("it", "Piove VERB 0 root; molto ADJ 1 obj", "resta VERB 1 conj; lui PRON 4 nsubj", False),
    ],
)
def test_a_verb_that_opens_a_statement_makes_a_condition(lang, opening, rest, is_supposed):
    for stop, expected in ((".", is_supposed), ("?", False)):
        text = mended(
            text_with_tree(f"{opening}; , PUNCT 1 punct; {rest}; {stop} PUNCT 1 punct", lang)
        )
        assert any(map(is_condition, text.tokens)) == expected and len(text.sentences) == 1


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("haben AUX 2 aux", True),
        ("werden AUX 2 aux", False),
        ("haben AUX 2 aux; bis ADP 5 case; Montag NOUN 2 obl", False),
    ],
)
def test_sollen_reports_only_a_perfect_without_a_deadline(rest, expected):
    helper, *_ = text_with_tree(f"soll AUX 2 aux; gezahlt VERB 0 root; {rest}", "de").tokens
    assert is_quotative(helper) == expected
