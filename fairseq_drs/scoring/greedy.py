"""A good mapping, found quickly, for DRSs too large to search."""

from collections import defaultdict, deque
from collections.abc import Hashable, Sequence

from fairseq_drs.scoring.facts import Fact, occurrences_by_label

_ROUNDS = 6
_MAX_CANDIDATES = 200


def greedy_mapping(predicted: Sequence[Fact], gold: Sequence[Fact]) -> dict[int, int]:
    """Start from the rarest labels, and spread along the variables that get mapped."""
    palette: dict[Hashable, int] = {}
    colours, gold_colours = _colours(predicted, palette), _colours(gold, palette)
    occurrences = occurrences_by_label(gold)
    # Gold occurrences by their label and one variable, or by their label and surroundings.
    lookup: dict[Hashable, list[tuple[int, ...]]] = defaultdict(list)
    for label, group in occurrences.items():
        for _, variables in group:
            lookup[label, tuple(gold_colours[v][-1] for v in variables)].append(variables)
            for place, variable in enumerate(variables):
                lookup[label, place, variable].append(variables)
    facts = sorted(
        (fact for fact in predicted if fact.label in occurrences),
        key=lambda fact: len(occurrences[fact.label]),
    )
    touching = defaultdict(list)
    for fact in facts:
        for variable in fact.variables:
            touching[variable].append(fact)
    mapping: dict[int, int] = {}
    taken: set[int] = set()

    def choose(fact: Fact) -> tuple[int, ...] | None:
        label, variables, _ = fact
        known = [lookup[label, i, mapping[v]] for i, v in enumerate(variables) if v in mapping]
        twins = lookup[label, tuple(colours[v][-1] for v in variables)]
        narrowed = min(known, key=len) if known else [found for _, found in occurrences[label]]
        for candidates in (min(twins, narrowed, key=len), twins, narrowed):
            free = []
            for candidate in candidates:
                pairs = zip(variables, candidate, strict=True)
                if all(mapping[v] == g if v in mapping else g not in taken for v, g in pairs):
                    free.append(candidate)
                    if len(free) == _MAX_CANDIDATES:
                        break
            if free:
                return max(free, key=lambda candidate: likeness(variables, candidate))
        return None

    def likeness(variables: tuple[int, ...], candidate: tuple[int, ...]) -> int:
        return sum(
            ours == theirs
            for variable, other in zip(variables, candidate, strict=True)
            for ours, theirs in zip(colours[variable], gold_colours[other], strict=True)
        )

    for seed in facts:
        queue = deque([seed])
        while queue:
            fact = queue.popleft()
            if any(v not in mapping for v in fact.variables) and (chosen := choose(fact)):
                for variable, gold_variable in zip(fact.variables, chosen, strict=True):
                    if variable not in mapping:
                        mapping[variable] = gold_variable
                        taken.add(gold_variable)
                        queue.extend(touching[variable])
    return mapping


def _colours(facts: Sequence[Fact], palette: dict[Hashable, int]) -> dict[int, list[int]]:
    """Colour refinement: variables agree in round n if they look alike up to n facts away."""
    colours = {variable: [0] for fact in facts for variable in fact.variables}
    for _ in range(_ROUNDS):
        seen = defaultdict(list)
        for label, variables, symmetric in facts:
            around = [colours[variable][-1] for variable in variables]
            if symmetric:
                around[-2:] = sorted(around[-2:])
            colour = palette.setdefault((label, tuple(around)), len(palette))
            for place, variable in enumerate(variables):
                seen[variable].append((colour, min(place, len(variables) - 1 - symmetric)))
        for variable, history in colours.items():
            history.append(palette.setdefault(tuple(sorted(seen[variable])), len(palette)))
    return colours
