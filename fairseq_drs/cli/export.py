"""Turn a checkpoint into a model folder for `fairseq-drs parse`. Several become an ensemble."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("checkpoints", nargs="+", metavar="CHECKPOINT")
    add("--data", type=Path, required=True, metavar="FOLDER", help="the data it was trained on")
    add("-o", "--output", type=Path, required=True, metavar="FOLDER", help="the folder to write")
    add("--half", action="store_true", help="store the weights in 16 bits")
    add("--int8", action="store_true", help="put a pointer's encoder into the folder, in 8 bits")
    add(
        "--calibrate",
        type=Path,
        nargs="+",
        default=[],
        metavar="GOLD",
        help="fit a pointer's confidences to these dev DRSs, in the model's first language",
    )
    for flag, explanation in (
        ("--trees", "also fit them to the verbs of these dev trees, as CoNLL-U"),
        ("--labels", "tables of those verbs' arguments"),
    ):
        add(flag, type=Path, nargs="+", default=[], metavar="FILE", help=explanation)


def run(args: Namespace) -> None:
    import fairseq_drs.fairseq_patches.registration  # noqa: F401 (first, to keep fairseq quiet)
    from fairseq_drs.parsers.pointer.training.calibrating import HeldOut
    from fairseq_drs.training.export import export

    held_out = HeldOut(args.calibrate, args.trees, args.labels)
    export(args.checkpoints, args.data, args.output, args.half, held_out, args.int8)
    print(f"Wrote {args.output}. Use it with `fairseq-drs parse --model {args.output}`.")
