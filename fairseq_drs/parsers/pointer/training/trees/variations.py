"""A treebank's sentences in constructions of which it has too few.

Those are a report by a preposition or an auxiliary, and a conditional without "if".
Each new tree follows exactly from the old one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from fairseq_drs.data.treebanks import ROOT, TreebankWord

_SOURCES = {
    "de": ("Laut", "Polizei Bericht Ministerium Anklage Statistik Umfrage Gutachten Zeitung"),
    "it": ("Secondo", "il~giornale la~polizia i~medici il~ministro gli~esperti la~procura"),
    "nl": ("Volgens", "de~politie de~krant de~minister het~rapport deskundigen getuigen"),
}
# A perfect's auxiliary, with the words that turn it into hearsay.
_HEARSAY = {
    "de": {"hat": "soll haben", "haben": "sollen haben", "ist": "soll sein", "sind": "sollen sein"},
    "it": {"ha": "avrebbe", "hanno": "avrebbero", "è": "sarebbe", "sono": "sarebbero"},
    "nl": {"heeft": "zou hebben", "hebben": "zouden hebben", "is": "zou zijn"},
}
_MODALS = {"de": ("sollen", "Mood=Ind|Tense=Pres"), "nl": ("zullen", "Tense=Past")}
_THEN = {"de": ("", "", "so", "dann"), "nl": ("", "dan", "dan")}
_SHORT = 11  # Words of a sentence that becomes half of a conditional.
_BARE = 6  # Words of a longer one, without its modifiers.
_MODIFIERS = "obl advmod advcl nmod acl appos amod conj parataxis punct".split()
_CONSEQUENCES = 2  # For each such sentence.
_SHARE_WITH_A_SOURCE = 0.15


@dataclass(eq=False)
class _Word:
    form: str
    token: TreebankWord
    head: "_Word | None" = None
    glued: bool = False  # Whether no space stands before it.

    def is_a(self, *relations: str) -> bool:
        return self.token.relation.partition(":")[0] in relations


_Words = list[_Word]
_Tree = tuple[str, list[TreebankWord]]


def varied(trees: Sequence[_Tree], language: str) -> Iterator[_Tree]:
    """The new sentences, which have no enhanced links."""
    random = Random(1)
    short, bare = [], []
    for tree in trees:
        for change in (_hearsay, _with_source):
            if words := change(_words_of(*tree), language, random):
                yield _tree_of(words)
        if language in _THEN and _opening(whole := _words_of(*tree)):
            if len(whole) <= _SHORT:
                short.append(tree)
            elif len(words := _without_modifiers(whole)) <= _BARE:
                bare.append(_tree_of(words))
    for clauses, consequences in ((short, _CONSEQUENCES), (bare, 1)):
        for step in range(1, min(consequences + 1, len(clauses))):
            for one, other in zip(clauses, clauses[step:] + clauses[:step], strict=True):
                if words := _without_if(_words_of(*one), _words_of(*other), language, random):
                    yield _tree_of(words)


def _words_of(text: str, tokens: Sequence[TreebankWord]) -> _Words:
    words, end = [], -1
    for token in tokens:  # The second word of "zum" has no letters of its own.
        words.append(
            _Word(text[max(token.start, end) : token.end], token, None, token.start <= end)
        )
        end = token.end
    for word in words:
        word.head = None if word.token.head == ROOT else words[word.token.head]
    return words


def _tree_of(words: _Words) -> _Tree:
    text, tokens, span = "", [], (0, 0)
    for word in words:
        if word.form:
            text += " " * bool(text and not word.glued)
            span = len(text), len(text) + len(word.form)
            text += word.form
        head = words.index(word.head) if word.head else ROOT
        tokens.append(word.token._replace(start=span[0], end=span[1], head=head, enhanced=()))
    return text[0].upper() + text[1:], tokens


def _phrase(words: _Words, head: _Word) -> _Words:
    """Nothing, if other words stand between its own."""

    def is_below(word: _Word | None) -> bool:
        return word is head or (word is not None and is_below(word.head))

    own = list(filter(is_below, words))
    return own if words.index(own[-1]) - words.index(own[0]) + 1 == len(own) else []


def _below(words: _Words, head: _Word | None, *relations: str) -> _Words:
    return [word for word in words if word.head is head and word.is_a(*relations)]


def _finite(words: _Words, head: _Word) -> _Word | None:
    own = (word for word in words if word is head or word in _below(words, head, "aux", "cop"))
    return next((word for word in own if "VerbForm=Fin" in word.token.features), None)


def _opening(words: _Words) -> tuple[_Word, _Words, _Word] | None:
    """The predicate, the subject and the finite verb of a statement that starts with the two."""
    root = next(word for word in words if word.head is None)
    subjects, finite = _below(words, root, "nsubj"), _finite(words, root)
    subject = _phrase(words, subjects[0]) if len(subjects) == 1 else []
    plain = words[-1].form == "." and all(word.token.tag != "PUNCT" for word in subject)
    if plain and subject and finite and words[: len(subject) + 1] == [*subject, finite]:
        return root, subject, finite
    return None


def _lowered(words: _Words, language: str) -> _Words:
    """For words that no longer open the sentence."""
    first, named = words[0], ("PROPN", "NOUN") if language == "de" else ("PROPN",)
    if first.token.tag not in named and not first.form.isupper():
        first.form = first.form.lower()
    return words


def _without_modifiers(words: _Words) -> _Words:
    def stays(word: _Word | None) -> bool:
        if word is None or word is words[-1] and word.is_a("punct"):
            return True
        needed = word.token.relation == "nmod:poss" or not word.is_a(*_MODIFIERS)
        return needed and stays(word.head)

    return list(filter(stays, words))


def _hearsay(words: _Words, language: str, random: Random) -> _Words | None:
    root = next(word for word in words if word.head is None)
    if not (finite := _finite(words, root)) or not _below(words, root, "nsubj"):
        return None
    said = _HEARSAY[language].get(finite.form, "").split()
    if not said or finite.token.relation != "aux" or "VerbForm=Part" not in root.token.features:
        return None
    old, finite.form = finite.token, said[0]
    if language == "it":
        finite.token = old._replace(features=old.features.replace("Mood=Ind", "Mood=Cnd"))
        return words
    lemma, features = _MODALS[language]
    finite.token = old._replace(lemma=lemma, features=f"{features}|VerbForm=Fin")
    last = max(map(words.index, [root, *_below(words, root, "aux")]))
    words.insert(last + 1, _Word(said[1], old._replace(features="VerbForm=Inf"), root))
    return words


def _with_source(words: _Words, language: str, random: Random) -> _Words | None:
    if not (opening := _opening(words)) or random.random() > _SHARE_WITH_A_SOURCE:
        return None
    root, subject, finite = opening
    preposition, nouns = _SOURCES[language]
    *articles, name = random.choice(nouns.split()).split("~")

    def new(form: str, tag: str, relation: str, head: _Word, features: str = "_") -> _Word:
        return _Word(form, TreebankWord(0, 0, form, tag, features, 0, relation, ()), head)

    noun = new(name, "NOUN", "obl", root)
    source = [new(preposition, "ADP", "case", noun)]
    source += [*(new(each, "DET", "det", noun, "Definite=Def") for each in articles), noun]
    if language == "it":
        comma = replace(new(",", "PUNCT", "punct", noun), glued=True)
        return [*source, *[comma] * (random.random() < 0.7), *_lowered(words, language)]
    return [*source, finite, *_lowered(subject, language), *words[len(subject) + 1 :]]


def _without_if(one: _Words, other: _Words, language: str, random: Random) -> _Words | None:
    """ "Es regnet." and "Er bleibt." become "Regnet es, bleibt er."."""
    clauses = []
    for words in (one, other):
        opening = _opening(words)
        if not opening or any(word.token.tag in ("PUNCT", "CCONJ") for word in words[:-1]):
            return None
        _, subject, finite = opening
        clauses.append([finite, *_lowered(subject, language), *words[len(subject) + 1 :]])
    condition, root = (next(word for word in each if word.head is None) for each in (one, other))
    condition.head, condition.token = root, condition.token._replace(relation="advcl")
    one[-1].form = ","
    then = _Word(
        random.choice(_THEN[language]), TreebankWord(0, 0, "", "ADV", "_", 0, "advmod", ()), root
    )
    return [*clauses[0], *[then] * bool(then.form), *clauses[1]]
