import random
import re
import unicodedata

import pytest

from fairseq_drs.text.sentences import tokenize

LOOKALIKES = {
    "'": "\u2019\u2018\xb4`\u02bc\u2032\uff07",
    "-": "\u2010\u2011\u2012\u2013\u2212\ufe63\uff0d",
    '"': "\u201c\u201d\u201e\xab\xbb\uff02",
    " ": "\xa0\u2009\u202f\u3000\t",
}
INVISIBLE = "\xad\u200b\u200c\u200d\u2060\ufeff\u200e\u202c\ufe0f"
LIGATURES = {"ff": "ﬀ", "fi": "ﬁ", "fl": "ﬂ", "st": "ﬆ"}


def disguised(text, generator):
    """The text in odd characters, and for each of those its place in the clean text."""
    odd, places, place = "", [], 0
    while place < len(text):
        character, pair = text[place], text[place : place + 2]
        if pair in LIGATURES:
            character = LIGATURES[pair]
        elif character in LOOKALIKES:
            character = generator.choice(LOOKALIKES[character])
        elif "!" <= character <= "~" and generator.random() < 0.1:
            character = chr(ord(character) + 0xFEE0)  # Its full-width form.
        if place and generator.random() < 0.15:
            character = generator.choice(INVISIBLE) + character
        odd += character
        places += [place] * len(character)
        place += 2 if pair in LIGATURES else 1
    return odd, [*places, place]


@pytest.mark.parametrize(
    ("odd", "clean"),
    [
        *((f"Tom doesn{mark}t swim.", "Tom doesn't swim.") for mark in ("\xb4", "\u02bc", "`", "")),
        *(
            (f"Tom was car{mark}rying a bucket.", "Tom was carrying a bucket.")
            for mark in "\xad\u200b"
        ),
        ("Tom extinguished the ﬁre.", "Tom extinguished the fire."),
        ("Ｔｏｍ has ３ cats．", "Tom has 3 cats."),
        (
            "Im sure theyre here, but I cant see them.",
            "I'm sure they're here, but I can't see them.",
        ),
    ],
)
def test_odd_characters_give_the_clean_parse(odd, clean, shipped):
    found, expected = shipped("en-small").parse([odd, clean])
    assert found == expected and found.text == odd
    assert tokenize(odd, "en").words == tokenize(clean, "en").words


@pytest.mark.parametrize(
    "text",
    [
        "The well is deep and the shed is old.",
        "We were ill in hell.",
        "The dog wagged its tail.",
        "She lets him go, as is her wont.",
        "Show your ID at www.dont.example today.",
        "He wed a shell collector.",
    ],
)
def test_words_that_only_look_like_contractions_stay(text):
    assert "'" not in "".join(tokenize(text, "en").words)


def test_what_changes_a_meaning_stays():
    assert tokenize("10² m, café", "en").words[-1] == "café"
    assert "102" not in tokenize("10² m", "en").words


def test_any_text_has_ordered_spans_within_it():
    generator = random.Random(3)
    alphabet = [*"ab1 .'-/", *"".join(LOOKALIKES.values()), *INVISIBLE, *"ﬃ½…㎏\u0301\x00", "dont"]
    for _ in range(500):
        sentence = tokenize("".join(generator.choices(alphabet, k=12)), "en")
        starts = [start for start, _ in sentence.spans]
        assert starts == sorted(starts), sentence.text
        assert all(0 <= start < end <= len(sentence.text) for start, end in sentence.spans)


@pytest.mark.parametrize(
    ("model", "lang"), [("en", "en"), *(("multilingual", lang) for lang in ("de", "it", "nl"))]
)
def test_disguised_dev_sentences_keep_their_clauses_and_spans(model, lang, shipped, shared):
    generator = random.Random(4)
    lines = (shared / f"pmb/pmb-5.1.0/split/{lang}/dev/standard.sbn").read_text().splitlines()
    marked = [text for text in lines[1::4] if re.search("['\"-]", text)]
    texts = generator.sample(lines[1::4], 30) + marked[:20]
    texts = [unicodedata.normalize("NFC", text) for text in texts]
    odd = [disguised(text, generator) for text in texts]
    parser = shipped(model, lang)
    parses = zip(parser.parse(texts), parser.parse([text for text, _ in odd]), odd, strict=True)
    for clean, found, (text, places) in parses:
        assert found == clean and found.text == text
        assert (
            tuple(span and (places[span[0]], places[span[1]]) for span in found.spans)
            == clean.spans
        )
