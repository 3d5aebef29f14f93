"""Measure how much of a long text the shipped English model keeps."""

import argparse
import random
import re
from collections import Counter
from pathlib import Path

import fairseq_drs
from fairseq_drs import Drs
from fairseq_drs.drs.clauses import is_concept
from fairseq_drs.wordnet.synsets import synset

FUNCTION_WORDS = frozenset(
    """a about above across after against all along also although am among an and another any are
    around as at be because been before behind being below between both but by can could despite
    did do does down during each either every for from had has have having he her here hers herself
    him himself his how i if in into is it its itself may me might must my neither no nor not of off
    on onto or our out over shall she should since so some such than that the their them themselves
    then there these they this those though through throughout to toward towards under until up upon
    us was we were what when where whether which while who whom whose why will with within without
    would yet you your s t d ll m re ve don doesn didn isn wasn aren weren won couldn""".split()
)


def covered(drs: Drs) -> list[tuple[bool, bool]]:
    """For each content word: if it lies in a concept or a name, and if in the last third."""
    text = drs.text or ""
    lines = zip(drs.clauses, drs.spans, strict=True)
    spans = [span for clause, span in lines if span and (is_concept(clause) or clause[1] == "Name")]
    return [
        (
            any(a < word.end() and word.start() < b for a, b in spans),
            word.start() > len(text) * 2 / 3,
        )
        for word in re.finditer(r"[^\W\d_]+", text)
        if word[0].lower() not in FUNCTION_WORDS
    ]


def concepts(drss: list[Drs]) -> Counter[str]:
    clauses = (clause for drs in drss for clause in drs.clauses if is_concept(clause))
    return Counter(synset(f"{clause[1]}.{clause[2][1:-1]}") for clause in clauses)


def concept_f1(predicted: list[list[Drs]], gold: list[list[Drs]]) -> float:
    pairs = [(concepts(a), concepts(b)) for a, b in zip(predicted, gold, strict=True)]
    return 200 * sum((a & b).total() for a, b in pairs) / sum((a + b).total() for a, b in pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path, help="texts, one a line, of which 300 are drawn")
    parser.add_argument("gold", type=Path, help="a clause file, with its .raw beside it")
    args = parser.parse_args()
    parse = fairseq_drs.Parser.load("en").parse
    lines = args.texts.read_text("utf-8").splitlines()
    drss = parse(random.Random(0).sample([t for t in lines if 20 <= len(t.split()) <= 50], 300))
    words = [word for drs in drss for word in covered(drs)]
    print(f"ill-formed: {len(fairseq_drs.check(drss, '3.0.0'))} of {len(drss)}")
    for name, hits in {"all": words, "last thirds": [w for w in words if w[1]]}.items():
        print(f"content words kept, {name}: {100 * sum(hit for hit, _ in hits) / len(hits):.1f}%")

    texts, gold = (
        Path(f"{args.gold}.raw").read_text("utf-8").splitlines(),
        fairseq_drs.load(args.gold),
    )
    threes = [slice(start, start + 3) for start in range(0, len(texts), 3)]
    singly, joined = parse(texts), parse([" ".join(texts[three]) for three in threes])
    wanted = [gold[three] for three in threes]
    print(f"concept F1 singly: {concept_f1([singly[three] for three in threes], wanted):.1f}")
    print(f"concept F1 in threes: {concept_f1([[drs] for drs in joined], wanted):.1f}")


if __name__ == "__main__":
    main()
