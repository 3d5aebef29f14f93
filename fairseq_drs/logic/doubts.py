"""The sentences of a text that no verdict may rest on."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from fairseq_drs.drs.concepts import Concept
from fairseq_drs.logic.index import Index
from fairseq_drs.logic.scopes import Atom, Operator
from fairseq_drs.text.spans import Span
from fairseq_drs.text.word_lists import WordClass as Is

LOST, QUESTION, COMMAND = "lost word", "question", "command"
_UNIVERSAL = (Operator.IMPLIES, Operator.NOT)
# Function words whose loss can turn a sentence round, with the operators that show them unlost.
_OPERATORS = {
    Is.NEGATION: _UNIVERSAL,
    Is.UNIVERSAL: _UNIVERSAL,
    Is.MODAL: (Operator.POSSIBLY, Operator.NECESSARILY, Operator.CONTENT),
    Is.OR: (Operator.OR, *_UNIVERSAL),
    Is.LIMITING: (),
}


class Doubt(NamedTuple):
    """Why a sentence cannot be relied on."""

    reason: str
    span: Span | None  # Of the words that it rests on. None is all of a DRS without a text.
    word: str = ""
    logical: bool = True  # If not, the sentence only says less than the text does.


def doubts_of(index: Index) -> Iterator[Doubt]:
    """The lost words, questions and commands of a reading that is not yet rewritten."""
    text, graph = index.text, index.reading.graph
    yield from (Doubt(QUESTION, span) for span in text.questions)
    if not text.string and index.roles_to('"?"'):
        yield Doubt(QUESTION, None)
    for name in filter(index.is_event, index.concepts):
        if _is_command(index, name):
            yield Doubt(COMMAND, next(iter(index.spans[name]), None))
    if not any(node.span for node in graph.nodes):
        return
    for span in graph.uncovered:
        if not (word := text.word_at(span[0])).is_a(Is.HARMLESS):
            yield Doubt(LOST, span, word.form, logical=word.may_reverse)
    yield from _unsaid(index)
    reciprocal = list(text.cues(Is.RECIPROCAL))
    yield from (Doubt(LOST, cue.span, "each other", logical=False) for cue in reciprocal)
    operators, opening = _operators_by_sentence(index), {cue.first for cue in reciprocal}
    for word in text.words:
        for kind, wanted in _OPERATORS.items():
            if (
                word.is_a(kind)
                and word not in opening
                and operators[word.sentence].isdisjoint(wanted)
            ):
                yield Doubt(LOST, word.span, word.form)


def _unsaid(index: Index) -> Iterator[Doubt]:
    """Particles with no node, as in "looks up", and nouns with only a vague one."""
    ends = {node.span[1] for node in index.reading.graph.nodes if node.span}
    for word in index.text.words:
        if word.is_stranded_particle and word.span[1] not in ends:
            yield Doubt(LOST, word.span, word.form, logical=False)
    concepts = Counter(span for name in index.concepts for span in index.spans[name])
    for name in index.concepts:
        if (
            index.is_a(name, "person.n.01")
            and index.spans[name]
            and not index.targets(name, "Name")
        ):
            word = index.word(name)
            vague = word.is_function_word or word.is_a(Is.VAGUE_NOUN) or not word.form.isalpha()
            if not vague and word.span == index.spans[name][0] and concepts[word.span] == 1:
                yield Doubt(LOST, word.span, word.form, logical=False)


def _operators_by_sentence(index: Index) -> dict[int, set[Operator]]:
    """An operator with an empty scope has lost what it is about, and does not count."""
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
    word = index.word(verb)
    return word.may_command and word.form == index.lemma(verb).split("_")[0]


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
