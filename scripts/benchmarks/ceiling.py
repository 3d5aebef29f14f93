"""The best that `drs_pointer` could score on English dev: gold DRS, to targets, to assembly."""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path

import numpy as np
import torch

from fairseq_drs import Drs, Score, score
from fairseq_drs.cli.terminal import counts_table
from fairseq_drs.corpus.value import drs_of
from fairseq_drs.data.prepare import Preparation, prepare
from fairseq_drs.drs.releases import Release
from fairseq_drs.parsers.encoders.language_model import LanguageModel
from fairseq_drs.parsers.encoders.sources import ContextualVectors
from fairseq_drs.parsers.pointer.arrays import NodeBatch
from fairseq_drs.parsers.pointer.candidates.inventory import NONE
from fairseq_drs.parsers.pointer.candidates.proposer import LATEST_VERSION
from fairseq_drs.parsers.pointer.decoding.assembly import Scored
from fairseq_drs.parsers.pointer.decoding.documents import assemble
from fairseq_drs.parsers.pointer.decoding.edges import allowed_roles, choose_edges, role_table
from fairseq_drs.parsers.pointer.decoding.nodes import choose_nodes
from fairseq_drs.parsers.pointer.decoding.slots import Slots
from fairseq_drs.parsers.pointer.offers import Offer
from fairseq_drs.parsers.pointer.runtime import PairChances
from fairseq_drs.parsers.pointer.stored import Setup
from fairseq_drs.parsers.pointer.thresholds import FOR_NEW_MODELS
from fairseq_drs.parsers.pointer.training.corpus import TrainingCorpus
from fairseq_drs.parsers.pointer.training.targets import Target
from fairseq_drs.parsers.sequence.preparation import SequenceTokens
from fairseq_drs.text.segments import Segment
from fairseq_drs.text.sentences import Sentence
from fairseq_drs.text.words import Text


def perfect_parse(sentence: Sentence, target: Target, setup: Setup, release: Release) -> Drs:
    """What decoding makes of a network that is sure of every target."""
    segment, roles = Segment.whole(sentence), setup.inventory.roles
    filled = (target.choices > NONE).astype(np.float32)
    labels = [each.label.text for each in setup.proposer.propose(segment, ())]
    slots = Slots(filled, target.choices, filled, filled > 0)
    offer = Offer(labels, target.proposals)
    choices, table, _ = choose_nodes(segment, offer, slots, None, setup)
    rows = {tuple(row): n for n, row in enumerate(table.tolist())}
    # A node that no slot can hold is lost, with its edges.
    kept = {
        n: rows[tuple(row)] for n, row in enumerate(target.nodes.tolist()) if tuple(row) in rows
    }
    parents = np.zeros((1, len(table), len(table)), np.float32)
    for node, parent in enumerate(target.parents.tolist()):
        if node in kept and parent in kept:
            parents[0, kept[node], kept[parent]] = 1
    edges, in_target_box = np.zeros((*parents.shape, len(roles)), np.float32), parents > 1
    for source, role, end, in_its_box in target.edges.tolist():
        if source in kept and end in kept:
            edges[0, kept[source], kept[end], role] = 1
            in_target_box[0, kept[source], kept[end]] = in_its_box
    nodes = NodeBatch.of([table], [target.proposals])
    kinds, allowed = allowed_roles(nodes, role_table(roles, release))
    chances = PairChances(parents, edges * allowed[kinds], in_target_box)
    (chosen,) = choose_edges(chances, nodes, roles, setup.thresholds)
    return drs_of(assemble([Scored(choices, parents[0], chosen)], Text(sentence.text), release))


def ceiling(pmb: Path) -> Score:
    with tempfile.TemporaryDirectory() as scratch:
        folder = prepare(pmb, Path(scratch), Preparation(), SequenceTokens(), lambda _: None)
        unused = ContextualVectors(LanguageModel(""), None, torch.device("cpu"))  # In English.
        corpus = TrainingCorpus(folder, unused, 0)
        setup = Setup(corpus.inventory(), LATEST_VERSION, FOR_NEW_MODELS)
        parses = [
            perfect_parse(
                sentence, corpus.whole_target("dev", n, setup.inventory), setup, folder.release
            )
            for n, sentence in enumerate(folder.sentences("dev"))
        ]
        return score(parses, folder.gold("dev"), folder.release.name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pmb", type=Path, metavar="PMB", help="an unpacked release")
    found = ceiling(parser.parse_args().pmb)
    print(counts_table({"all": found, **found.by_kind}))
    print(f"{len(found.ill_formed)} ill-formed")


if __name__ == "__main__":
    main()
