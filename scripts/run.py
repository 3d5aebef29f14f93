"""Set up .venv, and parse with the shipped model. Then prepare, binarise, train and score anew."""

import argparse
import os
from pathlib import Path

import environment
import sample_corpus

SENTENCE = "Anna did not open the letter."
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
    print(f"The shipped model parses: {SENTENCE}", flush=True)
    environment.run("fairseq-drs", "parse", text=f"{SENTENCE}\n")

    if args.pmb:
        pmb, recipe, system = args.pmb.resolve(), "small", "bert_char_1enc"
    else:
        pmb, recipe, system = RUNS / "sample-corpus", "scripts/sample.ini", "sample"
        sample_corpus.write(pmb)
        # On a busy machine, so small a model's threads spend their time waiting for each other.
        os.environ.setdefault("OMP_NUM_THREADS", "1")
        print(f"Wrote a model-labelled sample corpus to {pmb}", flush=True)
    output = (args.output or RUNS / f"{pmb.name}-parser").resolve()
    environment.run("fairseq-drs", "recipe", recipe, pmb, "--system", system, "--output", output)

    print(f"\nThe new model parses: {SENTENCE}", flush=True)
    os.environ.setdefault("LOGLEVEL", "WARNING")
    environment.run(
        "fairseq-interactive",
        output / "data" / "words" / "bin",
        *("--user-dir", "fairseq_drs", "--task", "drs_parsing"),
        *("--path", output / "models" / f"{system}-seed1" / "gold" / "checkpoint_best.pt"),
        text=f"{SENTENCE}\n",
    )


if __name__ == "__main__":
    main()
