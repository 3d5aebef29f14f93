"""Parsing with `drs_pointer`: two passes of the network, with no search, and then assembly."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from fairseq_drs.codec import bridge
from fairseq_drs.codec.candidates import Candidate, propose
from fairseq_drs.codec.graph import MAIN, SAME, SEGMENT, Edge, Kind
from fairseq_drs.codec.inventory import NONE, OWN_SLOTS, ROOT, SLOTS, SOMETHING, Inventory
from fairseq_drs.data.batching import like_lengths
from fairseq_drs.data.pointer_batches import Proposals, collate_candidates, collate_nodes
from fairseq_drs.data.segments import segments
from fairseq_drs.data.sentences import Sentence
from fairseq_drs.decoding.assembly import Assembly, Choice, Scored
from fairseq_drs.decoding.documents import joined
from fairseq_drs.decoding.grammar import false_generics
from fairseq_drs.decoding.sbn_assembly import assemble_sbn
from fairseq_drs.drs.clauses import PLACEHOLDERS, SBN, Drs, Span
from fairseq_drs.drs.releases import Release
from fairseq_drs.modules.lemma_space import LemmaSpace, Near
from fairseq_drs.modules.pointer import IMPOSSIBLE, Links, Nodes, PointerNetwork, edge_normaliser

_NODE_THRESHOLD = 0.5
_EDGE_THRESHOLD = 0.5
_ONLY_EDGE = 0.1  # For the best edge of a node that has no other.
_REPEATED_ROLE = 0.9  # For a node's second edge with one label.
_PAIRS_AT_ONCE = 8000  # Of words. The scores of pairs take most of a batch's memory.

Words = Sequence[str]


class _Segment(NamedTuple):
    document: int
    words: Words
    spans: Sequence[Span]
    spaced: Sequence[bool]
    language: str
    candidates: Sequence[Candidate] = ()


@dataclass(frozen=True)
class PointerDecoder:
    """Averages the networks' scores. `embed` gives each sentence's vectors, (words + 1, dim)."""

    networks: Sequence[PointerNetwork]
    inventory: Inventory
    release: Release
    embed: Callable[[Sequence[Words]], Sequence[Tensor]]
    space: LemmaSpace | None = None

    @torch.inference_mode()
    def parse(self, sentences: Sequence[Sentence], cached: Tensor | None = None) -> list[Drs]:
        """`cached` has the padded vectors of the whole documents, if they are at hand."""
        parts = [part for n, each in enumerate(sentences) for part in _segments(n, each.readable)]
        vectors = {
            n: cached[part.document, : len(part.words) + 1]
            for n, part in enumerate(parts)
            if cached is not None and part.words == sentences[part.document].words
        }
        if missing := [n for n in range(len(parts)) if n not in vectors]:
            vectors.update(zip(missing, self.embed([parts[n].words for n in missing]), strict=True))
        scored: dict[int, Scored] = {}
        lengths = [len(part.words) + 1 for part in parts]
        for batch in like_lengths(lengths, lambda length: _PAIRS_AT_ONCE // length**2, 0.9):
            rows = [vectors[n] for n in batch]
            found = self._score(list(self._with_candidates([parts[n] for n in batch], rows)), rows)
            scored.update(zip(batch, found, strict=True))
        documents: list[list[Scored]] = [[] for _ in sentences]
        for n, part in enumerate(parts):
            documents[part.document].append(scored[n])
        return list(map(self._assemble, documents, sentences))

    def _assemble(self, parts: Sequence[Scored], sentence: Sentence) -> Drs:
        if not parts:
            return PLACEHOLDERS[self.release.notation]
        if self.release.notation == SBN:
            return assemble_sbn(parts, sentence.text, self.release)
        names: Counter[str] = Counter()
        assemblies = (Assembly(part, self.release, names) for part in parts)
        return joined([(each.main, each.lines) for each in assemblies], self.release)

    def _with_candidates(
        self, parts: Sequence[_Segment], vectors: Sequence[Tensor]
    ) -> Iterator[_Segment]:
        near: dict[str, Iterator[Near]] = {}
        for language in {part.language for part in parts} - {"en"}:
            assert self.space is not None
            rows = [v[:-1] for v, p in zip(vectors, parts, strict=True) if p.language == language]
            near[language] = iter(self.space.nearest(torch.cat(rows), language))
        for part in parts:
            _, words, _, spaced, language, _ = part
            if language == "en":
                yield part._replace(candidates=propose(words, spaced))
                continue
            own = list(islice(near[language], len(words)))
            constants = bridge.propose_constants(words, spaced, own, self.inventory.lemmas)
            concepts = bridge.propose_concepts(words, language, own, self.inventory, {}, Counter())
            yield part._replace(candidates=constants + concepts)

    def _score(self, parts: Sequence[_Segment], vectors: Sequence[Tensor]) -> Iterator[Scored]:
        like = self.networks[0].input.weight
        proposals = [Proposals.of(part.candidates, self.inventory, Counter()) for part in parts]
        inputs = (
            pad_sequence([rows.to(like) for rows in vectors], batch_first=True),
            torch.tensor([len(part.words) for part in parts], device=like.device),
            collate_candidates(proposals, like.device),
        )
        readings = [network.read(*inputs) for network in self.networks]
        slots = _means([(reading.own, reading.listed) for reading in readings])
        picks = (torch.cat(both, 2) for both in zip(*map(_pick, slots), strict=True))
        chosen = [
            self._choose(*each)
            for each in zip(parts, proposals, *(p.cpu().numpy() for p in picks), strict=True)
        ]
        nodes = collate_nodes([table for _, table in chosen], proposals, like.device)
        members = zip(self.networks, readings, strict=True)
        links = Links(*_means(network.link(reading, nodes) for network, reading in members))
        parents = links.parents.softmax(2).cpu().numpy()
        for (choices, _), chances, edges in zip(
            chosen, parents, self._edges(links, nodes), strict=True
        ):
            yield Scored(choices, chances[: len(choices), : len(choices)], edges)

    def _choose(
        self,
        part: _Segment,
        proposals: Proposals,
        filled: np.ndarray,
        best: np.ndarray,
        chances: np.ndarray,
    ) -> tuple[list[Choice], np.ndarray]:
        """A sentence's nodes, and their table for `collate_nodes`. Arrays are (words, slots)."""
        end = len(part.words)
        numbers = {(w, s, c): n for n, (w, _, s, c, _) in enumerate(proposals.table.tolist())}
        choices, rows = [Choice(MAIN, None, 1.0)], [(end, len(SLOTS) - 1, ROOT, -1)]
        reach = [-1] * OWN_SLOTS  # The last word that a chosen candidate covers.
        taken = filled[:end] > _NODE_THRESHOLD
        lost = ~taken[:, : OWN_SLOTS + 2].any(1)
        rescued = lost & (filled[:end, Kind.CONCEPT] > _last_chance(end))
        taken[:, Kind.CONCEPT] |= rescued
        for word, slot in np.argwhere(taken).tolist():
            choice, chance = int(best[word, slot]), float(chances[word, slot])
            if slot >= OWN_SLOTS:
                label, last = self.inventory.labels[choice], word
                if rows[-1][0] == word and SLOTS[slot] != Kind.CONSTANT:
                    last = max(word, *reach)  # A name's class comes from the whole name.
                rows.append((word, slot, choice, -1))
            else:
                number = numbers[word, slot, choice]
                _, last, label, _ = part.candidates[number]
                if word <= (max(reach) if rescued[word] else reach[slot]):
                    continue
                reach[slot] = last
                rows.append((word, slot, NONE, number))
            choices.append(Choice(label, (part.spans[word][0], part.spans[last][1]), chance))
        if all(SLOTS[row[1]] != Kind.CONCEPT for row in rows):
            choices.append(Choice(SOMETHING, (part.spans[0][0], part.spans[-1][1]), 0.0))
            rows.append((0, OWN_SLOTS, self.inventory.label_numbers[SOMETHING], -1))
        nodes = [(row[0], choice.label) for row, choice in zip(rows, choices, strict=True)]
        wrong = false_generics(part.words, nodes) if part.language == "en" else set()
        kept = [number for number in range(len(rows)) if number not in wrong]
        return [choices[number] for number in kept], np.array(rows)[kept]

    def _edges(self, links: Links, nodes: Nodes) -> list[list[tuple[Edge, float]]]:
        """Each sentence's edges: for a pair of nodes, the best that their kinds allow, or none."""
        kinds = nodes.slot.new_tensor(SLOTS)[nodes.slot].masked_fill(nodes.padding, len(Kind))
        allowed = self._allowed_roles().to(kinds.device)[kinds.unsqueeze(2), kinds.unsqueeze(1)]
        roles = links.roles.masked_fill(~allowed, IMPOSSIBLE)
        normaliser = edge_normaliser(roles)
        scores, best = roles.max(3)
        linked = 1 - (-normaliser).exp()
        linked.diagonal(dim1=1, dim2=2).zero_()
        only = (linked == linked.amax(2, keepdim=True)) & (linked > _ONLY_EDGE)
        taken = (linked > _EDGE_THRESHOLD) | only | only.transpose(1, 2)
        taken &= scores > scores.transpose(1, 2)
        columns = (best, links.in_target_box > 0, (scores - normaliser).exp())
        edges: list[list[tuple[Edge, float]]] = [[] for _ in kinds]
        for (row, source, target), role, in_target_box, chance in zip(
            taken.nonzero().tolist(), *(column[taken].tolist() for column in columns), strict=True
        ):
            edge = Edge(source, self.inventory.roles[role], target, in_target_box)
            edges[row].append((edge, chance))
        return [list(_without_doubtful_repeats(each)) for each in edges]

    def _allowed_roles(self) -> Tensor:
        """(kind of source, kind of target, role). A last kind, for padding, allows nothing."""
        allowed = np.zeros((len(Kind) + 1, len(Kind) + 1, len(self.inventory.roles)), bool)
        terms = slice(Kind.CONCEPT, Kind.CONSTANT + 1)
        ends: dict[str | None, tuple[slice | int, slice | int]] = {
            "tt": (terms, terms),
            "tc": (terms, Kind.CONSTANT),
            "b": (Kind.BOX, Kind.BOX),
            None: (Kind.CONCEPT, Kind.CONCEPT),
        }
        if self.release.notation == SBN:
            ends = {"tt": (Kind.CONCEPT, terms)}
        for number, role in enumerate(self.inventory.roles):
            types = self.release.operators.get(role)
            if (types or role == SAME) and types in ends and role != SEGMENT:
                allowed[(*ends[types], number)] = True
        return torch.from_numpy(allowed)


def _last_chance(words: int) -> float:
    """The threshold for a word that would bring nothing. Long sentences make the network timid."""
    return float(np.clip(2 * 0.65**words, 0.002, 0.3))


def _without_doubtful_repeats(edges: list[tuple[Edge, float]]) -> Iterator[tuple[Edge, float]]:
    """The likeliest first. Pairs are scored apart, so a verb can have got two agents."""
    seen = set()
    for edge, chance in sorted(edges, key=lambda pair: -pair[1]):
        if edge[:2] not in seen or chance > _REPEATED_ROLE:
            yield edge, chance
        seen.add(edge[:2])


def _means(members: Iterable[Sequence[Tensor]]) -> list[Tensor]:
    sums: list[Tensor] = []
    for count, tensors in enumerate(members, 1):  # noqa: B007
        sums = [a.add_(b) for a, b in zip(sums, tensors, strict=True)] if sums else list(tensors)
    return [total.div_(count) for total in sums]


def _pick(scores: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """For each slot: the chance that it is filled, its best filler, and that filler's chance."""
    chances = scores.float().softmax(3)
    filled = 1 - chances[..., NONE]
    chances[..., NONE] = 0
    highest, best = chances.max(3)
    return filled, best, highest


def _segments(document: int, sentence: Sentence) -> Iterator[_Segment]:
    spans, spaced = sentence.spans, sentence.spaced
    for places in segments(sentence.words, spaced):
        part = slice(places.start, places.stop)
        words = sentence.words[part]
        if len(words) > 2 and "".join(words).isupper():  # A cased encoder can hardly read these.
            words = [words[0].capitalize(), *(w if w == "I" else w.lower() for w in words[1:])]
        yield _Segment(document, words, spans[part], spaced[part], sentence.language)
