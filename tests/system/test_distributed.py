import pickle
import re
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from commands import TASK, figures, generate, process, tiny, train

ARCH = "drs_lstm_bert_char_2enc"  # It has no dropout.
# Three validation batches, so one worker is handed a dummy batch.
FLAGS = ["--batch-size", 4, "--scheduled-sampling", 0, "--lr", 0.01, "--max-update", 99]
FLAGS += ["--max-target-positions", 80]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def arguments(data, encoder, folder, *more):
    return [data, *TASK, *tiny(ARCH), *FLAGS, "--lm", encoder, "--save-dir", folder, *more]


def validations(done):
    assert done.returncode == 0, done.stderr[-3000:]
    return [figures(line) for line in done.stdout.splitlines() if "valid on 'valid'" in line]


def test_two_processes_train_validate_and_resume_like_one(data, encoder, tmp_path):
    shared_flags = arguments(
        data, encoder, tmp_path / "two", "--cpu", "--vector-cache", tmp_path / "v"
    )
    spawned = process(
        "fairseq-train", *shared_flags, "--distributed-world-size", 2, "--max-epoch", 1
    )
    launcher = ["--nproc-per-node", 2, "--master-addr", "127.0.0.1", "--master-port", free_port()]
    resumed = process(
        "torchrun", *launcher, "-m", "fairseq_cli.train", *shared_flags, "--max-epoch", 2
    )
    (first,), (second,) = validations(spawned), validations(resumed)
    assert "Loaded checkpoint" in resumed.stdout
    assert first["documents"] == second["documents"] == 10
    two = tmp_path / "two/checkpoint_last.pt"
    assert second == generate(data, two)

    flags = ["--lm", encoder, "--update-freq", 2, "--max-epoch", 2, "--cpu"]
    one = train(data, tmp_path / "one", ARCH, *FLAGS, *flags, "--best-checkpoint-metric", "loss")
    loss = re.findall(r"valid on 'valid' subset \| loss ([\d.]+)", resumed.stdout)[-1]
    assert torch.load(one)["extra_state"]["val_loss"] == pytest.approx(float(loss), abs=0.002)
    torch.testing.assert_close(
        torch.load(one)["model"], torch.load(two)["model"], atol=2e-4, rtol=0
    )


def test_two_processes_train_the_pointer_as_one_does(data, encoder, tmp_path):
    flags = ["--lm", encoder, "--cpu", "--batch-size", 4, "--max-update", 9, "--warmup-updates", 2]
    flags += ["--dropout", 0, "--source-dropout", 0, "--disable-validation"]
    one = train(data, tmp_path / "one", "drs_pointer", *flags, "--update-freq", 2)
    flags += ["--save-dir", tmp_path / "two", "--distributed-world-size", 2]
    done = process("fairseq-train", data, *TASK, *tiny("drs_pointer"), *flags)
    assert done.returncode == 0, done.stderr[-3000:]
    two = tmp_path / "two/checkpoint_last.pt"
    torch.testing.assert_close(
        torch.load(one)["model"], torch.load(two)["model"], atol=2e-4, rtol=0
    )


def test_torchs_ddp_tunes_an_encoder_with_unused_layers(device, data, distilled_encoder, tmp_path):
    """The two processes are started by hand, and share the one GPU if they use it."""
    flags = arguments(data, distilled_encoder, tmp_path, "--max-update", 3, "--disable-validation")
    flags += ["--tune-lm", "--lm-layers", 1, "--ddp-backend", "pytorch_ddp", "--share-batch"]
    flags += ["--cpu"] if device == "cpu" else ["--distributed-no-spawn"]
    flags += ["--distributed-backend", "gloo"]
    flags += [
        "--distributed-world-size",
        2,
        "--distributed-init-method",
        f"tcp://127.0.0.1:{free_port()}",
    ]
    command = [Path(sys.executable).with_name("fairseq-train"), *map(str, flags)]
    workers = [subprocess.Popen([*command, "--distributed-rank", rank]) for rank in "01"]
    try:
        assert [worker.wait(300) for worker in workers] == [0, 0]
    finally:
        for worker in workers:
            worker.kill()
    state = torch.load(tmp_path / "checkpoint_last.pt")
    assert state["optimizer_history"][-1]["num_updates"] == 3
    assert state["cfg"]["dataset"]["batch_size"] == 2


def test_a_fresh_interpreter_trains_from_the_pickled_config(data, encoder, tmp_path):
    """The route of a worker that fairseq spawns for a GPU."""
    import fairseq_drs.tasks  # noqa: F401, isort: skip
    from fairseq import options
    from fairseq.dataclass.utils import convert_namespace_to_omegaconf

    flags = [str(flag) for flag in arguments(data, encoder, tmp_path, "--max-update", 1)]
    args = options.parse_args_and_arch(options.get_training_parser(), flags)
    (tmp_path / "cfg").write_bytes(pickle.dumps(convert_namespace_to_omegaconf(args)))
    program = "import pickle, fairseq_cli.train as t; t.main(pickle.load(open('cfg', 'rb')))"
    assert validations(process("python", "-c", program, cwd=tmp_path))[0]["documents"] == 10


@pytest.mark.gpu
@pytest.mark.parametrize("workers", [1, 2])
def test_cpu_trains_beside_a_gpu(workers, data, encoder, tmp_path):
    flags = arguments(data, encoder, tmp_path, "--cpu", "--clip-norm", 1, "--max-epoch", 1)
    (found,) = validations(process("fairseq-train", *flags, "--distributed-world-size", workers))
    assert found["documents"] == 10


@pytest.mark.gpu
@pytest.mark.skipif(torch.cuda.device_count() < 2, reason="needs two CUDA GPUs")
def test_two_gpus_train_and_resume(data, encoder, tmp_path):
    flags = arguments(data, encoder, tmp_path, "--fp16", "--distributed-world-size", 2)
    for epoch in (1, 2):
        (found,) = validations(process("fairseq-train", *flags, "--max-epoch", epoch))
        assert found["documents"] == 10
