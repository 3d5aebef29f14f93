"""A dependency tree over our own words, and what it says about which of them go together."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from fairseq_drs.data.treebanks import ROOT, Token
from fairseq_drs.text.spans import Span

# These have no place of their own in a DRS: what they bring belongs to their head.
_ATTENDANT = frozenset(
    "aux cop det case mark cc punct fixed flat goeswith nummod expl compound:prt".split()
)
_MEASURES = frozenset("lot number couple kind sort type percent bunch pair majority".split())
_UNKNOWN = Token(0, 0, "", "X", "", ROOT, "dep", ())


class Syntax:
    """Each list has an entry for each word. Of a word's tokens, the highest speaks for it."""

    def __init__(self, tokens: Sequence[Token], spans: Sequence[Span]) -> None:
        def overlap(token: Token, span: Span) -> int:
            return min(token.end, span[1]) - max(token.start, span[0])

        def depth(place: int) -> int:
            return 0 if place == ROOT else 1 + depth(tokens[place].head)

        words = range(len(spans))
        word_of = [max(words, key=lambda w: overlap(token, spans[w])) for token in tokens]
        # Our "don" and "'t" are a treebank's "do" and "n't".
        owners: dict[int, int] = {}
        for place in sorted(range(len(tokens)), key=depth):
            owners.setdefault(word_of[place], place)
        self.tokens = [_UNKNOWN] * len(spans)
        for word in words:
            if word in owners:
                token = tokens[owners[word]]
                head = ROOT if token.head == ROOT else word_of[token.head]
                enhanced = [(word_of[other], name) for other, name in token.enhanced]
                self.tokens[word] = token._replace(head=head, enhanced=enhanced)
            elif word:  # A further piece of the token before it, as in "1", ":" and "45".
                self.tokens[word] = _UNKNOWN._replace(head=word - 1, relation="goeswith")
        self.children: list[list[int]] = [[] for _ in words]
        for word, token in enumerate(self.tokens):
            if token.head != ROOT and word in self._above(token.head, len(spans)):
                self.tokens[word] = token = token._replace(head=ROOT)
            if token.head != ROOT:
                self.children[token.head].append(word)

    def _above(self, word: int, most: int) -> list[int]:
        found: list[int] = []
        while word != ROOT and len(found) <= most:
            found.append(word)
            word = self.tokens[word].head
        return found

    def path(self, word: int) -> list[int]:
        """The word and all above it."""
        return self._above(word, len(self.tokens))

    def is_a(self, word: int, *relations: str) -> bool:
        relation = self.tokens[word].relation
        return relation in relations or relation.partition(":")[0] in relations

    def dependents(self, word: int, *relations: str) -> list[int]:
        return [child for child in self.children[word] if self.is_a(child, *relations)]

    def is_predicate(self, word: int) -> bool:
        token = self.tokens[word]
        verb = token.tag == "VERB" and not self.is_a(word, "amod", "case", "compound")
        return verb or token.head == ROOT or bool(self.dependents(word, "cop", "nsubj"))

    def is_measure(self, word: int) -> bool:
        """As in "a lot of people", where the verb is about the people."""
        token = self.tokens[word]
        return token.tag in ("NUM", "DET", "ADJ", "SYM", "PRON") or token.lemma in _MEASURES

    @cached_property
    def groups(self) -> list[int]:
        """For each word, the content word that it attends, or itself."""
        return [
            next((w for w in self.path(word) if not self.is_a(w, *_ATTENDANT)), word)
            for word in range(len(self.tokens))
        ]

    def links(self) -> Iterator[tuple[int, int, str]]:
        """Dependent, head and relation, basic and enhanced."""
        for word, token in enumerate(self.tokens):
            if token.head != ROOT:
                yield word, token.head, token.relation
            yield from ((word, head, name) for head, name in token.enhanced if head != word)

    def stand_ins(self, word: int) -> list[int]:
        """The word, and those that a role to it may reach in its place."""
        found = [word]
        for each in found:
            found += self.dependents(each, "conj") if not self.is_predicate(each) else []
            found += self.dependents(each, "nmod") if self.is_measure(each) else []
        return found
