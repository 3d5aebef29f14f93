"""The sentences of a text that no verdict may rest on."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fairseq_drs.drs.clauses import Span
from fairseq_drs.drs.concepts import Concept
from fairseq_drs.logic import word_classes
from fairseq_drs.logic.index import Index
from fairseq_drs.logic.moods import Questions
from fairseq_drs.logic.scopes import Atom, Operator
from fairseq_drs.text.function_words import FUNCTION_WORDS

LOST, QUESTION, COMMAND = "lost word", "question", "command"
# Function words whose loss can turn a sentence's meaning round.
_LOGICAL = re.compile(
    r"\b(not|no|never|nobody|nothing|none|neither|nor|without|unless|if|or|few|most|only|before"
    r"|after|until|instead|except|every|all|each(?! other)|may|might|could|would|should|must)\b"
    r"|n['’]t\b",
    re.IGNORECASE,
)
_RECIPROCAL = re.compile(r"\b(each other|one another)\b", re.IGNORECASE)
_PARTICLE = re.compile(r"\b(up|down|off|out)(?=$|[.,;!?]| and\b)", re.IGNORECASE)
_PEOPLE = re.compile(r"persons?|people|individuals?|ones?|folks?")
_UNIVERSAL = (Operator.IMPLIES, Operator.NOT)
_MODAL = (Operator.POSSIBLY, Operator.NECESSARILY, Operator.CONTENT)
_OPERATORS = {
    **dict.fromkeys(
        "not no never nobody nothing none neither nor without n't n’t".split(), _UNIVERSAL
    ),
    **dict.fromkeys("if unless every all each".split(), _UNIVERSAL),
    **dict.fromkeys("may might could should must".split(), _MODAL),
    "or": (Operator.OR, *_UNIVERSAL),
}
_HARMLESS = frozenset(
    "also too really very quite currently actually indeed just so o clock".split()
)
_REVERSING = (
    word_classes.NONCOMMITTAL
    | word_classes.PRIVATIVE
    | {"used", "hardly", "barely", "rarely", "seldom"}
)


class Doubt(NamedTuple):
    reason: str
    span: Span | None  # Of the words that it rests on. None is all of a DRS without a text.
    word: str = ""
    logical: bool = True  # If not, the sentence only says less than the text does.


def doubts_of(index: Index) -> Iterator[Doubt]:
    """Before any rewriting."""
    text, drs = index.text, index.reading.drs
    yield from (Doubt(QUESTION, span) for span in Questions(text).spans)
    if not text and index.roles_to('"?"'):
        yield Doubt(QUESTION, None)
    for name in filter(index.is_event, index.concepts):
        if _is_command(index, name):
            yield Doubt(COMMAND, next(iter(index.spans[name]), None))
    if not any(drs.spans):
        return
    for start, end in drs.uncovered:
        if (word := text[start:end].lower()) not in _HARMLESS:
            yield Doubt(LOST, (start, end), word, logical=word in _REVERSING)
    yield from _unsaid(index)
    for found in _RECIPROCAL.finditer(text):
        yield Doubt(LOST, found.span(), "each other", logical=False)
    operators = _operators_by_sentence(index)
    for found in _LOGICAL.finditer(text):
        word, own = found[0].lower(), operators[index.sentence_at(found.start())]
        if word != "would" and own.isdisjoint(_OPERATORS.get(word, ())):
            yield Doubt(LOST, found.span(), word)


def _unsaid(index: Index) -> Iterator[Doubt]:
    """Particles with no node, as in "looks up", and nouns with only a vague one."""
    spans = [span for span in index.reading.drs.spans if span]
    ends = {end for _, end in spans}
    for found in _PARTICLE.finditer(index.text):
        if found.end() not in ends:
            yield Doubt(LOST, found.span(), found[0].lower(), logical=False)
    concepts = Counter(span for name in index.concepts for span in index.spans[name])
    for name in index.concepts:
        for start, end in index.spans[name][:1] if index.is_a(name, "person.n.01") else ():
            word = index.text[start:end].lower()
            vague = word in FUNCTION_WORDS["en"] or _PEOPLE.fullmatch(word)
            if word.isalpha() and not vague and concepts[start, end] == 1:
                if not index.targets(name, "Name"):
                    yield Doubt(LOST, (start, end), word, logical=False)


def _operators_by_sentence(index: Index) -> dict[int, set[Operator]]:
    """One with an empty part has lost what it is about, and does not count."""
    found = defaultdict(set)
    for condition in (each for scope in index.reading.top.walk() for each in scope.complexes):
        parts = [
            [atom for inner in each.walk() for atom in inner.atoms] for each in condition.scopes
        ]
        own = {
            name for each in condition.scopes for inner in each.walk() for name in inner.referents
        }
        names = own or {name for atoms in parts for atom in atoms for name in atom.referents}
        for name in names if all(parts) else ():
            for start, _ in index.spans[name]:
                found[index.sentence_at(start)].add(condition.operator)
    return found


def _is_command(index: Index, verb: str) -> bool:
    if index.targets(verb, "Time") or index.roles_to(verb) or index.pos(verb) != "v":
        return False
    scope, start = index.reading.homes.get(verb, index.reading.top), index.start(verb)
    within = (
        c.operator for c in (scope.parent.complexes if scope.parent else ()) if scope in c.scopes
    )
    if any(operator is not Operator.NOT for operator in within):
        return False
    if start is None:
        subjects = [each for role, each in index.roles(verb) if role in ("Agent", "Theme")]
        return any('"hearer"' in (each, *index.targets(each, "EQU")) for each in subjects)
    before = index.text[max(start - 20, 0) : start].lower()
    bare = (
        index.text[start : index.spans[verb][0][1]].lower().split()[0]
        == index.lemma(verb).split("_")[0]
    )
    return bare and bool(re.search(r"(^|[.!?] )(please |don['’]t |do not |never )?$", before))


def obscure(index: Index, spans: Iterable[Span | None]) -> None:
    """Give the words of these spans' sentences concepts that nothing else has."""
    sentences = {None if span is None else index.sentence_at(span[0]) for span in spans}

    def change(atom: Atom) -> list[Atom]:
        concept, own = atom.concept, index.spans[atom.terms[0]]
        within = None in sentences or (own and index.sentence_at(own[0][0]) in sentences)
        if concept and within and atom.terms[0] not in index.reading.definites:
            return [Atom(str(Concept(f"doubted~{atom.terms[0]}", concept.pos, "01")), atom.terms)]
        return [atom]

    index.rewrite(change)
