"""What factive and implicative verbs say about their complements."""

from fairseq_drs.drs.clauses import is_constant
from fairseq_drs.logic import word_classes
from fairseq_drs.logic.index import Index
from fairseq_drs.logic.rewriting import complements, enclose_complements
from fairseq_drs.logic.scopes import Atom, Complex, Operator, Scope

_TWO_WAY = word_classes.IMPLICATIVE | word_classes.NEGATIVE_IMPLICATIVE


def resolve_attitudes(index: Index) -> None:
    """Enclose each complement, and then assert or deny those that their verbs say are so or not."""
    verbs = {link.terms[0]: [link.terms[1]] for link in complements(index)}
    enclose_complements(index)
    for scope in list(index.reading.top.walk()):
        for condition in [each for each in scope.complexes if each.operator is Operator.CONTENT]:
            holder, content = condition.holder or "", condition.scopes[0]
            embedding = (
                [name for _, name in index.roles_to(holder)]
                if index.lemma(holder) == "proposition"
                else []
            )
            verb, events = (*embedding, holder)[0], list(filter(index.is_event, content.referents))
            if any(
                index.targets(name, "Time") for inner in content.walk() for name in inner.referents
            ):
                _with_a_clause(index, scope, condition, index.lemma(verb))
            elif events or content.complexes:
                verbs.setdefault(verb, events)
                _with_a_verb(index, scope, condition, index.lemma(verb))
    _hand_down_tenses(index, verbs)


def _with_a_clause(index: Index, scope: Scope, condition: Complex, lemma: str) -> None:
    """The same scope can stand twice in a formula, since each use binds its own referents."""
    content, homes = condition.scopes[0], index.reading.homes
    if lemma in word_classes.COUNTERFACTIVE:
        scope.complexes.append(Complex(Operator.NOT, [content]))
    elif lemma in word_classes.FACTIVE | word_classes.VERIDICAL:
        used = {
            homes[x] for inner in content.walk() for atom in inner.atoms for x in atom.referents
        }
        projects = lemma in word_classes.FACTIVE and used.isdisjoint(scope.path()[:-1])
        (index.reading.top if projects else scope).complexes.append(Complex(Operator.OR, [content]))


def _with_a_verb(index: Index, scope: Scope, condition: Complex, lemma: str) -> None:
    content = condition.scopes[0]
    denied = lemma in word_classes.NEGATIVE_IMPLICATIVE | word_classes.DENYING
    if denied or lemma in word_classes.IMPLICATIVE | word_classes.IMPLYING:
        place = next(n for n, each in enumerate(scope.complexes) if each is condition)
        scope.complexes[place] = Complex(Operator.NOT if denied else Operator.OR, [content])


def _hand_down_tenses(index: Index, verbs: dict[str, list[str]]) -> None:
    """To have managed to win is just to have won, so nothing is left of "managed"."""
    index.add(
        Atom("Time", (event, time))
        for verb, events in verbs.items()
        for event in events
        for time in index.targets(verb, "Time")
        if is_constant(time) or index.reading.homes[time] in index.reading.homes[event].path()
    )
    gone = {verb for verb in verbs if index.lemma(verb) in _TWO_WAY}
    gone |= {
        each for verb in gone for _, each in index.roles(verb) if index.lemma(each) == "proposition"
    }
    index.rewrite(lambda atom: [] if atom.terms[0] in gone else [atom])
