"""Average the weights of checkpoints from one run into a checkpoint for fairseq-generate."""

from argparse import ArgumentParser, Namespace

from fairseq_drs.base.outputs import check_output


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("checkpoints", nargs="+", metavar="CHECKPOINT")
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="the file to write")


def run(args: Namespace) -> None:
    check_output(args.output, args.checkpoints)
    from fairseq_drs.tasks.averaging import average

    average(args.checkpoints, args.output)
    print(f"Wrote the mean of {len(args.checkpoints)} checkpoints to {args.output}.")
