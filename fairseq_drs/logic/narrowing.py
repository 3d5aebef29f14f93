"""Nouns that a DRS puts outside the operator under which their words stand."""

from collections.abc import Iterator

from fairseq_drs.logic.index import Index
from fairseq_drs.logic.scopes import Operator, Scope


def narrow_scopes(index: Index) -> None:
    """Who did not ride a bike rode none. If each pilot washed her car, then each has one."""
    for scope in list(index.reading.top.walk()):
        for operator, parts, _ in scope.complexes:
            if operator is Operator.NOT:
                for names in _later_phrases(index, scope, parts[0]):
                    _move(index, names, scope, parts[0])
            elif operator is Operator.IMPLIES:
                for names in _later_phrases(index, *parts):
                    if any(index.word(name).is_possessed for name in names):
                        _move(index, names, *parts)
    index.refresh()


def _later_phrases(index: Index, outer: Scope, inner: Scope) -> Iterator[set[str]]:
    """The groups of `outer`'s referents that follow the verb of `inner`, and that only it uses."""
    homes = index.reading.homes
    for verb in index.in_order(filter(index.is_event, inner.referents))[:1]:

        def follows(name: str, verb: str = verb) -> bool:
            later = (index.start(name) or 0) > (index.start(verb) or 0)
            return later and homes[name] is outer and name not in index.reading.definites

        for name in [each for own in inner.referents for each in index.neighbours(own)]:
            phrase = [name] if follows(name) else []
            for each in phrase:
                phrase += {n for n in index.neighbours(each) if follows(n)}.difference(phrase)
            users = {other for each in phrase for other in index.neighbours(each)}
            verbs = [each for each in users.union(phrase) if index.is_event(each)]
            named = any(index.targets(each, "Name") for each in phrase)
            within = all(homes[each] in inner.path() for each in users)
            if phrase and within and not named and all(homes[each] is inner for each in verbs):
                yield set(phrase)


def _move(index: Index, names: set[str], outer: Scope, inner: Scope) -> None:
    inner.referents += [name for name in outer.referents if name in names]
    outer.referents = [name for name in outer.referents if name not in names]
    inner.atoms += [atom for atom in outer.atoms if names.intersection(atom.terms)]
    outer.atoms = [atom for atom in outer.atoms if names.isdisjoint(atom.terms)]
    index.reading.homes |= dict.fromkeys(names, inner)
