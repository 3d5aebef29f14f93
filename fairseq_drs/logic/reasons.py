"""The words behind a verdict, and those of a claim that the premise does not bear out."""

from collections.abc import Collection, Iterable, Iterator

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.logic.argument import Argument
from fairseq_drs.logic.formulas import Connection, Formula, Predication, Quantification, predicate
from fairseq_drs.logic.index import VAGUE, Index
from fairseq_drs.logic.scopes import Atom, Scope
from fairseq_drs.logic.simplifying import TENSES
from fairseq_drs.text.spans import Span


def evidence(index: Index, scopes: Iterable[Scope]) -> list[Span]:
    """The words that brought these parts of a reading."""
    inner = [each for scope in scopes for each in scope.walk()]
    spans = [span for scope in inner for atom in scope.atoms for span in index.words_of(atom)]
    spans += [each.span for scope in inner for each in scope.complexes if each.span]
    return _joined(index, spans)


def assumptions(argument: Argument, scopes: Iterable[Scope]) -> Iterator[str]:
    """What was assumed in rewriting the claim, and these parts of the premise."""
    for span in argument.phrases[1]:
        yield f"“{argument.claim.text.shown(span)}” means the same in both"
    yield from argument.bases
    for scope in (*scopes, argument.claim.reading.top):
        yield from (each.basis for inner in scope.walk() for each in inner.complexes)


def unsupported(argument: Argument) -> list[Span]:
    """The claim's words that the premise does not imply or links otherwise, or its verbs."""
    claim, premise = argument.claim, argument.premise
    known = {name for atom in _atoms(premise) for name in (predicate(atom.label), *atom.terms)}
    for _ in range(2):  # A sense can lead to another, and that to a hypernym.
        for formula, _basis in argument.axioms:
            body = formula.body if isinstance(formula, Quantification) else formula
            *conditions, result = body.parts if isinstance(body, Connection) else (body,)
            if all(known.issuperset(_predicates(each)) for each in conditions):
                known.update(_predicates(result))
    atoms = [atom for atom in _atoms(claim) if atom.label not in VAGUE]
    words = [
        atom
        for atom in atoms
        if len(atom.referents) < 2 and atom.label not in TENSES
        if not known.issuperset([predicate(atom.label), *filter(is_constant, atom.terms)])
    ]
    linked = {_link(premise, atom) for atom in _atoms(premise)}
    links = [atom for atom in atoms if len(atom.referents) > 1 and _link(claim, atom) not in linked]
    verbs = [atom for atom in atoms if atom.label in TENSES] or atoms
    return _joined(
        claim, [s for atom in words or links or verbs for s in claim.words_of(atom)[-1:]]
    )


def _atoms(index: Index) -> Iterator[Atom]:
    return (atom for scope in index.reading.top.walk() for atom in scope.atoms)


def _link(index: Index, atom: Atom) -> tuple[str, ...]:
    return atom.label, *((index.targets(t, "Name") or [index.lemma(t)])[-1] for t in atom.terms)


def _predicates(formula: Formula) -> Iterator[str]:
    if isinstance(formula, Predication):
        yield formula.predicate
    elif isinstance(formula, Quantification):
        yield from _predicates(formula.body)
    elif formula.connective != "not":
        yield from (name for part in formula.parts for name in _predicates(part))


def _joined(index: Index, spans: Collection[Span]) -> list[Span]:
    """Words that only function words keep apart are one span."""
    return index.text.joined(spans, lambda gap: all(word.is_function_word for word in gap))
