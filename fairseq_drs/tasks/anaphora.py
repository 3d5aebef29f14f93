"""The task ``drs_anaphora``, which trains a head for the encoder of a finished pointer."""

from argparse import ArgumentParser, Namespace
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Optional

import torch
from fairseq.dataclass import FairseqDataclass
from fairseq.tasks import FairseqTask, register_task
from omegaconf import II, MISSING

from fairseq_drs.anaphora.checkpoints import encoder_record, verify_checkpoint
from fairseq_drs.anaphora.dataset import AnaphoraDataset
from fairseq_drs.anaphora.examples import MarkedDocument, from_line
from fairseq_drs.data.folder import DataFolder
from fairseq_drs.data.locations import resolved
from fairseq_drs.encoders.sources import ContextualVectors
from fairseq_drs.errors import DrsError
from fairseq_drs.fairseq_patches.checkpoints import CHECKPOINT_FILE
from fairseq_drs.fairseq_patches.parsing_flags import settle_flags
from fairseq_drs.model_folders.description import POINTER, naming_damage, open_whole
from fairseq_drs.model_versions import CHECKPOINT_VERSIONS
from fairseq_drs.pointer.loading import encoder_of
from fairseq_drs.pointer.stored import Setup
from fairseq_drs.presets import ANAPHORA
from fairseq_drs.tasks.checkpoints import without_absolute_paths

_HELD_OUT = 20  # One document in so many is for validation.
_COMPONENTS = ("optimizer", "lr_scheduler", "criterion")


@dataclass
class DrsAnaphoraConfig(FairseqDataclass):
    data: str = field(default=MISSING, metadata={"help": "a folder prepared with --coreference"})
    encoder_of: str = field(default="en", metadata={"help": "a shipped model, or a model folder"})
    vector_cache: Optional[str] = field(default=None, metadata={"help": "folder for its vectors"})
    cpu: bool = II("common.cpu")


@register_task("drs_anaphora", dataclass=DrsAnaphoraConfig)
class DrsAnaphoraTask(FairseqTask):
    """Antecedents, from the documents of ``fairseq-drs prepare --coreference``."""

    source_dictionary = target_dictionary = None

    def __init__(self, cfg: DrsAnaphoraConfig, **unused: Any) -> None:
        super().__init__(cfg)
        self._lines = DataFolder.open(Path(cfg.data)).coreference()
        folder, about = open_whole(cfg.encoder_of)
        if about.kind != POINTER or about.release == "2.2.0":
            raise DrsError(f"--encoder-of {cfg.encoder_of}: is no pointer for PMB 3.0.0 or later.")
        with naming_damage(folder):
            self.encoder = encoder_of(folder, about)
            self._longest = Setup.read(about.settings).thresholds.longest_segment
        self._languages = about.languages
        cache = Path(resolved(cfg.vector_cache or "{data}/vectors", Path(cfg.data)))
        device = torch.device("cuda" if torch.cuda.is_available() and not cfg.cpu else "cpu")
        self._vectors = ContextualVectors(self.encoder, cache, device)

    @classmethod
    def add_args(cls, parser: ArgumentParser) -> None:
        super().add_args(parser)
        settle_flags(
            parser, lambda given: {k: ANAPHORA[k] for k in _COMPONENTS if k not in given}, _settle
        )

    def load_dataset(self, split: str, *unused: Any, **more: Any) -> None:
        if split not in ("train", "valid"):
            raise DrsError(f"the task drs_anaphora has the splits train and valid, and no {split}.")
        if split in self.datasets:
            return
        held_out = self._lines[::_HELD_OUT]
        others = [line for number, line in enumerate(self._lines) if number % _HELD_OUT]
        sources = map(from_line, others if split == "train" and others else held_out)
        documents = [
            MarkedDocument(s, self._longest) for s in sources if s.language in self._languages
        ]
        lines = [" ".join(segment.words) for each in documents for segment in each.segments]
        self.datasets[split] = AnaphoraDataset(documents, self._vectors.reader(lines))
        if not len(self.datasets[split]):
            raise DrsError(f"{self.cfg.data}: no word of its split {split} can have an antecedent.")

    def get_batch_iterator(self, *args: Any, **kwargs: Any) -> Any:
        kwargs["required_batch_size_multiple"] = 1  # With any other, the forks drop a batch.
        return super().get_batch_iterator(*args, **kwargs)

    def state_dict(self) -> dict[str, Any]:
        return {**CHECKPOINT_VERSIONS, "encoder": encoder_record(self.encoder)}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        verify_checkpoint(
            state_dict, self.encoder, state_dict.get(CHECKPOINT_FILE, "the checkpoint")
        )

    def portable_settings(self, settings: Any) -> Any:
        return without_absolute_paths(settings)


def _settle(args: Namespace, given: set[str]) -> None:
    if getattr(args, "arch", None) != "drs_anaphora":
        raise DrsError("the task drs_anaphora is for fairseq-train, with --arch drs_anaphora.")
    if "cpu" in given and "distributed_world_size" not in given:
        args.distributed_world_size = 1  # fairseq counts the GPUs even so.
    vars(args).update({name: value for name, value in ANAPHORA.items() if name not in given})
    if "total_num_update" not in given:  # Without it, the rate decays until --max-update.
        vars(args).pop("total_num_update", None)
    args.batch_size_valid = args.batch_size_valid or args.batch_size
