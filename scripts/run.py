"""Set up .venv, show what the shipped model makes of a text, and train and score a new parser."""

import argparse
import csv
import os
from pathlib import Path

import environment
import sample_corpus

SENTENCE = "Anna did not open the letter."
TEXT = "Anna sold three cars. She said that Tom did not pay."
COLUMNS = ["word", "status", "source", "role", "phrase"]
RUNS = environment.ROOT / "runs"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "pmb",
        nargs="?",
        type=Path,
        metavar="PMB",
        help="an unpacked PMB release (default: a small model-labelled sample)",
    )
    parser.add_argument("--output", type=Path, help="the folder to work in (default: under runs/)")
    args = parser.parse_args()
    if args.pmb and not args.pmb.is_dir():
        parser.error(f"{args.pmb}: no such folder")
    environment.set_up()
    name = args.pmb.resolve().name if args.pmb else "sample-corpus"
    output = (args.output or RUNS / f"{name}-parser").resolve()
    log = output.with_name(f"{output.name}.log")
    show_parse(log)
    if args.pmb:
        pmb, recipe, system = args.pmb.resolve(), "small", "bert_char_1enc"
    else:
        pmb, recipe, system = RUNS / name, "scripts/sample.ini", "sample"
        sample_corpus.write(pmb)
        # On a busy machine, so small a model's threads spend their time waiting for each other.
        os.environ.setdefault("OMP_NUM_THREADS", "1")
    data = args.pmb or "a small model-labelled corpus, for about a minute"
    print(f"\nTraining a new parser with fairseq on {data} ...", flush=True)
    arguments = ("recipe", recipe, pmb, "--system", system, "--output", output)
    printed = environment.run("fairseq-drs", *arguments, log=log)
    score = printed[printed.rindex("\nsystem ") :].strip().partition("\n\n")[0]
    print(f"Its score on the dev set:\n\n{score}\n")
    print(f"The model and its report are in {output}\nThe log is {log}")


def show_parse(log: Path) -> None:
    """A sentence as boxes, and a text as a table of who did what."""
    flags = ("parse", "--format", "box", "--plain")
    print(environment.run("fairseq-drs", *flags, text=SENTENCE, log=log), end="")
    table = environment.run("fairseq-drs", "parse", "--format", "events", text=TEXT, log=log)
    rows = [COLUMNS, *([row[key] for key in COLUMNS] for row in csv.DictReader(table.splitlines()))]
    print(TEXT)
    for row in rows:
        print("  " + "".join(cell.ljust(12) for cell in row).rstrip())


if __name__ == "__main__":
    main()
