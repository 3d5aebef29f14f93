"""What fairseq's own flags mean for this task: their defaults, and those that it refuses."""

import os
from argparse import Namespace
from importlib.util import find_spec
from pathlib import Path

from fairseq import checkpoint_utils
from fairseq.utils import split_paths

from fairseq_drs.base.errors import DrsError
from fairseq_drs.base.outputs import check_output
from fairseq_drs.parsers.pointer.training.adapting import FIXED, SIZES
from fairseq_drs.parsers.presets import PRESETS

_COMPONENTS = ("optimizer", "lr_scheduler", "criterion")
_TENSORBOARDS = ("tensorboardX", "tensorboard")  # fairseq writes with either.
_HIGHER_IS_BETTER = ("f1", "precision", "recall", "accuracy")
_LOWER_IS_BETTER = ("loss", "nll_loss", "ppl", "ill_formed")
_REFUSED = {
    "print_alignment": "these models give no attention weights. `fairseq-drs parse` gives spans",
    "replace_unk": "these models give no attention weights to copy words by",
    "constraints": "raw text is read whole, with no column of constraints",
    "lm_path": "a language model would need this task's target dictionary",
    "print_step": "it is for models that refine their output in steps",
    "retain_iter_history": "it is for models that refine their output in steps",
    "match_source_len": "a DRS is longer than its text",
    "tokenizer": "the task tokenises raw text itself",
    "bpe": "`fairseq-drs prepare --target-units` learns the subwords",
    "use_bmuf": "block-wise updates are untested with this task",
    "combine_valid_subsets": "name the splits with --valid-subset instead",
}
# The weights depend on these, so a run that goes on takes them from its start, not from its preset.
_KEPT_SHAPE = ("lm_layers", "decoder_cells")


def components_of(given: Namespace) -> dict[str, str]:
    """The optimiser, scheduler and criterion that the architecture chooses."""
    preset = PRESETS.get(getattr(given, "arch", ""), {})
    return {kind: preset[kind] for kind in _COMPONENTS if kind in preset and kind not in given}


def settle(args: Namespace, given: set[str]) -> None:
    """Refuse flags that cannot work, and set what the others imply."""
    if refused := sorted(given & _REFUSED.keys()):
        name = refused[0]
        raise DrsError(f"--{name.replace('_', '-')} cannot be used: {_REFUSED[name]}.")
    plain = {name.removeprefix("memory_efficient_") for name in given}
    if len(plain & {"fp16", "bf16", "amp"}) > 1:
        raise DrsError("give only one of --fp16, --bf16 and --amp.")
    if getattr(args, "tensorboard_logdir", None) and not any(map(find_spec, _TENSORBOARDS)):
        raise DrsError("--tensorboard-logdir needs tensorboardX: pip install '.[tensorboard]'.")
    if "cpu" in given and "distributed_world_size" in vars(args).keys() - given:
        args.distributed_world_size = 1  # fairseq counts the GPUs even so.
    if getattr(args, "arch", None) in PRESETS:
        _settle_training(args, given)
    elif "beam" in args:
        _settle_generation(args)


def _settle_training(args: Namespace, given: set[str]) -> None:
    if {"start_from", "student_of"} <= given:
        raise DrsError("give only one of --start-from and --student-of.")
    if "start_from" in given:
        args.own_layers = "lm_layers" in given
    for start, taken in (("start_from", FIXED), ("student_of", SIZES)):
        if start in given and (fixed := sorted(given.intersection(taken))):
            raise DrsError(f"--{start} sets --{fixed[0]}, so leave that out.".replace("_", "-"))
    # The architecture then fills in whatever is None.
    vars(args).update(dict.fromkeys(PRESETS[args.arch].keys() - given))
    if "model_dim" in given and "target_embed_dim" in PRESETS[args.arch].keys() - given:
        del args.target_embed_dim  # It follows the model's width.
    if "total_num_update" not in given:  # Without it, the rate decays until --max-update.
        vars(args).pop("total_num_update", None)
    metric = args.best_checkpoint_metric if "best_checkpoint_metric" in given else "f1"
    if metric not in (known := (*_HIGHER_IS_BETTER, *_LOWER_IS_BETTER)):
        raise DrsError(f"--best-checkpoint-metric {metric}: use one of {', '.join(known)}.")
    args.best_checkpoint_metric = metric
    args.maximize_best_checkpoint_metric |= metric in _HIGHER_IS_BETTER
    path, resuming = starting_checkpoint(args)
    if path and os.path.isfile(path):
        stored = checkpoint_utils.load_checkpoint_to_cpu(path)["cfg"].model
        if getattr(stored, "arch", None) == args.arch:
            _go_on_from(stored, args, given, resuming)
            args.continued_from = path


def starting_checkpoint(args: Namespace) -> tuple[str | None, bool]:
    """The file that fairseq will load, and whether it resumes that run."""
    suffix = args.checkpoint_suffix
    if args.restore_file != "checkpoint_last.pt":
        if args.finetune_from_model:
            raise DrsError("give only one of --restore-file and --finetune-from-model.")
        return args.restore_file.replace(".pt", f"{suffix}.pt"), True
    if os.path.exists(last := os.path.join(args.save_dir, f"checkpoint_last{suffix}.pt")):
        return last, True
    if (path := args.finetune_from_model) is None:
        return getattr(args, "continue_once", None), True
    for written in Path(args.save_dir).glob("checkpoint*.pt"):
        check_output(written, [path], "--save-dir")
    return path, False


def _go_on_from(stored: Namespace, args: Namespace, given: set[str], resuming: bool) -> None:
    settings = {name: value for name, value in vars(stored).items() if value is not None}
    kept = (*_KEPT_SHAPE, *["clip_norm"] * resuming)
    vars(args).update({name: settings[name] for name in kept if name in settings.keys() - given})
    args.freezes_unused = settings.get("freezes_unused", True) or not resuming
    same_encoder = (args.lm or PRESETS[args.arch]["lm"]) == settings.get("lm")
    if same_encoder and "lm_revision" not in given and "lm_identity" in settings:
        args.lm_identity = settings["lm_identity"]
    elif resuming and "lm_identity" in settings:
        args.lm_identity, args.overridden = (
            settings["lm_identity"],
            sorted(given & {"lm", "lm_revision"}),
        )


def _settle_generation(args: Namespace) -> None:
    if args.path is None:
        raise DrsError("name the checkpoint with --path.")
    if args.sampling and args.nbest != args.beam:
        raise DrsError("--sampling needs --nbest to equal --beam.")
    if not args.sampling and (args.sampling_topk > 0 or args.sampling_topp > 0):
        raise DrsError("--sampling-topk and --sampling-topp need --sampling.")
    if args.nbest > args.beam or args.beam < 1:
        raise DrsError("--beam must be at least 1, and at least --nbest.")
    if args.diverse_beam_groups > 0 and args.beam % args.diverse_beam_groups:
        raise DrsError("--beam must be a multiple of --diverse-beam-groups.")
    if args.sampling + (args.diverse_beam_groups > 0) + (args.diversity_rate > 0) > 1:
        raise DrsError("give only one of --sampling, --diverse-beam-groups and --diversity-rate.")
    check_output(args.drs_output, split_paths(args.path), "--drs-output")
    if "buffer_size" in args:  # fairseq-interactive joins the pieces itself, as it reads a DRS.
        args.post_process = None
