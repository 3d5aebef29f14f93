"""How many of the gold numbers, dates and times the rules propose, and how much else they do."""

from __future__ import annotations

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from fairseq_drs import Drs, load
from fairseq_drs.drs.conversion.constants import clause_constant
from fairseq_drs.text.sentences import tokenize
from fairseq_drs.text.values import values_at

_CONSTANT_ROLES = frozenset(
    "Quantity EQU APX MOR LES ClockTime DayOfMonth MonthOfYear YearOfCentury Decade".split()
)
_INDEX = re.compile(r"[-+<>]\d+")


def gold_values(drs: Drs) -> Iterator[str]:
    for fields in drs.clauses:
        for role, argument in zip(fields[1::2], fields[2::2], strict=False):
            if role in _CONSTANT_ROLES and re.search(r"\d", argument):
                if not _INDEX.fullmatch(argument):
                    yield clause_constant(role, argument).strip('"')


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", type=Path, metavar="SBN", help="a file with its texts")
    parser.add_argument("--lang", default="en")
    parser.add_argument("--show", action="store_true", help="list the values that are missed")
    args = parser.parse_args()
    totals = Counter[str]()
    for drs in load(args.gold):
        words = [word.lower() for word in tokenize(drs.text or "", args.lang).words]
        found = (values_at(words, first, args.lang) for first in range(len(words)))
        proposed, gold = {value.text for each in found for value in each}, set(gold_values(drs))
        totals.update(gold=len(gold), proposed=len(proposed), right=len(gold & proposed))
        if args.show and gold - proposed:
            print(*sorted(gold - proposed), drs.text, sep="\t")
    right, wanted, offered = (totals[key] for key in ("right", "gold", "proposed"))
    print(f"{right} of {wanted}: coverage {right / wanted:.1%}, precision {right / offered:.1%}")


if __name__ == "__main__":
    main()
