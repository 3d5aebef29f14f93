"""Turning clauses into the facts that are scored, by Counter's rules."""

from collections import Counter
from collections.abc import Hashable, Sequence
from functools import lru_cache

from fairseq_drs.corpus.value import Drs
from fairseq_drs.drs.clauses import Clause, is_concept, is_constant
from fairseq_drs.drs.concepts import Concept
from fairseq_drs.scoring.facts import Fact, ScoredFacts
from fairseq_drs.scoring.rules import Rules
from fairseq_drs.text.wordnet.synsets import synset

_SYMMETRIC = frozenset({"EQU", "NEQ", "APX", "TAB"})


def is_role(clause: Clause) -> bool:
    """Whether it is neither a concept nor an operator."""
    return len(clause) > 1 and not is_concept(clause) and not clause[1].isupper()


def scored_form(drs: Drs, rules: Rules) -> ScoredFacts:
    """Undo inverted roles, drop redundant REFs, look up synsets and count equal clauses once."""
    numbers: dict[str, int] = {}
    facts: dict[Fact, Clause] = {}
    for clause in drs.clauses if rules.keep_refs else _without_redundant_refs(drs.clauses):
        label, names, symmetric = _fact_of(clause, rules)
        variables = tuple([numbers.setdefault(name, len(numbers)) for name in names])
        facts.setdefault(Fact(label, variables, symmetric), clause)
    return ScoredFacts(list(facts), list(facts.values()), [name[1:] for name in numbers])


def _without_redundant_refs(clauses: Sequence[Clause]) -> list[Clause]:
    mentions = Counter([(clause[0], field) for clause in clauses for field in clause[-2:]])
    return [c for c in clauses if len(c) != 3 or c[1] != "REF" or mentions[c[0], c[2]] == 1]


@lru_cache(maxsize=1 << 15)  # Most clauses of a file stand in it many times.
def _fact_of(clause: Clause, rules: Rules) -> tuple[Hashable, list[str], bool]:
    """A clause's label, its distinct variables (each after its type), and if it is symmetric."""
    if not 3 <= len(clause) <= 4:
        return clause, [], False
    operator, arguments = clause[1], clause[2:]
    types = rules.release.operators.get(operator, "tt")
    symmetric = False
    if is_concept(clause):
        operator, arguments, types = _concept(operator, clause[2], rules), clause[3:], "t"
    elif operator in _SYMMETRIC:
        symmetric = True
        arguments = tuple(sorted(arguments, key=lambda field: (is_constant(field), field)))
    elif is_role(clause):
        if operator.endswith("Of") and operator != "Of":
            operator, arguments, types = operator.removesuffix("Of"), arguments[::-1], types[::-1]
        if rules.ignore_roles:
            operator = "Role"

    # The label holds the constants, and each variable's type and place among the distinct ones.
    names = [f"b{clause[0]}"]
    label = [operator]
    for argument, kind in zip(arguments, types + "t", strict=False):
        if is_constant(argument):
            label.append(argument)
            continue
        name = f"{'b' if kind == 'b' else 'x'}{argument}"
        if name not in names:
            names.append(name)
        label.append(f"{name[0]}{names.index(name)}")
    return " ".join(label), names, symmetric and len(names) == 3


def _concept(lemma: str, sense: str, rules: Rules) -> str:
    """A concept's label. Its space keeps it apart from any operator."""
    if rules.ignore_concepts:
        return " "
    name = synset(f"{lemma}.{sense[1:-1]}")
    return f" {Concept.of(name).lemma}" if rules.ignore_senses else f" {name}"
