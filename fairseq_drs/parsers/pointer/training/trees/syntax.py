"""A dependency tree over our own words, and what it says about which of them go together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from fairseq_drs.data.label_tables import Argument
from fairseq_drs.data.treebanks import ROOT, TreebankWord
from fairseq_drs.parsers.pointer.training.added import Tree
from fairseq_drs.parsers.pointer.training.trees.languages import REPORTS
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.spans import Span

NOMINAL = ("NOUN", "PROPN", "PRON", "NUM", "SYM")
# These have no place of their own in a DRS: what they bring belongs to their head.
ATTENDANT = "aux cop det case mark cc punct fixed flat goeswith nummod expl compound:prt".split()
_MEASURES = frozenset("lot number couple kind sort type percent bunch pair majority".split())
_UNKNOWN = TreebankWord(0, 0, "", "X", "", ROOT, "dep", ())


def is_numbered(argument: Argument) -> bool:
    """Whether it is one of its verb's own, such as ``ARG0``, and no modifier."""
    return argument.label[:3] == "ARG" and argument.label[3:4] != "M"


class Syntax:
    """A treebank's tree over our words. Each list has an entry for each word."""

    def __init__(self, tree: Tree, segment: Segment) -> None:
        self.words, self.language = segment.words, segment.language
        self.is_english = segment.language == "en"
        word_of = [_word_of(token, segment.spans) for token in tree.tokens]
        self.tokens = _of_words(tree.tokens, word_of, len(self.words))
        self.lemmas: list[set[str]] = [set() for _ in self.words]  # "Cannot" has two.
        for token, word in zip(tree.tokens, word_of, strict=True):
            self.lemmas[word].add(token.lemma.lower())
        self.factuality = {word_of[each.word]: each for each in tree.factuality}
        self.supersenses = {word_of[word]: name for word, name in tree.supersenses}
        # What has the kind "other" need be no name, so the table gives only its kind.
        self.names = {word_of[e.first]: word_of[e.last] for e in tree.names if e.kind != "other"}
        self.kinds = {word_of[n]: e.kind for e in tree.names for n in range(e.first, e.last + 1)}
        frames = defaultdict(list)
        for each in tree.arguments:
            verb, head = word_of[each.predicate], word_of[each.head]
            if tree.tokens[each.predicate].tag == self.tokens[verb].tag == "VERB" and head != verb:
                frames[verb].append(each._replace(predicate=verb, head=head))
        # An auxiliary or a light verb has no numbered argument, so its tree must do.
        self.frames = {
            verb: arguments
            for verb, arguments in frames.items()
            if any(map(is_numbered, arguments))
        }
        self._lift_reporting_verbs()
        self.children: list[list[int]] = [[] for _ in self.words]
        for word, token in enumerate(self.tokens):
            if token.head != ROOT and word in self.path(token.head):
                self.tokens[word] = token = token._replace(head=ROOT)
            if token.head != ROOT:
                self.children[token.head].append(word)
        self.paths = [self.path(word) for word in range(len(self.words))]

    def _lift_reporting_verbs(self) -> None:
        """In "Prices, he said, will rise" the tree has "said" hang from what is said."""
        for verb, arguments in self.frames.items():
            token, heads = self.tokens[verb], [each.head for each in arguments]
            if self.is_a(verb, "parataxis") and token.head in heads:
                said = self.tokens[token.head]
                self.tokens[token.head] = said._replace(head=verb, relation="ccomp", enhanced=())
                self.tokens[verb] = token._replace(
                    head=said.head, relation=said.relation, enhanced=()
                )

    def path(self, word: int) -> list[int]:
        """The word and all above it."""
        found: list[int] = []
        while word != ROOT and word not in found:
            found.append(word)
            word = self.tokens[word].head
        return found

    def is_a(self, word: int, *relations: str) -> bool:
        relation = self.tokens[word].relation
        return relation in relations or relation.partition(":")[0] in relations

    def has(self, word: int, *features: str) -> bool:
        return all(each in self.tokens[word].features for each in features)

    def lemma(self, word: int) -> str:
        return self.tokens[word].lemma.lower()

    def report_of(self, word: int) -> str:
        """The concept of a word like "laut", which makes its clause a report."""
        return self.tokens[word].features.partition(REPORTS)[2].partition("|")[0]

    def reporters(self, predicate: int) -> list[int]:
        """Such words of a clause."""
        sources = (self.dependents(each, "case") for each in self.dependents(predicate, "obl"))
        helpers = [
            *self.dependents(predicate, "aux", "cop"),
            *(w for each in sources for w in each),
        ]
        return list(filter(self.report_of, helpers))[:1]

    def dependents(self, word: int, *relations: str) -> list[int]:
        return [child for child in self.children[word] if self.is_a(child, *relations)]

    def lemmas_of(self, word: int, *relations: str) -> list[str]:
        return [self.lemma(each) for each in self.dependents(word, *relations)]

    def is_predicate(self, word: int) -> bool:
        token = self.tokens[word]
        verb = token.tag == "VERB" and not self.is_a(word, "amod", "case", "compound")
        return verb or token.head == ROOT or bool(self.dependents(word, "cop", "nsubj"))

    def is_measure(self, word: int) -> bool:
        """As in "a lot of people", where the verb is about the people."""
        token = self.tokens[word]
        return token.tag in ("NUM", "DET", "ADJ", "SYM", "PRON") or token.lemma in _MEASURES

    def is_definite(self, word: int) -> bool:
        if self.tokens[word].tag == "PROPN" or self.dependents(word, "nmod:poss"):
            return True
        phrase = (word, *self.dependents(word, "det"))
        marks = ("Definite=Def", "PronType=Dem", "PronType=Prs")
        return any(self.has(each, mark) for each in phrase for mark in marks)

    def is_passive(self, word: int) -> bool:
        """Not every treebank has the feature."""
        return self.has(word, "Voice=Pass") or bool(self.dependents(word, "aux:pass"))

    def finite_word(self, predicate: int) -> int | None:
        """The verb or the auxiliary that has the clause's tense, or its modal."""
        verbs = sorted((predicate, *self.dependents(predicate, "aux", "cop")))
        return next((word for word in verbs if self.has(word, "VerbForm=Fin")), None)

    def shares_auxiliaries(self, word: int) -> bool:
        """As "sleep" does in "will not eat or sleep"."""
        bare = self.finite_word(word) is None and not self.dependents(word, "nsubj")
        return self.is_a(word, "conj") and self.is_predicate(word) and bare

    def joiner(self, word: int) -> int | None:
        """The "and" that makes a group of this noun and its conjuncts."""
        conjuncts = self.conjuncts(word)[1:] if self.tokens[word].tag in NOMINAL else []
        joiners = (each for conjunct in conjuncts for each in self.dependents(conjunct, "cc"))
        return max((each for each in joiners if self.lemma(each) == "and"), default=None)

    def conjuncts(self, word: int) -> list[int]:
        """The word, and those joined to it that are no clauses."""
        others = [] if self.tokens[word].tag == "VERB" else self.dependents(word, "conj")
        return [word, *(each for each in others if not self.is_predicate(each))]

    @cached_property
    def groups(self) -> list[int]:
        """For each word, the content word that it belongs to, which may be itself."""
        return [next((w for w in p if not self.is_a(w, *ATTENDANT)), p[0]) for p in self.paths]

    @cached_property
    def clauses(self) -> list[int]:
        """For each word, the nearest predicate at or above it."""
        return [next(filter(self.is_predicate, path)) for path in self.paths]

    def links(self) -> Iterator[tuple[int, int, str]]:
        """Dependent, head and relation, basic and enhanced."""
        for word, token in enumerate(self.tokens):
            if token.head != ROOT:
                yield word, token.head, token.relation
            yield from ((word, head, name) for head, name in token.enhanced if head != word)


def _word_of(token: TreebankWord, spans: Sequence[Span]) -> int:
    overlaps = [min(token.end, end) - max(token.start, start) for start, end in spans]
    return overlaps.index(max(overlaps))


def _of_words(
    tokens: Sequence[TreebankWord], word_of: Sequence[int], words: int
) -> list[TreebankWord]:
    def depth(place: int) -> int:
        return 0 if place == ROOT else 1 + depth(tokens[place].head)

    # Our "don" and "'t" are a treebank's "do" and "n't".
    owners: dict[int, int] = {}
    for place in sorted(range(len(tokens)), key=depth):
        owners.setdefault(word_of[place], place)
    found = [_UNKNOWN] * words
    for word in range(words):
        if word in owners:
            token = tokens[owners[word]]
            head = ROOT if token.head == ROOT else word_of[token.head]
            enhanced = [(word_of[other], name) for other, name in token.enhanced]
            found[word] = token._replace(head=head, enhanced=enhanced)
        elif word:  # A further piece of the token before it, as in "1", ":" and "45".
            found[word] = _UNKNOWN._replace(head=word - 1, relation="goeswith")
    return found
