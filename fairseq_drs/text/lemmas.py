"""The lemma of a word with a known part of speech, as Universal Dependencies writes it."""

from functools import lru_cache

from fairseq_drs.text.wordnet import lexicon

_PARTS_OF_SPEECH = {"NOUN": "n", "VERB": "v", "AUX": "v", "ADJ": "a", "ADV": "r"}
_LONGEST = 60  # Letters of a word that is looked up.
# The English forms that WordNet lacks, by their tags. Each group starts with its lemma.
_CLOSED = {
    tag: {form: group.split()[0] for group in groups.split(";") for form in group.split()}
    for tags, groups in {
        "AUX VERB": "be 's 'm 're ai; have 've",
        "AUX": "can ca cannot; will wo 'll; would 'd; shall sha; may; might; could; should",
        "PRON DET": "I i me; we us 's; he him; she her; they them; this these; that those; a an",
        "PART ADV": "not n't",
    }.items()
    for tag in tags.split()
}
_CLOSED["AUX"] |= _CLOSED["VERB"]


@lru_cache(maxsize=1 << 13)
def lemma_of(word: str, tag: str, language: str) -> str:
    """The lemma of a word. Of several English ones the commonest counts: "saw" is "see"."""
    if language != "en":
        import simplemma  # The light install lacks it, and parses only English.

        is_word = word[:1].isalpha() and len(word) <= _LONGEST
        return (
            simplemma.lemmatize(word if tag == "NOUN" else word.lower(), language)
            if is_word
            else word
        )
    if listed := _CLOSED.get(tag, {}).get(word := word.lower()):
        return listed
    if not (pos := _PARTS_OF_SPEECH.get(tag)):
        return word
    uses = {
        stem: sum(sense.uses for sense in senses)
        for stem in lexicon.stems(word, pos)
        if (senses := lexicon.senses(stem, pos))
    }
    return max(uses, key=uses.__getitem__, default=word)
