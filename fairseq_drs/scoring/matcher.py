"""The most facts that one mapping of variables can pair.

Branch and bound settles sentence-sized DRSs. Larger ones get an integer program, and the largest
a greedy mapping. Each budget counts work and not time, so the same input gives the same result.
"""

from collections import Counter
from collections.abc import Sequence

from fairseq_drs.scoring.facts import Fact, Match, occurrences_by_label, paired_by

MAX_SEARCHED_FACTS = 60
SEARCH_BUDGET = 200_000  # Facts looked at.
MAX_SOLVER_PAIRS = 200_000  # Pairs of facts with one label.
_FEW_PAIRS = 20_000  # Up to here the solver is about as quick as the greedy mapping.

# One way to match a fact: the variable pairs that it needs and those that it rules out, as bit
# masks, then the indices of the two facts and the gold variables.
_Option = tuple[int, int, int, int, tuple[int, ...]]


def best_match(predicted: Sequence[Fact], gold: Sequence[Fact]) -> Match:
    """The best match. If a budget ran out, its upper bound is above its number of pairs."""
    if predicted == gold:
        identity = {variable: variable for fact in gold for variable in fact.variables}
        return Match(tuple(enumerate(range(len(gold)))), identity, len(gold))
    if max(len(predicted), len(gold)) <= MAX_SEARCHED_FACTS:
        if (match := _branch_and_bound(predicted, gold)) is not None:
            return match
    return _match_large(predicted, gold)


def _branch_and_bound(predicted: Sequence[Fact], gold: Sequence[Fact]) -> Match | None:
    """The best match, or None if the budget runs out."""
    best: list[_Option] = []
    budget = SEARCH_BUDGET

    def search(open_facts: list[list[_Option]], chosen: list[_Option]) -> None:
        nonlocal best, budget
        if len(chosen) > len(best):
            best = chosen
        while len(chosen) + len(open_facts) > len(best) and budget > 0:
            for option in open_facts.pop():
                budget -= len(open_facts)
                ruled_out = option[1]
                rest = [
                    left
                    for options in open_facts
                    if (left := [other for other in options if not other[0] & ruled_out])
                ]
                if len(chosen) + len(rest) >= len(best):
                    rest.sort(key=len, reverse=True)
                    search(rest, [*chosen, option])

    # Facts with few options go first. Among equals, concepts do, so they decide tied mappings.
    facts = _options(predicted, gold)
    search(sorted(facts, key=lambda options: (-len(options), -len(options[0][4]))), [])
    if budget <= 0:
        return None
    mapping: dict[int, int] = {}
    for _, _, index, _, gold_variables in best:
        mapping.update(zip(predicted[index].variables, gold_variables, strict=True))
    return Match(tuple(sorted(option[2:4] for option in best)), mapping, len(best))


def _options(predicted: Sequence[Fact], gold: Sequence[Fact]) -> list[list[_Option]]:
    """The options of each predicted fact that has any. Bit p * width + g pairs p with g."""
    occurrences = occurrences_by_label(gold)
    width = 1 + max((v for fact in gold for v in fact.variables), default=0)
    height = 1 + max((v for fact in predicted for v in fact.variables), default=0)
    row = (1 << width) - 1
    column = ((1 << width * height) - 1) // row
    facts = []
    for index, (label, variables, _) in enumerate(predicted):
        options = []
        for gold_index, gold_variables in occurrences.get(label, ()):
            needs = crossed = 0
            for variable, gold_variable in zip(variables, gold_variables, strict=True):
                needs |= 1 << variable * width + gold_variable
                crossed |= row << variable * width | column << gold_variable
            options.append((needs, crossed & ~needs, index, gold_index, gold_variables))
        if options:
            facts.append(options)
    return facts


def _match_large(predicted: Sequence[Fact], gold: Sequence[Fact]) -> Match:
    from fairseq_drs.scoring.greedy import greedy_mapping

    def improved(match: Match, mapping: dict[int, int], upper_bound: float) -> Match:
        pairs = tuple(paired_by(mapping, predicted, gold))
        if len(pairs) > len(match.pairs):
            used = {variable for index, _ in pairs for variable in predicted[index].variables}
            match = Match(pairs, {v: mapping[v] for v in sorted(used)}, match.upper_bound)
        return match._replace(upper_bound=int(min(upper_bound, match.upper_bound)))

    labels, gold_labels = (Counter(fact.label for fact in side) for side in (predicted, gold))
    bound = (labels & gold_labels).total()
    size = sum(count * gold_labels[label] for label, count in labels.items())
    match, is_solvable = Match((), {}, bound), size <= MAX_SOLVER_PAIRS
    match = improved(
        match, {} if is_solvable and size <= _FEW_PAIRS else greedy_mapping(predicted, gold), bound
    )
    if match.gap and is_solvable:
        # Most files need no solver, and so are spared its import.
        from fairseq_drs.scoring.integer_program import IntegerProgram

        for solution in IntegerProgram(predicted, gold).solutions():
            if not (match := improved(match, *solution)).gap:
                break
    return match
