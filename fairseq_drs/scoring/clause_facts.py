"""Turning clauses into the facts that are scored, by Counter's rules."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from fairseq_drs.drs.clauses import Clause, Drs, is_concept
from fairseq_drs.drs.releases import Release
from fairseq_drs.drs.wordnet import synset
from fairseq_drs.scoring.facts import Fact

_SYMMETRIC = frozenset({"EQU", "NEQ", "APX", "TAB"})


class Rules(NamedTuple):
    """The settings that change a score."""

    release: Release
    score_ill_formed: bool = False
    ignore_senses: bool = False
    ignore_roles: bool = False
    ignore_concepts: bool = False
    keep_refs: bool = False


class Scored(NamedTuple):
    """A DRS as it is scored: its facts, the clause behind each, and its variables' names."""

    facts: list[Fact]
    clauses: list[Clause]
    variables: list[str]


def is_role(clause: Clause) -> bool:
    return len(clause) > 1 and not is_concept(clause) and not clause[1].isupper()


def scored_form(drs: Drs, rules: Rules) -> Scored:
    """Undo inverted roles, drop redundant REFs, look up synsets and count equal clauses once."""
    mentions = Counter([(clause[0], field) for clause in drs.clauses for field in clause[-2:]])
    numbers: dict[tuple[str, bool], int] = {}
    facts: dict[Fact, Clause] = {}
    for clause in drs.clauses:
        if len(clause) == 3 and clause[1] == "REF" and not rules.keep_refs:
            if mentions[clause[0], clause[2]] > 1:
                continue
        facts.setdefault(_fact(clause, rules, numbers), clause)
    return Scored(list(facts), list(facts.values()), [name for name, _ in numbers])


def _fact(clause: Clause, rules: Rules, numbers: dict[tuple[str, bool], int]) -> Fact:
    if not 3 <= len(clause) <= 4:
        return Fact(object(), ())
    operator, arguments = clause[1], clause[2:]
    types = rules.release.operators.get(operator, "tt")
    symmetric = False
    if is_concept(clause):
        operator, arguments, types = _concept(operator, clause[2], rules), clause[3:], "t"
    elif operator.isupper():
        symmetric = operator in _SYMMETRIC and len(arguments) == 2
        if symmetric and '"' in arguments[0] + arguments[1]:
            symmetric = False
            arguments = tuple(sorted(arguments, key=lambda field: (field[0] == '"', field)))
    else:
        if operator.endswith("Of") and operator != "Of":
            operator, arguments, types = operator[:-2], arguments[::-1], types[::-1]
        if rules.ignore_roles:
            operator = "Role"

    # The label holds the constants, and each variable's type and place among the distinct ones.
    variables = [numbers.setdefault((clause[0], True), len(numbers))]
    label: list[str | int] = [operator]
    for argument, kind in zip(arguments, types + "t", strict=False):
        if argument[0] == '"':
            label.append(argument)
            continue
        number = numbers.setdefault((argument, kind == "b"), len(numbers))
        if number not in variables:
            variables.append(number)
        label.append(~variables.index(number) if kind == "b" else variables.index(number))
    if symmetric := symmetric and len(variables) == 3:
        variables[1:] = sorted(variables[1:])
    return Fact(tuple(label), tuple(variables), symmetric)


def _concept(lemma: str, sense: str, rules: Rules) -> str:
    """A concept's label. Its space keeps it apart from any operator."""
    if rules.ignore_concepts:
        return " "
    name = synset(f"{lemma}.{sense[1:-1]}")
    return f" {name[: -len('.n.01')]}" if rules.ignore_senses else f" {name}"
