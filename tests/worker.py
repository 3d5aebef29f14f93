"""One of two workers, which run a list of commands together and so import torch only once.

Both train. The first also runs the commands between, such as `prepare`. After each training they
compare all their weights and buffers, and print the number of updates.
"""

import hashlib
import json
import sys
from datetime import timedelta

import torch
from commands import fairseq
from torch import distributed

import fairseq_drs.fairseq_patches.registration  # noqa: F401
from fairseq_drs.cli.main import main


def digest(model):
    tensors = [*model.named_parameters(), *model.named_buffers()]
    assert all(each.isfinite().all() for _, each in tensors)
    content = [(name, each.detach().float().tolist()) for name, each in tensors]
    return hashlib.sha256(repr((content, getattr(model, "setup", None))).encode()).hexdigest()


def work(rank, meeting, commands):
    from fairseq.trainer import Trainer

    trainers, step = [], Trainer.train_step
    Trainer.train_step = lambda self, *args: trainers.append(self) or step(self, *args)
    distributed.init_process_group("gloo", meeting, timedelta(seconds=200), 2, rank)
    flags = ["--distributed-world-size", 2, "--distributed-rank", rank, "--distributed-no-spawn"]
    flags += ["--distributed-init-method", meeting, "--ddp-backend", "pytorch_ddp"]
    for name, (program, *arguments) in commands.items():
        print(f"starting {name}", file=sys.stderr, flush=True)
        if program == "fairseq-train":
            fairseq("train", *arguments, *flags)
            found = [None, None]
            distributed.all_gather_object(found, digest(trainers[-1].get_model()))
            assert found[0] == found[1] and trainers[-1].data_parallel_world_size == 2
            print(json.dumps([name, trainers[-1].get_num_updates()]), flush=True)
            trainers.clear()
        elif rank == 0 and program == "fairseq-drs":
            assert main(arguments) == 0
        elif rank == 0:
            fairseq(program.removeprefix("fairseq-"), *arguments)
        distributed.barrier()


if __name__ == "__main__":
    torch.set_num_threads(1)
    with open(sys.argv[2]) as file:
        work(int(sys.argv[1]), f"file://{sys.argv[2]}.meeting", json.load(file))
