"""The referents that a premise and a claim have in common."""

from collections.abc import Iterator

from fairseq_drs.logic.index import PERSON, Index
from fairseq_drs.logic.scopes import Atom, atom_of
from fairseq_drs.text.word_classes import WordClass as Is
from fairseq_drs.text.word_classes import members

_PEOPLE = ("male.n.02", "female.n.02", PERSON)


def without_guessed_classes(index: Index) -> None:
    """Drop the classes that the parser guessed for names, except that a person is one."""

    said, guessed = set[Atom](), set[Atom]()
    for node in index.reading.graph.predicates:
        name, span = node.referent, node.span
        written = (s for each in _names(index, name) for s in index.value_spans[name, each])
        within = span and any(first <= span[0] and span[1] <= last for first, last in written)
        (guessed if within else said).add(atom_of(node))
    guessed -= said
    index.rewrite(
        lambda a: [Atom(PERSON, a.terms)] * (a.label in _PEOPLE[:2]) if a in guessed else [a]
    )


def shared(premise: Index, claim: Index) -> tuple[list[dict[str, str]], list[str]]:
    """Each side's constants for the referents that are one and the same, and why they are."""
    fixed: list[dict[str, str]] = [{}, {}]
    bases = []
    for index, constants in zip((premise, claim), fixed, strict=True):
        for name in index.reading.top.referents:
            if names := _names(index, name):
                constants[name] = f'"{max(names, key=len)[1:-1]}"'
    for name in claim.reading.top.referents:
        known = name in fixed[1]
        found = list(_bearers(premise, claim, name) if known else _described(premise, claim, name))
        if len({fixed[0].get(each, each) for each in found}) == 1:
            fixed[1][name] = fixed[0].setdefault(found[0], f'"the~{found[0]}"')
            given = [Atom("Name", (found[0], each)) for each in _names(claim, name)]
            given += [Atom(PERSON, (found[0],))] * (known and claim.is_a(name, PERSON))
            premise.add(given)
            words = [i.mention(n) for i, n in ((claim, name), (premise, found[0]))]
            bases += ["“{}” is the premise's “{}”".format(*words)] * (
                not known or words[0] != words[1]
            )
    premise.refresh()
    return fixed, bases


def _names(index: Index, name: str) -> list[str]:
    return [each for each in index.targets(name, "Name") if each != '"?"']


def _parts(index: Index, name: str) -> list[str]:
    """Its words, without dots or a last one like "Inc"."""
    words = name.strip('"').lower().replace(".", "").replace(" ", "~").split("~")
    forms = members(index.text.language, Is.LEGAL_FORM)
    return words[:-1] if len(words) > 1 and words[-1] in forms else words


def _bearers(premise: Index, claim: Index, name: str) -> Iterator[str]:
    """A person has any part of a name, and anything its initials. New York is not York."""
    wanted = _parts(claim, max(_names(claim, name), key=len))
    for other in premise.reading.top.referents:
        for words in (_parts(premise, each) for each in _names(premise, other)):
            initials = "".join(word[0] for word in words if word not in ("of", "and", "the", ""))
            short = premise.is_a(other, *_PEOPLE) and wanted[-1] in (words[0], words[-1])
            short = short and "and" not in words
            if wanted in (words, [initials] * (len(words) > 1)) or (short and {*wanted} < {*words}):
                yield other


def _described(premise: Index, claim: Index, name: str) -> Iterator[str]:
    """What the same words describe, or else all that "the man" can be, such as "a tall man"."""
    words, others = claim.mention(name).lower(), premise.reading.top.referents
    noun = claim.word(name)
    near = [noun, *noun.dependents("det", "amod", "nummod")]
    if claim.pos(name) not in ("n", "") or any(w.is_a(Is.INDEFINITE) or w.is_number for w in near):
        return
    same = [each for each in others if words in map(str.lower, premise.mentions(each))]
    if same or name not in claim.reading.definites or not claim.concept(name):
        yield from same
        return
    for other in others:
        if any(each[:2] == claim.concepts[name][0][:2] for each in premise.concepts.get(other, ())):
            if _details(claim, name) <= _details(premise, other):
                yield other


def _details(index: Index, name: str) -> set[str]:
    near = [each for each in index.neighbours(name) if not index.is_event(each)]
    names = (_names(index, each) or [index.lemma(each)] for each in near)
    return {each for spellings in names for each in spellings} | {
        t for t in index.terms_at(name) if '"' in t
    }
