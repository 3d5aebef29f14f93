"""Build the tables of labels for UD English EWT, and the list of reserved texts, from public files.

Each flag names a corpus as it is released, and gives one file in the output folder.
"""

import argparse
import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from lxml import etree

from fairseq_drs.base.outputs import write_lines
from fairseq_drs.data.pmb import Pmb
from fairseq_drs.data.reserved import key_of
from fairseq_drs.data.treebanks import ROOT, TreebankWord, blocks_of, read_trees

Trees = Mapping[str, Sequence[TreebankWord]]
Row = Sequence[object]
_Argument = tuple[str, str]  # A roleset and a label, such as give.01 and ARG2.
_ROLESET, _FIRST_ARGUMENT = 7, 8  # Columns of PropBank's files.
_VOTES, _IDS = "2.0/raw/sentence/annotations/factuality.zip", "ud_ids.json"


def _lexicon(frames: Path, semlink: Path) -> tuple[dict[_Argument, set[str]], dict[_Argument, str]]:
    """Each argument's VerbNet roles, from the frames and from SemLink, and its function."""
    roles: dict[_Argument, set[str]] = defaultdict(set)
    functions = {}
    for path in frames.rglob("*.xml"):
        # Not every released frame is well-formed XML.
        for roleset in etree.parse(path, etree.XMLParser(recover=True)).iter("roleset"):
            for role in roleset.iter("role"):
                argument = roleset.get("id"), f"ARG{role.get('n')}"
                functions[argument] = role.get("f", "").upper()
                roles[argument] |= {*role.xpath(".//rolelink[@resource='VerbNet']/text()")}
    links = json.loads(next(semlink.rglob("pb-vn2.json")).read_text("utf-8"))
    for name, classes in links.items():
        for label, role_name in (each for found in classes.values() for each in found.items()):
            roles[name, label].add(role_name)
    spelled = {key: {e.strip().lower().replace("-", "_") for e in roles[key]} for key in roles}
    # The frames write NM for a role that has no mapping.
    return {key: names - {"nm"} for key, names in spelled.items()}, functions


def role_rows(trees: Trees, propbank: Path, frames: Path, semlink: Path) -> Iterator[Row]:
    """PropBank has no words. Its sentences are matched to the trees by their number and length."""
    roles, functions = _lexicon(frames, semlink)
    yield "sent_id pred roleset label head verbnet_roles function_tag".split()
    for path in sorted(propbank.rglob("ewt/*/*/*.gold_skel")):
        document = f"{path.parent.parent.name}-{path.name.removesuffix('.xml.gold_skel')}"
        for block in blocks_of(path):
            table = [line.split() for _, line in block]
            name = f"{document}-{int(table[0][1]) + 1:04}"
            if len(words := trees.get(name, ())) != len(table):
                continue
            predicates = [
                (n, row[_ROLESET]) for n, row in enumerate(table, 1) if row[_ROLESET] != "-"
            ]
            for column, (predicate, roleset) in enumerate(predicates, _FIRST_ARGUMENT):
                for label, span in _spans([row[column] for row in table]):
                    argument = roleset, re.sub("^[RC]-", "", label)
                    head = min(span, key=partial(_depth, words)) + 1
                    lookups = "|".join(sorted(roles.get(argument, ()))), functions.get(argument)
                    yield name, predicate, roleset, label, head, *(each or "_" for each in lookups)


def _spans(cells: Sequence[str]) -> Iterator[tuple[str, range]]:
    """The arguments of a column like ``(ARG0*``, ``*)``, ``(V*)``."""
    label, start = "", 0
    for place, cell in enumerate(cells):
        if cell.startswith("("):
            label, start = cell.strip("(*)"), place
        if cell.endswith(")"):
            yield label, range(start, place + 1)


def _depth(words: Sequence[TreebankWord], place: int) -> tuple[bool, int]:
    """A mark heads no argument that has a word."""
    depth, above = 0, place
    while (above := words[above].head) != ROOT:
        depth += 1
    return words[place].tag == "PUNCT", depth


def factuality_rows(trees: Trees, decomp: Path) -> Iterator[Row]:
    """`decomp` is the folder of the unpacked package."""
    folder = next(decomp.rglob(_IDS)).parent
    ids = json.loads((folder / _IDS).read_text("utf-8"))
    graphs = json.loads(zipfile.ZipFile(folder / _VOTES).read("factuality.json"))["data"]
    yield "sent_id token happened_votes confidences".split()
    for graph, nodes in graphs.items():
        words = trees.get(name := ids[graph]["sentence_id"], ())
        for node, labels in nodes.items():
            token, votes = int(node.rpartition("-")[2]), labels["factuality"]["factual"]
            if token <= len(words):
                cells = (
                    ",".join(map(str, votes[each].values())) for each in ("value", "confidence")
                )
                yield name, token, *cells


def supersense_rows(trees: Trees, streusle: Path) -> Iterator[Row]:
    """An expression of several words has its class at the first of them."""
    yield "sent_id tokens supersense".split()
    for block in (
        block for path in sorted(streusle.rglob("*_*.conllulex")) for block in blocks_of(path)
    ):
        name = next(line.partition("= ")[2] for _, line in block if line.startswith("# sent_id"))
        rows = [row for _, line in block if (row := line.split("\t"))[0].isdecimal()]
        expressions = defaultdict(list)
        for row in rows if len(rows) == len(trees.get(name, ())) else ():
            expressions[row[10].partition(":")[0] if row[10] != "_" else (row[0],)].append(row)
        for words in expressions.values():
            if words[0][13] != "_" or words[1:]:
                yield name, ",".join(row[0] for row in words), words[0][13]


def reserved_keys(releases: Iterable[Path]) -> list[str]:
    """The keys of every English dev and test text, the long ones too."""
    return sorted({key_of(text) for root in releases for text in Pmb(root).held_out_texts(["en"])})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("--trees", type=Path, help="one CoNLL-U file of UD English EWT")
    sources = ("PROPBANK_RELEASE", "PROPBANK_FRAMES", "SEMLINK")
    parser.add_argument("--roles", type=Path, nargs=3, metavar=sources, help="gives roles.tsv")
    parser.add_argument("--factuality", type=Path, metavar="DECOMP", help="gives factuality.tsv")
    parser.add_argument(
        "--supersenses", type=Path, metavar="STREUSLE", help="gives supersenses.tsv"
    )
    parser.add_argument(
        "--reserved", type=Path, nargs="+", metavar="PMB", help="gives reserved.txt"
    )
    args = parser.parse_args()
    if not args.trees and (args.roles or args.factuality or args.supersenses):
        parser.error("a table of labels needs --trees")
    trees = {name: words for name, _, words in read_trees(args.trees)} if args.trees else {}
    tables = {
        "roles": args.roles and role_rows(trees, *args.roles),
        "factuality": args.factuality and factuality_rows(trees, args.factuality),
        "supersenses": args.supersenses and supersense_rows(trees, args.supersenses),
    }
    for name, rows in tables.items():
        if rows:
            write_lines(args.output / f"{name}.tsv", ("\t".join(map(str, row)) for row in rows))
    if args.reserved:
        write_lines(args.output / "reserved.txt", reserved_keys(args.reserved))


if __name__ == "__main__":
    main()
