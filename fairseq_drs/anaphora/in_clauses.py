"""Links in clauses: an anaphor gives up its referent, and says what it says of the antecedent's."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from os.path import commonprefix
from typing import NamedTuple

from fairseq_drs.anaphora.discourse import Boxes, Discourse, Mention, Path
from fairseq_drs.drs.boxes import BoxOrder
from fairseq_drs.drs.clauses import Clause, Drs, Span, is_concept, is_constant
from fairseq_drs.drs.concepts import Concept
from fairseq_drs.drs.releases import Release
from fairseq_drs.drs.structure import PRESUPPOSITION

_GENDERED = ("male.n.02", "female.n.02")


class _Line(NamedTuple):
    clause: Clause
    span: Span | None
    chance: float


class InClauses(Discourse):
    def __init__(self, drs: Drs, release: Release, sentence_starts: Sequence[int]) -> None:
        self._drs, self._release, self._starts = drs, release, sentence_starts
        lines = list(map(_Line, drs.clauses, drs.spans, drs.confidences))
        self._sentences: list[list[_Line]] = [[] for _ in sentence_starts]
        self._joins: list[list[_Line]] = [[] for _ in sentence_starts]
        number = 0
        for line in reversed(lines):  # A clause without a span joins the next sentence.
            number = self._sentence(line.span) if line.span else number
            (self._sentences if line.span else self._joins)[number].insert(0, line)
        self._uses: dict[str, list[str]] = defaultdict(list)
        concepts, roles, names = [], [], {}
        for (box, operator, *terms), span, chance in lines:
            if is_concept((box, operator, *terms)) and span and not is_constant(terms[1]):
                concepts.append(
                    Mention(terms[1], f"{operator}.{terms[0][1:-1]}", box, span, chance)
                )
            elif operator == "Name":
                names[terms[0]] = terms[1][1:-1]
            elif release.operators.get(operator) == "tt" and not any(map(is_constant, terms)):
                roles.append((terms[0], operator, terms[1]))
                for term in terms:
                    self._uses[term].append(box)
        super().__init__(Boxes(self._box_links(drs.clauses), sbn=False), concepts, roles, names)

    def _box_links(self, clauses: Sequence[Clause]) -> dict[str, tuple[str, str]]:
        links: dict[str, tuple[str, str]] = {}
        for clause in sorted(clauses, key=lambda clause: clause[1] == PRESUPPOSITION):
            for inner, outer in self._hanging(clause):
                if inner not in links and links.get(outer, ("",))[0] != inner:
                    links[inner] = outer, clause[1]
        return links

    def _hanging(self, clause: Clause) -> Iterator[tuple[str, str]]:
        """Each box that this clause hangs from another, with that other."""
        types = self._release.operators.get(clause[1], "")
        if clause[1] == PRESUPPOSITION:
            yield clause[0], clause[2]
        elif clause[1] == "IMP":
            yield from ((clause[2], clause[0]), (clause[3], clause[2]))
        elif not is_concept(clause):
            yield from (
                (box, clause[0])
                for box, kind in zip(clause[2:], types, strict=False)
                if kind == "b"
            )

    def _sentence(self, span: Span) -> int:
        return bisect_right(self._starts, span[0]) - 1

    def is_presupposed(self, mention: Mention) -> bool:
        return self.boxes.links.get(mention.box, ("", ""))[1] == PRESUPPOSITION

    def position(self, mention: Mention) -> Path:
        uses = self._uses[mention.referent] or [mention.box]
        return tuple(commonprefix([self.boxes.path(box) for box in uses]))

    def _home(self, mention: Mention) -> str:
        lines = self._sentences[self._sentence(mention.span)]
        return next(
            line.clause[0] for line in lines if line.clause[1:] == ("REF", mention.referent)
        )

    def mention_again(self, first: Mention, span: Span, chance: float) -> bool:
        clause = (self._home(first), *Concept.of(first.concept).fields, first.referent)
        self._sentences[self._sentence(span)].append(_Line(clause, span, chance))
        return True

    def link(self, anaphor: Mention, antecedent: Mention, first: Mention, chance: float) -> bool:
        number, home = self._sentence(anaphor.span), self._home(first)
        # "He" says that a known person is male, but does not narrow "every farmer" to men.
        narrows = bool(self.boxes.path(first.box)) and not self.is_presupposed(first)
        concept = anaphor.concept if anaphor.concept in _GENDERED and not narrows else first.concept
        lines, users = [], {self._home(anaphor)}
        for line in self._sentences[number]:
            box, operator, *terms = line.clause
            if anaphor.referent not in terms:
                lines.append(line)
            elif is_concept(line.clause):
                clause = (home, *Concept.of(concept).fields, first.referent)
                lines.append(_Line(clause, line.span, chance))
            elif operator != "REF":
                terms = [first.referent if term == anaphor.referent else term for term in terms]
                users.add(box := home if operator == "Name" else box)
                lines.append(line._replace(clause=(box, operator, *terms)))
        users.discard(home)
        filled = {line.clause[0] for line in lines if line.clause[1] != PRESUPPOSITION}
        lines = _dissolved(lines, users - filled)
        # "His dog" cannot be presupposed by the very box that brings in its owner.
        for option in (lines, _dissolved(lines, users)):
            if BoxOrder((line.clause for line in option), self._release).loop is None:
                self._sentences[number] = option
                return True
        return False

    def result(self) -> Drs:
        lines = [
            line
            for joins, own in zip(self._joins, self._sentences, strict=True)
            for line in (*joins, *sorted(own, key=lambda line: line.span or (0, 0)))
        ]
        clauses, spans, chances = zip(*lines, strict=True)
        return replace(self._drs, clauses=clauses, spans=spans, confidences=chances)


def _dissolved(lines: list[_Line], boxes: set[str]) -> list[_Line]:
    """Each of these boxes that is presupposed leaves its content to the box that it hangs from."""
    for box in sorted(boxes):
        hosts = [line.clause[2] for line in lines if line.clause[:2] == (box, PRESUPPOSITION)]
        if hosts:
            lines = [
                line._replace(
                    clause=tuple(
                        hosts[0] if f == box and n != 1 else f for n, f in enumerate(line.clause)
                    )
                )
                for line in lines
                if line.clause[:2] != (box, PRESUPPOSITION)
            ]
    return lines
