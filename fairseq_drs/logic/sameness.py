"""The same words in the same construction mean the same, however each text's were parsed.

So a phrase that both texts have becomes one atom on both sides, which is said of those of its
referents that the rest of either text speaks of.
"""

from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.drs.concepts import Concept
from fairseq_drs.logic.index import Index
from fairseq_drs.logic.scopes import Atom, Complex, Scope
from fairseq_drs.logic.simplifying import TENSES
from fairseq_drs.text.spans import Span
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import members
from fairseq_drs.text.words import Token

SAYS = "Says"
_SHORTEST, _MOST_TRIED = 2, 60  # In words. A longer run is only tried whole.
_MOST_COMPARED = 1000  # Words of a claim.
# With one of these, a phrase need not stay true when its modifiers are left out.
_NOT_UPWARD = (Is.NEGATION, Is.UNIVERSAL, Is.LIMITING, Is.QUANTIFIER, Is.REVERSING, Is.BEFORE)
_CAPS = (Is.EXACTLY, Is.AT_MOST, Is.LESS_THAN, Is.FEW)


class _Phrase:
    """What some words bring to a reading. `shared` are its referents that other words use."""

    def __init__(self, index: Index, words: Sequence[Token]) -> None:
        self.index, self.words, self.span = index, words, (words[0].span[0], words[-1].span[1])
        mentions = {n: [s for s in index.spans[n] if self._holds(s)] for n in index.live()}
        self.ends = {name: spans[0][1] for name, spans in mentions.items() if spans}
        self._own = {name for name in self.ends if mentions[name] == index.spans[name]}
        self.atoms: list[tuple[Scope, Atom]] = []
        self.operators: list[tuple[Scope, Complex]] = []
        self.shared = self.ends.keys() - self._own
        self._leaving: list[Atom] = []
        self._closed = True
        self._enter(index.reading.top, False)
        self.scope = max(
            (scope for scope, _ in self.atoms + self.operators),
            key=lambda scope: len(scope.path()),
            default=index.reading.top,
        )

    def _holds(self, span: Span) -> bool:
        return self.span[0] <= span[0] and span[1] <= self.span[1]

    def _enter(self, scope: Scope, within: bool) -> None:
        for atom in scope.atoms:
            names, values = set(atom.referents), self.index.value_spans.get(atom.terms)
            inside = bool(names & self._own) and names <= self.ends.keys() and atom.label != SAYS
            inside = inside and all(map(self._holds, self.index.words_of(atom)))
            if any(map(self._holds, values)) if values and len(names) == 1 else inside:
                self.atoms += [(scope, atom)] * (not within)
                self.shared |= names - self.ends.keys()
            else:
                self._closed &= not within
                self.shared |= names & self.ends.keys()
                self._leaving += [atom] * (atom.terms[0] in self._own)
        for each in scope.complexes:
            trigger = each.span or next(iter(self.index.spans[each.holder or ""]), None)
            is_inside = trigger is not None and self._holds(trigger)
            self.operators += [(scope, each)] * (is_inside and not within)
            self._closed &= is_inside or not within
            self.shared |= {each.holder or ""} & self.ends.keys() if not is_inside else set()
            for inner in each.scopes:
                self._enter(inner, within or is_inside)

    def stands_alone(self) -> bool:
        """ "The mayor left" is no phrase of "A friend of the mayor left"."""
        index, inside = self.index, set(self.words)
        spans = (span for name in index.live() for span in index.spans[name])
        if any(a < bound < b for a, b in spans for bound in self.span):
            return False
        cues = [index.text.amounts.get(word) for word in inside]
        cues += [word.ending(Is.EXACTLY) for above in self.words for word in above.children]
        cues += [word.within(Is.EMPTY_NEGATION) for word in inside]
        outside = [word for above in self.words for word in above.children if word not in inside]
        if any(cue and not inside.issuperset(cue.words) for cue in cues) or not self._closed:
            return False
        if any(word.is_a(Is.REVERSING) for word in outside):
            return False
        links = [atom.terms for _, atom in self.atoms if len(atom.referents) == 2]
        if any(not self._own.issuperset(each) and links.count(each) > 1 for each in links):
            return False  # In "Tom loves himself", "Tom loves" brings one of the two.
        if self._leaving and any(w.is_a(*_NOT_UPWARD) or w.ending(*_CAPS) for w in self.words):
            return False
        subjects = [noun for word in self.words for noun in word.dependents("nsubj")]
        if any(
            word.is_a(Is.SINGULAR_BE) or word.form in members("en", Is.JOINTLY) for word in inside
        ):
            if any(not inside.issuperset(n.subtree()) for n in subjects if n.dependents("conj")):
                return False  # What is said of two together is not said of one.
        if any(word.relation in ("cc", "conj") for word in outside):
            roles = {(atom.label, atom.terms[0]) for _, atom in self.atoms}
            if any((atom.label, atom.terms[0]) in roles for atom in self._leaving):
                return False
        path, homes = self.scope.path(), index.reading.homes
        scopes = [scope for scope, _ in self.atoms + self.operators]
        return all(s in path for s in scopes + [homes[n] for n in self.shared]) and self._is_one()

    def _is_one(self) -> bool:
        """Whether its own links join all that is tied to the words around it."""
        tied = [
            name
            for name in self.shared & self._own
            if any(other not in self.ends for other in self.index.neighbours(name))
        ]
        verbs = [name for name in self._own if name in self.index.tensed]
        reached = tied[:1]
        for name in reached:
            near = {*self.index.neighbours(name), *self.index.contents(name)}
            reached += (near & self.ends.keys()).difference(reached)
        return not tied or (
            set(tied) <= set(reached) and not (verbs and {*verbs}.isdisjoint(reached))
        )

    def verb(self) -> list[str]:
        """Its first verb, if that gets its subject or its tense from other words."""
        names = sorted(
            (n for _, a in self.atoms for n in a.referents if n in self._own),
            key=self.ends.__getitem__,
        )
        verbs = [name for name in names if self.index.pos(name) == "v"][:1]
        marked = any(atom.label in TENSES and [*atom.terms] == verbs for _, atom in self.atoms)
        sentence = self.index.text.sentences[self.words[0].sentence]
        rest = [word for word in sentence if word.place > self.words[-1].place]
        whole = sentence[0] is self.words[0] and all(word.is_mark for word in rest[:1])
        opening = self.words[0].is_a(Is.RELATIVE) or self.index.pos(next(iter(names), "")) in "vr"
        return verbs if not whole and (opening or not marked) else []

    def place_of(self, name: str) -> int:
        return sum(word.span[1] < self.ends.get(name, -1) for word in self.words)

    def at(self, place: int) -> str | None:
        names = [name for name in self.ends if self.place_of(name) == place]
        return max(
            names, key=lambda n: (n in self.shared, len(self.index.neighbours(n))), default=None
        )

    def said_of(self, name: str) -> set[Atom]:
        return {atom for _, atom in self.atoms if atom.referents == [name]}

    def replace(self, atom: Atom, kept: set[Atom], added: Sequence[Atom], whole: bool) -> None:
        """With `whole`, what it said before stays too."""
        gone = {(id(scope), each) for scope, each in self.atoms if each not in kept}
        for scope in {scope for scope, _ in self.atoms + self.operators} if not whole else ():
            scope.atoms = [each for each in scope.atoms if (id(scope), each) not in gone]
            scope.complexes = [
                c for c in scope.complexes if all(c is not o for _, o in self.operators)
            ]
        self.scope.atoms.append(atom)
        self.index.add(added)
        self.index.value_spans[atom.terms] = [self.span]
        self.index.rewrite(lambda each: [each])


def abbreviate(premise: Index, claim: Index, check_time: Callable[[], None]) -> list[list[Span]]:
    """Make one atom of each phrase that both texts have. Returns each side's spans."""
    found: list[list[Span]] = [[], []]
    for theirs, ours in sorted(_runs(premise, claim), key=lambda run: -len(run[0])):
        end = len(ours)
        while end >= _SHORTEST:
            for start in range(end - _SHORTEST + 1 if len(ours) <= _MOST_TRIED else 1):
                check_time()
                if (
                    not ours[start].is_mark
                    and (other := _Phrase(claim, ours[start:end])).stands_alone()
                ):
                    one = _Phrase(premise, theirs[start:end])
                    if len(other.ends) > 1 or other.operators or not other.shared:
                        if one.stands_alone() and _join(one, other):
                            found[0].append(one.span)
                            found[1].append(other.span)
                            end = start + 1
                            break
            end = end - 1 if len(ours) <= _MOST_TRIED else 0
    return found


def _runs(premise: Index, claim: Index) -> Iterator[tuple[list[Token], list[Token]]]:
    """A run takes in the verb before it, if that differs only in its form."""
    sides = [
        [word for words in index.sentences for word in words if word.form not in tuple(".!\"'")]
        for index in (premise, claim)
    ]
    theirs, ours = ([word.form for word in words] for words in sides)
    if theirs == ours or not 0 < len(ours) <= _MOST_COMPARED or not theirs:
        yield from [(sides[0], sides[1])] * (theirs == ours != [])
        return
    verbs = [
        {
            i.word(n).span: i.lemma(n).partition("_")[0]  # A particle may be part of the concept.
            for n in i.concepts
            if i.pos(n) == "v" and i.spans[n]
        }
        for i in (premise, claim)
    ]
    for a, b, size in SequenceMatcher(None, theirs, ours, False).get_matching_blocks():
        lemmas = [
            each.get(words[n - 1].span) for each, words, n in zip(verbs, sides, (a, b), strict=True)
        ]
        more = bool(
            a and b and lemmas[0] and lemmas[0] == lemmas[1] and theirs[a - 1] != ours[b - 1]
        )
        if size:
            yield sides[0][a - more : a + size], sides[1][b - more : b + size]


def _join(one: _Phrase, other: _Phrase) -> bool:
    """`one` is the premise's, which loses nothing by it where it is simply asserted."""
    asserted, sides = one.scope is one.index.reading.top, (one, other)
    if any(name not in each.ends for each in sides for name in each.shared):
        return False
    pairs = {(one.at(other.place_of(name)), name) for name in (*other.shared, *other.verb())}
    for name in (*one.shared, *one.verb()):
        theirs = other.at(one.place_of(name))
        usable = theirs and other.index.reading.homes[theirs] in other.scope.path()
        if usable or not asserted or name in one.verb():
            pairs.add((name, theirs or ""))
    kept: list[set[Atom]] = [set(), set()]
    added: list[list[Atom]] = [[], []]
    for pair in pairs:
        names = [name or "" for name in pair]
        if any(
            s.index.reading.homes.get(n) not in s.scope.path()
            for s, n in zip(sides, names, strict=True)
        ):
            return False
        concepts = [
            s.index.concept(n) or Concept("", "n", "") for s, n in zip(sides, names, strict=True)
        ]
        voices = {
            form.voice for s, n in zip(sides, names, strict=True) if (form := s.index.form(n))
        }
        alike = concepts[0][:2] == concepts[1][:2]
        if voices >= {"active", "passive"} or (not alike and any("~" in c.lemma for c in concepts)):
            return False
        said = [side.said_of(name) for side, name in zip(sides, names, strict=True)]
        common = set.intersection(*({_key(atom) for atom in atoms} for atoms in said))
        tensed = names[0] in one.verb() or names[1] in other.verb()
        word = Concept(other.words[other.place_of(names[1])].form, concepts[0].pos, "00")
        for n, atoms in enumerate(said):
            kept[n] |= {a for a in atoms if _key(a) in common or (tensed and a.label in TENSES)}
            added[n] += [Atom(str(word), (names[n],))] * (not alike and concepts[0].pos == "v")
    label = '"' + "~".join(word.form for word in other.words) + '"'
    for n, side in enumerate(sides):
        terms = [pair[n] or "" for pair in sorted(pairs, key=str)]
        side.replace(Atom(SAYS, (label, *terms)), kept[n], added[n], asserted and not n)
    return True


def _key(atom: Atom) -> tuple[str, ...]:
    return atom.concept[:2] if atom.concept else (atom.label, *filter(is_constant, atom.terms))
