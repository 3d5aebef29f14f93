"""Say whether a hypothesis follows from a premise: entailment, contradiction or unknown.

Each of the two is a sentence, or with --drs a DRS or a file of DRSs. The exit status is 1 if a
pair of a file could not be decided; it is reported, and counts as unknown.
"""

import json
import math
import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import NamedTuple

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.textfiles import STANDARD_STREAM, display_name, is_blank
from fairseq_drs.cli import flags
from fairseq_drs.cli.hints import language_hint
from fairseq_drs.cli.memory import long_lived
from fairseq_drs.cli.terminal import note
from fairseq_drs.corpus import files, inference
from fairseq_drs.corpus.corpus import read_against
from fairseq_drs.corpus.formats import render
from fairseq_drs.corpus.inference import Inference
from fairseq_drs.corpus.value import Drs
from fairseq_drs.data.pairs import Columns, read_pairs
from fairseq_drs.drs.drawing.text import printable
from fairseq_drs.logic import doubts
from fairseq_drs.parser import Parser

_REASONS = {
    inference.TIMEOUT: "timeout: the prover ran out of time",
    inference.UNDECIDED: "undecided: the prover gave up",
    inference.INCONSISTENT: "inconsistent premise: the premise contradicts itself",
    doubts.LOST: "lost word: a verdict would rest on what the parser lost",
    doubts.QUESTION: "question: a verdict would rest on a question, which claims nothing",
    doubts.COMMAND: "command: a verdict would rest on a command, which claims nothing",
}
_SAMPLE = 20  # The pairs from which a wrong language is told.


class _Pair(NamedTuple):
    place: str
    sides: tuple[str | Drs, str | Drs]
    fault: str | None = None


def _seconds(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or not 0 < float(text) < math.inf:
        raise ArgumentTypeError(f"{text!r} is not a number of seconds above 0")
    return float(text)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("premise", nargs="?", metavar="PREMISE")
    add("hypothesis", nargs="?", metavar="HYPOTHESIS")
    add("--pairs", metavar="FILE", help="a table of pairs: TSV, CSV or JSON lines")
    for side in ("premise", "hypothesis"):
        add(f"--{side}-column", metavar="COLUMN", help="its title there, or its number from 1")
    add("--no-header", action="store_true", help="the table's first row is a pair")
    add("--drs", action="store_true", help="take DRSs, or files of DRSs, in place of text")
    add("--show", action="store_true", help="also print why, the DRSs, the formulas and the axioms")
    add(
        "--timeout",
        type=_seconds,
        default=inference.DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help="for each pair, once it is parsed (default: %(default)g)",
    )
    flags.add_model(parser)
    flags.add_json(parser)


def run(args: Namespace) -> int:
    inference.require_prover()
    pairs = list(_pairs(args))
    read: Callable[[str], Drs] = _one_drs
    if not args.drs:
        with long_lived():
            parser = Parser.load(
                args.model,
                lang=args.lang,
                device=args.device,
                exact=args.exact,
                anaphora=args.anaphora,
                bf16=args.bf16,
            )
        read = parser.parse
        texts = [str(side) for pair in pairs[:_SAMPLE] for side in pair.sides]
        if hint := language_hint(texts, parser.lang):
            note(f"hint: {hint}")
    single, status = len(pairs) == 1 and not args.pairs, 0
    for place, sides, fault in pairs:
        try:
            if fault:
                raise DrsError(fault)
            drss = [read(side) if isinstance(side, str) else side for side in sides]
            found = inference.entails(drss[0], drss[1], args.timeout)
        except Exception as error:  # No pair may cost the verdicts of those after it.
            expected = isinstance(error, DrsError)
            if single:
                raise DrsError(f"{place}{error}") if expected else error from None
            note(f"error: {place}{error if expected else repr(error)}")
            reason = "bad input" if expected else "error"
            drss, found, status = [], Inference(inference.UNKNOWN, reason, "", "", ()), 1
        if args.json:
            print(json.dumps({**asdict(found), "drss": list(map(str, drss))}), flush=True)
        else:
            print(*_lines(found, drss if args.show else [], single), sep="\n", flush=True)
            for line in _why(found) if single and not args.show else ():
                note(line)
    return status


def _why(found: Inference) -> Iterator[str]:
    for title, spans in (("evidence", found.evidence), ("unsupported", found.unsupported)):
        yield from (printable(f"{title}: {s.phrase} [{s.start}...{s.end}]") for s in spans)
    yield from (printable(f"assumed: {each}") for each in found.assumptions)


def _lines(found: Inference, shown: list[Drs], single: bool) -> Iterator[str]:
    if found.reason is None:
        yield found.verdict
    elif single:
        yield from (
            found.verdict,
            ": ".join([_REASONS[found.reason], *[", ".join(found.lost)] * bool(found.lost)]),
        )
    else:
        yield f"{found.verdict}\t{found.reason}"
    if shown:
        yield from _why(found)
        yield f"\nPremise:\n{render(shown[0], 'box')}\n{found.premise}"
        yield f"\nHypothesis:\n{render(shown[1], 'box')}\n{found.hypothesis}"
        yield from ("\nAxioms that the proof used:", *(found.used or ["none"]))
        unused = [each for each in found.axioms if each not in found.used]
        yield from ("\nOther axioms:", *(unused or ["none"]), "")


def _pairs(args: Namespace) -> Iterator[_Pair]:
    given = [side for side in (args.premise, args.hypothesis) if side is not None]
    if len(given) != (0 if args.pairs else 2):
        raise DrsError("give a PREMISE and a HYPOTHESIS, or else --pairs FILE.")
    paths = [side == STANDARD_STREAM or os.path.exists(side) for side in given]
    if args.pairs:
        columns = Columns(args.premise_column, args.hypothesis_column, not args.no_header)
        for line, premise, hypothesis, fault in read_pairs(args.pairs, columns, not args.drs):
            yield _Pair(f"{display_name(args.pairs)}:{line}: ", (premise, hypothesis), fault)
    elif any(map(is_blank, given)):
        raise DrsError("the premise and the hypothesis cannot be blank.")
    elif not args.drs and all(map(os.path.isfile, given)):
        raise DrsError("these are files. Add --drs if they hold DRSs, or use --pairs for text.")
    elif args.drs and all(paths):
        (premises,), hypotheses = read_against([args.premise], args.hypothesis)
        for sides in zip(premises.drss, hypotheses.drss, strict=True):
            places = zip((premises.name, hypotheses.name), sides, strict=True)
            yield _Pair(" or ".join(f"{n}:{drs.lines[0]}" for n, drs in places) + ": ", sides)
    else:
        yield _Pair("", (args.premise, args.hypothesis))


def _one_drs(side: str) -> Drs:
    if not os.path.exists(side) and len(side.split()) == 1 and not files.resembles_sbn([side]):
        raise DrsError(f"{side}: no such file.")
    drss = files.load(side) if os.path.exists(side) else files.loads(side)
    if len(drss) != 1:
        raise DrsError(f"{side[:60]}: holds {len(drss):,} DRSs, where one is needed.")
    return drss[0]
