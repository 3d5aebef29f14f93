"""A German, Italian or Dutch tree, with the function words and the links of an English one.

The rules for trees then hold in all four languages.
"""

from collections.abc import Sequence
from functools import lru_cache

from fairseq_drs.data.treebanks import ROOT, TreebankWord
from fairseq_drs.drs.concepts import Concept
from fairseq_drs.parsers.pointer.candidates.dictionary import ACCORDING, SAYING
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import members
from fairseq_drs.text.wordnet import lexicon
from fairseq_drs.text.wordnet.translations import concepts_of

# Features that no treebank has.
REPORTS = "Reports="  # Before the concept that the word brings, with a box for what is reported.
OPENS_CONDITION = "If=Yes"  # The verb of "Regnet es, bleibt er".
DROPS_SUBJECT, HAS_CLITIC = "Dropped=Yes", "Joined=Yes"


def _table(text: str) -> dict[str, str]:
    groups = map(str.split, text.split(";"))
    return {word: english for english, *words in groups for word in words}


_ANYWHERE = {
    "de": "not nicht; never nie niemals; nobody niemand; nothing nichts; neither weder; have haben;"
    "be sein",
    "it": "not non; nobody nessuno; nothing niente nulla; nor né; have avere; be essere",
    "nl": "not niet; never nooit; nobody niemand; nothing niets; nor noch; have hebben; be zijn",
}
# A preposition is here only if its roles are those of the English one.
_BY_RELATION = {
    "de": {
        "det": "the der; a ein; no kein",
        "cc": "and und sowie; or oder; but aber sondern; nor noch",
        "mark": "that dass daß; to zu; without ohne; instead statt anstatt",
        "case": "in in; with mit; for für; against gegen; since seit; during während; without ohne",
        "aux": "can können dürfen; must müssen; will werden; have sein",
    },
    "it": {
        "det": "the il lo la; a uno un una; no nessuno",
        "cc": "and e ed; or o oppure; but ma",
        "mark": "that che; without senza",
        "case": "with con; against contro; during durante; without senza",
        "aux": "can potere; must dovere; have essere",
    },
    "nl": {
        "det": "the de het; a een; no geen",
        "cc": "and en; or of; but maar",
        "mark": "that dat; to te; without zonder",
        "case": "in in; with met; since sinds; during tijdens; without zonder",
        "aux": "can kunnen mogen; must moeten; will zullen; have zijn",
    },
}
_OF_THE_CLAUSE = "nsubj csubj mark cc punct aux advcl parataxis conj discourse vocative".split()
# WordNet's verbs of change, communication, competition, consumption, contact, creation, society.
_ACTIONS = (30, 32, 33, 34, 35, 36, 41)
_RELATIONS = {"det:poss": "nmod:poss", "cc:preconj": "cc", "expl:pv": "expl"}


@lru_cache(maxsize=1 << 12)
def is_action(lemma: str, language: str) -> bool:
    """Whether a transitive verb's subject acts, by the topics of its likeliest concepts."""
    verbs = [c for c in map(Concept.of, concepts_of(lemma, language)) if c.pos == "v"][:2]
    synsets = [lexicon.senses(each.lemma, "v")[int(each.sense) - 1].synset for each in verbs]
    return bool(verbs) and all(lexicon.topic(each) in _ACTIONS for each in synsets)


def in_english(tokens: Sequence[TreebankWord], language: str) -> list[TreebankWord]:
    """The tree with the function words attached as an English tree would have them."""
    tree = _Tree(tokens, language)
    for step in (tree.relations, tree.wishes, tree.reports, tree.conditions, tree.forms):
        for word in range(len(tokens)):
            step(word)
    if not any(token.enhanced for token in tokens):
        for word in sorted(range(len(tokens)), key=tree.depth):
            tree.understood(word)
    for step in (tree.pronouns, tree.lemmas):
        for word in range(len(tokens)):
            step(word)
    return tree.tokens


class _Tree:
    """Each step takes one word."""

    def __init__(self, tokens: Sequence[TreebankWord], language: str) -> None:
        self.tokens = [token._replace(lemma=token.lemma.lower()) for token in tokens]
        self._language, self._anywhere = language, _table(_ANYWHERE[language])
        self._by_relation = {name: _table(text) for name, text in _BY_RELATION[language].items()}
        self._by_relation["mark"] |= dict.fromkeys(members(language, Is.IF), "if")

    def _set(self, word: int, **fields: object) -> None:
        self.tokens[word] = self.tokens[word]._replace(**fields)  # type: ignore[arg-type]

    def _mark(self, word: int, feature: str) -> None:
        self._set(word, features=f"{self.tokens[word].features}|{feature}")

    def _has(self, word: int, *features: str) -> bool:
        return all(each in self.tokens[word].features for each in features)

    def _below(self, head: int, *relations: str) -> list[int]:
        return [
            word
            for word, token in enumerate(self.tokens)
            if token.head == head and {token.relation, token.relation.split(":")[0]} & {*relations}
        ]

    def _finite(self, head: int) -> int | None:
        verbs = sorted((head, *self._below(head, "aux", "cop")))
        return next((word for word in verbs if self._has(word, "VerbForm=Fin")), None)

    def _subjects(self, head: int) -> list[int]:
        shared = [
            word
            for word, token in enumerate(self.tokens)
            if any(other == head and name.startswith("nsubj") for other, name in token.enhanced)
        ]
        return shared or self._below(head, "nsubj")

    def depth(self, word: int) -> int:
        return 0 if word == ROOT else 1 + self.depth(self.tokens[word].head)

    def relations(self, word: int) -> None:
        token = self.tokens[word]
        dative = token.relation == "obl:arg" and not self._below(word, "case")
        self._set(
            word, relation="iobj" if dative else _RELATIONS.get(token.relation, token.relation)
        )
        if token.relation == "acl" and self._finite(word) is not None:
            if not self._below(word, "mark"):
                self._set(word, relation="acl:relcl")

    def wishes(self, word: int) -> None:
        """To the PMB, "wollen" and "volere" are verbs like "want", and no auxiliaries."""
        token = self.tokens[word]
        if (
            token.relation == "aux"
            and token.lemma in members(self._language, Is.WANTING)
            and token.head != ROOT
        ):
            verb = self.tokens[token.head]
            negations = [w for w in self._below(token.head, "advmod") if self._is_not(w)]
            for each in self._below(token.head, *_OF_THE_CLAUSE) + negations:
                if self.tokens[each].relation != "aux:pass":
                    self._set(each, head=word)
            self._set(word, tag="VERB", head=verb.head, relation=verb.relation)
            self._set(token.head, head=word, relation="xcomp")

    def _is_not(self, word: int) -> bool:
        return self._anywhere.get(self.tokens[word].lemma) in ("not", "never")

    def reports(self, word: int) -> None:
        """ "Laut Polizei", and the "soll", "zou" or "avrebbe" of what is said to have happened."""
        token = self.tokens[word]
        if token.head == ROOT:
            return
        head = self.tokens[token.head]
        names_source = token.lemma in members(self._language, Is.ACCORDING)
        if token.relation == "case" and names_source and head.relation == "obl":
            self._mark(word, REPORTS + ACCORDING)
        if token.tag != "AUX" or not self._has(word, "VerbForm=Fin") or self._has(word, "Person=1"):
            return
        others = [w for w in self._below(token.head, "aux", "cop") if w != word]
        perfect = any(self._anywhere.get(self.tokens[w].lemma) in ("have", "be") for w in others)
        hearsay = {
            "de": token.lemma == "sollen" and self._has(word, "Tense=Pres") and perfect,
            "nl": token.lemma == "zullen" and self._has(word, "Tense=Past") and perfect,
            "it": token.relation == "aux"
            and token.lemma in ("avere", "essere")
            and self._has(word, "Mood=Cnd", "Person=3")
            and all(self.tokens[w].relation != "aux" for w in others),
        }[self._language]
        supposed = any(self._by_relation["mark"].get(each.lemma) == "if" for each in self.tokens)
        if hearsay and head.relation in ("root", "conj", "parataxis") and not supposed:
            self._mark(word, REPORTS + SAYING)

    def conditions(self, word: int) -> None:
        token, finite = self.tokens[word], self._finite(word)
        if self._language != "it" and token.relation == "advcl" and finite is not None:
            subjects = self._below(word, "nsubj", "expl")
            opens = finite == 0 and word < token.head and not self._below(word, "mark")
            if opens and subjects and finite < subjects[0]:
                self._mark(finite, OPENS_CONDITION)

    def forms(self, word: int) -> None:
        features = self.tokens[word].features.replace("Tense=Imp", "Tense=Past")
        if "VerbForm=Fin" in features and "Mood=" not in features:
            unreal = self.tokens[word].lemma == "zullen" and "Tense=Past" in features
            features += "|Mood=Cnd" if unreal else "|Mood=Ind"
        self._set(word, features=features.replace("VerbForm=Ger", "Tense=Pres|VerbForm=Part"))

    def understood(self, word: int) -> None:
        """The links of the enhanced column, for a treebank that has none."""
        token, head = self.tokens[word], self.tokens[word].head
        links: list[tuple[int, int, str]] = []
        if token.relation == "acl:relcl":
            for each in self._below(word, "nsubj", "obj", "iobj", "obl")[:1]:
                if self._has(each, "Rel") or self.tokens[each].lemma in ("che", "cui", "quale"):
                    links = [(each, head, "ref"), (head, word, self.tokens[each].relation)]
        elif token.relation in ("conj", "xcomp") and not self._below(word, "nsubj", "csubj"):
            if token.tag == "VERB" or self._below(word, "cop"):
                objects = self._below(head, "obj") if token.relation == "xcomp" else []
                links = [(each, word, "nsubj") for each in objects or self._subjects(head)]
        for each, other, name in links:
            if each != other:
                self._set(each, enhanced=[*self.tokens[each].enhanced, (other, name)])

    def pronouns(self, word: int) -> None:
        """Italian leaves a subject out, and joins a pronoun to its verb."""
        token, finite = self.tokens[word], self._finite(word)
        if self._language != "it":
            return
        if token.tag == "PRON" and word and self.tokens[word - 1].tag in ("VERB", "AUX"):
            if token.start <= self.tokens[word - 1].end:
                self._mark(word - 1, HAS_CLITIC)
        if finite is not None and token.relation.split(":")[0] not in ("aux", "cop"):
            if not self._subjects(word) and not self._below(word, "csubj", "expl:impers"):
                self._mark(finite, DROPS_SUBJECT)

    def lemmas(self, word: int) -> None:
        token = self.tokens[word]
        english = self._by_relation.get(token.relation, {}).get(token.lemma)
        if english == "if" and self._finite(token.head) is None:
            english = None  # As "als" in "als kind".
        if english == "will" and not self._has(word, "Mood=Ind", "Tense=Pres"):
            english = "would"
        listed = self._anywhere.get(token.lemma) if token.relation != "nmod:poss" else None
        # Without its language, the German "will" or the Dutch "of" would pass for English.
        self._set(word, lemma=english or listed or f"{self._language}:{token.lemma}")
