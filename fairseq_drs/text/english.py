"""What the reading of English text needs to know of its words."""

import re

from fairseq_drs.text.characters import Plain
from fairseq_drs.text.word_classes import FUNCTION_WORDS, members
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.wordnet import lexicon

_AUXILIARIES = "ai are ca could did do does had has have is might must need sha should was were wo"
_HOSTS = {
    "t": " ".join(f"{verb}n" for verb in f"{_AUXILIARIES} would".split()),
    "s": "he she it that there here what who where when how let everybody nobody somebody",
    "m": "i",
    "re": "you we they",
    "ve": "i you we they who could should would might must",
    "ll": "i you he she it we they that there who",
    "d": "i you he she it we they there who",
    "clock": "o",
}
# Each contraction without its apostrophe, and where that belongs.
_RUN_TOGETHER = {host + end: len(host) for end, hosts in _HOSTS.items() for host in hosts.split()}
_DETERMINERS = members("en", Is.POSSESSIVE).union("a an the this that such no".split())
_WORD = re.compile(r"(?<![\w'@/.-])[A-Za-z]+(?![\w'@/-]|\.\w)")
_AROUND = 30  # Characters in which a word's neighbours are looked for.
_COMMUNICATION = 32  # WordNet's file of verbs of speaking.


def is_word(word: str) -> bool:
    """Whether a lower-case word is English, in any of its forms."""
    return word in FUNCTION_WORDS["en"] or any(
        lexicon.has(stem, pos) for pos in "nvar" for stem in lexicon.stems(word, pos)
    )


def differs_with_hyphen(head: str, tail: str) -> bool:
    """Whether two parts make another word with a hyphen than without, as "re-sign" does."""
    joined, apart = (_synsets(hyphen.join((head, tail))) for hyphen in ("", "-"))
    if apart:
        return bool(joined) and not apart <= joined
    # Any verb takes "re-", which keeps its hyphen just where it would spell another word.
    verbs = [stem for stem in lexicon.stems(tail, "v") if lexicon.has(stem, "v")]
    return head == "re" and bool(joined and verbs)


def _synsets(word: str) -> set[int]:
    stems = ((stem, pos) for pos in "nvar" for stem in lexicon.stems(word, pos))
    return {sense.synset for stem, pos in stems for sense in lexicon.senses(stem, pos)}


def is_speech_verb(word: str) -> bool:
    """Whether this is an inflected verb, one of whose first senses is a way of speaking."""
    stems = (stem for stem, ending in lexicon.stems(word, "v").items() if ending)
    senses = (sense for stem in stems for sense in lexicon.senses(stem, "v")[:2])
    return any(lexicon.topic(sense.synset) == _COMMUNICATION for sense in senses)


def with_apostrophes(found: Plain) -> Plain:
    """Restore apostrophes, as in ``doesnt``. For ``well`` and its like, the context decides."""
    text, places = found.text, []
    for word in _WORD.finditer(text):
        if cut := _RUN_TOGETHER.get(word[0].lower()):
            before = text[max(0, word.start() - _AROUND) : word.start()].split()
            after = re.findall(r"^ +([a-z]+)", text[word.end() : word.end() + _AROUND].lower())
            if _is_contraction(word[0], "".join(before[-1:]), "".join(after), text):
                places.append(word.start() + cut)
    return found.edited((place, place, "'") for place in places)


def _is_contraction(word: str, before: str, after: str, text: str) -> bool:
    lower, opens = word.lower(), not before or before[-1] in '.?!:"('
    if word.isupper() and not lower.endswith("nt") and not text.isupper():
        return False  # ID, or the IM of a message.
    if word.istitle() and not opens and (word[0] != "I" or before.istitle() and lower == "ive"):
        return False  # A name.
    if lower in ("cant", "wont"):  # As nouns they are rare, and follow a determiner.
        return before.lower() not in _DETERMINERS - {"this", "that"} and after != "to"
    if lower == "its":  # No possessive stands before another determiner.
        return after in _DETERMINERS or after in ("not", "been")
    if lower == "lets":
        return opens and _is_mostly_a_verb(after)
    if lower in ("ill", "id"):
        return word[0] == "I" and (_is_mostly_a_verb(after) or after in ("never", "not", "rather"))
    return lower != "were" and not any(lexicon.has(lower, pos) for pos in "nvar")


def _is_mostly_a_verb(word: str) -> bool:
    verb, noun = (sum(sense.uses for sense in lexicon.senses(word, pos)) for pos in "vn")
    return verb > noun
