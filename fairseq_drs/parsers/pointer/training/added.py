"""The labels of added documents, as a data folder stores them."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from fairseq_drs.corpus.value import Drs
from fairseq_drs.data.coreference import MarkedMention
from fairseq_drs.data.label_tables import Argument, Factuality, Name, Supersense
from fairseq_drs.data.names import MarkedName
from fairseq_drs.data.senses import MarkedSense
from fairseq_drs.data.treebanks import TreebankWord
from fairseq_drs.drs.clauses import SBN
from fairseq_drs.drs.releases import Release
from fairseq_drs.parsers.pointer.labels import Label
from fairseq_drs.parsers.pointer.sbn_targets import sbn_to_graph
from fairseq_drs.parsers.pointer.target_graph import Edge, TargetGraph, TargetNode, to_graph

GOLD, SILVER, DERIVED = "gold", "silver", "derived"  # The last is made from gold ones.
LONG = "long"  # The part with a model's DRSs of long texts.
FOREIGN = "foreign"  # The part with the trees of other languages than English.
PASSAGES = "passages"  # The part with coreference over several sentences.
TAUGHT = "taught"  # The part that a teacher labelled.


class Arc(NamedTuple):
    """A word's place in a model's tree."""

    head: int | None
    relation: str
    tag: str


class Whole(NamedTuple):
    """A text's whole graph."""

    graph: TargetGraph
    notation: str
    quality: str
    starts: Sequence[int | None] = ()  # Where each node's word starts in the text, if known.
    arcs: Sequence[Arc] = ()  # A teacher's tree, with an entry for each word.


class Tree(NamedTuple):
    """A text's dependency tree, which says only part of its graph, and what tables add to it."""

    tokens: Sequence[TreebankWord]
    arguments: Sequence[Argument] = ()
    factuality: Sequence[Factuality] = ()
    supersenses: Sequence[Supersense] = ()
    names: Sequence[Name] = ()


class Senses(NamedTuple):
    """The concepts of some of a text's words, and some of its names."""

    senses: Sequence[MarkedSense]
    names: Sequence[MarkedName] = ()


class Passage(NamedTuple):
    """The mentions of several sentences. Each may refer to those before it in this list."""

    mentions: Sequence[MarkedMention]


Labels = Whole | Tree | Senses | Passage


def graph_of(drs: Drs, release: Release) -> TargetGraph:
    """What the pointer should predict for a DRS in either notation."""
    return sbn_to_graph(drs) if release.notation == SBN else to_graph(drs, release)


def as_line(labels: Labels) -> str:
    """A line of a split's ``.added`` file."""
    fields = labels._asdict()
    if isinstance(labels, Whole):
        graph = fields.pop("graph")
        nodes = [(node.label.text, node.place, node.parent) for node in graph.nodes]
        fields = {"nodes": nodes, "edges": graph.edges, **fields}
    return json.dumps(fields, separators=(",", ":"))


def from_line(line: str) -> Labels:
    """The inverse of `as_line`."""
    fields = json.loads(line)
    if "tokens" in fields:
        kinds = zip(
            Tree._fields, (TreebankWord, Argument, Factuality, Supersense, Name), strict=True
        )
        return Tree(*([kind(*each) for each in fields.get(name, ())] for name, kind in kinds))
    if "senses" in fields:
        names = [MarkedName(*name) for name in fields.get("names", ())]
        return Senses([MarkedSense(*sense) for sense in fields["senses"]], names)
    if "mentions" in fields:
        return Passage([MarkedMention(*mention) for mention in fields["mentions"]])
    nodes = [TargetNode(Label.of(label), place, parent) for label, place, parent in fields["nodes"]]
    graph = TargetGraph(nodes, [Edge(*edge) for edge in fields["edges"]])
    arcs = [Arc(*arc) for arc in fields.get("arcs", ())]
    return Whole(graph, fields["notation"], fields["quality"], fields.get("starts", ()), arcs)
